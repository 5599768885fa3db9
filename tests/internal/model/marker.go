package model

import (
	"maps"
	"slices"
)

type marker struct {
	Kind  string    `json:"kind"`
	Files []listing `json:"files"`
}

type listing struct {
	Table string `json:"table"`
	Path  string `json:"path"`
	Rows  int    `json:"rows"`
}

// foreignTable is listed in markers, but the project has no such table.
const foreignTable = "elsewhere"

// match is the newest revision with the listed number of rows, if any.
func (w *world) match(l listing) *revision {
	if k := w.ledger[l.Path]; k != nil {
		for _, r := range slices.Backward(k.revisions) {
			if len(r.rows) == l.Rows {
				return r
			}
		}
	}
	return nil
}

func (w *world) countMarkers() {
	// No marker waits for a file that was withdrawn, or it would matter whether the marker came before the unload.
	awaited := func(l listing) bool {
		k := w.ledger[l.Path]
		return l.Table != foreignTable && l.Rows > 0 && (k == nil || !slices.Contains(k.sizes, l.Rows))
	}
	for _, name := range slices.Sorted(maps.Keys(w.markers)) {
		if !w.counted[name] && slices.ContainsFunc(w.markers[name].Files, awaited) {
			return
		}
		w.counted[name] = true
	}
}

// listed gives the files that count for a table, from its newest snapshot on. One listed twice takes its later place.
func (w *world) listed(t *table) (files []*revision) {
	started := false
	for _, name := range slices.Sorted(maps.Keys(w.counted)) {
		m := w.markers[name]
		own := slices.DeleteFunc(slices.Clone(m.Files), func(l listing) bool { return l.Table != t.name })
		if m.Kind == "snapshot" && len(own) > 0 {
			started, files = true, nil
		}
		for _, l := range own {
			if r := w.match(l); started && r != nil {
				files = append(slices.DeleteFunc(files, func(earlier *revision) bool { return earlier == r }), r)
			}
		}
	}
	return files
}
