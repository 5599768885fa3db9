package render

import (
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
		return set.Statements(template, m.typedView())
	case table.Plan:
		verdicts, err := m.planVerdicts()
		if err != nil {
			return nil, err
		}
		return set.Statements(template, PlanView{name, verdicts, m.SnapshotAt != ""})
	case table.Dedup:
		return set.Statements(template, m.dedupView())
	case table.Blanked:
		return set.Statements(template, m.blankedView(name))
	case table.Masked:
		return set.Statements(template, MaskedView{name, m.target, m.columns, m.lineage, m.SoftDeletes})
	case table.Bookmark:
		return set.Statements(template, BookmarkView{name, m.target, m.positions, m.order})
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

// TypedView reads raw's text as values.
type TypedView struct {
	View, Name, Raw              string
	Columns, FromPaths, Checksum Columns
	// Identity lists the columns that even a delete must have right, and Payload the others.
	Identity, Payload Columns
	Deletes           *DeleteRule
	// ReadsRecord is set if a rule looks at the record as delivered.
	ReadsRecord bool
	// Rejects is set for the view of blanked values, which reads every loaded file.
	Rejects string
}

// Mended lists the columns that have a default, or whose bad values are blanked.
func (v TypedView) Mended() Columns {
	return v.Columns.without(func(c *Column) bool { return !c.Mended() })
}

func (m *model) blankedView(name string) TypedView {
	v := m.typedView()
	v.View, v.Rejects, v.ReadsRecord = name, m.rejects, false
	v.Columns = m.columns.without(func(c *Column) bool { return !c.Spec.Blanks })
	return v
}

func (m *model) typedView() TypedView {
	return TypedView{
		View: m.typed, Name: m.name, Raw: m.raw, Columns: m.columns, FromPaths: m.fromPaths(), Checksum: m.checksum,
		Identity: m.identity(), Payload: m.columns.without(m.identifies), Deletes: m.deleteRule(),
		ReadsRecord: slices.ContainsFunc(m.columns, func(c *Column) bool { return c.MayBeBase64() || c.MayBeNumber() }),
	}
}

// DeleteRule is the expressions that can hold the delete marker, and the markers.
type DeleteRule struct {
	Texts  []Cleaning
	Values []string
	// Presence is IS NULL or IS NOT NULL for a rule without Values.
	Presence string
}

// marker is a field's text as a condition tests it. A field is absent where a column that reads it would be NULL, and spaces delete nothing.
func (m *model) marker(text string, present *bool, reads func(*Column) bool) Cleaning {
	if present == nil {
		return Cleaning{Text: text}
	}
	marker := Cleaning{Text: text, Trimmed: *present}
	spellings := m.NullSpellings(table.Column{})
	if at := slices.IndexFunc(m.columns, reads); at >= 0 && *present {
		marker.Steps, spellings = m.columns[at].Spec.Clean, append(spellings, m.NullSpellings(m.columns[at].Spec)...)
	}
	for _, spelling := range spellings {
		if marker.Trimmed {
			spelling = strings.Trim(spelling, " ")
		}
		if literal := m.r.dialect.Literal(spelling); !slices.Contains(marker.NullIf, literal) {
			marker.NullIf = append(marker.NullIf, literal)
		}
	}
	return marker
}

// deleteRule lists the markers in lower case, and as an engine that lowers only ASCII would give them.
func (m *model) deleteRule() *DeleteRule {
	if !m.deletes() {
		return nil
	}
	rule, present := &DeleteRule{}, m.DeleteWhen.Present
	for _, id := range m.DeleteFields() {
		name := m.field(id).Name
		reads := func(c *Column) bool { return len(c.Spec.Concat) == 0 && slices.Contains(c.Fields, name) }
		rule.Texts = append(rule.Texts, m.marker("_raw."+name, present, reads))
	}
	for _, c := range m.fromPaths() {
		if slices.Contains(m.DeleteWhen.Fields, c.Spec.Name) {
			rule.Texts = append(rule.Texts, m.marker("f."+c.PathAlias(), present, func(*Column) bool { return false }))
		}
	}
	if present != nil {
		if rule.Presence = "IS NULL"; *present {
			rule.Presence = "IS NOT NULL"
		}
	}
	asciiLower := func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}
	for _, value := range m.DeleteWhen.In {
		value = strings.Trim(value, " ")
		for _, form := range []string{strings.ToLower(value), strings.Map(asciiLower, value), strings.Map(asciiLower, strings.ToUpper(value))} {
			if literal := m.r.dialect.Literal(form); !slices.Contains(rule.Values, literal) {
				rule.Values = append(rule.Values, literal)
			}
		}
	}
	return rule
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
		rows = "counted"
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
