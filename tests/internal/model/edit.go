package model

import "slices"

// edit changes a copy of a spec.
type edit func(*table)

func (t *table) edited(change edit) *table {
	next := *t
	change(&next)
	return &next
}

// varyLayout gives a table that will be edited some more ways to go wrong.
func (d dice) varyLayout(t *table) {
	if i := slices.IndexFunc(t.columns, (*column).fromPath); i >= 0 {
		if t.captured = d.flip(); !d.oneIn(3) {
			t.dates, t.columns[i].values = dayFirst, swappableDays
		}
	}
	fields := keep(t.columns, func(c *column) bool { return !c.fromPath() })
	optional := keep(without(fields, t.key...), func(c *column) bool { return !c.required })
	if t.format == "csv" && !t.markers && len(fields) > 1 && len(optional) > 0 && d.flip() {
		t.droppable, t.warnOfMissing = pick(d, optional...), d.oneIn(4)
	}
}

// move draws an edit after which the paths of loaded files are no longer matched, or no longer parse.
func (d dice) move(t *table) edit {
	if t.dates == dayFirst && d.flip() {
		return func(t *table) { t.dates = compact }
	}
	// The new paths sort before the old ones, or after.
	root := pick(d, "new-", "under-") + t.name
	return func(t *table) { t.root = root }
}

// editStep draws any other edit, for the table of a file.
func (d dice) editStep(t *table, f *file) Step {
	var choices []Step
	offer := func(when bool, action Action, change edit) {
		if when {
			choices = append(choices, Step{Action: action, file: f, edit: change})
		}
	}
	share := pick(d, without([]int{100, 50, 0}, t.maxRejects)...)
	offer(!t.markers && !t.wholeDumps(), Edit, func(t *table) { t.maxRejects = share })
	offer(t.write == overwrite, Edit, func(t *table) { t.allowEmpty = !t.allowEmpty })
	for _, share := range without([]int{100, 50, 0}, t.maxShrink) {
		offer(t.large, Edit, func(t *table) { t.maxShrink = share })
	}
	for range 2 {
		offer(t.droppable != nil, Edit, func(t *table) { t.warnOfMissing = !t.warnOfMissing })
	}

	c := pick(d, keep(without(t.columns, slices.Concat(t.key, t.order)...), func(c *column) bool { return !c.fromPath() })...)
	only := pick(d, c.values...)
	offer(t.ruled == nil, Reinterpret, func(t *table) { t.ruled, t.accepted = c, only })
	offer(t.ruled != nil, Reinterpret, func(t *table) { t.ruled, t.accepted = nil, nil })
	offer(t.dates == dayFirst, Reinterpret, func(t *table) { t.dates = monthFirst })

	offer(t.key != nil && t.partition == nil && (t.deleteWhen || t.write == overwrite), Rebuild, func(t *table) { t.soft = !t.soft })
	offer(t.write == upsert && !t.markers, Rebuild, func(t *table) { t.byArrival = !t.byArrival })
	offer(t.write == overwrite && len(t.order) > 0, Rebuild, func(t *table) { t.order = nil })
	return pick(d, choices...)
}
