package render

import (
	"errors"
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// replayScript only chooses files. The rest is the statements of copy.sql and merge.sql, which the plan has from there.
func (p *pipeline) replayScript() *script {
	s := p.script("replay.sql")
	s.add(forClients, "make_views", p.books)
	p.begin(s, append(p.mergeWork(), p.checkWork()...)...)
	s.keep(plan.OpenReplay, "open_load", p.books.opening("replay"))
	s.add(plan.ChooseRetained, "rebuild_guard", RebuildGuard{p.name, p.Planned()})
	s.keep(plan.ChooseRetained, "choose_retained", p.books)
	s.keep(plan.Reopen, "reopen_files", p.books)
	p.recordPaths(s, plan.Reopen, "status = 'pending'")
	s.repeat(p.copy.only(plan.Check))
	if p.positions != "" {
		s.add(plan.Recheck, "displaced_guard", PurgeGuard{Name: p.name, Shown: p.shown(false)})
	}
	// Under any lower limit, a file with no valid row has failed by now.
	if p.Write == table.Overwrite && !p.AllowEmpty && p.MaxRejects >= 100 {
		s.add(plan.Recheck, "emptied_guard", EmptiedGuard{p.name, p.plan})
	}
	if len(p.r.dialect.Includes) > 0 {
		s.add(forClients, "include_merge", nil)
		return s
	}
	s.add(forClients, "repeat_merge", nil)
	s.repeat(p.merge.only(plan.Decide, plan.Count, plan.Keep, plan.Apply, plan.Publish, plan.Tidy))
	s.add(forClients, "commit", nil)
	return s
}

// RebuildGuard refuses to fill an emptied table from only some of its files.
type RebuildGuard struct {
	Name    string
	Planned bool
}

// EmptiedGuard refuses a replay that leaves a counted snapshot of the Plan without a valid row.
type EmptiedGuard struct{ Name, Plan string }

func (p *pipeline) unloadScript() *script {
	s := p.script("unload.sql")
	s.add(forClients, "make_views", p.books)
	p.begin(s, p.books.Stage.Files, p.books.Stage.Needs)
	s.keep(forClients, "clear_stage", p.books)
	s.add(forClients, "stage_variable", nil)
	s.keep(forClients, "open_load", p.books.opening("unload"))
	switch {
	case p.FullDumps() && (p.SoftDeletes || p.History):
		s.add(plan.Withdraw, "unload_guard", PurgeGuard{Name: p.name})
	case p.KeepsTimeline() && !p.History:
		s.add(plan.Withdraw, "unload_guard", PurgeGuard{Name: p.name, OnlyPurged: true})
	case p.positions != "":
		shown := p.shown(false)
		shown.Displaced = p.displaced
		s.add(plan.Withdraw, "unload_guard", PurgeGuard{Name: p.name, Shown: shown, Keeps: p.KeepsDisplaced})
	}
	s.keep(plan.Withdraw, "withdraw_files", p.books)
	s.keep(forClients, "close_copy", p.books)
	s.add(forClients, "commit", nil)
	return s
}

// PurgeGuard refuses to take out files, or the rows that are Shown, while files that they may have displaced are purged.
type PurgeGuard struct {
	Name  string
	Shown *Shown
	// OnlyPurged means that a file displaces nothing until it is purged itself.
	OnlyPurged bool
	// Keeps means that the table has what a retained file displaced, unless that was purged before it came to keep such.
	Keeps bool
}

// Shown finds the files that a table shows anything of.
type Shown struct {
	Target, Positions, Versions, Displaced string
	Key                                    Columns
	Lineage                                Lineage
	Deciding                               bool
}

func (m *model) shown(deciding bool) *Shown {
	return &Shown{m.target, m.positions, m.versions, "", m.key, m.lineage, deciding}
}

// Discarding takes back a load that was given up.
type Discarding struct{ Name, Raw, Partitions, Erased, TrialFeed string }

func (p *pipeline) discardScript() *script {
	s, v := p.script("discard.sql"), Discarding{Name: p.name, Raw: p.raw, Partitions: p.partitions, Erased: p.erased}
	if p.Source.Markers != "" {
		v.TrialFeed = p.trialFeed()
	}
	s.add(plan.StopWriters, "stop_writers", p.written())
	s.add(plan.Discard, "discard", v)
	s.add(plan.Discard, "tidy", p.mergeWork().filled())
	return s
}

// written lists the tables that a load writes, the loads first.
func (m *model) written() []string {
	return slices.Concat(mapped([]string{"loads", "drafts", "draft_rejects", "files", "tables", "markers"}, m.r.own), m.ownTables())
}

func (m *model) ownTables() []string {
	return slices.Concat(mapped(m.stored(), func(s StoredTable) string { return s.Name }), mapped(m.mergeWork().filled(), Work.Kept))
}

// Verifying compares the Whole of a table with its checksums, and the Stored rows that a replay would replace with the Implied ones.
type Verifying struct {
	Name, Raw, Rejects, Erased string
	Key                        Columns
	Whole, Stored, Implied     []RowStates
	Flips                      *Work
	Children                   []ChildRows
}

// RowStates reads Rows for comparing. Those of a history have ValidFrom.
type RowStates struct {
	Rows          string
	Key, Checksum Columns
	Lineage       Lineage
	ValidFrom     *Column
	Soft          bool
}

func (p *pipeline) verifyScript() *script {
	s, v := p.script("verify.sql"), Verifying{Name: p.name, Raw: p.raw, Rejects: p.rejects, Erased: p.erased, Key: p.key}
	subquery := func(template string, view any) string {
		rows, err := p.r.subquery(template, view)
		s.err = errors.Join(s.err, err)
		return rows
	}
	flagged := p.SoftDeletes && p.KeepsTimeline()
	add := func(validFrom *Column, whole, stored, implied string) {
		v.Whole = append(v.Whole, RowStates{whole, p.key, p.checksum, p.lineage, validFrom, flagged})
		v.Stored = append(v.Stored, RowStates{stored, p.key, p.checksum, p.lineage, validFrom, flagged})
		v.Implied = append(v.Implied, RowStates{implied, p.key, p.checksum, plain, validFrom, flagged})
	}
	if p.Keyed() {
		add(nil, p.target, subquery("replaced_keys", p.comparison()), subquery("written_keys", p.comparison()))
	} else {
		add(nil, p.target, subquery("replaced_files", p.files()), p.changes().String())
	}
	if p.History {
		add(p.validFrom(), p.history, subquery("replaced_intervals", p.intervalsOf()), p.intervals().String())
	}
	if p.SoftDeletes && !flagged {
		v.Flips = new(p.flips())
	}
	for _, line := range p.Lines() {
		v.Children = append(v.Children, p.childRows(line))
	}
	s.add(plan.Inspect, "inspect", v)
	s.add(plan.Findings, "findings", v)
	return s
}
