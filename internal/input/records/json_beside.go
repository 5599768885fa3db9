package records

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// scout reads each document ahead of its records, for the fields beside them, since those may come last.
type scout struct {
	jsonReader
	out    *output
	picker *picker
	// outline is the document without its records, and values what it has for the fields beside them.
	outline []byte
	values  [][]byte
}

func readWithScout(out *output, part *unpacked) error {
	whole, err := part.whole()
	if err != nil {
		return err
	}
	again := func() *unpacked {
		return &unpacked{Reader: io.NewSectionReader(whole, 0, whole.Size()), size: whole.Size()}
	}
	s := &scout{out: out, values: make([][]byte, len(out.src.Fields))}
	s.picker = newPicker(out.src.Fields, manifest.Beside, s.values, func(path string, declared bool) {
		if declared {
			out.summary.Fields = append(out.summary.Fields, manifest.Beside+path)
		}
	})
	return readText(out, again(), func(_ *output, ahead *window) error {
		return readText(out, again(), func(_ *output, w *window) error {
			r := &jsonReader{window: w, records: newJSONRecords(out), scout: s}
			s.window, r.records.beside = ahead, s.values
			return r.read()
		})
	})
}

// next takes the values from the next document.
func (s *scout) next() error {
	for s.outline = append(s.outline[:0], 'n'); s.outline[0] == 'n'; {
		s.outline = s.outline[:0]
		if err := s.copyAround(s.out.src.Records); err != nil {
			return err
		}
	}
	clear(s.values)
	if reason := s.picker.pick(s.outline); reason != "" {
		return fmt.Errorf("%s: the document that ends here %s", s.window.place(0), reason)
	}
	if slices.ContainsFunc(s.values, func(value []byte) bool { return bytes.IndexByte(value, 0) >= 0 }) {
		return fmt.Errorf("%s: a field beside the records %s", s.window.place(0), reasonNUL)
	}
	return nil
}

// copyAround adds the next value to the outline, with null for the records at a path in it.
func (s *scout) copyAround(path string) error {
	c, err := s.peek()
	if err != nil {
		return err
	} else if c != '{' && c != '[' {
		return s.copyWhole()
	}
	closer := byte(c) + '}' - '{' // Both kinds of bracket are as far apart.
	s.outline = append(s.outline, byte(c))
	index := -1
	err = s.each(closer, func() (err error) {
		if index++; index > 0 {
			s.outline = append(s.outline, ',')
		}
		key := strconv.Itoa(index)
		if c == '{' {
			if key, err = s.key(); err != nil {
				return err
			}
			s.outline = append(appendString(s.outline, []byte(key)), ':')
		}
		if key == path {
			return s.passRecords()
		} else if rest, inside := strings.CutPrefix(path, key+"."); inside {
			return s.copyAround(rest)
		}
		return s.copyWhole()
	})
	s.outline = append(s.outline, closer)
	return err
}

func (s *scout) copyWhole() error {
	if err := s.skip(); err != nil {
		return err
	}
	if s.outline = append(s.outline, s.compact...); len(s.outline) > maxRecordBytes {
		return fmt.Errorf("%s: the document has more than %d MiB beside its records, which is the limit; deliver less there", s.window.place(0), maxRecordBytes>>20)
	}
	return nil
}

func (s *scout) passRecords() error {
	s.outline = append(s.outline, "null"...)
	if c, err := s.peek(); err == nil && c == '[' {
		return s.each(']', s.skip)
	}
	return s.skip()
}
