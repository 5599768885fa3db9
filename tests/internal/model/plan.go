package model

import (
	"path"
	"slices"
)

// settle decides what each file means, now that the ledger or the spec has changed. Lost files cannot be read.
func (s *store) settle(before *store, lost func(*revision) bool) {
	if s.write == overwrite {
		s.judge()
	}
	for _, r := range s.revisions() {
		r.lingers = false
	}
	s.rate()
	lingers := func(r *revision) bool {
		// Once it lingers, putting the files back is not enough: a replay must read them.
		return slices.ContainsFunc(s.displacedBy(r, before), func(under *revision) bool { return lost(under) || under.purged && before.same(r).lingers })
	}
	for _, r := range keep(s.dropped(before), lingers) {
		r.lingers = true
	}
	s.rate()
}

func (s *store) rate() {
	switch {
	case s.markers:
		s.rateListed()
	case s.write == overwrite:
		s.rateSnapshots()
	default:
		for _, r := range s.revisions() {
			if r.status = merged; s.write == appending && !s.newest(r) {
				r.status = superseded
			}
		}
	}
}

// dropped gives the revisions that were merged and no longer are.
func (s *store) dropped(before *store) []*revision {
	return keep(s.revisions(), func(r *revision) bool { return !isMerged(r) && isMerged(before.same(r)) })
}

// displacedBy gives the files whose rows may win again when a later revision replaces r.
func (s *store) displacedBy(r *revision, before *store) []*revision {
	heir := func(other *revision) bool {
		return other.path == r.path && other.load > r.load && (!s.markers || len(other.rows) == len(r.rows))
	}
	switch {
	case s.markers && s.key != nil:
		files, _ := s.listed()
		return files[:slices.IndexFunc(files, heir)+1]
	case s.folder && s.soft:
		counting := s.counting()
		return slices.Concat(counting[:slices.IndexFunc(counting, func(parts []*revision) bool { return slices.ContainsFunc(parts, heir) })+1]...)
	case s.folder && s.partition != nil:
		had, earlier := before.partitions(), s.partitions()
		return keep(s.revisions(), func(other *revision) bool {
			return slices.ContainsFunc(earlier[other], func(p string) bool {
				return slices.Contains(had[before.same(r)], p) && !slices.Contains(had[before.same(other)], p)
			})
		})
	}
	return nil
}

// partitions says which of the table's each file holds.
func (s *store) partitions() map[*revision][]string {
	holds := map[*revision][]string{}
	if s.partition != nil {
		for _, v := range s.versions() {
			holds[v.from] = append(holds[v.from], v.texts(s.partition).String())
		}
	}
	return holds
}

// keysMove reports whether a key can go from one partition to another.
func (s *store) keysMove() bool {
	return slices.ContainsFunc(s.partition, func(c *column) bool { return !slices.Contains(s.key, c) })
}

// reads gives the files whose rows it takes to get from before to here.
func (s *store) reads(before *store) []*revision {
	counting := keep(s.revisions(), isMerged)
	had, has := before.partitions(), s.partitions()
	gaining := keep(counting, func(r *revision) bool {
		was := before.same(r)
		return !isMerged(was) || s.key != nil && was.listedIn != r.listedIn ||
			slices.ContainsFunc(has[r], func(p string) bool { return !slices.Contains(had[was], p) })
	})
	switch {
	case s.key == nil:
		return gaining
	case s.keysMove() && len(gaining)+len(s.dropped(before)) > 0:
		return counting
	}
	var displaced []*revision
	for _, r := range s.dropped(before) {
		displaced = append(displaced, s.displacedBy(r, before)...)
	}
	if s.partition != nil && s.folder {
		changed := slices.Concat(gaining, displaced, s.dropped(before))
		return keep(counting, func(r *revision) bool {
			return slices.ContainsFunc(changed, func(other *revision) bool { return path.Dir(other.path) == path.Dir(r.path) })
		})
	}
	// A key's absence shows only in the whole folder.
	whole := s.folder && (s.history || !s.soft)
	return keep(counting, func(r *revision) bool {
		beside := func(other *revision) bool { return path.Dir(other.path) == path.Dir(r.path) }
		return slices.Contains(gaining, r) || slices.Contains(displaced, r) || whole && !r.lingers && slices.ContainsFunc(gaining, beside)
	})
}
