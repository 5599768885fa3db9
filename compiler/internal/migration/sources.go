package migration

import (
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// inheritSources gives each source the tag of the one that it continues: that with its path, or else that with its name.
// A source that has neither is new. Were it taken for an old one, that one's files would be read with another's constants.
func inheritSources(old, t *table.Table) {
	was, sources := old.AllSources(), t.AllSources()
	continued := make([]*table.Source, len(sources))
	for _, same := range []func(o, s *table.Source) bool{
		func(o, s *table.Source) bool { return o.Glob() == s.Glob() },
		func(o, s *table.Source) bool { return o.Name == s.Name },
		func(o, s *table.Source) bool { return o.Name == "" || len(was) == 1 && s.Name == "" },
	} {
		for n, s := range sources {
			at := slices.IndexFunc(was, func(o *table.Source) bool { return same(o, s) && !slices.Contains(continued, o) })
			if at >= 0 && continued[n] == nil {
				continued[n] = was[at]
			}
		}
	}
	used := map[string]bool{"": true}
	for _, o := range was {
		used[o.Tag] = true
	}
	for n, s := range sources {
		o := continued[n]
		if o == nil {
			s.Tag, s.FormerGlobs = newTag(identity{name: s.Name}, used), nil
		} else if s.Tag, s.FormerGlobs = o.Tag, nil; s.Tag != "" {
			s.FormerGlobs = formerNames(identity{o.Glob(), o.FormerGlobs}, identity{name: s.Glob()})
		}
	}
}

// Continued pairs the Readings of the sources that the table had and still has.
func (p TablePlan) Continued() (pairs []TablePlan) {
	was := p.Old.Readings()
	for _, now := range p.New.Readings() {
		if at := slices.IndexFunc(was, tagged(now)); at >= 0 {
			pairs = append(pairs, TablePlan{Old: was[at], New: now})
		}
	}
	return pairs
}

// Removed lists the Readings of the sources that the table no longer has.
func (p TablePlan) Removed() []*table.Table { return lacking(p.Old, p.New) }

func lacking(t, from *table.Table) []*table.Table {
	others := from.Readings()
	return slices.DeleteFunc(t.Readings(), func(r *table.Table) bool { return slices.ContainsFunc(others, tagged(r)) })
}

func called(s table.Source) string { return strings.TrimSpace(s.Name + " at " + s.Path) }

func tagged(like *table.Table) func(*table.Table) bool {
	return func(r *table.Table) bool { return r.Source.Tag == like.Source.Tag }
}

// compareSources says once what holds for every source, and names the source otherwise.
func (p *TablePlan) compareSources() {
	pairs := p.Continued()
	if len(pairs) == 0 {
		// No file stays, so only what the sources share is compared.
		old, now := *p.Old.Readings()[0], p.New.Readings()[0]
		old.Source = now.Source
		pairs = []TablePlan{{Old: &old, New: now}}
	}
	p.compareSourceList(pairs)
	for i := range pairs {
		pairs[i].Rebuild = p.Rebuild
		pairs[i].compareReading()
	}
	for i, own := range pairs {
		for _, change := range own.Changes {
			lacksIt := func(other TablePlan) bool {
				return !slices.ContainsFunc(other.Changes, func(c Change) bool { return c.Text == change.Text })
			}
			if slices.ContainsFunc(pairs, lacksIt) {
				change.Text = "in the source " + own.New.Source.Name + ", " + change.Text
			} else if i > 0 {
				continue
			}
			p.add(change)
		}
		p.Rebuild, p.Replay = p.Rebuild || own.Rebuild, p.Replay || own.Replay
		p.Recovers, p.Rechecksum = p.Recovers || own.Recovers, p.Rechecksum || own.Rechecksum
		p.Converted, p.Required = append(p.Converted, own.Converted...), append(p.Required, own.Required...)
		p.Unerased = append(p.Unerased, own.Unerased...)
		p.Refilled, p.CheckedChildren = append(p.Refilled, own.Refilled...), append(p.CheckedChildren, own.CheckedChildren...)
	}
	p.compareSpellings()
}

func (p *TablePlan) compareSourceList(pairs []TablePlan) {
	for _, gone := range p.Removed() {
		p.rebuild("remove the source "+called(gone.Source)+", and withdraw its files until onceload reload takes them back", "to keep their rows, keep the source with its name or its path, even if no file is left")
	}
	// A new path can take loaded files that only a former one matched, and so give them another place in the order.
	takesOver := slices.ContainsFunc(p.New.AllSources(), func(s *table.Source) bool { return len(s.FormerGlobs) > 0 })
	for _, added := range lacking(p.New, p.Old) {
		change := Change{Text: "add the source " + called(added.Source), slug: "add_source_" + p.New.Name}
		if takesOver {
			p.replay(change)
		} else {
			p.add(change)
		}
	}
	was := p.Old.Readings()
	byOldPlace := func(a, b TablePlan) int {
		return slices.IndexFunc(was, tagged(a.Old)) - slices.IndexFunc(was, tagged(b.Old))
	}
	if p.New.Keyed() && !slices.IsSortedFunc(pairs, byOldPlace) {
		p.rebuild("change the order of the sources", "")
	}
	if len(lacking(p.New, p.Old)) > 0 && (p.Old.KeepsTimeline() != p.New.KeepsTimeline() || p.Old.TruncateWhen == nil && p.New.TruncateWhen != nil) {
		p.rebuild("keep each key's versions in another way, for the new source's truncate_when or updates", "")
	}
}

// compareSpellings finds what must be read again because the sources do not spell their values alike.
func (p *TablePlan) compareSpellings() {
	if len(p.New.Children) > 0 && len(p.Old.Children) > 0 && len(p.Old.Sources)+len(p.New.Sources) > 0 && p.Old.Reads(manifest.Parquet) != p.New.Reads(manifest.Parquet) {
		for _, line := range p.New.Lines() {
			p.Refilled = append(p.Refilled, line.Role())
		}
		p.replay(Change{Text: "fill the children afresh, since with Parquet the fields of elements count in any letter case"})
	}
	for _, tag := range p.Converted {
		if old, _ := byTag(p.Old, tag); old.Kind == table.String && len(p.New.Sources) > 0 && !p.Rebuild {
			p.rebuild("read the text of column "+old.Name+" again from raw, each source's in its own way", "")
		}
	}
}
