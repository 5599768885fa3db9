package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Alteration is what a migration does to the tables of one spec.
type Alteration struct {
	old, now *model
	// Name, Raw and Rejects are as they are after the migration.
	Name, Raw, Rejects string
	// Replaced is set for a rebuild.
	Replaced        *Replaced
	Rebuild, Replay bool
	Recovers        bool
	// Unkept is set if files may have been purged before the table kept what they displaced.
	Unkept    bool
	Withdrawn []Withdrawal
	Fits      []Fit
	Tables    []AlteredTable
	NewTables []StoredTable
	// Filled lists the raw columns that are filled from rows already loaded.
	Filled []string
	// Checked children must suit the stored arrays, and Refilled ones are filled from them.
	Checked  []ChildFaults
	Refilled []ChildRows
	// Cleared logs the rows of a table that is about to be emptied, and Seeded those that a new change log starts with.
	Cleared, Seeded *Logging
	// FormerReaders have notes in Touched that nothing will take.
	Touched       string
	FormerReaders []string
}

// Replaced is a table before its rebuild, for finding the purged revisions that it still needs and cannot have again.
type Replaced struct {
	Name, Partitions string
	Shown            *Shown
}

// replaced leaves out the target of dumps with hard deletes, whose rows name the first snapshot that had them.
func (m *model) replaced() *Replaced {
	r := &Replaced{Name: m.name, Partitions: m.partitions}
	if len(m.partition) == 0 && (!m.Keyed() || m.positions != "" || m.KeepsTimeline()) {
		r.Shown = m.shown(true)
	}
	return r
}

// Fit is a check that stored values suit their column's new definition.
type Fit struct {
	Table, Column   string
	Problem, WayOut string
	Converted       *Conversion
	Example         *StoredColumn
	LiveOnly        bool
}

// Conversion reads a stored value as another type.
type Conversion struct {
	From StoredColumn
	To   *Column
}

// Retype is a change of a column's type. Without a conversion the engine's own cast is exact.
type Retype struct {
	Old, Column StoredColumn
	Converted   *Conversion
	Empty       bool
}

// OnlyPrecision reports whether a decimal gains digits before the point and nothing else changes.
func (r Retype) OnlyPrecision() bool {
	old, now := r.Old.Spec.Type, r.Column.Spec.Type
	return old.Kind == table.Decimal && now.Holds(old) && now.Scale == old.Scale
}

// Blanks reports whether a value that does not fit becomes NULL.
func (r Retype) Blanks() bool { return r.Converted != nil && r.Converted.To.Spec.Blanks }

// Result is the column once it is retyped.
func (r Retype) Result() ColumnState {
	return ColumnState{r.Column.Table, r.Column.Spec.Name, r.Column.Type}
}

// ColumnState is a column that a table has, of any type if Type is empty.
type ColumnState struct{ Table, Bare, Type string }

// Of is the table, on an engine where each has a schema.
func (c ColumnState) Of() StoredTable {
	schema, bare, _ := strings.Cut(strings.ReplaceAll(c.Table, "`", ""), ".")
	return StoredTable{Schema: schema, Bare: bare}
}

// ColumnRename renames a column of a table.
type ColumnRename struct{ Table, From, To string }

// Result is the column once it is renamed.
func (r ColumnRename) Result() ColumnState {
	return ColumnState{Table: r.Table, Bare: strings.Trim(r.To, "\"`")}
}

// Rechecksum works a checksum column out afresh.
type Rechecksum struct {
	Table, Name string
	Columns     Columns
}

// AlteredTable is what a migration does to one physical table, in the order of the fields.
type AlteredTable struct {
	Old, New            StoredTable
	Recreated, Emptied  bool
	DropIndexes         []Index
	RenameIndexes       []Rename
	Retired             Fields
	Dropped             StoredColumns
	Renamed             []ColumnRename
	Added               StoredColumns
	Retyped             []Retype
	Relaxed, Tightened  StoredColumns
	Declared            Fields
	Checksum, Surrogate *Rechecksum
	CreateIndexes       []Index
	Redescribed         bool
	Commented           StoredColumns
}

func (a AlteredTable) changes() bool {
	return a.Recreated || a.Emptied || a.Checksum != nil || a.Surrogate != nil || a.Redescribed || len(a.DropIndexes)+len(a.RenameIndexes)+
		len(a.Dropped)+len(a.Renamed)+len(a.Added)+len(a.Retyped)+len(a.Relaxed)+len(a.Tightened)+
		len(a.CreateIndexes)+len(a.Commented) > 0
}

// Untagged lists the columns that no longer hold personal data.
func (a AlteredTable) Untagged() StoredColumns {
	return slices.DeleteFunc(slices.Clone(a.Commented), func(c StoredColumn) bool {
		old, _ := a.Old.Columns.find(c.Spec.ID)
		return c.Spec.PII || !old.Spec.PII
	})
}

// breaksViews reports whether a view that reads the table would be left reading something else.
func (a AlteredTable) breaksViews() bool {
	return !a.New.Role.IsChild() && (a.Recreated || len(a.Dropped)+len(a.Retyped) > 0)
}

// remade reports whether a helper is dropped and made anew, since all that it holds is about to be worked out again.
func remade(plan migration.TablePlan, role table.Role) bool {
	switch role {
	case table.Positions, table.Versions, table.Displaced, table.Partitions, table.Touched:
		return plan.Empties()
	}
	return role == table.Rows && plan.Refill
}

func (m *Migration) alter(plan migration.TablePlan) Alteration {
	old, now := m.r.model(plan.Old), m.r.model(plan.New)
	a := Alteration{old: old, now: now, Name: now.name, Raw: now.raw, Rejects: now.rejects, Rebuild: plan.Rebuild, Replay: plan.Replay, Recovers: plan.Recovers}
	if plan.Rebuild {
		a.Replaced = old.replaced()
	}
	a.Unkept = now.KeepsDisplaced && !old.KeepsDisplaced && !plan.Rebuild
	if now.KeepsDisplaced && !old.KeepsDisplaced {
		// An upgrade alone brings this helper. Those who may see raw have seen all that it holds.
		m.Heirs = append(m.Heirs, Succession{old.raw, now.displaced})
	}
	for _, gone := range plan.Removed() {
		a.Withdrawn = append(a.Withdrawn, Withdrawal{now.name, gone.Source.Tag, manifest.SourceRemoved})
	}
	oldTables, newTables := a.old.stored(), a.now.stored()
	find := func(tables []StoredTable, role table.Role) int {
		if remade(plan, role) {
			return -1
		}
		return slices.IndexFunc(tables, func(s StoredTable) bool { return s.Role == role })
	}
	for _, old := range oldTables {
		a.checkFit(plan, old)
		if find(newTables, old.Role) < 0 {
			m.DropTables = append(m.DropTables, old)
			if at := slices.IndexFunc(newTables, func(s StoredTable) bool { return s.Role == old.Role }); at >= 0 {
				m.Heirs = append(m.Heirs, Succession{old.Name, newTables[at].Name})
			}
		}
	}
	for _, now := range newTables {
		o := find(oldTables, now.Role)
		if o < 0 {
			a.NewTables = append(a.NewTables, now)
			continue
		}
		old := oldTables[o]
		if old.Name != now.Name {
			m.move(old, now)
		}
		if altered := a.alterTable(plan, old, now); altered.changes() {
			a.Tables = append(a.Tables, altered)
		}
	}
	a.alterChildren(plan)
	a.alterChanges(plan)
	return a
}

func (a *Alteration) checkFit(plan migration.TablePlan, old StoredTable) {
	versions := old.Role == table.Versions || old.Role == table.Displaced
	if plan.New.Derived != nil || old.Role != table.Target && old.Role != table.History && old.Role != table.Changes && !versions {
		return
	}
	for _, c := range a.now.columns {
		stored, exists := old.Columns.find(c.Spec.StoredID())
		fit := Fit{Table: old.Name, Column: stored.Name, LiveOnly: versions}
		// Stored text does not show which source spelled it, so a rebuild reads it from raw.
		mixed := len(a.now.Sources) > 0 && stored.Spec.Type.Kind == table.String
		if slices.Contains(plan.Converted, c.Spec.Tag) && c.Type.Kind != table.String && !c.Spec.Blanks && !mixed {
			fit.Problem = fmt.Sprintf(" stored values of %s.%s do not fit %s", old.Bare, stored.Spec.Name, c.Type)
			fit.WayOut = "mend or unload them, or choose another type and run generate --base with the deployed commit"
			if old.Role == table.Changes {
				fit.WayOut = "undo the edit and run generate --base with the deployed commit, let onceload purge trim them from the log, and then edit again"
			}
			fit.Converted = &Conversion{stored, c}
			if !stored.Spec.PII && !c.Spec.PII {
				fit.Example = &stored
			}
			a.Fits = append(a.Fits, fit)
		}
		if slices.Contains(plan.Required, c.Spec.Tag) && (exists && old.Role != table.Changes || old.Role == table.Target) {
			fit.Problem = fmt.Sprintf(" rows of %s have no value for %s, which is now required", old.Bare, c.Spec.Name)
			fit.WayOut = "make it optional and run generate --base with the deployed commit; a replay can then fill it"
			fit.Converted, fit.Example = nil, nil
			a.Fits = append(a.Fits, fit)
		}
	}
}

func (a *Alteration) alterTable(plan migration.TablePlan, old, now StoredTable) AlteredTable {
	out := AlteredTable{Old: old, New: now}
	if plan.Rebuild && now.Role.ForReaders() && now.Role != table.Changes || slices.Contains(plan.Refilled, now.Role) {
		if !a.now.r.dialect.KeepsTables {
			out.Recreated = true
			return out
		}
		out.Emptied = true
	}
	out.Redescribed = old.Comment != now.Comment
	a.alterColumns(plan, &out)
	out.alterIndexes(a.now.r)
	a.fillSurrogate(plan, &out)
	if now.Role == table.Raw {
		a.alterFields(plan, &out)
	}
	if checksum, has := now.Columns.find("_checksum"); has && plan.Rechecksum && !plan.Rebuild && now.Role != table.Changes {
		out.Checksum = &Rechecksum{now.Name, checksum.Name, a.now.checksum}
	}
	return out
}

func (a *Alteration) alterColumns(plan migration.TablePlan, out *AlteredTable) {
	for _, old := range out.Old.Columns {
		if _, kept := out.New.Columns.find(old.Spec.ID); !kept {
			out.Dropped = append(out.Dropped, old)
		}
	}
	var renames []Rename
	for _, c := range out.New.Columns {
		old, existed := out.Old.Columns.find(c.Spec.ID)
		if !existed {
			out.Added = append(out.Added, c)
		} else if old.Name != c.Name {
			renames = append(renames, Rename{old.Name, c.Name})
		}
		if existed && (old.Type != c.Type || old.Spec.Type != c.Spec.Type) {
			retype := Retype{Old: old, Column: c, Empty: out.Emptied}
			at := slices.IndexFunc(a.now.columns, func(d *Column) bool { return d.Spec.StoredID() == c.Spec.ID })
			if at >= 0 && slices.Contains(plan.Converted, a.now.columns[at].Spec.Tag) {
				from := old
				from.Name = c.Name
				retype.Converted = &Conversion{from, a.now.columns[at]}
			}
			out.Retyped = append(out.Retyped, retype)
		}
		switch {
		case c.NotNull && !old.NotNull:
			out.Tightened = append(out.Tightened, c)
		case old.NotNull && !c.NotNull:
			out.Relaxed = append(out.Relaxed, c)
		}
		if old.Comment != c.Comment {
			out.Commented = append(out.Commented, c)
		}
	}
	for _, rename := range untangle(renames) {
		out.Renamed = append(out.Renamed, ColumnRename{out.New.Name, rename.From, rename.To})
	}
}

// untangle goes through spare names if one rename wants a name that another has yet to give up.
func untangle(renames []Rename) []Rename {
	tangled := slices.ContainsFunc(renames, func(a Rename) bool {
		return slices.ContainsFunc(renames, func(b Rename) bool { return a.To == b.From })
	})
	if !tangled {
		return renames
	}
	steps := make([]Rename, 2*len(renames))
	for i, rename := range renames {
		steps[i], steps[len(renames)+i] = Rename{rename.From, spareName(i)}, Rename{spareName(i), rename.To}
	}
	return steps
}

func spareName(n int) string { return fmt.Sprintf("%sspare_%d", table.OwnPrefix, n+1) }
