package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// This file serves an engine that cannot roll a migration back.

// MigrationStep is one statement of a migration that records how far it has got.
type MigrationStep struct {
	Migration string
	Number    int
	SQL       string
	// Probes say whether a statement that cannot be repeated has been done.
	Probes []string
	// Check is set if the statement changes nothing, and First for the first that does.
	Check, First bool
	// Preliminary is set for a check that comes before that one.
	Preliminary bool
}

// Body is the statement on lines of its own, if it has several.
func (s MigrationStep) Body() string {
	if strings.Contains(s.SQL, "\n") {
		return "\n" + s.SQL + "\n"
	}
	return s.SQL
}

// inSteps makes each change run once and in order, however often the file is run.
func (r *Renderer) inSteps(changes []layout.Statement, record manifest.Migration) ([]layout.Statement, error) {
	step := MigrationStep{Migration: fmt.Sprintf("V%d-%.6s", record.Version, record.ID)}
	var steps []layout.Statement
	lead, changed := "\n", false
	if r.dialect.Blocks {
		changes = joinAlike(changes)
	}
	for _, change := range changes {
		if lead += change.Lead; change.Mark == layout.Probe {
			step.Probes = append(step.Probes, change.SQL)
		}
		if change.Mark == layout.Probe || change.SQL == "" {
			continue
		}
		step.Number++
		step.SQL, step.Check = change.SQL, change.Mark == layout.Check
		step.First, changed = !step.Check && !changed, changed || !step.Check
		step.Preliminary = !changed
		wrapped, err := r.set.Statements("step", step)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", step.Number, err)
		}
		wrapped[0].Lead = lead
		steps, step.Probes, lead = append(steps, wrapped...), nil, ""
	}
	start, err := r.set.Statements("start_steps", step)
	return append(start, steps...), err
}

// joinAlike makes one change of neighbours that can be repeated together, since the record of each step is a commit.
func joinAlike(changes []layout.Statement) (joined []layout.Statement) {
	for _, change := range changes {
		last := len(joined) - 1
		probed := last > 0 && joined[last-1].Mark == layout.Probe
		if last < 0 || probed || change.Mark != joined[last].Mark || change.Mark != layout.Check && change.Mark != layout.Make {
			joined = append(joined, change)
		} else {
			joined[last].SQL += ";\n" + change.Lead + change.SQL
		}
	}
	return joined
}

// Claimed lists the tables that the migration makes under a name that it does not free first.
func (m *Migration) Claimed() []StoredTable {
	freed := slices.Clone(m.DropTables)
	for _, t := range m.Dropped {
		freed = append(freed, t.Stored...)
	}
	for _, move := range m.Moves {
		freed = append(freed, move.From)
	}
	var claimed []StoredTable
	for _, t := range m.Created {
		claimed = append(claimed, slices.DeleteFunc(slices.Clone(t.Stored), func(s StoredTable) bool { return t.Adoption != nil && s.Role == table.Target })...)
	}
	for _, a := range m.Altered {
		claimed = append(claimed, a.NewTables...)
	}
	for _, move := range m.Moves {
		claimed = append(claimed, move.To)
	}
	return slices.DeleteFunc(claimed, func(s StoredTable) bool {
		return slices.ContainsFunc(freed, func(f StoredTable) bool { return f.Name == s.Name })
	})
}

// LedgerTable is a table of the ledger that has text columns.
func (m *Migration) LedgerTable() StoredTable {
	return StoredTable{Schema: m.r.settings.StagingSchema, Bare: table.OwnPrefix + "files"}
}

// NewTextKeys lists the tables that the migration makes or alters, and whose rows are told apart or put in order by text.
func (m *Migration) NewTextKeys() (targets []StoredTable) {
	add := func(t *model) {
		if slices.ContainsFunc(t.identity(), func(c *Column) bool { return c.Type.Kind == table.String }) {
			targets = append(targets, t.stored()[0])
		}
	}
	for _, c := range m.Created {
		add(c.m)
	}
	for _, a := range m.Altered {
		add(a.now)
	}
	return targets
}

// Abandoned lists the stems of the tables that are dropped or renamed.
func (m *Migration) Abandoned() []string {
	var names []string
	for _, t := range m.Dropped {
		names = append(names, m.r.own(t.m.Name))
	}
	for _, rename := range m.Relabels {
		names = append(names, m.r.own(rename.From))
	}
	return names
}
