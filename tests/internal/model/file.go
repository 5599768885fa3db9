package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// cell is a value as a file has it. With no value it is NULL, or bad if it has a spelling.
type cell struct {
	value    *value
	spelling string
}

func (c cell) bad() bool  { return c.value == nil && c.spelling != "" }
func (c cell) null() bool { return c.value == nil && c.spelling == "" }

type row struct {
	op        string // d or D asks for a delete
	cells     map[*column]cell
	malformed bool
}

func (t *table) deletes(r *row) bool { return t.deleteWhen && strings.EqualFold(r.op, "d") }

func (t *table) accepts(r *row) bool {
	needed := t.columns
	if t.deletes(r) {
		needed = slices.Concat(t.key, t.order)
	}
	return !r.malformed && !slices.ContainsFunc(needed, func(c *column) bool {
		cell := r.cells[c]
		return cell.bad() || c.required && !c.fromPath() && cell.null() || c == t.ruled && cell.value != nil && cell.value != t.accepted
	})
}

// file is one delivery to the landing folder: a table's data, or a marker.
type file struct {
	path, content string

	table   *table // the spec that it was written for
	rows    []*row
	lacks   bool // the table's droppable column
	damaged bool // so that it cannot be read
	move    edit // what the spec needs first, if this is the first file of a new layout

	marker *marker
}

func (t *table) rejected(f *file) int {
	return len(keep(f.rows, func(r *row) bool { return !t.accepts(r) }))
}

// wholeDumps reports whether a key that a file lacks is deleted. Such dumps with bad rows have a model of their own, in tests/feeds.
func (t *table) wholeDumps() bool { return t.write == overwrite && t.key != nil && t.partition == nil }

func (t *table) allowedRejects() int {
	if t.wholeDumps() {
		return 0
	}
	return t.maxRejects
}

func (t *table) tooManyRejects(f *file) bool {
	return t.rejected(f)*100 > t.allowedRejects()*len(f.rows)
}

// notUTF8 comes after the good rows, which must not load either.
const notUTF8 = "caf\xe9\n"

func csvText(fields []*column, rows []*row) string {
	var out strings.Builder
	out.WriteString(strings.Join(append([]string{"op"}, names(fields)...), ",") + "\n")
	for _, r := range rows {
		out.WriteString(r.op)
		for _, c := range fields {
			text := r.cells[c].spelling
			if !r.cells[c].null() && (text == "" || strings.ContainsAny(text, "\",\n")) {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			out.WriteString("," + text)
		}
		if r.malformed {
			out.WriteString(",extra")
		}
		out.WriteString("\n")
	}
	return out.String()
}

// jsonText leaves out the optional NULLs of a sparse file, though not all of a row's fields: a file of such rows fails.
func jsonText(t *table, fields []*column, rows []*row, sparse bool) string {
	var out strings.Builder
	for _, r := range rows {
		out.WriteString(`{"op":` + marshal(r.op))
		sparse := sparse && slices.ContainsFunc(fields, func(c *column) bool { return !r.cells[c].null() })
		for _, c := range fields {
			text := r.cells[c].spelling
			switch {
			case r.cells[c].null() && sparse && !c.required && !slices.Contains(t.key, c):
				continue
			case r.cells[c].null():
				text = "null"
			case c.kind == texts || !json.Valid([]byte(text)):
				text = marshal(text)
			}
			out.WriteString("," + marshal(c.name) + ":" + text)
		}
		if r.malformed {
			out.WriteString(",oops")
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func marshal[V string | *marker](v V) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
