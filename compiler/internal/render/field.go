package render

import (
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Field is a column of the raw table.
type Field struct {
	// Bare is Name without its quotes.
	Table, Name, Bare string
	Path              string
	AsJSON, AsBytes   bool
	// Range is set for a fixed-width field, and Near for one that a header may spell in another way.
	Range *manifest.Range
	Near  bool
	// Record is the JSON text to take the field from.
	Record string
}

// Fields is a list of raw columns.
type Fields []Field

// Names lists the quoted names.
func (fields Fields) Names() []string {
	return mapped(fields, func(f Field) string { return f.Name })
}

// In is the field as found in a record.
func (f Field) In(record string) Field {
	f.Record = record
	return f
}

// Steps splits the field's path at its dots.
func (f Field) Steps() []string { return strings.Split(f.Path, ".") }

func (f Field) id() table.FieldID {
	return table.FieldID{Name: f.Path, AsJSON: f.AsJSON, AsBytes: f.AsBytes}
}

func (m *model) field(id table.FieldID) Field {
	return m.fields[slices.IndexFunc(m.fields, func(f Field) bool { return f.id() == id })]
}

func (m *model) newFields() (fields Fields) {
	format, all := m.Source.Format, m.Fields()
	alike := map[string]int{}
	for _, f := range all {
		alike[manifest.Loose(f.Name)]++
	}
	named := format != manifest.JSON && !m.Source.NoHeader
	for _, f := range all {
		field := Field{Table: m.raw, Name: m.r.dialect.Quote(f.Column), Bare: f.Column, Path: f.Name, AsJSON: f.AsJSON, AsBytes: f.AsBytes}
		if at, ok := manifest.ParseRange(f.Name); ok && format == manifest.Fixed {
			field.Range = &at
		}
		field.Near = named && alike[manifest.Loose(f.Name)] == 1 && (!format.Nests() || !strings.Contains(f.Name, "."))
		fields = append(fields, field)
	}
	return fields
}

// Loose is the field's name as it is compared with a header's.
func (f Field) Loose() string { return manifest.Loose(f.Path) }
