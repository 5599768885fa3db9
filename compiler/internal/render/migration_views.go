package render

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Succession is a view or a table, and the one that takes over its grants, if any.
type Succession struct{ Name, Successor string }

// WantViews lists, as literals, the tables that were there before and whose repeatable script must run again.
func (m *Migration) WantViews() []string {
	return slices.DeleteFunc(mapped(m.wantViews, m.r.dialect.Literal), func(name string) bool {
		return slices.ContainsFunc(m.Created, func(c Creation) bool { return c.Name == name })
	})
}

// replaceViews makes again the views that differ or that the migration breaks, and leaves readers' views alone if it can.
func (m *Migration) replaceViews(plan migration.TablePlan, views []View, known manifest.Checksums, broken bool) {
	differs := func(v View) bool {
		return broken || plan.Old.Name != plan.New.Name || known[plan.Old.Name+string(v.Role)] != v.checksum
	}
	pipeline := slices.ContainsFunc(views, func(v View) bool { return inPipeline(v.Role) && differs(v) })

	replaced := map[table.Role]bool{}
	for _, v := range views {
		replaced[v.Role] = differs(v) || pipeline && inPipeline(v.Role)
	}
	if again, stays := replaced[workRole]; m.r.dialect.Stepwise() && (again || !stays) {
		m.DropWork = append(m.DropWork, m.r.model(plan.Old).mergeWork()...)
	}
	for _, role := range slices.Backward(viewRoles) {
		if _, existed := known[plan.Old.Name+string(role)]; !existed {
			continue
		}
		again, stays := replaced[role]
		dropped := Succession{Name: m.r.nameOf(plan.Old, role)}
		if stays {
			dropped.Successor = m.r.nameOf(plan.New, role)
		}
		inPlace := !m.r.dialect.BoundViews || m.r.dialect.WidensViews && role == table.Masked && !broken && onlyAppends(plan.Old, plan.New)
		switch {
		// A bookmark that only gains or loses the staging schema may be where it was, and cannot be renamed to itself.
		case stays && m.r.dialect.CopiesGrants && dropped.Name != dropped.Successor && (role != table.Bookmark || plan.Old.Name != plan.New.Name):
			m.MoveViews = append(m.MoveViews, dropped)
		case dropped.Name != dropped.Successor || again && !inPlace:
			m.DropViews = append(m.DropViews, dropped)
		}
	}
	m.makeViews(plan.New, slices.DeleteFunc(slices.Clone(views), func(v View) bool { return !replaced[v.Role] }))
}

func keepViews(name string, was, next migration.Track) {
	for _, role := range append([]table.Role{workRole}, viewRoles...) {
		if checksum, ok := was.Views[name+string(role)]; ok {
			next.Views[name+string(role)] = checksum
		}
	}
	if version, ok := was.ViewsFrom[name]; ok {
		next.ViewsFrom[name] = version
	}
}

func (m *Migration) makeViews(spec *table.Table, views []View) {
	switch {
	case len(views) == 0:
	case m.r.dialect.Repeatables:
		m.wantViews = append(m.wantViews, spec.Name)
	default:
		m.createViews = append(m.createViews, views...)
	}
}

// onlyAppends reports whether the masked view keeps its columns and at most gains more at the end.
func onlyAppends(old, now *table.Table) bool {
	before, after := table.Declared(old.Columns), table.Declared(now.Columns)
	return old.Lineage == now.Lineage && len(before) <= len(after) &&
		slices.EqualFunc(before, after[:len(before)], func(a, b table.Column) bool { return a.Name == b.Name })
}
