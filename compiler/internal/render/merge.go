package render

import (
	"errors"
	"slices"

	"github.com/onceload/onceload/internal/plan"
)

// mergeScript chooses the parts of the table's pattern. Replay, unload, rebuild and verify all run these statements.
func (p *pipeline) mergeScript() *script {
	s := p.script("merge.sql")
	p.begin(s, append(p.mergeWork(), p.shedWork()...)...)
	if p.Planned() {
		s.keep(forClients, "resume_load", p.books)
	}

	s.add(forClients, "decide", nil)
	p.weighFiles(s)
	switch {
	case p.KeepsTimeline():
		p.decideTimeline(s)
	case p.Keyed():
		p.decideKeys(s)
	default:
		s.add(plan.Decide, "compare_files", p.files())
	}
	p.countLoad(s)

	s.add(forClients, "apply", nil)
	if p.KeepsDisplaced {
		s.add(plan.Keep, "keep_overwritten", p.displacing())
	}
	if p.r.dialect.Stepwise() {
		s.add(plan.Apply, "mark_decided", p.books)
	}
	s.keep(plan.Apply, "quarantine", p.books)
	p.write(s, func() {
		if p.Keyed() {
			p.applyKeys(s)
		} else {
			s.add(plan.Apply, "write_files", p.files())
		}
	})
	for _, line := range p.Lines() {
		s.add(plan.Apply, "write_child", p.childWriting(line))
	}
	if len(p.partition) > 0 {
		s.add(plan.Apply, "write_slices", p.slicing())
	}

	s.add(forClients, "to_publish", nil)
	s.keep(plan.Publish, "publish", p.books)
	s.add(plan.Tidy, "tidy", p.mergeWork().filled())
	if p.ShedsRaw {
		s.add(plan.Shed, "shed", p.purging())
	}
	s.add(forClients, "commit", nil)
	s.keep(forClients, "report_failure", p.books)
	return s
}

// talliesInPlace spares a work table that takes two statements to make and fill, where its query is cheap.
func (p *pipeline) talliesInPlace() bool {
	return p.r.dialect.Commits == plan.Data && p.Keyed() && !p.SoftDeletes && !p.KeepsTimeline() && len(p.partition) == 0
}

func (p *pipeline) mergeWork() Works {
	return slices.DeleteFunc(p.model.mergeWork(), func(w Work) bool { return w.Name == p.books.Tally.Name && p.talliesInPlace() })
}

func (p *pipeline) countLoad(s *script) {
	books := p.books
	if p.talliesInPlace() {
		var err error
		books.Tally.Name, err = p.r.subquery("count_actions", p.books)
		s.err = errors.Join(s.err, err)
	}
	s.keep(plan.Count, "count_load", books)
}

func (p *pipeline) weighFiles(s *script) {
	s.keep(plan.Decide, "start_merge", p.books)
	switch {
	case p.Planned():
		s.add(plan.Decide, "weigh_plan", p.books)
	case p.books.Verdicts.Derived:
	case p.Keyed():
		s.keep(plan.Decide, "weigh_files", p.books)
	default:
		s.add(plan.Decide, "weigh_files", p.books)
	}
	if p.weighsEarlierFiles() {
		s.keep(plan.Decide, "follow_verdicts", p.books)
	}
	if len(p.partition) > 0 {
		s.add(plan.Decide, "find_slices", p.slicing())
	}
}

func (p *pipeline) decideKeys(s *script) {
	if p.CarriesKeys() {
		s.add(plan.Decide, "find_silences", p.carrying())
	}
	if p.positions != "" {
		s.add(plan.Decide, "compare_versions", p.comparison())
	} else {
		s.add(plan.Decide, "compare_snapshot", p.comparison())
	}
	if p.tracksTouched() {
		helpers := slices.DeleteFunc([]string{p.positions, p.versions}, func(name string) bool { return name == "" })
		s.add(plan.Decide, "touched_keys", Touching{p.name, p.history, helpers, p.key, p.touched(), p.changes(), p.verdicts()})
	}
	switch {
	case p.SoftDeletes:
		s.add(plan.Decide, "find_flips", p.flipping())
		s.add(plan.Decide, "tally_flips", p.flipping())
	case p.books.Tally.Derived, p.talliesInPlace():
	case len(p.partition) > 0 || p.KeepsDisplaced:
		s.add(plan.Decide, "tally_keys", p.books)
	default:
		s.keep(plan.Decide, "tally_keys", p.books)
	}
	if !p.History {
		return
	}
	if p.hasHorizons() {
		s.add(plan.Decide, "find_horizons", p.versioning())
	}
	pieces := "version_pieces"
	if p.FullDumps() {
		pieces = "snapshot_pieces"
		s.add(plan.Decide, "date_guard", p.books)
	} else {
		s.add(plan.Decide, "find_versions", p.versioning())
	}
	p.findIntervals(s, pieces, p.versioning())
}

func (p *pipeline) findIntervals(s *script, pieces string, versions Versioning) {
	intervals := p.intervalsOf()
	var err error
	intervals.Pieces, err = p.r.set.Include(pieces, versions)
	s.err = errors.Join(s.err, err)
	s.add(plan.Decide, "find_intervals", intervals)
}

func (p *pipeline) applyKeys(s *script) {
	s.add(plan.Apply, "write_keys", Writing{p.target, p.key, p.values(), p.lineage, p.insertion(), p.changes(), p.SoftDeletes && p.KeepsTimeline()})
	if p.positions != "" {
		same, err := p.r.same(p.key, "t", "s")
		if s.err = errors.Join(s.err, err); p.splitsDeletes() {
			same += " AND t._is_delete = s._is_delete"
		}
		s.add(plan.Apply, "write_positions", Remembering{p.positions, same, p.losesFiles(), p.remembered(), p.deletes(), p.changes(), p.verdicts()})
	}
	switch {
	case p.KeepsTimeline():
		s.add(plan.Apply, "write_timeline", p.timeline())
	case p.SoftDeletes:
		s.add(plan.Apply, "write_flips", p.flipping())
	}
	if p.versions != "" && !p.KeepsTimeline() {
		s.add(plan.Apply, "write_versions", p.versioning())
	}
	if p.History {
		s.add(plan.Apply, "write_history", p.intervalsOf())
	}
}
