package records

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	headerLines    = 20
	maxHeaderBytes = 1 << 20
)

// separatorLine is Excel's way to name the separator, in the first line.
var separatorLine = regexp.MustCompile(`(?i)\A"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)`)

// header is one line, read with one separator, that may be the header.
type header struct {
	splitter *splitter
	// start and end are offsets in the window's text.
	start, end int
	names      []string
	// named counts the cells that are not empty, and declared those that the spec knows.
	named, declared int
	// complete means that every required column is there.
	complete bool
	// hasRow means that the next line has as many cells.
	hasRow bool
}

// headerSearch looks for the header in the first lines of a file.
type headerSearch struct {
	src    manifest.Source
	window *window
	namer
	splitters []*splitter
	// head is the text searched, and final says whether the file ends with it.
	head  []byte
	final bool
	// skipped means that lines before head were passed over.
	skipped bool
}

// newHeaderSearch moves the window past the lines that cannot be the header.
func newHeaderSearch(src manifest.Source, w *window) (*headerSearch, error) {
	s := &headerSearch{src: src, window: w, namer: newNamer(src)}
	if err := s.fill(); err != nil {
		return nil, err
	}
	skip := 0
	if src.SkipRows != nil {
		skip = *src.SkipRows
	}
	delimiters := []string{",", ";", "\t", "|"}
	if match := separatorLine.FindSubmatch(s.head[:min(len(s.head), minWindow)]); match != nil {
		delimiters, skip = []string{string(match[1])}, max(skip, 1)
	}
	if src.Delimiter != "" {
		delimiters = []string{src.Delimiter}
	}
	for _, delimiter := range delimiters {
		s.splitters = append(s.splitters, newSplitter(delimiter, src))
	}
	for ; len(s.head) > 0 && (skip > 0 || s.isComment(s.head)); skip-- {
		n := lineLength(s.head)
		if n == len(s.head) && !s.final {
			return nil, s.cutShort()
		}
		w.take(n)
		if err := s.fill(); err != nil {
			return nil, err
		}
		s.skipped = s.skipped || skip > 0
	}
	return s, nil
}

func (s *headerSearch) isComment(line []byte) bool { return startsWith(line, []byte(s.src.Comment)) }

// fill leaves a failure further on in the file for when the rows before it have been read.
func (s *headerSearch) fill() error {
	w := s.window
	for len(w.text()) <= maxHeaderBytes && w.err == nil {
		if err := w.extend(); err != nil {
			return err
		}
	}
	s.head = w.text()[:min(len(w.text()), maxHeaderBytes)]
	s.final = w.final() && len(s.head) == len(w.text())
	return nil
}

// cutShort explains why head ends before the file does.
func (s *headerSearch) cutShort() error {
	if len(s.head) == len(s.window.text()) {
		return s.window.extend()
	}
	return fmt.Errorf("%s: no header ends within %d MiB, which is the limit; check `format` and `quote`",
		s.window.place(0), maxHeaderBytes>>20)
}

// find returns the header, or if no line has all that the spec requires, the
// nearest miss. It returns nil for a file that holds nothing.
func (s *headerSearch) find() (*header, error) {
	var best *header
	start, empty := 0, true
	for line := 0; start < len(s.head) && (empty || line < headerLines && s.src.SkipRows == nil); line++ {
		length := lineLength(s.head[start:])
		if s.isComment(s.head[start:]) {
			line--
		} else if !isEmptyLine(s.head[start:start+length], s.src.Delimiter) {
			empty = false
			var err error
			if best, err = s.choose(best, s.readLine(start)); err != nil {
				return nil, err
			}
			if best != nil && best.declared == len(s.declared) && best.named > 1 {
				break
			}
		}
		start += length
	}
	switch {
	case best != nil || empty && s.final && !s.skipped:
		return best, nil
	case start == len(s.head) && !s.final:
		return nil, s.cutShort()
	default:
		return nil, s.notFound()
	}
}

// readLine tries each separator on one line. It returns nil if none shows a declared field.
func (s *headerSearch) readLine(start int) *header {
	var best *header
	for _, splitter := range s.splitters {
		n := splitter.split(s.head[start:], s.final)
		if n == 0 || splitter.reason != "" {
			continue
		}
		h := &header{splitter: splitter, start: start, end: start + n}
		for _, cell := range splitter.cells {
			h.names = append(h.names, manifest.CSV.Fold(string(bytes.TrimPrefix(cell, byteOrderMark))))
		}
		fields, _ := s.respell(h.names, "") // The error counts only for the line that is chosen.
		seen := map[string]bool{}
		for _, name := range fields {
			if name != "" {
				h.named++
			}
			if s.declared[name] {
				seen[name] = true
			}
		}
		_, lacks := firstUnmet(s.src.Needs, fields)
		h.declared, h.complete = len(seen), !lacks
		if h.declared > 0 && (best == nil || h.beats(best)) {
			h.hasRow = splitter.split(s.head[h.end:], s.final) > 0 && (splitter.width == len(h.names) || s.src.Format == manifest.XLSX) && !splitter.blank(0)
			best = h
		}
	}
	return best
}

func (h *header) beats(other *header) bool {
	if h.complete != other.complete {
		return h.complete
	}
	return h.declared > other.declared
}

// choose decides between the best line so far and a later one.
func (s *headerSearch) choose(earlier, later *header) (*header, error) {
	if earlier == nil || later == nil {
		return cmp.Or(earlier, later), nil
	}
	headsRows := earlier.hasRow && earlier.end < later.start
	if !later.beats(earlier) {
		if isTitle := earlier.named == 1 && later.named > 1 && !headsRows; isTitle && !earlier.beats(later) {
			return later, nil
		}
		return earlier, nil
	}
	// Taking the later line would drop the rows between the two without a word.
	if headsRows && earlier.named > 1 && (earlier.complete || earlier.declared > 1) {
		return nil, fmt.Errorf("%s: both this line and %s look like the header; deliver each table as its own file, or set `skip_rows`",
			s.window.place(earlier.start), s.window.place(later.start))
	}
	return later, nil
}

func (s *headerSearch) notFound() error {
	place := s.window.place(0)
	if bytes.IndexByte(s.head[:lineLength(s.head)], 0) >= 0 {
		return fmt.Errorf("%s: the header holds NUL characters, as UTF-16 does; set `encoding`, for example to utf-16le", place)
	}
	if s.src.SkipRows == nil {
		place = fmt.Sprintf("first %d lines", headerLines)
	}
	key := "`delimiter`"
	if s.src.Format == manifest.XLSX {
		key = "`sheet`"
	}
	return fmt.Errorf("%s: no header names any of the fields %s; check `format`, %s, `skip_rows` and the columns' `from`, "+
		"or set `header: false` if there is none", place, quoteNames(fieldNames(s.src), ", "), key)
}

// assume stands in for the header of a file that has none. The first row decides the separator.
func (s *headerSearch) assume() (*header, error) {
	if len(s.head) == 0 && s.final {
		return nil, nil
	}
	h := &header{splitter: s.splitters[0], names: fieldNames(s.src)}
	rows := bytes.TrimLeft(s.head, "\r\n")
	fits := func(sp *splitter) bool { return sp.split(rows, s.final) > 0 && sp.width == len(h.names) }
	if i := slices.IndexFunc(s.splitters, fits); i >= 0 && len(h.names) > 1 {
		h.splitter = s.splitters[i]
	} else if s.src.PadShortRows && len(h.names) > 1 && len(s.splitters) > 1 {
		// Under the wrong separator, each line would pass for a short row.
		return nil, fmt.Errorf("%s: the first row is too short to show the separator; set `delimiter`", s.window.place(0))
	}
	return h, nil
}
