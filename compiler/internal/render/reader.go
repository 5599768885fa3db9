package render

import (
	"cmp"
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Reader is how an engine's own reader gets a table's files to raw. Unlike onceload's, it searches for nothing.
type Reader struct {
	File, Name, Raw string
	Source          table.Source
	Fields          Fields
	Needs           []manifest.Spelling
	Books           Books
	Personal        bool
	// Obstacle is a part of the spec that only onceload's reader honours.
	Obstacle string
	// Staging is set for an engine that reads a stage.
	Staging *Staging
}

func (m *model) newReader(b Books) Reader {
	r := Reader{File: m.At.File, Name: m.name, Raw: m.raw, Source: m.Source, Fields: m.fields, Books: b, Personal: m.HasPII(), Obstacle: m.OnlyForReader()}
	r.Needs = m.spellings()
	if m.r.dialect.Stage != nil {
		r.Staging = m.staging()
	}
	return r
}

// Delimiter is the separator.
func (r Reader) Delimiter() string { return cmp.Or(r.Source.Delimiter, ",") }

// Encoding is the source's encoding.
func (r Reader) Encoding() string { return cmp.Or(r.Source.Encoding, "utf-8") }

// Quote is the quote character, or empty if there is none.
func (r Reader) Quote() string {
	if r.Source.Quote == manifest.NoQuote {
		return ""
	}
	return cmp.Or(r.Source.Quote, `"`)
}

// SkipRows is the number of lines before the header.
func (r Reader) SkipRows() int {
	if r.Source.SkipRows == nil {
		return 0
	}
	return *r.Source.SkipRows
}

// Unwraps reports whether records lose Kafka Connect's wrapper.
func (r Reader) Unwraps() bool {
	return !slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Steps()[0] == "payload" })
}

// Argument is a reader and one piece of SQL.
type Argument struct {
	Reader
	Text string
}

// With passes a piece of SQL to a template along with the reader.
func (r Reader) With(text string) Argument { return Argument{r, text} }
