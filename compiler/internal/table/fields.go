package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// FieldID identifies a raw column by what it holds.
type FieldID struct {
	Name            string
	AsJSON, AsBytes bool
}

// IDOf identifies a field's raw column.
func IDOf(f manifest.Field) FieldID { return FieldID{f.Name, f.AsJSON, f.AsBytes} }

// FieldsOf lists the source fields that a column reads: the parts of Concat, or alternatives of which the first that is not NULL counts.
func (t *Table) FieldsOf(c Column) []FieldID {
	if c.FromPath != "" || c.Value != nil || c.Computed() || t.Derived != nil || len(t.Sources) > 0 {
		return nil
	}
	names := slices.Concat(c.From, c.Concat)
	switch {
	case len(names) > 0:
	case t.Source.NoHeader:
		// Fields go by position, so a rename must not add one.
		names = []string{c.Tag}
	default:
		names = []string{c.Name}
		for _, former := range slices.Backward(c.FormerNames) {
			if _, reused := t.Column(former); !reused {
				names = append(names, former)
			}
		}
	}
	return t.fieldIDs(names, FieldID{
		AsJSON:  (c.Kind == JSON || c.Held == HeldJSON) && t.Source.Format == manifest.JSON && len(c.Concat) == 0,
		AsBytes: t.Source.Format.HasSchema() && (c.Kind == Binary || c.Encoded(UnscaledBase64)),
	})
}

// FieldsIn lists the source fields of a condition. A column's name also stands for
// that column's own fields, or a spec that said so would never delete anything.
func (t *Table) FieldsIn(when *Condition) []FieldID {
	if when == nil {
		return nil
	}
	var names []string
	for _, name := range when.Fields {
		c, declared := t.Column(name)
		if !declared || !t.Source.NoHeader && t.Source.Format != manifest.Fixed {
			names = append(names, name)
		}
		if declared {
			for _, field := range t.FieldsOf(c) {
				names = append(names, field.Name)
			}
		}
	}
	return t.fieldIDs(names, FieldID{})
}

func (t *Table) fieldIDs(names []string, id FieldID) []FieldID {
	var ids []FieldID
	for _, name := range names {
		if id.Name = t.Source.Format.Fold(name); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Fields lists the raw columns that the table reads, each named after its field as nearly as SQL allows. Sources share a column for the same field.
func (t *Table) Fields() []manifest.Field {
	fields := t.unnamedFields()
	all := fields
	if t.whole != nil {
		all = t.whole.unnamedFields()
	}
	claims := map[string]int{}
	for _, name := range systemColumns {
		claims[name]++
	}
	for _, field := range all {
		claims[field.Column]++
	}
	for i, field := range fields {
		exact := field.Column == field.Name && !field.AsJSON && !field.AsBytes && !slices.Contains(systemColumns, field.Name)
		if claims[field.Column] > 1 && !exact || len(field.Column) > MaxName {
			fields[i].Column = Distinct(field.Column, StoredFieldID(field))
		}
	}
	return fields
}

// unnamedFields may give several fields one name.
func (t *Table) unnamedFields() (fields []manifest.Field) {
	seen := map[FieldID]bool{}
	for _, r := range t.Readings() {
		var ids, keys []FieldID
		for _, c := range slices.Concat(r.Columns, r.BeforeImages()) {
			if ids = append(ids, r.FieldsOf(c)...); r.MayBeRounded(c) && r.Source.Format == manifest.XLSX {
				keys = append(keys, r.FieldsOf(c)...)
			}
		}
		for _, id := range slices.Concat(ids, r.FieldsIn(r.DeleteWhen), r.FieldsIn(r.SkipWhen), r.FieldsIn(r.TruncateWhen)) {
			if !seen[id] {
				seen[id] = true
				fields = append(fields, manifest.Field{
					Name: id.Name, AsJSON: id.AsJSON, AsBytes: id.AsBytes, Column: slug(id.Name),
					Key: slices.Contains(keys, id), Grouped: r.isGrouped(id),
				})
			}
		}
	}
	return fields
}

// isGrouped holds only where no column would show the reader's spelling of the field.
func (t *Table) isGrouped(id FieldID) bool {
	asText := func(c Column) bool { return !c.IsNumber() && slices.Contains(t.FieldsOf(c), id) }
	return t.Source.Thousands == "." && t.Source.Format.StoresNumbers() && !id.AsBytes && !slices.ContainsFunc(t.Columns, asText)
}

var systemColumns = []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}

func notInName(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// slug never starts with an underscore, so it cannot meet a column of onceload's own.
func slug(field string) string {
	name := strings.Trim(strings.Join(strings.FieldsFunc(strings.ToLower(field), notInName), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "field_" + name
	}
	return name
}

// Distinct makes a name that is short enough, and unlike any made from another identity.
func Distinct(name, identity string) string {
	suffix := "_" + manifest.Checksum([]byte(identity))[:6]
	return name[:min(len(name), MaxName-len(suffix))] + suffix
}

// IsChangeFeed reports whether the spec reads Debezium's events, nested or flattened.
func (t *Table) IsChangeFeed() bool {
	return t.Source.Format == manifest.JSON && slices.ContainsFunc(t.Fields(), func(f manifest.Field) bool {
		return changeEventField.MatchString(f.Name)
	})
}

var changeEventField = regexp.MustCompile(`(^|[.])(before|after)[.]|(^|[.])__(deleted|op)$`)

// MayBeRounded reports whether the column is a key that a spreadsheet may have rounded.
func (t *Table) MayBeRounded(c Column) bool {
	return t.Source.Format.IsGrid() && slices.Contains(t.Key, c.Name) && len(t.FieldsOf(c)) > 0 && (c.Kind == String || c.IsNumber())
}

// Needs says which fields each column can come from.
func (t *Table) Needs() []manifest.Need {
	var needs []manifest.Need
	for _, c := range t.Columns {
		need := manifest.Need{Column: c.Name, Fields: namesOf(t.FieldsOf(c))}
		if c.Held != "" {
			need.Column = c.From[0]
		}
		need.Required = c.Required && c.Default == nil || slices.Contains(t.Key, c.Name)
		if need.OptionalKey = need.Required && !c.Required; len(c.Concat) == 0 && len(need.Fields) > 0 {
			needs = append(needs, need)
			continue
		}
		for i, part := range need.Fields {
			need.Column, need.Fields = fmt.Sprintf("%s (part %d)", c.Name, i+1), []string{part}
			needs = append(needs, need)
		}
	}
	// A renamed header would otherwise delete every key, or skip every row.
	for i, when := range []*Condition{t.DeleteWhen, t.SkipWhen} {
		if when.OnAbsence() && t.Source.Format != manifest.JSON {
			needs = append(needs, manifest.Need{Column: []string{manifest.DeleteRule, manifest.SkipRule}[i], Fields: namesOf(t.FieldsIn(when)), Required: true})
		}
	}
	return needs
}

func namesOf(ids []FieldID) (names []string) {
	for _, id := range ids {
		names = append(names, id.Name)
	}
	return names
}

// Reader is what onceload's reader needs of a table with one source.
func (t *Table) Reader() manifest.Source {
	s := t.Source
	return manifest.Source{
		Name: s.Name, Tag: s.Tag, Glob: s.Glob(), Format: s.Format, Layout: s.Layout, Fields: t.Fields(), Needs: t.Needs(), Markers: s.Markers, ReadyFile: s.ReadyFile,
		FailOnNewField: t.FailOnNewField, FailOnMissingField: t.FailOnMissingField,
		Partial: t.Updates != "", Keyless: t.SkipWhen != nil || t.TruncateWhen != nil, Fieldless: t.SkipWhen.OnAbsence(),
		EscapedNulls: s.EscapedNulls(),
	}
}

// OnlyForReader names a part of the spec that no engine's own reader honours, if there is one.
func (t *Table) OnlyForReader() string {
	s, fields := t.Source, t.Fields()
	for _, part := range []struct {
		used bool
		name string
	}{
		{len(t.Sources) > 0, "sources"},
		{s.Format == manifest.XLSX || s.Format == manifest.Avro || s.Format == manifest.Fixed, "format: " + string(s.Format)},
		{utf8.RuneCountInString(s.Delimiter) > 1, "a delimiter of several characters"},
		{s.Compression != "", "source.compression"},
		{s.Escape != "", "source.escape"},
		{s.Comment != "", "source.comment"},
		{s.TrailingDelimiter, "source.trailing_delimiter"},
		{s.SkipFooter > 0, "source.skip_footer"},
		{s.PadShortRows, "short_rows: pad"},
		{slices.ContainsFunc(fields, manifest.Field.IsBeside), "a field beside the records"},
		{slices.ContainsFunc(fields, func(f manifest.Field) bool { return f.AsBytes }), "a column of bytes"},
	} {
		if part.used {
			return part.name
		}
	}
	return ""
}

// NumberPattern matches a number as the source writes it, with its thousands marks in groups of three.
func (s Source) NumberPattern() string {
	whole := "[0-9]*"
	if s.Thousands != "" {
		whole = "([1-9][0-9]{0,2}(" + quoteRegexp(s.Thousands) + "[0-9]{3})+|[0-9]*)"
	}
	return "^[+-]?" + whole + "(" + quoteRegexp(s.Decimal) + "[0-9]*)?([eE][+-]?[0-9]+)?$"
}
