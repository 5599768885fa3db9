package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

const (
	minWindow   = 512
	usualWindow = 256 << 10
)

// window is a sliding view of a file's text, all of it valid UTF-8. A parser takes whole records
// from its front; when one runs past the end, it extends the window and parses that record again.
type window struct {
	r        io.Reader
	encoding string
	// unit is what messages call a line, if it is something else.
	unit string
	// buf[pos:valid] is the text not yet taken, and buf[valid:filled] a character still incomplete.
	buf                []byte
	pos, valid, filled int
	// linesBefore counts the line breaks before buf.
	linesBefore int
	// err is what follows the valid text: io.EOF, a failure, or nil for more text.
	err error
}

func (w *window) text() []byte { return w.buf[w.pos:w.valid] }

func (w *window) take(n int) { w.pos += n }

// final reports whether the text reaches the end of the file.
func (w *window) final() bool { return w.err == io.EOF } //nolint:errorlint // Read returns it bare.

// place names the line of an offset in the text.
func (w *window) place(offset int) string {
	return fmt.Sprintf("%s %d", cmp.Or(w.unit, "line"), 1+w.linesBefore+countLineBreaks(w.buf[:w.pos+offset]))
}

// line returns the first line of the text with its line break, or nothing at the end of the file.
func (w *window) line() ([]byte, error) {
	for {
		if n := lineLength(w.text()); n < len(w.text()) || w.final() {
			return w.text()[:n], nil
		}
		if err := w.extend(); err != nil {
			return nil, err
		}
	}
}

func (w *window) skipLine() error {
	line, err := w.line()
	w.take(len(line))
	return err
}

func lineLength(b []byte) int {
	n := bytes.IndexAny(b, "\r\n")
	if n < 0 {
		return len(b)
	}
	if bytes.HasPrefix(b[n:], []byte("\r\n")) {
		n++
	}
	return n + 1
}

// extend reads on, or fails if it cannot. It is for a window that is not final.
func (w *window) extend() error {
	if w.err != nil {
		return fmt.Errorf("%s: %w", w.place(w.valid-w.pos), w.err)
	}
	if w.valid-w.pos > maxRecordBytes {
		return fmt.Errorf("%s: a record is longer than %d MiB, which is the limit; look there for a quote that is never closed, "+
			"or set `records` if a JSON document wraps its rows", w.place(0), maxRecordBytes>>20)
	}
	w.slide()
	for w.filled < len(w.buf) && w.err == nil {
		var n int
		n, w.err = w.r.Read(w.buf[w.filled:])
		w.filled += n
	}
	w.validate()
	return nil
}

// slide drops the text that was taken, and doubles the buffer if that frees less than half.
func (w *window) slide() {
	drop := w.pos
	if drop > 0 && w.buf[drop-1] == '\r' {
		drop-- // A CRLF must not be counted as two.
	}
	w.linesBefore += countLineBreaks(w.buf[:drop])
	kept := w.buf[drop:w.filled]
	if len(kept) > len(w.buf)/2 {
		w.buf = make([]byte, min(2*len(w.buf), maxRecordBytes+minWindow))
	}
	w.filled = copy(w.buf, kept)
	w.pos -= drop
	w.valid -= drop
}

func (w *window) validate() {
	fresh := w.buf[w.valid:w.filled]
	if !w.final() {
		fresh = wholeCharacters(fresh)
	}
	if utf8.Valid(fresh) {
		w.valid += len(fresh)
		return
	}
	for {
		r, size := utf8.DecodeRune(w.buf[w.valid:w.filled])
		if r == utf8.RuneError && size <= 1 {
			break
		}
		w.valid += size
	}
	w.err = errors.New("the text is not valid " + w.encoding +
		"; set `encoding` to the one that the file was saved in (Excel on Windows often uses windows-1252)")
}

func wholeCharacters(b []byte) []byte {
	for i := len(b) - 1; i >= 0 && i > len(b)-utf8.UTFMax; i-- {
		if utf8.RuneStart(b[i]) && !utf8.FullRune(b[i:]) {
			return b[:i]
		}
	}
	return b
}

// countLineBreaks counts LF, CRLF and a lone CR.
func countLineBreaks(b []byte) int {
	n := bytes.Count(b, []byte("\n"))
	if returns := bytes.Count(b, []byte("\r")); returns > 0 {
		n += returns - bytes.Count(b, []byte("\r\n"))
	}
	return n
}
