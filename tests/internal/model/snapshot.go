package model

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// guardedSize is the number of rows from which max_shrink applies.
const guardedSize = 1000

type snapshot struct {
	path    string
	parts   []*revision
	broken  bool // a part failed
	refused bool // it is empty or has shrunk
}

func (s *snapshot) counts() bool { return !s.broken && !s.refused }

// snapshots lists an overwritten table's in order, with those that do not count.
func (w *world) snapshots(t *table) (list []*snapshot) {
	switch {
	case t.write != overwrite:
		return nil
	case t.folder:
		list = w.folders(t)
	default:
		for _, r := range w.revisions(t) {
			list = append(list, &snapshot{path: r.path, parts: []*revision{r}})
		}
	}
	slices.SortStableFunc(list, func(a, b *snapshot) int {
		if t.snapshotAt == nil {
			return strings.Compare(a.path, b.path)
		}
		return cmp.Or(compare(a.parts[0].day, b.parts[0].day), strings.Compare(a.path, b.path))
	})
	before := 0
	for _, s := range list {
		size := len(validRows(s.parts))
		shrunk := before >= guardedSize && (before-size)*100 > t.maxShrink*before
		if s.refused = !s.broken && (size == 0 && !t.allowEmpty || shrunk); s.counts() {
			before = size
		}
	}
	return list
}

func (w *world) folders(t *table) (list []*snapshot) {
	byPath := map[string]*snapshot{}
	for _, r := range w.newest(t) {
		folder := path.Dir(r.path)
		if byPath[folder] == nil {
			byPath[folder] = &snapshot{path: folder}
			list = append(list, byPath[folder])
		}
		byPath[folder].parts = append(byPath[folder].parts, r)
	}
	for name, k := range w.ledger {
		if s := byPath[path.Dir(name)]; s != nil && k.failure != nil {
			s.broken = true
		}
	}
	return list
}

// overwritten gives the versions of an overwritten table, oldest first.
func (w *world) overwritten(t *table) (versions []version) {
	for _, s := range w.snapshots(t) {
		if !s.counts() {
			continue
		}
		rows := t.ordered(validRows(s.parts))
		switch {
		case t.partition != nil:
			replaced := groupBy(rows, t.partition)
			versions = slices.DeleteFunc(versions, func(v version) bool { return replaced[v.texts(t.partition).String()] != nil })
		case t.key != nil:
			present := groupBy(rows, t.key)
			for key, earlier := range groupBy(versions, t.key) {
				if present[key] == nil {
					versions = append(versions, version{row: earlier[0].row, from: s.parts[0], deleted: true})
				}
			}
		default:
			versions = nil
		}
		versions = append(versions, rows...)
	}
	return versions
}
