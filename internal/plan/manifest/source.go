package manifest

import (
	"slices"
	"strings"
)

// Format is a file format.
type Format string

// The file formats.
const (
	CSV     Format = "csv"
	JSON    Format = "json"
	Parquet Format = "parquet"
)

// Layout is how records lie in a file. The zero value finds or defaults everything.
type Layout struct {
	// Delimiter is one character; empty lets the header decide among , ; tab and |.
	Delimiter string `json:"delimiter,omitempty"`
	// Quote is one character, or NoQuote; empty means the double quote.
	Quote string `json:"quote,omitempty"`
	// NoHeader means that the fields come in the order of Source.Fields.
	NoHeader bool `json:"no_header,omitempty"`
	// SkipRows fixes the number of lines before the header; nil searches the first 20.
	SkipRows *int `json:"skip_rows,omitempty"`
	// Encoding is a WHATWG name; empty means UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Records is the dotted path to the records inside a JSON document.
	Records string `json:"records,omitempty"`
}

// NoQuote is the Layout.Quote of files in which no character quotes.
const NoQuote = "none"

// Source is all that a reader needs to turn a table's files into raw rows.
type Source struct {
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
}

// HasPlainLines reports whether an engine that splits text into lines may find one record on each.
func (s Source) HasPlainLines() bool {
	return s.Format == JSON && s.Records == "" && (s.Encoding == "" || strings.EqualFold(s.Encoding, "utf-8"))
}

// Field is a source field and its place in the raw table.
type Field struct {
	// Name is a folded header name, or in JSON and Parquet a dotted path.
	Name   string `json:"name"`
	Column string `json:"column"`
	// AsJSON keeps a JSON value's own spelling, so that the string "1" stays apart from the number 1.
	AsJSON bool `json:"as_json,omitempty"`
}

// Need is a declared column, or the delete marker, and the fields that can fill it.
type Need struct {
	Column string   `json:"column"`
	Fields []string `json:"fields"`
	// Required means that a file with none of the fields fails.
	Required bool `json:"required,omitempty"`
	// OptionalKey means that the column is Required only as part of the key, and may be NULL.
	OptionalKey bool `json:"optional_key,omitempty"`
}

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

// Fold gives the spelling by which a field is looked up. Only JSON keys keep their letter case.
func (f Format) Fold(name string) string {
	if f == JSON {
		return name
	}
	return strings.ToLower(strings.TrimSpace(name))
}
