// Package render turns the table model into SQL and its plan. Go decides, and gives each template a small view
// of typed, already quoted values.
package render

import (
	"maps"
	"path"
	"strconv"
	"text/template"

	"github.com/onceload/onceload/compiler/internal/dialect"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Renderer writes one project's SQL in one dialect. Tables may be rendered at once, and the migration must come last.
type Renderer struct {
	dialect  *dialect.Dialect
	settings table.Settings
	// feeds holds the tables that share each glob of markers.
	feeds map[string][]*table.Table
	// inputs holds each table and child, for the derived tables that read them.
	inputs   map[string]table.Input
	set      *layout.Set
	routines routines
}

// New prepares the templates.
func New(d *dialect.Dialect, project table.Project) (*Renderer, error) {
	r := &Renderer{dialect: d, settings: project.Settings, feeds: map[string][]*table.Table{}, inputs: project.Inputs()}
	for i := range project.Tables {
		if t := &project.Tables[i]; t.Source.Markers != "" {
			r.feeds[t.Source.Markers] = append(r.feeds[t.Source.Markers], t)
		}
	}
	functions := r.operations()
	maps.Copy(functions, r.spellings())
	maps.Copy(functions, r.textOperations())
	var err error
	r.set, err = layout.ParseIn(d.Words, functions, "shared/*.tmpl", "ledger/*.tmpl", "patterns/*.tmpl", "scripts/*.tmpl", "migration/*.tmpl",
		path.Join(d.Base, "*.tmpl"), d.Name+"/*.tmpl")
	if err != nil {
		return nil, err
	}
	if d.Finish != nil {
		r.set.Finish = d.Finish(project)
	}
	return r, nil
}

func (r *Renderer) spellings() template.FuncMap {
	own := r.own("")
	return template.FuncMap{
		"dialect":      func() *dialect.Dialect { return r.dialect },
		"settings":     func() table.Settings { return r.settings },
		"own":          func() string { return own },
		"ledger":       r.own,
		"fn":           r.routine,
		"books":        r.books,
		"parameters":   r.parameters,
		"placeholders": r.placeholders,
		"lit":          r.dialect.Literal,
		"description":  r.dialect.Description,
		"remark":       dialect.Remark,
		"type":         r.typeOf,
		"decimal": func(precision, scale int) string {
			return r.dialect.ValueType(table.Type{Kind: table.Decimal, Precision: precision, Scale: scale})
		},
		"filesPerLoad": func() int { return manifest.FilesPerLoad },
		"foundMark":    func() string { return manifest.FoundMark },
		"gone":         func() string { return manifest.Gone },
		"capitals":     capitals,
		"smallLetters": smallLetters,
		"loadCounts":   func() []string { return loadCounts },
	}
}

// loadCounts are the ledger's columns for what became of a load's files and rows.
var loadCounts = []string{
	"file_count", "row_count", "released", "rejected", "inserted", "updated", "deleted", "removed", "duplicate", "late", "unchanged", "held",
}

// own spells the name of one of onceload's own objects.
func (r *Renderer) own(name string) string {
	return r.dialect.Qualify(r.settings.StagingSchema, table.OwnPrefix+name)
}

func (r *Renderer) typeOf(kind table.Kind) string { return r.dialect.Type(table.Type{Kind: kind}) }

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
