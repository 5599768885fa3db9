package model

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/onceload/onceload/tests/internal/harness"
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

// texts gives the columns' values as the engines print them.
func (r *row) texts(columns []*column) (texts harness.Row) {
	for _, c := range columns {
		texts = append(texts, r.cells[c].value.String())
	}
	return texts
}

func (r *row) checksum(columns []*column) string {
	encoded := map[string]string{}
	for _, c := range columns {
		if v := r.cells[c].value; v != nil {
			encoded[c.name] = v.encoded
		}
	}
	return Checksum(encoded)
}

func (t *table) deletes(r *row) bool { return t.deleteWhen && strings.EqualFold(r.op, "d") }

func (t *table) accepts(r *row) bool {
	needed := t.columns
	if t.deletes(r) {
		needed = slices.Concat(t.key, t.order)
	}
	return !r.malformed && !slices.ContainsFunc(needed, func(c *column) bool {
		return r.cells[c].bad() || c.required && r.cells[c].null()
	})
}

// file is one delivery to the landing folder: a table's data, or a marker.
type file struct {
	path, content string

	table   *table
	rows    []*row
	day     *value // what the path says, if the table reads it
	damaged bool   // so that it cannot be read

	marker *marker
}

func (f *file) rejected() (n int) {
	for _, r := range f.rows {
		if !f.table.accepts(r) {
			n++
		}
	}
	return n
}

func (f *file) fails() bool { return f.damaged || f.rejected()*100 > f.table.maxRejects*len(f.rows) }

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

// jsonText leaves out the optional NULLs of a sparse file.
func jsonText(t *table, fields []*column, rows []*row, sparse bool) string {
	var out strings.Builder
	for _, r := range rows {
		out.WriteString(`{"op":` + marshal(r.op))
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
