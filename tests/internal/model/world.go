package model

import (
	"maps"
	"slices"
)

// revision is a file's content that a run loaded.
type revision struct {
	*file
	load   int
	purged bool // its raw and quarantined rows may be gone
}

// known is what runs have seen under one path.
type known struct {
	revisions []*revision // oldest first, less those withdrawn
	sizes     []int       // the rows in each revision, withdrawn or not
	last      *file       // the last content that was loaded or withdrawn
	failure   *file       // content that failed since
}

// world is all that decides the tables.
type world struct {
	landing map[string]*file
	ledger  map[string]*known
	markers map[string]*marker // those that a run has seen
	counted map[string]bool
	loads   int
}

func newWorld() *world {
	return &world{landing: map[string]*file{}, ledger: map[string]*known{}, markers: map[string]*marker{}, counted: map[string]bool{}}
}

// apply takes a step, and returns the revisions that it loads.
func (w *world) apply(step Step) (loaded []*revision) {
	switch step.Action {
	case Deliver:
		w.landing[step.file.path] = step.file
	case Remove:
		delete(w.landing, step.file.path)
	case Run:
		return w.run()
	case Replay:
	case Purge:
		for _, k := range w.ledger {
			for _, r := range k.revisions {
				r.purged = true
			}
		}
	case Unload:
		k := w.ledger[step.file.path]
		if k.failure != nil {
			k.last = k.failure
		}
		k.revisions, k.failure = nil, nil
	}
	return loaded
}

func (w *world) run() (loaded []*revision) {
	w.loads++
	for path, f := range w.landing {
		if f.marker != nil {
			w.markers[path] = f.marker
			continue
		}
		if w.ledger[path] == nil {
			w.ledger[path] = &known{}
		}
		switch k := w.ledger[path]; {
		case k.last != nil && k.last.content == f.content:
			k.failure = nil
		case f.fails():
			k.failure = f
		default:
			r := &revision{file: f, load: w.loads}
			k.revisions, k.last, k.failure = append(k.revisions, r), f, nil
			k.sizes, loaded = append(k.sizes, len(f.rows)), append(loaded, r)
		}
	}
	w.countMarkers()
	return loaded
}

// revisions lists a table's by path, then oldest first.
func (w *world) revisions(t *table) (list []*revision) {
	for _, path := range slices.Sorted(maps.Keys(w.ledger)) {
		for _, r := range w.ledger[path].revisions {
			if r.table == t {
				list = append(list, r)
			}
		}
	}
	return list
}

// newest keeps each path's last revision.
func (w *world) newest(t *table) []*revision {
	return slices.DeleteFunc(w.revisions(t), func(r *revision) bool { return !w.current(r) })
}

func (w *world) current(r *revision) bool { return r == last(w.ledger[r.path].revisions) }

func last[E any](list []E) E { return list[len(list)-1] }

// landed reports whether the landing folder has this content under this path.
func (w *world) landed(f *file) bool {
	now := w.landing[f.path]
	return now != nil && now.content == f.content
}

// failing lists the paths that make a run exit 1.
func (w *world) failing(t *table) (paths []string) {
	for path, k := range w.ledger {
		if k.failure != nil && k.failure.table == t && w.landed(k.failure) {
			paths = append(paths, path)
		}
	}
	for _, s := range w.snapshots(t) {
		if s.refused && slices.ContainsFunc(s.parts, func(r *revision) bool { return w.landed(r.file) && w.current(r) }) {
			paths = append(paths, s.path)
		}
	}
	return paths
}
