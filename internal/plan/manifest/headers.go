package manifest

import (
	"encoding/json"
	"slices"
	"strings"
)

// HasHeaders reports whether each file names its fields once, so that it can be held against the Needs.
func (s Source) HasHeaders() bool {
	return s.Format != JSON && s.Format != Fixed && !s.NoHeader && len(s.expected()) > 0
}

// expected leaves out what a partial update may.
func (s Source) expected() []Need {
	return slices.DeleteFunc(slices.Clone(s.Needs), func(n Need) bool { return s.Partial && !n.Required })
}

// FilledBy reports whether a file with these fields can fill every column.
func (s Source) FilledBy(fields []string) bool {
	return !slices.ContainsFunc(s.expected(), func(n Need) bool { return !n.In(fields) })
}

// Spelling is one way in which the ledger's JSON list of a file's fields can fill a column.
type Spelling struct {
	Column, Field, Spelling string
	// IfAbsent is always, fail or warn: what the missing-field rule does with a file that has no spelling of the column.
	IfAbsent string
}

// Spellings is what the missing-field rule looks for. With topLevel, a nested Parquet field may be listed by its outermost name.
// The required columns come last, so that a new optional one adds a line to a script and changes none.
func (s Source) Spellings(topLevel bool) []Spelling {
	if !s.HasHeaders() {
		return nil
	}
	var optional, required []Spelling
	for _, n := range s.expected() {
		list, ifAbsent := &optional, "warn"
		if n.Required {
			list, ifAbsent = &required, "always"
		} else if s.FailOnMissingField {
			ifAbsent = "fail"
		}
		for _, field := range n.Fields {
			texts := InJSON(field)
			if top, _, nested := strings.Cut(field, "."); nested && topLevel && s.Format == Parquet {
				texts = append(texts, InJSON(top)...)
			}
			for _, text := range texts {
				*list = append(*list, Spelling{n.Column, n.Fields[0], text, ifAbsent})
			}
		}
	}
	return append(optional, required...)
}

// InJSON spells a name as Go does, which escapes <, > and &, and as the engines do.
func InJSON(name string) (texts []string) {
	for _, html := range []bool{true, false} {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(html)
		_ = encoder.Encode(name) // a string always encodes
		texts = append(texts, strings.TrimSpace(out.String()))
	}
	return slices.Compact(texts)
}
