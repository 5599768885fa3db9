package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const reasonAfterQuote = "has text after a closing quote; double each quote inside a quoted value, or set `escape` if a backslash comes before it"

// splitter cuts CSV records into cells. Unlike encoding/csv it tells a quoted empty
// cell from a bare one, and leaves line breaks inside quotes as they are.
type splitter struct {
	delimiter, quote, escape []byte
	// nulls are the cells, as written, that are NULL. Only a splitter with an escape has any.
	nulls []string
	// trailing means that a delimiter ends each row, and starts no cell.
	trailing bool
	// stops marks the bytes at which an unquoted cell may end or be faulty.
	stops [256]bool
	// crIsText means that a CR ends no line unless an LF follows.
	crIsText bool

	// The last record. A bare empty cell is nil. Of its cells, only one more than maxColumns are kept.
	cells  [][]byte
	width  int
	text   []byte
	reason string

	unescaped []byte
}

func newSplitter(delimiter string, src manifest.Source) *splitter {
	s := &splitter{delimiter: []byte(delimiter), escape: []byte(src.Escape), trailing: src.TrailingDelimiter}
	if src.Quote != manifest.NoQuote {
		s.quote = []byte(cmp.Or(src.Quote, `"`))
	}
	if src.Escape != "" {
		s.stops[s.escape[0]], s.nulls = true, append([]string{src.Escape + "N"}, src.EscapedNulls...)
	}
	for _, c := range []byte{delimiter[0], '\n', '\r', 0} {
		s.stops[c] = true
	}
	return s
}

// split reads the record at the start of b and returns its length with its line break.
// It returns 0 if the record goes on after b, which for a final b means an unclosed quote.
func (s *splitter) split(b []byte, final bool) int {
	s.cells, s.unescaped, s.width, s.reason = s.cells[:0], s.unescaped[:0], 0, ""
	n := s.splitPlain(b)
	if n == 0 {
		n = s.splitAny(b, final)
	}
	if s.trailing && s.width > 1 && s.cells[len(s.cells)-1] == nil && bytes.HasSuffix(s.text, s.delimiter) {
		s.cells, s.width = s.cells[:len(s.cells)-1], s.width-1
	}
	return n
}

func (s *splitter) splitAny(b []byte, final bool) int {
	for i := 0; ; i += len(s.delimiter) {
		var cell []byte
		if startsWith(b[i:], s.quote) {
			if cell, i = s.quoted(b, i); cell == nil {
				return 0
			}
		}
		start := i
		var lineBreak int
		switch i, lineBreak = s.cellEnd(b, i); {
		case i == start:
		case cell == nil:
			cell = b[start:i]
		default:
			s.reason = reasonAfterQuote
		}
		if len(s.escape) > 0 && bytes.Contains(cell, s.escape) {
			cell = s.unescape(cell)
		}
		if s.width++; s.width <= maxColumns+1 {
			s.cells = append(s.cells, cell)
		}
		if lineBreak > 0 || i == len(b) {
			end := i + lineBreak
			if end == len(b) && !final && (end == 0 || b[end-1] != '\n') {
				return 0
			}
			s.text = b[:i]
			return end
		}
	}
}

// splitPlain is a shortcut for the usual line, which has no quote and nothing amiss. It returns 0 for any other.
func (s *splitter) splitPlain(b []byte) int {
	if !s.crIsText || len(s.delimiter) != 1 {
		return 0
	}
	end := bytes.IndexByte(b[:min(len(b), maxColumns)], '\n')
	if end < 0 {
		return 0
	}
	line := bytes.TrimRight(b[:end], "\r")
	if bytes.IndexByte(line, 0) >= 0 || len(s.quote) > 0 && bytes.IndexByte(line, s.quote[0]) >= 0 ||
		len(s.escape) > 0 && bytes.IndexByte(line, s.escape[0]) >= 0 {
		return 0
	}
	// Looking at eight bytes at once spares a mispredicted branch for each cell.
	const lowBits, ones = 0x7f7f7f7f7f7f7f7f, 0x0101010101010101
	cells, start, i := s.cells, 0, 0
	for pattern := ones * uint64(s.delimiter[0]); i+8 <= len(line); i += 8 {
		word := binary.LittleEndian.Uint64(line[i:]) ^ pattern
		for zeros := ^(word&lowBits + lowBits | word | lowBits); zeros != 0; zeros &= zeros - 1 {
			at := i + bits.TrailingZeros64(zeros)/8
			cells, start = append(cells, orNil(line[start:at])), at+1
		}
	}
	for ; i < len(line); i++ {
		if line[i] == s.delimiter[0] {
			cells, start = append(cells, orNil(line[start:i])), i+1
		}
	}
	s.cells = append(cells, orNil(line[start:]))
	s.width, s.text = len(s.cells), line
	return end + 1
}

func (s *splitter) nextStop(b []byte, i int) int {
	for n, c := range b[i:] {
		if s.stops[c] {
			return i + n
		}
	}
	return len(b)
}

// cellEnd finds the next delimiter, line break or the end of b.
func (s *splitter) cellEnd(b []byte, i int) (end, lineBreak int) {
	for i = s.nextStop(b, i); i < len(b); i = s.nextStop(b, i+1) {
		switch c := b[i]; {
		case startsWith(b[i:], s.escape):
			i += s.escapeLength(b[i:]) - 1
		case startsWith(b[i:], s.delimiter):
			return i, 0
		case c == '\n':
			return i, 1
		case c == '\r':
			after := len(b) - len(bytes.TrimLeft(b[i:], "\r"))
			if after < len(b) && b[after] == '\n' {
				return i, after + 1 - i
			}
			if after == len(b) || !s.crIsText {
				return i, after - i
			}
			i = after - 1
		case c == 0:
			s.reason = reasonNUL
		}
	}
	return i, 0
}

// quoted reads the cell whose opening quote is at i. It returns nil if b does not close it.
func (s *splitter) quoted(b []byte, i int) (cell []byte, end int) {
	i += len(s.quote)
	mark := len(s.unescaped)
	for {
		n := s.nextQuote(b[i:])
		if n < 0 {
			return nil, 0
		}
		cell, end = b[i:i+n], i+n+len(s.quote)
		if !startsWith(b[end:], s.quote) {
			break
		}
		s.unescaped = append(s.unescaped, b[i:end]...)
		i = end + len(s.quote)
	}
	if len(s.unescaped) > mark {
		s.unescaped = append(s.unescaped, cell...)
		cell = s.unescaped[mark:]
	}
	if bytes.IndexByte(cell, 0) >= 0 {
		s.reason = reasonNUL
	}
	return cell, end
}

// startsWith is false for an empty mark, and quick for one of a single byte.
func startsWith(b, mark []byte) bool {
	return len(b) > 0 && len(mark) > 0 && b[0] == mark[0] && (len(mark) == 1 || len(b) >= len(mark) && string(b[:len(mark)]) == string(mark))
}

// blank reports whether the last record holds nothing, in a file of so many columns.
func (s *splitter) blank(columns int) bool {
	if s.reason != "" || s.width > len(s.cells) {
		return false
	}
	if s.width == 1 {
		// In a file of one column, spaces or a pair of quotes are a value.
		return s.cells[0] == nil || columns != 1 && len(bytes.TrimSpace(bytes.TrimPrefix(s.cells[0], []byte("\x1a")))) == 0
	}
	return allEmpty(s.cells)
}

func allEmpty(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 {
			return false
		}
	}
	return true
}
