package records

import (
	"bytes"
	"cmp"
	"errors"
)

// assembler puts a row's values together from its stored columns.
type assembler struct {
	// text holds the row's values one after another: scalars as they are, nested ones as JSON.
	text    []byte
	scratch []byte
	// reason is why the row is to be quarantined, if it is.
	reason string
}

// column appends one top-level value. It returns that, or nil for NULL.
func (a *assembler) column(s *shape) ([]byte, error) {
	start := len(a.text)
	present, err := reaches(s, s.defined)
	if !present {
		return nil, err
	}
	if s.kind == scalarShape {
		a.text, err = a.scalar(a.text, s.leaves[0])
	} else {
		err = a.json(s)
	}
	if len(a.text) > maxRecordBytes {
		return nil, errRowTooLong
	}
	return a.text[start:], err
}

// reaches reports whether the next value is defined up to a level. If not, it takes that value.
func reaches(s *shape, level int16) (bool, error) {
	defined, err := s.leaves[0].definition()
	if err != nil || defined >= level {
		return err == nil, err
	}
	for _, l := range s.leaves {
		err = errors.Join(err, l.skip())
	}
	return false, err
}

func (a *assembler) scalar(dst []byte, l *leaf) ([]byte, error) {
	start := len(dst)
	dst, err := l.take(dst)
	if l.spelling != asText && l.spelling != asBinary {
		return dst, err
	}
	dst, reason := asStorable(dst, start, l.spelling == asText, l.use)
	a.reason = cmp.Or(reason, a.reason)
	return dst, err
}

func (a *assembler) jsonOrNull(s *shape) error {
	present, err := reaches(s, s.defined)
	if present {
		return a.json(s)
	}
	a.text = append(a.text, "null"...)
	return err
}

// json appends a value that is present.
func (a *assembler) json(s *shape) (err error) {
	switch s.kind {
	case structShape:
		return a.jsonStruct(s)
	case listShape:
		return a.jsonCollection(s, '[', ']')
	case mapShape:
		return a.jsonCollection(s, '{', '}')
	default:
		l := s.leaves[0]
		if a.scratch, err = a.scalar(a.scratch[:0], l); err != nil {
			return err
		}
		// JSON has no number for NaN or infinity.
		if l.spelling == asLiteral && !bytes.ContainsAny(a.scratch, "NI") {
			a.text = append(a.text, a.scratch...)
		} else {
			a.text = appendString(a.text, a.scratch)
		}
		return nil
	}
}

func (a *assembler) jsonStruct(s *shape) error {
	separator := byte('{')
	for _, child := range s.children {
		a.text = append(appendString(append(a.text, separator), child.name), ':')
		if err := a.jsonOrNull(child); err != nil {
			return err
		}
		separator = ','
	}
	a.text = append(a.text, '}')
	return nil
}

func (a *assembler) jsonCollection(s *shape, opener, closer byte) error {
	a.text = append(a.text, opener)
	more, err := reaches(s, s.defined+1)
	for more {
		if err := a.jsonEntry(s); err != nil {
			return err
		}
		var level int16
		if level, err = s.leaves[0].repetition(); level != s.repeats {
			break
		}
		a.text = append(a.text, ',')
	}
	a.text = append(a.text, closer)
	return err
}

// jsonEntry appends a list's element, or a map's key and value.
func (a *assembler) jsonEntry(s *shape) error {
	start := len(a.text)
	if start > maxRecordBytes {
		return errRowTooLong
	}
	if err := a.jsonOrNull(s.children[0]); err != nil || s.kind == listShape {
		return err
	}
	if a.text[start] != '"' {
		a.scratch = append(a.scratch[:0], a.text[start:]...)
		a.text = appendString(a.text[:start], a.scratch)
	}
	a.text = append(a.text, ':')
	return a.jsonOrNull(s.children[1])
}
