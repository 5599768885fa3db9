package model

import (
	"fmt"
	"slices"
	"strings"
)

// Pattern is a family of specs.
type Pattern string

// The families. Each varies every option that goes with it.
const (
	Upsert      Pattern = "upsert"
	SoftDeletes Pattern = "soft-deletes"
	History     Pattern = "history"
	Append      Pattern = "append"
	Overwrite   Pattern = "overwrite"
	Partitions  Pattern = "partitions"
	FullDumps   Pattern = "full-dumps"
	DumpHistory Pattern = "dump-history"
	Shrinking   Pattern = "shrinking" // snapshots large enough for max_shrink
	Markers     Pattern = "markers"
)

// Patterns lists them all.
var Patterns = []Pattern{Upsert, SoftDeletes, History, Append, Overwrite, Partitions, FullDumps, DumpHistory, Shrinking, Markers}

// columnNames has reserved words, and names that sort otherwise by bytes than by locale or with = after them.
var columnNames = []string{"a", "a1", "a_b", "aa", "id", "key", "order", "rows", "v", "value"}

func (d dice) table(pattern Pattern, number int) *table {
	t := &table{name: fmt.Sprint("t", number), format: pick(d, "csv", "json"), write: upsert, maxRejects: pick(d, 100, 100, 50, 50, 0), maxShrink: 50}
	t.layout, t.large = layout{root: t.name, dates: isoDates}, pattern == Shrinking
	switch pattern {
	case Upsert, SoftDeletes, History:
		t.history = pattern == History
		t.soft = pattern == SoftDeletes || t.history && d.flip()
		d.addKey(t)
		d.addOrder(t, t.history || !d.oneIn(4))
		t.byArrival = d.oneIn(8)
	case Markers:
		t.markers, t.maxRejects = true, 100
		if t.write = pick(d, upsert, upsert, appending); t.write == upsert {
			t.soft = d.flip()
			d.addKey(t)
		}
	case Append:
		if t.write = appending; d.flip() {
			d.addPathColumn(t)
		}
	case Overwrite, Partitions, FullDumps, DumpHistory, Shrinking:
		d.addSnapshots(t, pattern)
	}
	t.deleteWhen = t.key != nil && (d.oneIn(4) || t.write == upsert && (t.soft || d.flip()))

	// With two values a column, a newer version often changes nothing.
	plain := []*column{d.addColumn(t, 2, d.oneIn(4))}
	if d.flip() {
		plain = append(plain, d.addColumn(t, 2, false))
	}
	if t.key != nil && d.flip() {
		t.narrowed = some(d, 1+d.below(2), slices.Concat(plain, t.order[min(1, len(t.order)):]))
	}
	if t.columns = shuffled(d, t.columns); d.evolving {
		d.varyLayout(t)
	}
	return t
}

func (d dice) addColumn(t *table, values int, required bool) *column {
	taken := names(t.columns)
	free := slices.DeleteFunc(slices.Clone(columnNames), func(name string) bool { return slices.Contains(taken, name) })
	c := &column{name: pick(d, free...), kind: pick(d, kinds...), required: required}
	c.values = some(d, values, slices.DeleteFunc(slices.Clone(c.kind.values), func(v *value) bool {
		return d.unpadded && strings.HasSuffix(v.text, " ")
	}))
	t.columns = append(t.columns, c)
	return c
}

func (d dice) addKey(t *table) {
	for _, values := range pick(d, []int{3}, []int{2, 2}) {
		t.key = append(t.key, d.addColumn(t, values, !d.oneIn(3)))
	}
}

func (d dice) addOrder(t *table, wanted bool) {
	if !wanted {
		return
	}
	t.order = []*column{d.addColumn(t, 5, t.history && t.write == upsert || d.oneIn(4))}
	if t.order[0].kind == booleans {
		t.order[0].kind, t.order[0].values = integers, integers.values
	}
	if d.oneIn(3) {
		t.order = append(t.order, d.addColumn(t, 2, false))
	}
}

func (d dice) addPathColumn(t *table) *column {
	c := &column{name: pathColumn, kind: dates, values: dates.values[1:5], required: true}
	t.columns = append(t.columns, c)
	return c
}

func (d dice) addSnapshots(t *table, pattern Pattern) {
	t.write, t.folder, t.allowEmpty = overwrite, d.flip(), d.oneIn(3)
	t.history = pattern == DumpHistory
	if t.history || d.oneIn(3) {
		t.snapshotAt = d.addPathColumn(t)
	}
	if t.history || pattern == FullDumps || pattern != Overwrite && d.oneIn(3) {
		t.soft = pattern != Partitions && d.flip()
		d.addKey(t)
		d.addOrder(t, d.oneIn(3))
	}
	if pattern == Shrinking {
		t.maxShrink, t.maxRejects = pick(d, 50, 50, 0, 100), 100
	}
	if pattern == Partitions {
		t.partition = slices.Clone(t.key[:d.below(len(t.key)+1)])
		if len(t.partition) == 0 || d.oneIn(4) {
			t.partition = append(t.partition, d.addColumn(t, 3, false))
		}
	}
}
