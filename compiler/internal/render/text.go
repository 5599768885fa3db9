package render

import (
	"cmp"
	"regexp"
	"strings"
	"text/template"

	"github.com/onceload/onceload/compiler/internal/table"
)

// This file serves the operations on text in templates/shared/text.tmpl.

func (r *Renderer) textOperations() template.FuncMap {
	return template.FuncMap{
		"path_part": func(text, pattern string, group int) (string, error) {
			return r.set.Include("path_part", Capture{text, pattern, group})
		},
		"split_part": func(text, separator string, n int) (string, error) {
			return r.set.Include("split_part", Capture{text, separator, n})
		},
		"from_format": func(text string, format table.TimeFormat) (string, error) {
			return r.set.Include("from_format", Formatted{text, format})
		},
		"key_like": func(record, name string) (string, error) { return r.set.Include("key_like", Loose{record, name}) },
		"encode": func(kind table.Kind, tag, value string) (string, error) {
			return r.set.Include("encode", Value{kind, tag, value})
		},
		"as_text": func(kind table.Kind, value string) (string, error) {
			return r.set.Include("as_text", Value{Kind: kind, SQL: value})
		},
		"exactly": func(text string) string { return text + r.dialect.Exact },
	}
}

// exact follows a value that is compared, so that spaces at its end count.
func (r *Renderer) exact(t table.Type) string {
	if t.Kind == table.String || t.Kind == table.JSON {
		return r.dialect.Exact
	}
	return ""
}

// Capture is the part of some Text that a Pattern's Group holds.
type Capture struct {
	Text, Pattern string
	Group         int
}

var patternToken = regexp.MustCompile(`(?s)\\.|\[\^?\]?[^\]]*\]|\(`)

// Only is the pattern with no other group that captures.
func (c Capture) Only() string {
	groups := 0
	return patternToken.ReplaceAllStringFunc(c.Pattern, func(token string) string {
		if token != "(" {
			return token
		}
		if groups++; groups != c.Group {
			return "(?:"
		}
		return token
	})
}

// Formatted is Text that may be a time in some format.
type Formatted struct {
	Text string
	table.TimeFormat
}

// Loose is a Name to be found among the keys of a Record, whatever its spaces, hyphens, underscores and letter case.
type Loose struct{ Record, Name string }

const looseMarks = " _\u00a0-"

// Pattern captures such a key in a record's text.
func (l Loose) Pattern() string {
	gap := "[" + looseMarks + "]*"
	var letters strings.Builder
	for _, r := range l.Name {
		if !strings.ContainsRune(looseMarks, r) {
			letters.WriteString(regexp.QuoteMeta(string(r)) + gap)
		}
	}
	return `[{,]\s*"(` + gap + letters.String() + `)"\s*:`
}

// Value is a typed value, and its Tag in a checksum.
type Value struct {
	Kind     table.Kind
	Tag, SQL string
}

// sqlToken is a literal, a quoted name, a comment, or a word with the point that follows it.
var sqlToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"[^"]*"|--[^\n\x1e]*|\w+[.]?`)

// respelled replaces some words of a fragment of onceload's own SQL.
func respelled(sql string, words map[string]string) string {
	return sqlToken.ReplaceAllStringFunc(sql, func(token string) string { return cmp.Or(words[token], token) })
}
