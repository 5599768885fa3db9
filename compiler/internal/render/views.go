package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// View is the statements that make one of a table's views.
type View struct {
	Role       table.Role
	statements []layout.Statement
	checksum   string
}

// workRole stands for the work tables that outlive a session. They hold nothing between loads, so they are replaced as views are.
const workRole table.Role = "_work"

// viewRoles is in the order of creation.
var viewRoles = []table.Role{table.Typed, table.Plan, table.Dedup, table.Masked, table.Bookmark, table.Blanked}

// inPipeline views read each other with SELECT *, so they change together.
func inPipeline(role table.Role) bool {
	return role != table.Masked && role != table.Bookmark && role != table.Blanked
}

func (m *model) views() ([]View, error) {
	if m.r.isDynamic(m.Table) {
		return nil, nil
	}
	roles := slices.DeleteFunc(slices.Clone(viewRoles), func(role table.Role) bool { return !slices.Contains(m.Roles(), role) })
	if m.r.dialect.Stepwise() {
		roles = slices.Insert(roles, 0, workRole)
	}
	views := make([]View, len(roles))
	for i, role := range roles {
		statements, err := m.view(role)
		if err != nil {
			return nil, fmt.Errorf("the view %s: %w", role, err)
		}
		views[i] = View{role, statements, manifest.Checksum([]byte(strings.TrimSuffix(layout.Text(statements), "\n")))}
	}
	return views, nil
}

func (m *model) view(role table.Role) ([]layout.Statement, error) {
	set, template, name := m.r.set, "view"+string(role), m.r.nameOf(m.Table, role)
	switch role {
	case table.Typed:
		return set.Statements(template, m.typedViews())
	case table.Plan:
		verdicts, err := m.planVerdicts()
		if err != nil {
			return nil, err
		}
		return set.Statements(template, PlanView{name, verdicts, m.SnapshotAt != "", m.CarriesKeys()})
	case table.Dedup:
		return set.Statements(template, m.dedupView())
	case table.Blanked:
		return set.Statements(template, m.blankedViews(name))
	case table.Masked:
		if m.Derived != nil {
			template += "_derived"
		}
		return set.Statements(template, MaskedView{name, m.target, m.declared(), m.lineage, m.SoftDeletes})
	case table.Bookmark:
		return set.Statements(template, BookmarkView{name, m.target, cmp.Or(m.positions, m.versions), m.order})
	}
	if m.Derived != nil {
		return set.Statements(template, WorkView{Tables: m.refreshWork()})
	}
	books, err := m.books()
	if err != nil {
		return nil, err
	}
	return set.Statements(template, WorkView{m.mergeWork().filled(), books})
}

// WorkView makes the work tables that outlive a session, and the views that stand in for others.
type WorkView struct {
	Tables Works
	Books  Books
}

// DedupView picks the rows that a merge takes.
type DedupView struct {
	View, Typed, Plan string
	Slices            *SliceQuery
	Winners           *Ranking
}

// SliceQuery finds which of some Files holds each partition.
type SliceQuery struct {
	Partitions, Files string
	Partition         Columns
}

func (m *model) dedupView() DedupView {
	v, rows := DedupView{View: m.dedup, Typed: m.typed, Plan: m.plan}, m.typed
	if m.Planned() {
		rows = "eligible"
		// Verdicts that a view can read spare it working out the plan again.
		if verdicts := m.verdicts(); verdicts.Durable {
			v.Plan = verdicts.Name
		}
	}
	if len(m.partition) > 0 {
		v.Slices = &SliceQuery{m.partitions, "files", m.partition}
	}
	switch {
	case m.splitsDeletes():
		v.Winners = new(m.ranking(rows, valid, "_is_delete"))
	case m.Keyed():
		v.Winners = new(m.ranking(rows, valid))
	}
	return v
}

// MaskedView is the target without its personal data.
type MaskedView struct {
	View, Target string
	Columns      Columns
	Lineage      Lineage
	Soft         bool
}

// BookmarkView is the greatest order value.
type BookmarkView struct {
	View, Target, Positions string
	Order                   Columns
}
