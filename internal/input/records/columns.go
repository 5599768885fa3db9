package records

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	schemaPlace  = "schema"
	reasonBinary = "holds bytes that are not UTF-8 text in a declared field; give its column `type: binary`"
)

var errRowTooLong = fmt.Errorf("the row is longer than %d MiB, which is the limit; deliver smaller rows", maxRecordBytes>>20)

// StoredColumn is a top-level column of a file that has a schema.
type StoredColumn struct {
	Name string
	// Type is string, json, float or decimal(p,s). It is Binary, or empty where the values' text shows the type.
	Type string
}

// Binary is the Type of bytes that need not be text.
const Binary = "binary"

const nested = "json"

// columns turns the top-level values of a file that has a schema into rows.
type columns struct {
	out    *output
	stored []StoredColumn
	names  [][]byte
	picker *picker
	// cells are the row's top-level values: scalars as they are, nested ones as JSON.
	cells [][]byte
	// sources has the top-level column of each declared field, or -1.
	sources []int
	// kept are the columns that go into Extra, and alike marks those that go there even when NULL.
	kept  []int
	alike []bool
	extra []byte
}

// bind ties the schema's columns to the declared fields. It calls declare for each field
// whose top-level column is there, to learn whether that has the rest of the path.
func (c *columns) bind(stored []StoredColumn, declare func(field manifest.Field, column int, below []string) (bool, error)) error {
	out := c.out
	c.stored, out.stored = stored, stored
	var names, paths []string
	for _, column := range stored {
		names = append(names, column.Name)
	}
	names, err := newNamer(out.src).respell(names, schemaPlace)
	if out.summary.Fields = names; err != nil {
		return err
	}
	used := map[string]bool{}
	for _, field := range out.src.Fields {
		source, steps := slices.Index(names, field.Name), []string{field.Name}
		if c.sources = append(c.sources, source); source < 0 {
			steps = strings.Split(field.Name, ".")
		}
		found := false
		if column := slices.Index(names, steps[0]); column >= 0 {
			if found, err = declare(field, column, steps[1:]); err != nil {
				return err
			}
		}
		if used[steps[0]] = used[steps[0]] || found; found && source < 0 && !slices.Contains(paths, field.Name) {
			paths = append(paths, field.Name)
		}
	}
	if names, err = uniqueNames(names, used, schemaPlace); err != nil {
		return err
	}
	for i, name := range names {
		if c.names = append(c.names, []byte(name)); !used[name] {
			out.noteUndeclared(name)
		}
		if !used[name] || stored[i].Type == nested {
			c.kept = append(c.kept, i)
		}
	}
	if len(paths) > 0 {
		c.picker = newPicker(out.src.Fields, "", out.row.Values, func(string, bool) {})
		c.picker.foldKeys = out.src.Format == manifest.Parquet
	}
	c.cells, c.alike = make([][]byte, len(names)), lookAlikes(names)
	out.summary.Fields = slices.Concat(names, paths)
	return out.announce(schemaPlace)
}

// emit sends the cells, or with a reason quarantines them.
func (c *columns) emit(reason string) error {
	values := c.out.row.Values
	clear(values)
	c.extra = c.extra[:0]
	for _, i := range c.kept {
		c.keep(i)
	}
	c.extra = closeObject(c.extra)
	if reason == "" && c.picker != nil && len(c.extra) > 0 {
		reason = c.picker.pick(c.extra)
	}
	if reason != "" {
		c.extra = c.extra[:0]
		for i := range c.cells {
			c.keep(i)
		}
		return c.out.reject(closeObject(c.extra), reason)
	}
	for i, source := range c.sources {
		if source < 0 {
			continue
		}
		if values[i] = c.cells[source]; c.out.src.Fields[i].Grouped {
			values[i] = settle(values[i], c.stored[source].Type != "string" && c.stored[source].Type != Binary)
		}
	}
	return c.out.send(orNil(c.extra), "")
}

// keep adds a column to Extra.
func (c *columns) keep(i int) {
	switch cell := c.cells[i]; {
	case cell == nil && c.alike[i]:
		c.extra = append(appendKey(c.extra, c.names[i]), "null"...)
	case cell == nil:
	case c.stored[i].Type == nested:
		c.extra = append(appendKey(c.extra, c.names[i]), cell...)
	default:
		c.extra = appendString(appendKey(c.extra, c.names[i]), cell)
	}
}

// use is what the spec wants of a value.
type use int

const (
	unused use = iota
	usedAsText
	usedAsBytes
)

func useOf(field manifest.Field) use {
	if field.AsBytes {
		return usedAsBytes
	}
	return usedAsText
}

// asStorable respells dst[start:], which a file calls text or else bytes, so that raw can hold it. It may give a reason for quarantine.
func asStorable(dst []byte, start int, calledText bool, wanted use) (_ []byte, reason string) {
	value := dst[start:]
	if wanted == usedAsBytes && !calledText {
		value = bytes.Clone(value)
		return hex.AppendEncode(append(dst[:start], `\x`...), value), ""
	}
	isText := utf8.Valid(value)
	switch {
	case isText && bytes.IndexByte(value, 0) < 0:
		return dst, ""
	case isText && (wanted != unused || calledText):
		return dst, reasonNUL
	case wanted != unused:
		reason = reasonBinary
	}
	return base64.StdEncoding.AppendEncode(dst[:start], bytes.Clone(value)), reason
}
