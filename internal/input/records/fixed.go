package records

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// fixedReader cuts lines at character positions.
type fixedReader struct {
	out    *output
	ranges []manifest.Range
	// starts has the offset of each character of a line that is not ASCII, and of its end.
	starts []int
	extra  []byte
}

func readFixed(out *output, w *window) error {
	r := &fixedReader{out: out}
	for _, field := range out.src.Fields {
		at, ok := manifest.ParseRange(field.Name)
		if !ok {
			return fmt.Errorf("%q is not a range of characters; run onceload generate", field.Name)
		}
		r.ranges = append(r.ranges, at)
	}
	out.summary.Fields = fieldNames(out.src)
	skip, comment := 0, []byte(out.src.Comment)
	if out.src.SkipRows != nil {
		skip = *out.src.SkipRows
	}
	for ; ; skip-- {
		line, err := w.line()
		if len(line) == 0 {
			return err
		}
		if skip <= 0 && len(bytes.TrimLeft(line, " \t\r\n\x1a")) > 0 && !startsWith(line, comment) {
			if err := r.emit(bytes.TrimRight(line, "\r\n")); err != nil {
				return err
			}
		}
		w.take(len(line))
	}
}

func (r *fixedReader) emit(line []byte) error {
	if bytes.IndexByte(line, 0) >= 0 {
		return r.out.reject(line, reasonNUL)
	}
	offset := func(characters int) int { return min(characters, len(line)) }
	if utf8.RuneCount(line) < len(line) {
		r.starts = r.starts[:0]
		for i := range string(line) {
			r.starts = append(r.starts, i)
		}
		r.starts = append(r.starts, len(line))
		offset = func(characters int) int { return r.starts[min(characters, len(r.starts)-1)] }
	}
	for i, at := range r.ranges {
		r.out.row.Values[i] = orNil(bytes.Trim(line[offset(at.First-1):offset(at.Last)], " "))
	}
	r.extra = closeObject(appendString(appendKey(r.extra[:0], []byte(manifest.WholeLine)), line))
	return r.out.send(r.extra, "")
}
