package model

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/onceload/onceload/tests/internal/harness"
)

// version is a valid row where a file has it, or a key's absence from a full dump.
type version struct {
	*row
	from    *revision
	number  int
	deleted bool
}

func (v version) place() harness.Row { return harness.Row{v.from.path, strconv.Itoa(v.number)} }

func validRows(files []*revision) (versions []version) {
	for _, f := range files {
		for i, r := range f.rows {
			if f.table.accepts(r) {
				versions = append(versions, version{row: r, from: f, number: i + 1, deleted: f.table.deletes(r)})
			}
		}
	}
	return versions
}

// ordered sorts by order_by. Versions that it does not tell apart stay as they are: by path, revision and row.
func (t *table) ordered(versions []version) []version {
	slices.SortStableFunc(versions, func(a, b version) int {
		for _, c := range t.order {
			if sign := compare(a.cells[c].value, b.cells[c].value); sign != 0 {
				return sign
			}
		}
		if t.byArrival {
			return cmp.Compare(a.from.load, b.from.load)
		}
		return 0
	})
	return versions
}

func groupBy(versions []version, columns []*column) map[string][]version {
	groups := map[string][]version{}
	for _, v := range versions {
		id := v.texts(columns).String()
		groups[id] = append(groups[id], v)
	}
	return groups
}

// versions gives those that count for a table, oldest first.
func (w *world) versions(t *table) []version {
	switch {
	case t.markers:
		return validRows(w.listed(t))
	case t.write == appending:
		return validRows(w.newest(t))
	case t.write == overwrite:
		return w.overwritten(t)
	default:
		return t.ordered(validRows(w.revisions(t)))
	}
}

// expectation bounds what a selection may return, since the promise leaves some things open.
type expectation struct {
	harness.Selection
	least, most []harness.Row
}

func exactly(table string, columns []string, rows []harness.Row) expectation {
	return expectation{Selection: harness.Selection{Table: table, Columns: columns}, least: rows, most: rows}
}

func (e expectation) diff(got []harness.Row) string {
	return harness.Lacking("missing", got, e.least) + harness.Lacking("unexpected", e.most, got)
}

// expect says what a table and its companions hold. The first expectation is of the table's promised columns.
func (w *world) expect(t *table) []expectation {
	versions := w.versions(t)
	list := []expectation{t.target(versions), t.lineage(versions, w.revisions(t)), w.quarantine(t)}
	if t.history {
		list = append(list, t.intervals(versions))
	}
	return list
}

// target has the key, the checksum columns, the checksum, and _deleted if deletes are soft.
func (t *table) target(versions []version) expectation {
	promised := slices.Concat(t.key, t.checksummed())
	columns := append(names(promised), "_checksum")
	stored := func(v version) harness.Row { return append(v.texts(promised), v.checksum(t.checksummed())) }
	var rows []harness.Row
	if t.key == nil {
		for _, v := range versions {
			rows = append(rows, stored(v))
		}
		return exactly(t.name, columns, rows)
	}
	for _, ofKey := range groupBy(versions, t.key) {
		deleted := last(ofKey).deleted
		live := slices.DeleteFunc(ofKey, func(v version) bool { return v.deleted })
		switch {
		case t.soft && len(live) > 0:
			rows = append(rows, append(stored(last(live)), strconv.FormatBool(deleted)))
		case !deleted:
			rows = append(rows, stored(last(live)))
		}
	}
	if t.soft {
		columns = append(columns, "_deleted")
	}
	return exactly(t.name, columns, rows)
}

// lineage requires each stored row, with all its columns, to be the one that a file has at _file and _row.
// An unchanged winner writes nothing, so with a key that may be any row that was delivered and not withdrawn.
func (t *table) lineage(versions []version, delivered []*revision) expectation {
	if t.key != nil {
		versions = validRows(delivered)
	}
	e := expectation{Selection: harness.Selection{Table: t.name, Columns: append(names(t.columns), "_file", "_row")}}
	for _, v := range versions {
		if !v.deleted {
			e.most = append(e.most, append(v.texts(t.columns), v.place()...))
		}
	}
	return e
}

func (w *world) quarantine(t *table) expectation {
	e := expectation{Selection: harness.Selection{Table: t.name + "_rejects", Columns: []string{"_file", "_row"}}}
	for _, f := range w.revisions(t) {
		for i, r := range f.rows {
			if t.accepts(r) {
				continue
			}
			place := version{from: f, number: i + 1}.place()
			if e.most = append(e.most, place); !f.purged {
				e.least = append(e.least, place)
			}
		}
	}
	return e
}

// intervals is the history.
func (t *table) intervals(versions []version) expectation {
	dating, dateOf := t.snapshotAt, func(v version) *value { return v.from.day }
	if t.write == upsert {
		dating, dateOf = t.order[0], func(v version) *value { return v.cells[t.order[0]].value }
	}
	tracked := slices.Concat(t.key, without(t.checksummed(), dating))
	var rows []harness.Row
	for _, ofKey := range groupBy(versions, t.key) {
		var open harness.Row
		for i, v := range ofKey {
			beaten := i+1 < len(ofKey) && dateOf(ofKey[i+1]) == dateOf(v)
			if beaten || open != nil && !v.deleted && slices.Equal(open[:len(tracked)], v.texts(tracked)) {
				continue
			}
			if open != nil {
				open[len(open)-1], open = dateOf(v).String(), nil
			}
			if !v.deleted {
				open = append(v.texts(tracked), dateOf(v).String(), harness.Null)
				rows = append(rows, open)
			}
		}
	}
	return exactly(t.name+"_history", append(names(tracked), "_valid_from", "_valid_to"), rows)
}
