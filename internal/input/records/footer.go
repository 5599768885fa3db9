package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// footerCutter holds back the last lines of a text. It works on lines and not on records, since a footer need not be CSV.
type footerCutter struct {
	text io.Reader
	manifest.Layout
	// held[:free] is known to come before the footer.
	held []byte
	free int
	// gaveText means that something has come before the footer.
	gaveText bool
	err      error
}

func withoutFooter(text io.Reader, layout manifest.Layout) io.Reader {
	if layout.SkipFooter == 0 {
		return text
	}
	return &footerCutter{text: text, Layout: layout}
}

func (c *footerCutter) Read(p []byte) (int, error) {
	for c.free == 0 && c.err == nil {
		c.fill()
	}
	if c.free == 0 {
		return 0, c.err
	}
	n := copy(p, c.held[:c.free])
	c.held, c.free = c.held[n:], c.free-n
	return n, nil
}

// fill at least doubles what is held, so that a long footer is not searched over and over.
func (c *footerCutter) fill() {
	had, more := len(c.held), max(len(c.held), 64<<10)
	if had > maxRecordBytes {
		c.err = fmt.Errorf("the last lines are longer than %d MiB, which is the limit; check `skip_footer`", maxRecordBytes>>20)
		return
	}
	c.held = slices.Grow(c.held, more)
	for len(c.held) < had+more && c.err == nil {
		var n int
		n, c.err = c.text.Read(c.held[len(c.held) : had+more])
		c.held = c.held[:len(c.held)+n]
	}
	whole := c.held
	if !errors.Is(c.err, io.EOF) {
		whole = whole[:bytes.LastIndexAny(whole, "\r\n")+1]
	}
	var lines int
	c.free, lines = c.footerIn(whole)
	c.gaveText = c.gaveText || !isEmptyLine(c.held[:c.free], c.Delimiter)
	if errors.Is(c.err, io.EOF) {
		c.err = c.check(c.held[c.free:], lines)
	}
}

// footerIn finds where the footer would start if the text ended here, and how many of its lines there are.
func (c *footerCutter) footerIn(text []byte) (start, lines int) {
	for end := len(text); end > 0 && lines < c.SkipFooter; end = start - 1 {
		start = bytes.LastIndexAny(text[:end], "\r\n") + 1
		if line := text[start:end]; !isEmptyLine(line, c.Delimiter) && !startsWith(line, []byte(c.Comment)) {
			lines++
		}
	}
	if lines < c.SkipFooter {
		return 0, lines
	}
	return start, lines
}

func (c *footerCutter) check(footer []byte, lines int) error {
	starts := []byte(c.FooterStarts)
	// A spreadsheet may quote the footer, or put it in a later column.
	if !bytes.HasPrefix(footer, starts) && !bytes.HasPrefix(bytes.TrimLeft(footer, emptyMarks+c.Delimiter), starts) {
		return fmt.Errorf("the footer does not start with %q, so the file may be cut off; deliver it again in full, "+
			"or check `footer_starts` and `skip_footer`", c.FooterStarts)
	}
	if lines > 0 && (lines < c.SkipFooter || !c.gaveText && !c.NoHeader) {
		return errors.New("the file is too short to have its footer, so it may be cut off; deliver it again in full, or check `skip_footer`")
	}
	return io.EOF
}

// emptyMarks are all that a spreadsheet writes for an empty row, and the end-of-file mark of DOS.
const emptyMarks = ",;|\t \r\n\"\x1a\u00a0" + markUncalculated

func isEmptyLine(line []byte, delimiter string) bool {
	return len(bytes.TrimLeft(line, emptyMarks+delimiter)) == 0
}
