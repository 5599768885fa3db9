// Package privacy decides which values a command may show. The database keeps reasons and notes as they were
// written, perhaps before a column was marked as personal, so they are judged when they are read.
package privacy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// Filter judges text about some tables.
type Filter struct{ tables []*manifest.Table }

// For gives the filter for text that may be about any of these tables.
func For(tables ...*manifest.Table) Filter { return Filter{tables} }

// Personal reports whether any column is or was personal, so that a whole record could hold such a value.
func (f Filter) Personal() bool {
	return slices.ContainsFunc(f.tables, func(t *manifest.Table) bool {
		return len(t.Withheld) > 0 || slices.ContainsFunc(t.Columns, func(c manifest.Column) bool { return c.PII })
	})
}

// Shows reports whether a column of that name is declared today, and is not and never was personal.
func (f Filter) Shows(column string) bool {
	declared := false
	for _, t := range f.tables {
		at := slices.IndexFunc(t.Columns, func(c manifest.Column) bool { return c.Name == column })
		if at >= 0 && t.Columns[at].PII || slices.Contains(t.Withheld, column) {
			return false
		}
		declared = declared || at >= 0 || slices.ContainsFunc(t.Children, func(child manifest.Child) bool {
			return slices.ContainsFunc(child.Columns, func(c manifest.Column) bool { return child.Name+"."+c.Name == column && !c.PII })
		})
	}
	return declared
}

// ShowsAll is Shows for a key or an order, which may also name the load.
func (f Filter) ShowsAll(columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return name != "_load_id" && !f.Shows(name) })
}

var (
	// ruleColumn finds the column of the reason that a failed file's note ends with.
	ruleColumn = regexp.MustCompile(`(?s)^.*\brow \d+: (?:in element [\d.]+, )?([\w.]+) `)
	// misfit is a migration's example of a stored value.
	misfit = regexp.MustCompile(`stored values of \w+\.(\w+) do not fit \S+(, such as )`)
	// engineValue starts the errors in which an engine quotes a value without saying whose it is.
	engineValue = regexp.MustCompile(`(Constraint|Conversion|Invalid Input|Out of Range) Error: [A-Za-z ]*|constraint violation|` +
		`invalid input [a-z ]*|value out of range|\bvalue "|COPY refused it at line \d+:`)

	// endings can follow a value, and are worth keeping. Any other text after a value goes with it.
	endings = []string{
		"\nthe database is unchanged",
		"\nits earlier steps stay applied; mend the cause and migrate again to go on from there",
		"; mend the spec, raise max_rejects or unload the file",
		"; mend or unload them, or choose another type and run generate --base with the deployed commit",
	}
)

// Message takes out of a note or an error the values that may be personal.
func (f Filter) Message(text string) string {
	return cut(text, firstValue(text, f.Shows, f.Personal()))
}

// WithoutValues takes every value out of a note.
func WithoutValues(text string) string {
	return cut(text, firstValue(text, func(string) bool { return false }, true))
}

// firstValue finds where the first value starts that may not be shown, or gives the text's length.
func firstValue(text string, shows func(column string) bool, personal bool) int {
	for from := 0; ; {
		at := strings.Index(text[from:], manifest.FoundMark)
		if at < 0 {
			break
		}
		if column := ruleColumn.FindStringSubmatch(text[:from+at]); column == nil || !shows(column[1]) {
			text = text[:from+at]
			break
		}
		from += at + len(manifest.FoundMark)
	}
	if !personal {
		return len(text)
	}
	if m := misfit.FindStringSubmatchIndex(text); m != nil && !shows(text[m[2]:m[3]]) {
		text = text[:m[4]]
	}
	if m := engineValue.FindStringIndex(text); m != nil {
		text = strings.TrimRight(text[:m[1]], ` "`)
	}
	return len(text)
}

const notShown = " (value not shown)"

func cut(text string, at int) string {
	rest, ending := text[at:], ""
	for _, known := range endings {
		if before, found := strings.CutSuffix(rest, known); found {
			rest, ending = before, known+ending
		}
	}
	if rest == "" {
		return text
	}
	return text[:at] + notShown + ending
}

// Error is Message for an error, which keeps its causes.
func (f Filter) Error(err error) error {
	if err == nil {
		return nil
	}
	return filtered{err, f.Message(err.Error())}
}

type filtered struct {
	cause   error
	message string
}

func (e filtered) Error() string { return e.message }
func (e filtered) Unwrap() error { return e.cause }

// Subject rewrites a finding's "id=1, email=x" unless every column of the key may be shown.
func Subject(t *manifest.Table, subject string) string {
	// The SQL leaves out the columns that are personal today.
	exposed := slices.ContainsFunc(t.Columns, func(c manifest.Column) bool {
		return !c.PII && slices.Contains(t.Key, c.Name) && !For(t).Shows(c.Name)
	})
	if !exposed || !strings.HasPrefix(subject, t.Key[0]+"=") {
		return subject
	}
	label := strings.Join(t.Key, "=(personal), ") + "=(personal)"
	if strings.HasSuffix(subject, " in the history") {
		label += " in the history"
	}
	return label
}
