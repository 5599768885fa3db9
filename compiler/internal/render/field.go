package render

import (
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/migration"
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
	// Among limits a migration to the rows of one source.
	Among *OneSource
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

// alterFields moves values between raw's own columns and _extra, so that raw loses nothing either way.
func (a *Alteration) alterFields(plan migration.TablePlan, out *AlteredTable) {
	pairs := plan.Continued()
	for _, gone := range plan.Removed() {
		pairs = append(pairs, migration.TablePlan{Old: gone})
	}
	for _, pair := range pairs {
		old, fields := a.now.r.model(pair.Old), Fields{}
		if pair.New != nil {
			fields = a.now.r.model(pair.New).fields
		}
		among := old.oneSource()
		if among != nil {
			among.Table = a.Name
		}
		for _, f := range old.fields.lacking(fields) {
			if f.Table, f.Among = a.Raw, among; !f.AsJSON && f.Range == nil {
				out.Retired = append(out.Retired, f)
			}
		}
		for _, f := range fields.lacking(old.fields) {
			f.Among = among
			out.Declared, a.Filled = append(out.Declared, f), append(a.Filled, f.Name)
		}
	}
}

func (fields Fields) lacking(from Fields) Fields {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool {
		return slices.ContainsFunc(from, func(other Field) bool { return other.id() == f.id() })
	})
}
