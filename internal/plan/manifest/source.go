package manifest

import (
	"slices"
	"strings"
)

// Source is all that a reader needs to turn a table's files into raw rows.
type Source struct {
	// Name is set for one of several sources, whose files the ledger knows by Tag.
	Name   string `json:"name,omitempty"`
	Tag    string `json:"tag,omitempty"`
	Glob   string `json:"glob"`
	Format Format `json:"format"`
	Layout
	// Fields are the source fields that have a column of their own in the raw table.
	Fields []Field `json:"fields"`
	// Needs says which fields each declared column can come from.
	Needs              []Need `json:"needs"`
	Markers            string `json:"markers,omitempty"`
	ReadyFile          string `json:"ready_file,omitempty"`
	FailOnNewField     bool   `json:"fail_on_new_field,omitempty"`
	FailOnMissingField bool   `json:"fail_on_missing_field,omitempty"`
	// Partial means that a file leaves out the fields that have not changed.
	Partial bool `json:"partial,omitempty"`
	// Keyless means that some records rightly have no key, and Fieldless that some have no declared field at all.
	Keyless   bool `json:"keyless,omitempty"`
	Fieldless bool `json:"fieldless,omitempty"`
	// EscapedNulls are the spellings of NULL that hold the Escape, which only the reader sees as written.
	EscapedNulls []string `json:"escaped_nulls,omitempty"`
}

// HasPlainLines reports whether an engine that splits text into lines may find one record on each.
func (s Source) HasPlainLines() bool {
	return s.Format == JSON && s.Records == "" && s.Compression == "" && (s.Encoding == "" || strings.EqualFold(s.Encoding, "utf-8"))
}

// Field is a source field and its place in the raw table.
type Field struct {
	// Name is a folded header name, a dotted path, or a Range.
	Name   string `json:"name"`
	Column string `json:"column"`
	// AsJSON keeps a JSON value's own spelling, so that the string "1" stays apart from the number 1.
	AsJSON bool `json:"as_json,omitempty"`
	// AsBytes has the bytes of Parquet and Avro spelled as \x and hex.
	AsBytes bool `json:"as_bytes,omitempty"`
	// Key means that a key column reads the field.
	Key bool `json:"key,omitempty"`
	// Grouped means that a dot groups thousands in the field's text, though not in a number that the file stores.
	Grouped bool `json:"grouped,omitempty"`
}

// Beside starts the name of a field of the document that holds the records.
const Beside = "../"

// IsBeside reports whether the field is the document's and not the record's.
func (f Field) IsBeside() bool { return strings.HasPrefix(f.Name, Beside) }

// Need is a declared column, or the delete marker, and the fields that can fill it.
type Need struct {
	Column string   `json:"column"`
	Fields []string `json:"fields"`
	// Required means that a file with none of the fields fails.
	Required bool `json:"required,omitempty"`
	// OptionalKey means that the column is Required only as part of the key, and may be NULL.
	OptionalKey bool `json:"optional_key,omitempty"`
}

// These are the Column of the Need for a field whose absence marks a row.
const (
	DeleteRule = "delete rule"
	SkipRule   = "skip rule"
)

// Kind says in a word why a file must have a Required column.
func (n Need) Kind() string {
	if n.OptionalKey {
		return "key"
	}
	return "required"
}

// In reports whether a file with these fields can fill the column.
func (n Need) In(fields []string) bool {
	return slices.ContainsFunc(n.Fields, func(field string) bool { return slices.Contains(fields, field) })
}

// ColumnsOf lists the raw columns that can fill a declared one.
func (s Source) ColumnsOf(n Need) []string {
	var columns []string
	for _, f := range s.Fields {
		if slices.Contains(n.Fields, f.Name) {
			columns = append(columns, f.Column)
		}
	}
	return columns
}
