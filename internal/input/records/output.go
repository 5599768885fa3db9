package records

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const reasonNUL = "holds a NUL character; remove it at the source"

// output is what the readers of all formats share: the row under construction,
// the summary, and the spec's rules on which fields a file must and may have.
type output struct {
	ctx      context.Context
	src      manifest.Source
	onHeader func(fields []string) error
	emit     func(*Row) error
	row      Row
	summary  Summary
	// stored is a file's schema, once it has been read.
	stored []StoredColumn
}

// send emits the row with the values that it has now.
func (o *output) send(extra []byte, reason string) error {
	if o.summary.Rows%1024 == 0 {
		if err := o.ctx.Err(); err != nil {
			return err
		}
	}
	o.summary.Rows++
	o.row.Number, o.row.Extra, o.row.Error = o.summary.Rows, extra, reason
	return o.emit(&o.row)
}

// reject emits a row that could not be split into fields.
func (o *output) reject(text []byte, reason string) error {
	clear(o.row.Values)
	return o.send(bytes.ReplaceAll(text, []byte{0}, []byte(`\0`)), reason)
}

func (o *output) noteUndeclared(name string) {
	if len(o.summary.Undeclared) < maxUndeclared && !slices.Contains(o.summary.Undeclared, name) {
		o.summary.Undeclared = append(o.summary.Undeclared, name)
	}
}

// announce checks the summary's fields against the spec and passes them to onHeader.
func (o *output) announce(place string) error {
	if err := o.checkRequired(place); err != nil {
		return err
	}
	if o.hasNewFields() {
		return o.errNewFields(place)
	}
	if o.onHeader == nil {
		return nil
	}
	return o.onHeader(o.summary.Fields)
}

// join sums up an archive's member and those before it. A column that one header lacks counts as lacking from the file.
func (o *output) join(before []string) error {
	own, all := o.summary.Fields, slices.Clone(before)
	for _, name := range own {
		if len(before) == 0 || !slices.Contains(before, name) {
			all = append(all, name)
		}
	}
	o.summary.Fields = all
	if !o.src.HasHeaders() || len(own) == 0 || len(before) == 0 {
		return nil
	}
	for _, need := range o.src.Needs {
		if need.In(before) && !need.In(own) && o.src.FailOnMissingField {
			return fmt.Errorf("it lacks the field %q, which an earlier member had; if it was renamed, add the new name to the column's `from`; "+
				"if it is gone, set `on_missing_field: warn`", need.Fields[0])
		}
		if need.In(before) != need.In(own) && o.src.Partial {
			return fmt.Errorf("only some members have the field %q, and partial updates go by one header for a file; deliver them apart", need.Fields[0])
		} else if need.In(before) != need.In(own) {
			o.summary.Fields = slices.DeleteFunc(o.summary.Fields, func(name string) bool { return slices.Contains(need.Fields, name) })
		}
	}
	return nil
}

func (o *output) checkRequired(place string) error {
	need, lacks := firstUnmet(o.src.Needs, o.summary.Fields)
	if !lacks {
		return nil
	}
	if outcome := map[string]string{
		manifest.DeleteRule: "`delete_when` would take every row for a delete", manifest.SkipRule: "`skip_when` would skip every row",
	}[need.Column]; outcome != "" {
		return fmt.Errorf("%s: no field %s, without which %s; add it to the file", place, quoteNames(need.Fields, " or "), outcome)
	}
	return fmt.Errorf("%s: no field %s, which the %s column %s is read from; add it to the file, or name the field with `from`",
		place, quoteNames(need.Fields, " or "), need.Kind(), need.Column)
}

// hasNewFields reports whether the file has drift that the spec forbids.
func (o *output) hasNewFields() bool { return o.src.FailOnNewField && len(o.summary.Undeclared) > 0 }

func (o *output) errNewFields(place string) error {
	return fmt.Errorf("%s: the spec does not declare %s; add a column for it, or set `on_new_field: warn`",
		place, quoteNames(o.summary.Undeclared, ", "))
}

// firstUnmet finds a required column that none of the fields can fill.
func firstUnmet(needs []manifest.Need, fields []string) (manifest.Need, bool) {
	for _, need := range needs {
		if need.Required && len(need.Fields) > 0 && !need.In(fields) {
			return need, true
		}
	}
	return manifest.Need{}, false
}

func errTooManyColumns(place string) error {
	return fmt.Errorf("%s: more than %d columns, which is the limit; deliver fewer", place, maxColumns)
}

func quoteNames(names []string, separator string) string {
	const shown = 5
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, separator)
}
