package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func ofText(read func(*output, *window) error) func(*output, *unpacked) error {
	return func(out *output, part *unpacked) error { return readText(out, part, read) }
}

// readText decodes a file and hands it to the reader of a text format, without its footer.
func readText(out *output, part *unpacked, read func(*output, *window) error) error {
	size := int(min(part.size+minWindow, usualWindow))
	buffered := bufio.NewReaderSize(part, min(size, 64<<10))
	start, err := buffered.Peek(magicLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("start of file: %w", err)
	}
	if err := wrongFormat(start); err != nil {
		return err
	}
	name := cmp.Or(out.src.Encoding, "UTF-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return fmt.Errorf("the encoding %q is unknown; set `encoding` to a name such as windows-1252", name)
	}
	var decoder transform.Transformer = encoding.NewDecoder()
	if encoding == unicode.UTF8 {
		decoder = transform.Nop // The window validates it.
	}
	text := transform.NewReader(buffered, strictDecoder{unicode.BOMOverride(decoder)})
	return read(out, &window{r: withoutFooter(text, out.src.Layout), buf: make([]byte, size), encoding: name})
}

// strictDecoder spoils the U+FFFD that a decoder puts for bad input, so that the window refuses it.
type strictDecoder struct{ transform.Transformer }

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	from, to, replacement := src[:nSrc], dst[:nDst], []byte("\uFFFD")
	if bytes.HasSuffix(from, to) {
		return nDst, nSrc, err
	}
	// UTF-16 can hold a U+FFFD of its own.
	if bytes.Count(to, replacement) > bytes.Count(from, []byte{0xfd, 0xff})+bytes.Count(from, []byte{0xff, 0xfd}) {
		to[bytes.Index(to, replacement)] = 0xff
	}
	return nDst, nSrc, err
}
