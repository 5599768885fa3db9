package records

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	reasonOddEscape  = "has a digit or one of b f v x Z after the `escape` character, which dumps spell in different ways; write that character itself"
	reasonLastEscape = "ends with the `escape` character, so the file may be cut off; deliver it again in full"
)

// escapeLength measures the escape at the start of b together with what it makes text. A CRLF counts as one character.
func (s *splitter) escapeLength(b []byte) int {
	rest := b[len(s.escape):]
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return len(s.escape) + 2
	}
	_, size := utf8.DecodeRune(rest)
	return len(s.escape) + size
}

// nextQuote finds the first quote that is not escaped, or gives -1.
func (s *splitter) nextQuote(b []byte) int {
	if len(s.escape) == 0 {
		return bytes.Index(b, s.quote)
	}
	for i := 0; i < len(b); i++ {
		if startsWith(b[i:], s.escape) {
			i += s.escapeLength(b[i:]) - 1
		} else if startsWith(b[i:], s.quote) {
			return i
		}
	}
	return -1
}

// unescape gives the text of a cell that holds the escape, or nil if it spells NULL.
func (s *splitter) unescape(cell []byte) []byte {
	if slices.ContainsFunc(s.nulls, func(null string) bool { return null == string(cell) }) {
		return nil
	}
	start := len(s.unescaped)
	for {
		before, after, found := bytes.Cut(cell, s.escape)
		if s.unescaped = append(s.unescaped, before...); len(after) == 0 {
			if found {
				s.reason = reasonLastEscape
			}
			return s.unescaped[start:]
		}
		c := after[0]
		if control := strings.IndexByte("nrt", c); control >= 0 {
			c = "\n\r\t"[control]
		} else if strings.IndexByte("0123456789bfvxZ", c) >= 0 {
			s.reason = reasonOddEscape
		} else if c == 0 {
			s.reason = reasonNUL
		}
		s.unescaped, cell = append(s.unescaped, c), after[1:]
	}
}
