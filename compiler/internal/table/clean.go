package table

import (
	"fmt"
	"slices"
	"strings"
)

// The encodings are the formats of columns that are not dates or times.
const (
	Base64         = "base64"
	UnscaledBase64 = "unscaled_base64"
)

// Encoded reports whether the column's values are spelled in that encoding.
func (c Column) Encoded(encoding string) bool { return slices.Contains(c.Formats, encoding) }

// Cleaning is a kind of step.
type Cleaning string

// The kinds of step.
const (
	Trim       Cleaning = "trim"
	Lower      Cleaning = "lower"
	Upper      Cleaning = "upper"
	Accounting Cleaning = "accounting"
	Strip      Cleaning = "strip"
	Map        Cleaning = "map"
)

// CleanStep is one change to a column's text. Characters is for Strip, and Pairs for Map.
type CleanStep struct {
	Kind       Cleaning  `json:"step"`
	Characters string    `json:"characters,omitempty"`
	Pairs      []Mapping `json:"pairs,omitempty"`
}

// Mapping replaces a whole value. A nil To is NULL.
type Mapping struct {
	From string  `json:"from"`
	To   *string `json:"to"`
}

// String spells the step as a spec would.
func (s CleanStep) String() string {
	var pairs []string
	for _, pair := range s.Pairs {
		to := "null"
		if pair.To != nil {
			to = fmt.Sprintf("%q", *pair.To)
		}
		pairs = append(pairs, fmt.Sprintf("%q: %s", pair.From, to))
	}
	switch s.Kind {
	case Strip:
		return fmt.Sprintf("{strip: %q}", s.Characters)
	case Map:
		return "{map: {" + strings.Join(pairs, ", ") + "}}"
	}
	return string(s.Kind)
}

// NullSpellings lists what the SQL takes for NULL in a column. A spelling that holds the escape is the reader's to find.
func (t *Table) NullSpellings(c Column) []string {
	if c.NullIf != nil {
		return slices.DeleteFunc(slices.Clone(*c.NullIf), func(s string) bool { return t.Source.escapes(s) && s == t.Source.Escape+"N" })
	}
	if c.FromPath != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Source.NullIf), t.Source.escapes)
}

func (s Source) escapes(spelling string) bool {
	return s.Escape != "" && strings.Contains(spelling, s.Escape)
}

// EscapedNulls lists the spellings of NULL that the reader compares as written.
func (s Source) EscapedNulls() []string {
	return slices.DeleteFunc(slices.Clone(s.NullIf), func(spelling string) bool { return !s.escapes(spelling) })
}

// BlanksValues reports whether any column loads a bad value as NULL.
func (t *Table) BlanksValues() bool {
	return slices.ContainsFunc(t.Readings(), func(r *Table) bool {
		return slices.ContainsFunc(r.Columns, func(c Column) bool { return c.Blanks })
	})
}
