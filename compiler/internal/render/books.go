package render

import (
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Books is what the bookkeeping needs of a table. Each value is SQL, and in a procedure a parameter.
type Books struct {
	// Part is the template that is called for.
	Part string
	// Name and Kind are of the table and the load, and Limit is max_rejects.
	Name, Kind, Limit string
	Raw, Rejects      string
	// Record is a raw row as it was delivered.
	Record        string
	JSON, Headers bool
	// Places is set for a table with several sources.
	Places *Places
	Stage  Stage
	// Verdict is the template that judges each file, for which Plan and Dated are.
	Verdict, Plan            string
	Dated, Carries           bool
	Verdicts, Changes, Tally Work
	// Slices is set for a table with partitions.
	Slices *Work
	// Displacing is set for a table that keeps displaced versions.
	Displacing *Displacing
}

// books gives a part of the bookkeeping: its statements, or the call of the procedure that has them.
func (r *Renderer) books(part string, b Books) (string, error) {
	return r.set.Include(r.booksTemplate(part), b.of(part))
}

func (r *Renderer) booksTemplate(part string) string {
	switch {
	case !r.dialect.Procedures:
		return part
	case r.set.Has("call_" + part):
		return "call_" + part
	}
	return "call_on_table"
}

func (b Books) of(part string) Books {
	b.Part = part
	return b
}

func (b Books) opening(kind string) Books {
	b.Kind = "'" + kind + "'"
	return b
}

func (m *model) books() (b Books, err error) {
	b = Books{
		Name: m.name, Limit: number(m.MaxRejects), Raw: m.raw, Rejects: m.rejects,
		JSON: m.ReadsOnly(manifest.JSON), Headers: len(m.spellings()) > 0, Places: m.places("path"), Stage: m.r.stageTables(),
		Verdict: "verdict_all", Plan: m.plan, Dated: m.SnapshotAt != "", Carries: m.CarriesKeys(),
		Verdicts: m.verdicts(), Changes: m.changes(), Tally: m.tally(), Slices: m.ifPartitioned(), Displacing: m.displacing(),
	}
	if m.ShedsRaw {
		b.Stage.Expired.Scope = plan.Clean
	}
	switch {
	case m.Planned():
		b.Verdict = "verdict_planned"
	case !m.Keyed():
		b.Verdict = "verdict_newest"
	}
	if b.JSON {
		b.Record, err = m.r.set.Include("json_record")
	} else {
		b.Record, err = m.r.set.Include("split_record", struct{ Fields Fields }{m.fields})
	}
	return b, err
}

// parameters is the Books of a procedure's body.
func (r *Renderer) parameters() Books {
	upsert := &model{r: r, Table: &table.Table{Write: table.Upsert, Key: []string{""}}}
	return Books{
		Name: "_table", Kind: "_kind", Limit: "_max_rejects", Headers: true, Stage: r.stageTables(),
		Verdict: "verdict_all", Verdicts: upsert.verdicts(), Changes: upsert.changes(), Tally: upsert.tally(),
	}
}

// placeholders is the Books of a procedure's dynamic SQL, which needs it to name tables.
func (r *Renderer) placeholders() Books {
	return Books{Name: "%1$L", Raw: "%2$s", Rejects: "%3$s", Record: "%4$s"}
}
