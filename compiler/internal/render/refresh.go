package render

import (
	"errors"
	"slices"

	"github.com/onceload/onceload/compiler/internal/expr"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// This file serves templates/patterns/derived.tmpl.

// Refresh works out again what has changed of a derived table.
type Refresh struct {
	Definition
	Name, Target, LoadedAt string
	Key, Values            Columns
	// Carried is the unit as Due has it. Kept has a row for each of the source's, with the unit as KeptUnit: it is the table itself, or a rollup's rows.
	Carried, KeptUnit Columns
	Kept              string
	InSource, InKept  DueTest
	// Selected is worked out for each row, and a rollup's Totals for each group, from the Summed columns.
	Selected, Totals            []Computation
	RowChecks, TotalChecks      []FailedCheck
	Summed                      Columns
	Due, Fresh, Groups, Changes Work
	// Queues lists the tables in which changes are noted for it.
	Queues []string
}

// DueTest pairs a row with its unit among those that are Due.
type DueTest struct {
	Due   Work
	Pairs []Pair
}

// Failures is Rows that may have a reason, and the Key that names each.
type Failures struct {
	Rows Work
	Key  Columns
}

// Failures is for the template of that name.
func (Refresh) Failures(rows Work, key Columns) Failures { return Failures{rows, key} }

// carriedUnit keeps each column's own name for messages.
func (m *model) carriedUnit() Columns {
	unit := m.allBare(m.Derived.Unit)
	for n, c := range unit {
		c.Name = carried(n + 1)
	}
	return unit
}

func (m *model) summed() Columns { return slices.Concat(m.key, m.allBare(m.ValueColumns())) }

// refreshWork lists the due units, the changes and, for a rollup, its fresh rows and its groups.
func (m *model) refreshWork() Works {
	reason := m.r.texts("_reason")
	works := Works{m.work("due", m.carriedUnit().work()), m.work("changes", m.columns.work(), reason, m.r.texts("_action"))}
	if m.Derived.Grouped {
		works = append(works, m.work("fresh", m.carriedUnit().work(), m.summed().work(), reason), m.work("groups", m.key.work()))
	}
	return works
}

func (m *model) refresh() (Refresh, error) {
	d, err := m.definition()
	if err != nil {
		return Refresh{}, err
	}
	works := m.refreshWork()
	f := Refresh{
		Definition: d, Name: m.name, Target: m.target, LoadedAt: m.lineage.LoadedAt, Key: m.key, Values: m.values(),
		Carried: m.carriedUnit(), Kept: m.target, KeptUnit: m.allBare(m.Derived.Unit), Selected: d.Columns, Due: works[0], Changes: works[1],
	}
	if d.Where != nil {
		f.RowChecks = d.Where.Checks
	}
	if m.Derived.Grouped {
		f.Kept, f.KeptUnit, f.Summed, f.Fresh, f.Groups = m.r.nameOf(m.Table, table.Rows), f.Carried, m.summed(), works[2], works[3]
		err = m.splitRollup(&f)
	}
	for _, c := range f.Selected {
		f.RowChecks = append(f.RowChecks, c.Checks...)
	}
	for _, c := range f.Totals {
		f.TotalChecks = append(f.TotalChecks, c.Checks...)
	}
	f.InSource, f.InKept = DueTest{f.Due, pairs(f.Carried, "_due", d.From.Unit, d.From.Alias)}, DueTest{f.Due, pairs(f.Carried, "_due", f.KeptUnit, "t")}
	for _, name := range m.Derived.Specs {
		f.Queues = append(f.Queues, m.r.nameOf(m.r.inputs[name].Spec, table.Touched))
	}
	return f, err
}

// splitRollup parts the columns into what each row gives and what is worked out for a group.
func (m *model) splitRollup(f *Refresh) error {
	rows, arguments, groups := m.r.qualifying(), expr.Arguments(f.results), f.scope.Groups(m.Table)
	f.Selected = nil
	for n, c := range f.From.Unit {
		f.Selected = append(f.Selected, Computation{Name: carried(n + 1), Value: f.From.Alias + "." + c.Name})
	}
	for _, c := range m.key {
		key := f.Columns[slices.Index(m.columns, c)]
		if c.MayEndInSpace() {
			when, reason := rows.include("ends_in_space", key.Value), c.Reason("ends in a space, which this engine overlooks in a group; trim() it")
			key.Checks = append(slices.Clip(key.Checks), FailedCheck{when, reason})
		}
		f.Selected = append(f.Selected, key)
	}
	values := f.Summed[len(m.key):]
	for n, total := range arguments {
		value := rows.computation(values[n].Spec.Name, expr.Result{Value: total.Args[0]})
		user := slices.IndexFunc(f.results, func(r expr.Result) bool {
			return slices.ContainsFunc(r.Totals, func(t expr.Total) bool { return t.Expr == total.Expr })
		})
		value.Checks = rows.checks(m.Columns[user].Name, total.Checks)
		f.Selected = append(f.Selected, value)
	}
	totals := printer{
		r: m.r,
		column: func(ref expr.Ref) string {
			return m.r.dialect.Quote(groups[slices.IndexFunc(groups, func(g expr.Group) bool { return g.Ref.From == ref.From && g.Ref.Name == ref.Name })].Name)
		},
		argument: func(arg *expr.Expr) string {
			return values[slices.IndexFunc(arguments, func(t expr.Total) bool { return t.Args[0].ID() == arg.ID() })].Name
		},
	}
	for i, c := range m.columns {
		if m.inKey(c) {
			f.Totals = append(f.Totals, Computation{Name: c.Name, Value: c.Name, Named: true})
		} else {
			f.Totals = append(f.Totals, totals.computation(c.Spec.Name, f.results[i]))
		}
	}
	return errors.Join(rows.err, totals.err)
}

func (m *model) derivedScripts() ([]*script, error) {
	f, err := m.refresh()
	if err != nil {
		return nil, err
	}
	definition := m.script("definition.sql")
	definition.add(forClients, "definition_statement", f.Definition)
	if m.r.isDynamic(m.Table) {
		dynamic, err := m.dynamic()
		ddl := m.script("ddl.sql")
		ddl.add(forClients, "create_dynamic", dynamic)
		return []*script{ddl, definition}, err
	}
	replay, verify := m.scriptAs("replay.sql", "replay_derived"), m.scriptAs("verify.sql", "verify_derived")
	replay.add(plan.Reopen, "ask_refill", m.name)
	verify.add(plan.Behind, "ask_due", f)
	verify.add(plan.Inspect, "inspect_derived", f)
	scripts := []*script{m.ddlScript(), definition, m.refreshScript(f), replay, verify}
	if m.ChangeLog {
		purge := m.scriptAs("purge.sql", "purge_derived")
		m.beginRefresh(purge, forClients)
		purge.add(plan.Purge, "trim_log", m.trimming())
		purge.add(forClients, "commit", nil)
		scripts = append(scripts, purge)
	}
	if m.r.dialect.Stepwise() {
		discard := m.script("discard.sql")
		discard.add(plan.StopWriters, "stop_writers", slices.Concat(mapped([]string{"loads", "tables"}, m.r.own), f.Queues, m.ownTables()))
		discard.add(plan.Discard, "tidy", m.refreshWork())
		scripts = append(scripts, discard)
	}
	return scripts, nil
}

// beginRefresh takes the locks of the loaded tables behind this one, so that none of them changes meanwhile.
func (m *model) beginRefresh(s *script, lock plan.Kind, work ...Work) {
	s.prepare(work...)
	s.add(forClients, "begin", nil)
	for _, name := range m.Derived.Loaded {
		s.keep(lock, "lock", Books{Name: m.r.dialect.Literal(name), Raw: m.r.nameOf(m.r.inputs[name].Spec, table.Raw)})
	}
}

func (m *model) refreshScript(f Refresh) *script {
	s := m.script("refresh.sql")
	m.beginRefresh(s, plan.Lock, m.refreshWork()...)
	s.keep(plan.OpenRun, "open_load", Books{Name: m.name}.opening("run"))

	s.add(forClients, "decide_derived", nil)
	if s.add(plan.Decide, "find_due", f); m.Derived.Grouped {
		s.add(plan.Decide, "find_groups", f)
	}
	s.add(plan.Decide, "compare_derived", f)
	s.add(plan.Count, "count_refresh", f)

	s.add(forClients, "apply", nil)
	m.write(s, func() {
		s.add(plan.Apply, "write_keys", Writing{m.target, m.key, m.values(), m.lineage, m.insertion(), f.Changes, false})
	})
	if m.Derived.Grouped {
		s.add(plan.Apply, "write_rows", f)
	}

	s.add(forClients, "to_publish", nil)
	s.add(plan.Consume, "consume", f)
	s.add(plan.Publish, "publish_refresh", f)
	s.add(plan.Tidy, "tidy", m.refreshWork())
	s.add(forClients, "commit", nil)
	return s
}
