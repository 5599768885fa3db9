package model

import (
	"maps"
	"path"
	"slices"
)

// world is all that decides the tables.
type world struct {
	landing landing
	stores  []*store
	markers map[string]*marker // those that a run has seen
	counted map[string]bool
	loads   int
}

// landing is the landing folder, by path.
type landing map[string]*file

// has reports whether this content is under this path.
func (l landing) has(f *file) bool { return l[f.path] != nil && l[f.path].content == f.content }

// lost reports whether a revision's rows can be had neither from raw nor from its file.
func (l landing) lost(r *revision) bool { return r.purged && !l.has(r.file) }

func newWorld(tables []*table) *world {
	w := &world{landing: landing{}, markers: map[string]*marker{}, counted: map[string]bool{}}
	for _, t := range tables {
		w.stores = append(w.stores, &store{table: t, ledger: map[string]*known{}})
	}
	return w
}

func (w *world) clone() *world {
	c := &world{landing: maps.Clone(w.landing), markers: maps.Clone(w.markers), counted: maps.Clone(w.counted), loads: w.loads}
	for _, s := range w.stores {
		c.stores = append(c.stores, s.clone())
	}
	return c
}

// store finds a table by name, since edits replace its spec.
func (w *world) store(t *table) *store {
	return w.stores[slices.IndexFunc(w.stores, func(s *store) bool { return s.name == t.name })]
}

// outcome is what a step should do.
type outcome struct {
	next *world
	// refusal is what the command must say as it exits 1 and changes nothing, if it must.
	refusal string
	// mayRefuse lets the command ask for purged files. If it does not, its result must be exact.
	mayRefuse bool
	// loads has a run's work, by table.
	loads map[string]*load
}

// foresee works out a step, and leaves w as it is.
func (w *world) foresee(step Step) outcome {
	o := outcome{next: w.clone()}
	switch next := o.next; step.Action {
	case Deliver:
		next.landing[step.file.path] = step.file
	case Remove:
		delete(next.landing, step.file.path)
	case Run:
		o.loads, o.refusal = next.run(w)
	case DryRun:
		o.loads, o.refusal = w.clone().run(w)
	case Purge:
		for _, s := range next.stores {
			s.purge()
		}
	case Edit:
		s := next.store(step.file.table)
		s.table = s.edited(step.edit)
	case Replay, Reread, Unload, migrate:
		o.refusal, o.mayRefuse = next.store(step.file.table).repair(step, w.store(step.file.table), w.landing)
	}
	return o
}

// run loads what is new. Only a feed can be refused, and its tables commit together.
func (w *world) run(before *world) (loads map[string]*load, refusal string) {
	w.loads++
	loads = map[string]*load{}
	for _, s := range w.stores {
		s.lookForRefused(w.landing)
		loads[s.name] = s.admit(w.landing, w.loads)
	}
	feed := w.countMarkers()
	for _, s := range w.stores {
		l := loads[s.name]
		s.feed = feed
		s.settle(before.store(s.table), w.landing.lost)
		l.before, l.read = before.store(s.table), s.reads(before.store(s.table))
		if i := slices.IndexFunc(l.read, w.landing.lost); i >= 0 {
			if !s.history {
				refusal = "purged"
			}
			s.historyOpen, l.read = true, slices.DeleteFunc(l.read, w.landing.lost)
			l.warnings = append(l.warnings, purgedAndGone)
		}
		for _, r := range keep(s.revisions(), func(r *revision) bool { return r.lingers && !l.before.same(r).lingers }) {
			l.warnings = append(l.warnings, purgedAndGone)
			// The run reads again what it can find, before it knows that this is not enough. The rest of r's folder now outranks r.
			l.read = append(l.read, keep(s.displacedBy(r, l.before), func(other *revision) bool {
				outranks := s.folder && s.soft && path.Dir(other.path) == path.Dir(r.path)
				return (other.purged || outranks) && isMerged(other) && !other.lingers && !w.landing.lost(other) && !slices.Contains(l.read, other)
			})...)
		}
		for _, r := range l.read {
			r.purged = false
		}
		l.failed = s.failing(w.landing)
	}
	return loads, refusal
}

func last[E any](list []E) E { return list[len(list)-1] }

// keep gives the items that pass, in a new list.
func keep[E any](list []E, passes func(E) bool) []E {
	return slices.DeleteFunc(slices.Clone(list), func(e E) bool { return !passes(e) })
}
