// Package reading is a reference for how text becomes a typed value, with spellings to try on it.
// It follows the manual and shares no code with the product.
package reading

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

// Source holds the keys of a spec's source that bear on values.
type Source struct {
	Decimal   string   `json:"decimal,omitempty"`
	Thousands string   `json:"thousands,omitempty"`
	Timezone  string   `json:"timezone,omitempty"`
	NullIf    []string `json:"null_if"`
}

// Column marshals to a spec's column.
type Column struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Round   bool     `json:"round,omitempty"`
	Formats []string `json:"format,omitempty"`
}

// Value is what a spelling means.
type Value struct {
	Text    string // as Canonical gives it, or harness.Null
	Encoded string // as the checksum takes it; empty for NULL, and where engines may differ
}

// Read gives a spelling's value, or false if it quarantines the row.
func (c Column) Read(source Source, spelling string) (Value, bool) {
	if c.Type != "string" {
		spelling = strings.Trim(spelling, " ")
	}
	if slices.Contains(source.NullIf, spelling) {
		return Value{Text: harness.Null}, true
	}
	switch c.Type {
	case "string":
		return Value{Text: spelling, Encoded: model.EncodeText(spelling)}, true
	case "boolean":
		return readBoolean(spelling)
	case "json":
		return Value{Text: canonicalJSON(spelling)}, storable(spelling)
	case "date", "timestamp", "timestamptz":
		return c.readTime(source, spelling)
	default:
		return c.readNumber(source, spelling)
	}
}

// Canonical removes the ways in which engines print one value differently.
func (c Column) Canonical(printed string) string {
	switch {
	case printed == harness.Null:
	case c.Type == "float":
		if f, err := strconv.ParseFloat(printed, 64); err == nil {
			return fmt.Sprint(f)
		}
	case c.Type == "json":
		return canonicalJSON(printed)
	case strings.HasPrefix(c.Type, "timestamp") && strings.Contains(printed, " (BC)"):
		return strings.Replace(printed, " (BC)", "", 1) + " BC"
	case strings.HasPrefix(c.Type, "decimal") && strings.HasPrefix(strings.TrimPrefix(printed, "-"), "."):
		return strings.Replace(printed, ".", "0.", 1)
	}
	return printed
}

func readBoolean(spelling string) (Value, bool) {
	for text, words := range map[string][]string{"true": {"true", "t", "yes", "y", "1"}, "false": {"false", "f", "no", "n", "0"}} {
		if slices.Contains(words, strings.ToLower(spelling)) {
			return Value{Text: text, Encoded: text}, true
		}
	}
	return Value{}, false
}
