package records

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	reasonRepeatedHeader = "repeats the header; deliver each file on its own"
	reasonUnnamedColumn  = "has a value after the header's last name; quote values that contain the separator, or name the column"
	reasonUnnamedCell    = "has a value after the header's last name; name the column, or clear the cell"
)

var byteOrderMark = []byte("\uFEFF")

// csvReader reads the rows under a header.
type csvReader struct {
	*splitter
	out    *output
	window *window
	// columns is the header's number of cells, and names those before any empty ones at its end.
	columns int
	names   [][]byte
	// startsNoName marks the first bytes that show at once that a row is not a header.
	startsNoName [256]bool
	// sources has the column of each declared field, or -1.
	sources    []int
	undeclared []undeclaredColumn
	extra      []byte
}

type undeclaredColumn struct {
	index int
	name  []byte
	// keepsNull is set if another name looks like this one.
	keepsNull bool
}

func readCSV(out *output, w *window) error {
	search, err := newHeaderSearch(out.src, w)
	if err != nil {
		return err
	}
	find := search.find
	if out.src.NoHeader {
		find = search.assume
	}
	h, err := find()
	if h == nil {
		return err
	}
	r := &csvReader{splitter: h.splitter, out: out, window: w, columns: len(h.names)}
	if err := r.bind(h, search.namer); err != nil {
		return err
	}
	// Unless the first record ends in a lone CR, one inside a value must not cut its row in two.
	first := search.head[h.start:]
	n := r.split(first, search.final)
	r.crIsText = n > 0 && first[n-1] != '\r'
	w.take(h.end)
	return r.readRows()
}

// bind ties the header's columns to the declared fields.
func (r *csvReader) bind(h *header, known namer) error {
	place := r.window.place(h.start)
	if len(h.names) > maxColumns {
		return errTooManyColumns(place)
	}
	names := h.names
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	for _, name := range names {
		r.names = append(r.names, []byte(name))
	}
	for c := range r.startsNoName {
		r.startsNoName[c] = !slices.ContainsFunc(r.names, func(name []byte) bool { return !cannotStart(byte(c), name) })
	}
	names, err := known.respell(names, place)
	if err == nil {
		names, err = uniqueNames(names, known.declared, place)
	}
	if r.out.summary.Fields = names; err != nil {
		return err
	}
	for _, field := range r.out.src.Fields {
		r.sources = append(r.sources, slices.Index(names, field.Name))
	}
	alike := lookAlikes(names)
	for i, name := range names {
		if !known.declared[name] {
			r.undeclared = append(r.undeclared, undeclaredColumn{i, []byte(name), alike[i]})
			r.out.noteUndeclared(name)
		}
	}
	return r.out.announce(place)
}

func (r *csvReader) readRows() error {
	w, comment := r.window, []byte(r.out.src.Comment)
	for {
		text, final := w.text(), w.final()
		if startsWith(text, comment) {
			if err := w.skipLine(); err != nil {
				return err
			}
			continue
		}
		n := r.split(text, final)
		switch {
		case n > 0:
			if err := r.emit(); err != nil {
				return err
			}
			w.take(n)
		case !final:
			if err := w.extend(); err != nil {
				return err
			}
		case len(text) == 0:
			return nil
		default:
			return fmt.Errorf("%s: a quote is never closed, so the file may be cut off; "+
				"deliver it again in full, or set `quote: none` if quotes are plain text in it, or `escape` if a backslash comes before some", w.place(0))
		}
	}
}

func (r *csvReader) emit() error {
	switch {
	case r.blank(r.columns):
		return nil
	case r.reason != "":
		return r.out.reject(r.text, r.reason)
	case r.width != r.columns && !r.fitWidth():
		return r.out.reject(r.text, r.wrongWidth())
	case !allEmpty(r.cells[len(r.names):]):
		return r.out.reject(r.text, reasonUnnamedColumn)
	case r.isHeader():
		if !slices.EqualFunc(r.cells[:len(r.names)], r.names, isName) {
			return fmt.Errorf("%s: a second header has the columns in another order; deliver each file on its own", r.window.place(0))
		}
		return r.out.reject(r.text, reasonRepeatedHeader)
	}
	values := r.out.row.Values
	for i, source := range r.sources {
		values[i] = nil
		if source >= 0 {
			values[i] = r.cells[source]
		}
	}
	r.extra = r.extra[:0]
	for _, column := range r.undeclared {
		if cell := r.cells[column.index]; cell != nil {
			r.extra = appendString(appendKey(r.extra, column.name), cell)
		} else if column.keepsNull {
			r.extra = append(appendKey(r.extra, column.name), "null"...)
		}
	}
	r.extra = closeObject(r.extra)
	return r.out.send(orNil(r.extra), "")
}

// fitWidth pads a row that lacks only what it may, and reports whether it did.
func (r *csvReader) fitWidth() bool {
	if r.width > r.columns || r.width < len(r.names) && !r.out.src.PadShortRows {
		return false
	}
	for len(r.cells) < len(r.names) {
		r.cells = append(r.cells, nil)
	}
	return true
}

func (r *csvReader) wrongWidth() string {
	if r.out.src.Format == manifest.XLSX {
		return reasonUnnamedCell
	}
	fields, owner, fix := "fields", "the header", "quote values that contain the separator"
	if r.width == 1 {
		fields = "field"
	}
	if r.out.src.NoHeader {
		owner = "the spec"
	}
	switch {
	case r.width < r.columns:
		fix = "give every field and quote values that contain a line break, or set `short_rows: pad`, or `skip_footer` or `comment` for lines that are not rows"
	case r.width == r.columns+1 && !r.trailing && len(r.cells[len(r.cells)-1]) == 0:
		fix += ", or set `trailing_delimiter: true` if one ends every row"
	case len(r.escape) == 0 && bytes.Contains(r.text, append([]byte{'\\'}, r.delimiter...)):
		fix += ", or set `escape` if a backslash marks them"
	}
	return fmt.Sprintf("has %d %s where %s has %d; %s", r.width, fields, owner, r.columns, fix)
}

// isHeader reports whether the record is the header's names in some order, as when files were joined.
func (r *csvReader) isHeader() bool {
	cells := r.cells[:len(r.names)]
	if r.out.src.NoHeader || len(cells[0]) > 0 && r.startsNoName[cells[0][0]] {
		return false
	}
	for _, name := range r.names {
		if !slices.ContainsFunc(cells, func(cell []byte) bool { return isName(cell, name) }) {
			return false
		}
	}
	return true
}

// cannotStart is a quick test that settles nearly every cell of data.
func cannotStart(c byte, name []byte) bool {
	return c > ' ' && c < utf8.RuneSelf && (len(name) == 0 || c|0x20 != name[0]|0x20)
}

func isName(cell, name []byte) bool {
	if len(cell) > 0 && cannotStart(cell[0], name) {
		return false
	}
	if rest, ok := bytes.CutPrefix(cell, byteOrderMark); ok {
		cell = bytes.Trim(rest, `"`) // The mark kept the quotes from being read as quotes.
	}
	return bytes.EqualFold(bytes.TrimSpace(cell), name)
}
