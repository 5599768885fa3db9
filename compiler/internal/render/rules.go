package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// maxKeyBytes keeps a key inside what a PostgreSQL index can hold, so that one row cannot stop a load there.
const maxKeyBytes = 2000

// MaxBytes is the longest value that a text key may have, or 0.
func (c *Column) MaxBytes() int {
	long := c.m.key.without(func(k *Column) bool { return k.Type.Kind != table.String && k.Type.Kind != table.Binary })
	if !slices.Contains(long, c) || c.Type.Kind == table.Binary && c.Spec.Value != nil {
		return 0
	}
	return maxKeyBytes / len(long)
}

// MayEndInSpace reports whether the column tells rows apart or orders them, on an engine that overlooks trailing spaces.
func (c *Column) MayEndInSpace() bool {
	return c.Exact() != "" && (c.Spec.Identifies != "" || slices.Contains(slices.Concat(c.m.key, c.m.order, c.m.partition), c))
}

// MayBeRounded reports whether the column is a key that a spreadsheet may have rounded.
func (c *Column) MayBeRounded() bool { return c.m.MayBeRounded(c.Spec) }

// MayBeGrouped reports whether 1.234 could be a stored number as well as text with a thousands mark.
func (c *Column) MayBeGrouped() bool {
	spelling := c.numberSpelling()
	return spelling != nil && spelling.MayBeStored && spelling.Thousands == "."
}

// Placeholder reports whether the column could take Debezium's placeholder for a value.
func (c *Column) Placeholder() bool {
	spec := c.m.Table
	events := c.m.changeFeed || spec.Source.Format.Nests() && spec.Keyed()
	takenForUnchanged := c.Fillable() && len(spec.Source.UnchangedIf) == 0
	return events && !takenForUnchanged && len(c.Fields) > 0 && slices.Contains([]table.Kind{table.String, table.JSON, table.Binary}, c.Type.Kind)
}

// MayBeBase64 reports whether quoted digits could be the bytes of a number rather than the number.
func (c *Column) MayBeBase64() bool {
	return c.Type.IsNumber() && len(c.Fields) > 0 && c.m.changeFeed && !c.m.Source.QuotedNumbers && !c.Spec.Encoded(table.UnscaledBase64)
}

// MayBeNumber reports whether digits could be a JSON number rather than the base64 that the column expects.
func (c *Column) MayBeNumber() bool {
	return c.Spec.Encoded(table.UnscaledBase64) && len(c.Fields) > 0 && c.m.Source.Format == manifest.JSON
}

// Paths lists the column's source fields.
func (c *Column) Paths() []string {
	var paths []string
	for _, id := range c.m.FieldsOf(c.Spec) {
		paths = append(paths, id.Name)
	}
	return paths
}

// Accepted lists the only values allowed, if there is such a rule.
func (c *Column) Accepted() ([]string, error) {
	literals := make([]string, len(c.Spec.Accepted))
	for i, value := range c.Spec.Accepted {
		var err error
		if literals[i], err = c.literal(value); err != nil {
			return nil, err
		}
		literals[i] += c.Exact()
	}
	return literals, nil
}

// Min is the least value allowed, if there is such a rule.
func (c *Column) Min() (string, error) { return c.bound(c.Spec.Min) }

// Max is the greatest value allowed, if there is such a rule.
func (c *Column) Max() (string, error) { return c.bound(c.Spec.Max) }

func (c *Column) bound(value string) (string, error) {
	if value == "" {
		return "", nil
	}
	return c.literal(value)
}

// Limits is the condition that a value of the column's type must also meet, if there is one.
func (c *Column) Limits() (string, error) {
	var conditions []string
	accepted, errAccepted := c.Accepted()
	least, errMin := c.Min()
	most, errMax := c.Max()
	if len(accepted) > 0 {
		conditions = append(conditions, c.Read()+c.Exact()+" IN ("+strings.Join(accepted, ", ")+")")
	}
	if least != "" {
		conditions = append(conditions, c.Read()+" >= "+least)
	}
	if most != "" {
		conditions = append(conditions, c.Read()+" <= "+most)
	}
	return strings.Join(conditions, " AND "), errors.Join(errAccepted, errMin, errMax)
}

// Reason is the text that a row is quarantined with.
func (c *Column) Reason(rule string) string {
	if c.Spec.Held != "" {
		return c.m.r.dialect.Literal(c.Spec.From[0] + " " + rule)
	}
	return c.m.r.dialect.Literal(c.m.prefix + c.Spec.Name + " " + rule)
}

// shownLength is how much of a bad value a reason shows.
const shownLength = 200

// ReasonWithValue ends the reason with the delivered text, unless that is personal data.
func (c *Column) ReasonWithValue(rule string) string {
	if c.Spec.Value != nil || c.Spec.Computed() || c.m.showsPII(c) {
		return c.Reason(rule)
	}
	return fmt.Sprintf("%s || LEFT(%s, %d)", c.Reason(rule+manifest.FoundMark), c.Written(), shownLength)
}

// showsPII also covers a column that reads the same field as a personal one, or an object around it.
func (m *model) showsPII(c *Column) bool {
	return slices.ContainsFunc(m.columns, func(other *Column) bool {
		return other.Spec.PII && other.Spec.Held == "" && (other == c || slices.ContainsFunc(c.Paths(), func(path string) bool {
			return slices.ContainsFunc(other.Paths(), func(p string) bool { return p == path || strings.HasPrefix(p, path+".") })
		}))
	})
}

// Complaint says that text is not of the column's type, and which spec key would mend that.
func (c *Column) Complaint() string {
	source := c.m.Source
	separators := "for separators set source.decimal and source.thousands, and for signs clean"
	if c.Spec.Encoded(table.UnscaledBase64) {
		separators = "it is read as unscaled_base64"
	} else if c.m.changeFeed {
		separators = "for base64 set format: unscaled_base64, or the connector's decimal.handling.mode to string"
	} else if source.Decimal != "." || source.Thousands != "" {
		separators = "check source.decimal and source.thousands, and for signs set clean"
	}
	switch c.Type.Kind {
	case table.Integer:
		return "is not a 64-bit integer (" + separators + ")"
	case table.Decimal:
		if !c.Spec.Round {
			separators = "for more decimals set round; " + separators
		}
		return fmt.Sprintf("does not fit %s (%s)", c.Type, separators)
	case table.Float:
		return "is not a finite number (" + separators + ")"
	case table.Boolean:
		return "is not true/false, t/f, yes/no, y/n or 1/0"
	case table.JSON:
		return "is not valid JSON"
	case table.Binary:
		if len(c.Spec.Formats) > 0 {
			return "is not base64"
		}
		return "is not hex (for base64 set format)"
	}
	if len(c.Spec.Formats) > 0 {
		return fmt.Sprintf("is not a %s in the format %s", c.Type, strings.Join(c.Spec.Formats, " or "))
	}
	if c.Type.Kind == table.Time {
		return "is not a time (for spellings other than 09:30:00 set format)"
	}
	return fmt.Sprintf("is not a %s (for spellings other than 2025-01-31 set format)", c.Type)
}
