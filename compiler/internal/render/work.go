package render

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// This file declares every work table. The query that fills one gives these columns, in this order.

// Work is a table that holds what a load works out.
type Work struct {
	r       *Renderer
	Name    string
	Columns WorkColumns
	// Durable tables outlive the session, so that another run can finish the load. Owner is then their table's literal.
	Durable bool
	Owner   string
	// Derived is a view in the place of a Durable table, for a cheap query whose result stands until the load ends.
	Derived bool
	// Scratch tables serve every table in turn, and are not needed after Decide.
	Scratch bool
	// Frozen tables are read after their query's own tables have changed, so a view cannot stand in for them.
	Frozen bool
	// Joined tables are worth statistics.
	Joined bool
	// Scope is the narrowest load that uses it.
	Scope plan.Scope
}

// WorkColumn is a quoted name and a spelled type.
type WorkColumn struct{ Name, Type string }

// WorkColumns is a list of columns.
type WorkColumns []WorkColumn

// Names lists the quoted names.
func (columns WorkColumns) Names() []string {
	return mapped(columns, func(c WorkColumn) string { return c.Name })
}

// Definitions lists the columns as CREATE TABLE takes them.
func (w Work) Definitions() []string {
	return mapped(w.Columns, func(c WorkColumn) string { return c.Name + " " + c.Type })
}

// Kept is the table behind a Durable one, whose Name is a view of the current load's rows.
func (w Work) Kept() string { return w.Name + "_kept" }

func (w Work) String() string { return w.Name }

// Works is a list of work tables.
type Works []Work

// Names lists their names.
func (works Works) Names() []string { return mapped(works, Work.String) }

// filled leaves out the views.
func (works Works) filled() Works {
	return slices.DeleteFunc(slices.Clone(works), func(w Work) bool { return w.Derived })
}

func (w Work) derivedIf(cheap bool) Work {
	w.Derived, w.Durable = w.Durable && cheap, w.Durable && !cheap
	return w
}

func mapped[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

func (r *Renderer) columns(kind table.Kind, names ...string) WorkColumns {
	columns := make(WorkColumns, len(names))
	for i, name := range names {
		columns[i] = WorkColumn{r.dialect.Quote(name), r.typeOf(kind)}
	}
	return columns
}

func (r *Renderer) texts(names ...string) WorkColumns    { return r.columns(table.String, names...) }
func (r *Renderer) integers(names ...string) WorkColumns { return r.columns(table.Integer, names...) }
func (r *Renderer) flags(names ...string) WorkColumns    { return r.columns(table.Boolean, names...) }

// paths compare by bytes.
func (r *Renderer) paths(name string) WorkColumns {
	return WorkColumns{{name, r.typeOf(table.String) + r.dialect.Bytewise}}
}

func (columns Columns) work() WorkColumns {
	out := make(WorkColumns, len(columns))
	for i, c := range columns {
		out[i] = WorkColumn{c.Name, c.m.r.dialect.Type(c.Type)}
	}
	return out
}

func (c *Column) as(names ...string) WorkColumns {
	out := make(WorkColumns, len(names))
	for i, name := range names {
		out[i] = WorkColumn{name, c.m.r.dialect.Type(c.Type)}
	}
	return out
}

func only(wanted bool, columns WorkColumns) WorkColumns {
	if wanted {
		return columns
	}
	return nil
}

func (r *Renderer) scratch(name string, columns ...WorkColumns) Work {
	return Work{r: r, Name: table.OwnPrefix + name, Columns: slices.Concat(columns...), Scratch: true}
}

// Stage is the tables in which files are described and checked. The runner writes to Files and Markers by these names.
type Stage struct {
	Files, Needs, Gaps, Bad, Markers, Listings, Expired Work
}

func (r *Renderer) stageTables() Stage {
	stage := Stage{
		Files: r.scratch("stage_files", r.integers("_file_id", "known_id", "size_bytes", "row_count"), r.paths("path"),
			r.texts("content_hash", "fingerprint", "fields", "error")),
		Needs:   r.scratch("stage_needs", r.texts("column_name", "field", "spelling", "if_absent")),
		Gaps:    r.scratch("gaps", r.paths("path"), r.flags("fails"), r.texts("problem")),
		Bad:     r.scratch("bad", r.integers("_file_id", "_row"), r.texts("_reason")),
		Markers: r.scratch("stage_markers", r.paths("marker"), r.texts("document")),
		Listings: r.scratch("listings", r.paths("marker"), r.integers("place"), r.texts("kind", "table_name", "path"),
			r.integers("row_count"), r.flags("waiting", "counted")),
		Expired: r.scratch("expired", r.integers("file_id"), r.paths("path"), r.integers("load_id")),
	}
	stage.Listings.Frozen, stage.Expired.Frozen = true, true
	stage.Needs.Scope, stage.Gaps.Scope, stage.Expired.Scope = plan.Faults, plan.Faults, plan.Repairs
	return stage
}

// work names a table after its spec wherever it is made ahead of the load, since one transaction may load several.
func (m *model) work(name string, columns ...WorkColumns) Work {
	w := Work{r: m.r, Name: table.OwnPrefix + name, Columns: slices.Concat(columns...), Owner: m.name, Joined: true}
	switch {
	case m.r.dialect.Stepwise():
		w.Name, w.Durable = m.r.own(m.Name+"_"+name), true
	case !m.r.dialect.TransactionalDDL():
		w.Name = table.OwnPrefix + m.Name + "_" + name
	}
	return w
}

func (m *model) origins() WorkColumns {
	return slices.Concat(m.r.paths("_file"), m.r.integers("_load_id"))
}

func (m *model) verdicts() Work {
	r := m.r
	var dated WorkColumns
	if m.SnapshotAt != "" {
		dated = m.column(m.SnapshotAt).as("_at")
	}
	return m.work("verdicts", r.integers("_file_id"), m.origins(), r.texts("_old_status", "_status"), r.flags("_read"),
		only(m.weighsEarlierFiles(), slices.Concat(r.texts("_note"), r.integers("_counted_rows"))),
		only(m.Planned(), slices.Concat(r.integers("_old_file_id"), r.flags("_checked", "_purged"), dated, r.integers("_place"), r.flags("_current"))),
		only(m.CarriesKeys(), r.flags("_part")), r.flags("_kept", "_lost")).derivedIf(!m.weighsEarlierFiles())
}

func (m *model) tally() Work {
	w := m.work("tally", m.r.texts("_action"), m.r.integers("counted", "beaten"))
	w.Joined = false
	return w.derivedIf(m.Keyed() && !m.SoftDeletes && !m.KeepsTimeline() && len(m.partition) == 0)
}

// changes starts with the columns of the dedup view, unless it comes from a timeline.
func (m *model) changes() Work {
	r := m.r
	if m.KeepsTimeline() {
		return m.work("changes", m.columns.work(), m.version(), r.integers("_rows"), r.flags("_deleted"), r.texts("_action", "_state"))
	}
	return m.work("changes", m.columns.work(), only(m.deletes(), r.flags("_is_delete")),
		r.integers("_file_id"), m.origins(), r.integers("_row"), r.texts("_checksum"), only(m.CarriesKeys(), r.texts("_note")), r.texts("_reason"),
		only(m.Planned(), slices.Concat(r.integers("_place"), r.flags("_current"))),
		only(m.Keyed(), slices.Concat(r.integers("_rank", "_rows"), only(m.SoftDeletes, r.flags("_deleted")), r.texts("_action"))))
}

func (m *model) gone() Work { return m.work("gone", m.origins(), m.r.integers("_rows")) }

func (m *model) slices() Work {
	r := m.r
	return m.work("slices", m.partition.work(), r.integers("_file_id", "_rows"), r.flags("_merged"), m.origins(),
		r.flags("_current"), r.texts("_status"), r.flags("_state"))
}

func (m *model) touched() Work { return m.work("touched", m.key.work()) }

func (m *model) flips() Work { return m.work("flips", m.key.work(), m.r.flags("_deleted")) }

func (m *model) version() WorkColumns {
	return slices.Concat(m.r.paths("_file"), m.r.integers("_row", "_load_id"), m.r.texts("_checksum"))
}

func (m *model) candidates() Work {
	if m.KeepsTimeline() {
		return m.work("candidates", m.columns.work(), m.r.paths("_file"), m.r.integers("_row", "_load_id"), m.flags())
	}
	return m.work("candidates", m.columns.work(), m.version(), m.r.flags("_is_delete"), m.r.texts("_state", "_action"))
}

func (m *model) horizons() Work { return m.work("horizons", m.key.work(), m.validFrom().as("_at")) }

func (m *model) intervals() Work {
	return m.work("intervals", m.columns.work(), m.validFrom().as("_valid_from", "_valid_to"), m.version())
}

func (m *model) outdated() Work {
	return m.work("outdated", m.key.work(), m.validFrom().as("_valid_from"))
}

// mergeWork lists the work tables of merge.sql, or of refresh.sql.
func (m *model) mergeWork() Works {
	if m.Derived != nil {
		return m.refreshWork()
	}
	works := Works{m.verdicts(), m.changes(), m.tally()}
	add := func(used bool, work func() Work) {
		if used {
			works = append(works, work())
		}
	}
	add(!m.Keyed(), m.gone)
	add(len(m.partition) > 0, m.slices)
	add(m.CarriesKeys(), m.snapshots)
	add(m.CarriesKeys(), m.silences)
	add(m.tracksTouched(), m.touched)
	add(m.SoftDeletes && !m.KeepsTimeline(), m.flips)
	add(m.KeepsTimeline(), m.filled)
	add(m.hasHorizons(), m.horizons)
	add(m.versions != "", m.candidates)
	add(m.History, m.intervals)
	add(m.History, m.outdated)
	return works
}
