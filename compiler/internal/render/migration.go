package render

import (
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Migration is one migration, in the order of its fields.
type Migration struct {
	r                *Renderer
	Version          int
	Summary, Allowed []string
	Schemas          []string
	// Ledger makes the ledger. Upgrade brings it and the Upgraded tables from the first layout to today's.
	Ledger, Upgrade bool
	Upgraded        []Upgrade
	// Erasure makes the table of hashes, for the first spec that needs it.
	Erasure bool
	// Heirs are new tables that take the grants of others, so that a role which could load still can.
	Heirs     []Succession
	DropViews []Succession
	// MoveViews get their new names before they are replaced, on an engine that then copies their grants.
	MoveViews  []Succession
	DropWork   Works
	Dropped    []Creation
	DropTables []StoredTable
	Moves      []Move
	Relabels   []Rename
	Altered    []Alteration
	Created    []Creation

	// Refills lists the derived tables that the next refresh works out afresh, as literals.
	Refills []string
	// Dynamic tables are dropped before anything changes, and made once all else is there.
	DropDynamic []string
	Dynamic     []Dynamic

	createViews []View
	wantViews   []string
}

// Move gives a table another name or schema. Both have the columns from before the migration.
type Move struct{ From, To StoredTable }

// Step is all that a migration is made from.
type Step struct {
	Version int
	// Track is the dialect's state before the migration.
	Track migration.Track
	Plans []migration.TablePlan
	// Views holds today's views, by table name.
	Views map[string][]View
	// Untouched holds the tables that are as the Track has them. Their views were not rendered.
	Untouched map[string]bool
}

// Migration renders what brings a track to today's shape, and the track after it. There is no file if nothing has to change.
func (r *Renderer) Migration(step Step) (*File, migration.Track, error) {
	was := step.Track
	m := &Migration{r: r, Version: step.Version, Ledger: len(was.Migrations) == 0}
	m.Upgrade = !m.Ledger && was.Layout < migration.Layout
	next := migration.Track{
		Name: was.Name, Migrations: slices.Clone(was.Migrations), Layout: migration.Layout,
		Routines: manifest.Checksums{}, Views: manifest.Checksums{}, ViewsFrom: map[string]int{},
	}
	maps.Copy(next.Routines, was.Routines)
	if m.Ledger {
		m.needSchema(r.settings.StagingSchema)
	}
	if m.Upgrade {
		for _, heir := range []string{"drafts", "draft_rejects", "known"} {
			m.Heirs = append(m.Heirs, Succession{r.own("files"), r.own(heir)})
		}
	}
	for _, p := range step.Plans {
		if step.Untouched[p.Name()] && p.New != nil {
			keepViews(p.Name(), was, next)
			continue
		}
		var views []View
		if p.New != nil {
			views = step.Views[p.Name()]
		}
		for _, view := range views {
			next.Views[p.Name()+string(view.Role)] = view.checksum
		}
		m.summarise(p)
		if p = m.withoutDynamic(p); p.Old != nil || p.New != nil {
			m.add(p, views, was.Views)
		}
		if p.New != nil && r.dialect.Repeatables {
			next.ViewsFrom[p.Name()] = was.ViewsFrom[p.Name()]
		}
	}
	if err := m.makeDynamic(step.Plans); err != nil {
		return nil, next, err
	}
	for _, name := range m.wantViews {
		next.ViewsFrom[name] = m.Version
		r.noteViewsRecord()
	}

	record := manifest.Migration{Version: m.Version, File: migration.FileName(m.Version, step.Plans)}
	file, err := m.write(&record, next.Routines)
	if file != nil {
		next.Migrations = append(next.Migrations, record)
	}
	return file, next, err
}

// noteViewsRecord counts what a repeatable script calls among the routines, since that script is rendered after the migration.
func (r *Renderer) noteViewsRecord() { _, _ = r.set.Render("record_views", viewsRecord{}) } // Repeatable reports any error

func (m *Migration) isEmpty() bool {
	return !m.Ledger && !m.Upgrade &&
		len(m.Refills)+len(m.Dynamic)+len(m.DropDynamic)+len(m.Dropped)+len(m.DropTables)+len(m.Moves)+len(m.Altered)+len(m.Created)+len(m.createViews)+len(m.wantViews)+len(m.DropViews)+len(m.MoveViews) == 0
}

// write fills in the record, and adds to known the routines that the migration defines.
func (m *Migration) write(record *manifest.Migration, known manifest.Checksums) (*File, error) {
	r := m.r
	const all plan.Kind = "migration"
	s := &script{r: r, path: path.Join(manifest.MigrationsFolder, record.File)}
	s.add(all, "migration_head", m)
	changes, err := r.set.Statements("migration_changes", m)
	if err != nil {
		return nil, err
	}
	for _, v := range m.createViews {
		changes = append(changes, spaced(v.statements)...)
	}
	if !r.dialect.TransactionalDDL() && !m.isEmpty() {
		// Only for the routines that steps call.
		if _, err := r.inSteps(changes, manifest.Migration{}); err != nil {
			return nil, err
		}
	}
	routines, err := r.newRoutines(known)
	if err != nil || m.isEmpty() && len(routines) == 0 {
		return nil, err
	}
	if len(routines) > 1 {
		s.add(all, "functions_heading", nil)
	}
	for _, routine := range routines {
		s.addStatements(all, []layout.Statement{layout.Whole(routine)})
	}

	body, err := (&writer{steps: plan.Steps{}}).write(s)
	if err != nil {
		return nil, err
	}
	record.ID = manifest.Checksum([]byte(body.SQL + layout.Text(changes)))
	m.describe(record)
	if !r.dialect.TransactionalDDL() && !m.isEmpty() {
		if changes, err = r.inSteps(changes, *record); err != nil {
			return nil, err
		}
	}
	s.addStatements(all, changes)
	s.add(all, "record_migration", record)
	w := writer{steps: plan.Steps{}}
	file, err := w.write(s)
	record.Checksum, record.Statements = manifest.Checksum([]byte(file.SQL)), w.steps[all]
	return &file, err
}

func spaced(statements []layout.Statement) []layout.Statement {
	statements = slices.Clone(statements)
	statements[0].Lead = "\n" + statements[0].Lead
	return statements
}

func (m *Migration) describe(record *manifest.Migration) {
	for _, a := range m.Altered {
		switch {
		case a.Rebuild && !m.r.dialect.TransactionalDDL():
			record.Rebuilds = append(record.Rebuilds, a.old.Name)
		case a.Replay && !a.Rebuild:
			record.Replays = append(record.Replays, a.now.Name)
		}
	}
}

// Converts reports whether the migration reads stored values as text.
func (m *Migration) Converts() bool {
	return slices.ContainsFunc(m.Created, func(c Creation) bool { return c.Adoption != nil }) ||
		slices.ContainsFunc(m.Upgraded, func(u Upgrade) bool { return len(u.Said) > 0 }) ||
		slices.ContainsFunc(m.Altered, func(a Alteration) bool {
			return len(a.Fits) > 0 || slices.ContainsFunc(a.Tables, func(t AlteredTable) bool { return len(t.Retyped) > 0 })
		})
}

func (m *Migration) needSchema(schema string) {
	if quoted := m.r.dialect.Quote(schema); schema != "" && !slices.Contains(m.Schemas, quoted) {
		m.Schemas = append(m.Schemas, quoted)
	}
}

func (m *Migration) summarise(plan migration.TablePlan) {
	for _, change := range plan.Changes {
		m.Summary = append(m.Summary, plan.Name()+": "+change.Text)
		if change.Hazard != "" && !slices.Contains(m.Allowed, change.Consent()) {
			m.Allowed = append(m.Allowed, change.Consent())
		}
	}
}

func (m *Migration) add(plan migration.TablePlan, views []View, known manifest.Checksums) {
	if plan.New != nil && plan.New.Derived != nil && (plan.Refill || plan.Old == nil) {
		m.Refills = append(m.Refills, m.r.dialect.Literal(plan.New.Name))
	}
	m.Erasure = m.Erasure || plan.New != nil && plan.New.Erases && (plan.Old == nil || !plan.Old.Erases)
	if m.Upgrade && plan.Old != nil {
		m.Upgraded = append(m.Upgraded, m.r.model(plan.Old).upgrade())
	}
	switch {
	case plan.Old == nil:
		m.needSchema(plan.New.Schema)
		creation := m.r.model(plan.New).creation()
		if m.r.dialect.Repeatables {
			creation.Views, m.wantViews = m.Version, append(m.wantViews, plan.New.Name)
		} else {
			m.makeViews(plan.New, views)
		}
		m.Created = append(m.Created, creation)
	case plan.New == nil:
		m.Dropped = append(m.Dropped, m.r.model(plan.Old).creation())
		m.replaceViews(plan, nil, known, true)
	case len(plan.Changes) == 0 && reflect.DeepEqual(plan.Old.Stored(), plan.New.Stored()) && reflect.DeepEqual(plan.Old.Dependents, plan.New.Dependents):
		m.replaceViews(plan, views, known, false)
	default:
		a := m.alter(plan)
		if a.Rebuild || a.Replay || len(a.Tables)+len(a.NewTables)+len(a.FormerReaders) > 0 {
			m.Altered = append(m.Altered, a)
		}
		if plan.Old.Name != plan.New.Name {
			m.Relabels = append(m.Relabels, Rename{plan.Old.Name, plan.New.Name})
		}
		m.replaceViews(plan, views, known, plan.Empties() || slices.ContainsFunc(a.Tables, AlteredTable.breaksViews))
	}
}

func (m *Migration) move(old, now StoredTable) {
	m.needSchema(now.Schema)
	to := old
	to.Name, to.Schema, to.Bare, to.Columns = now.Name, now.Schema, now.Bare, slices.Clone(old.Columns)
	for i := range to.Columns {
		to.Columns[i].Table = to.Name
	}
	m.Moves = append(m.Moves, Move{old, to})
}
