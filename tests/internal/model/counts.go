package model

import (
	"slices"

	"github.com/onceload/onceload/tests/internal/harness"
)

// counts corrects a run's reported counts wherever the model decides them. Before and after are the target's rows.
func (w *world) counts(t *table, loaded []*revision, before, after []harness.Row, c harness.Counts) harness.Counts {
	if !slices.ContainsFunc(w.snapshots(t), func(s *snapshot) bool { return !s.counts() }) {
		c.Files, c.Rows, c.Rejected = 0, 0, 0
		for _, r := range loaded {
			if r.table == t {
				c.Files, c.Rows, c.Rejected = c.Files+1, c.Rows+len(r.rows), c.Rejected+r.rejected()
			}
		}
	}
	switch {
	case t.key == nil:
		c.Inserted, c.Updated = c.Deleted+len(after)-len(before), 0
	case !t.soft:
		c.Inserted, c.Updated = 0, 0
		for _, row := range after {
			i := slices.IndexFunc(before, func(old harness.Row) bool { return slices.Equal(old[:len(t.key)], row[:len(t.key)]) })
			if i < 0 {
				c.Inserted++
			} else if !slices.Equal(before[i], row) {
				c.Updated++
			}
		}
		c.Deleted = c.Inserted + len(before) - len(after)
	}
	return c
}
