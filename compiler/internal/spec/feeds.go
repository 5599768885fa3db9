package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

const fullUpdates table.Updates = "full"

func (d *draft) condition(written opt[conditionKeys]) *table.Condition {
	if !written.ok() {
		return nil
	}
	when, key := written.v, written.key.text
	d.checkFields(slices.DeleteFunc(slices.Clone(when.field.v), func(name opt[string]) bool { return d.column(name.v) != nil }))
	condition := &table.Condition{Fields: values(when.field), In: values(when.in)}
	switch {
	case when.present.given() && key == "truncate_when":
		d.conflict(when.present.key, "with present, a renamed field could empty the table", "name the values that mark a truncate, as in: [t]")
	case when.in.given() && when.present.given():
		d.conflict(when.present.key, key+" has one test, and this has both in and present", "keep one of them")
	case when.present.given():
		condition.Present = &when.present.v
	case !when.in.given():
		d.missing(written.at, "in", problemf(codeMissingKey, `%s needs "in" or "present"`, key).fixf("add a line such as in: [d]"))
	}
	return condition
}

func (d *draft) partial() bool { return d.updates.or(fullUpdates) != fullUpdates }

// checkTimeline drops the keys that need all of a key's versions, where those are not kept or have no order of their own.
func (d *draft) checkTimeline() {
	why, fix := "to write: "+string(d.table.Write), "remove it, or set write: upsert"
	switch {
	case d.table.Write != table.Upsert:
	case d.source.v.markers.ok():
		why, fix = "with markers, whose snapshots replace versions that a later update would build on", "remove one of the two"
	case d.adopt.v:
		why, fix = "with adopt, since the existing rows have no versions to build on", "load the table under a new name"
	default:
		return
	}
	dropIf(d, d.partial(), &d.updates, why, fix)
	drop(d, &d.truncateWhen, why, fix)
}

func (d *draft) buildUpdates() {
	t := &d.table
	for _, value := range d.truncateWhen.v.in.v {
		alike := func(other string) bool { return strings.EqualFold(other, value.v) }
		if t.DeleteWhen != nil && slices.Equal(t.DeleteWhen.Fields, values(d.truncateWhen.v.field)) && slices.ContainsFunc(t.DeleteWhen.In, alike) {
			d.fail(value.at, problemf(codeConflict, "delete_when has %s too, so each such delete would empty the table", quoted(value.v)).fixf("keep it in one of the two"))
		}
	}
	if d.partial() {
		t.Updates, t.Source.UnchangedIf, t.FailOnMissingField = d.updates.v, values(d.source.v.unchangedIf), false
		drop(d, &d.onGap, "to partial updates, which leave fields out", "remove it")
	} else if !d.updates.bad {
		drop(d, &d.source.v.unchangedIf, "to full updates", "remove it, or set updates: partial")
	}
	for _, c := range t.Columns {
		written := d.column(c.Name)
		if t.Updates != "" && c.Required && c.Value == nil && !slices.Contains(slices.Concat(t.Key, t.OrderBy), c.Name) {
			d.conflict(cmp.Or(written.required.key, written.name.at), "only key and order columns can be required, since an update may leave the others out",
				"remove required, and give the column a default if it must not be NULL")
		}
		if t.KeepsTimeline() && slices.Contains(table.TimelineColumns, c.Name) {
			d.fail(written.name.at, problemf(codeReservedName, "the SQL for updates and truncate_when uses the name %s", quoted(c.Name)).fixf("rename the column"))
		}
	}
}
