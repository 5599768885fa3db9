// Package dbt describes tables as dbt sources.
package dbt

import (
	"cmp"
	_ "embed" // for the template
	"io"
	"slices"
	"strconv"
	"text/template"

	"github.com/onceload/onceload/internal/plan/manifest"
)

//go:embed sources.yml.tmpl
var sourcesText string

var sourcesTemplate = template.Must(template.New("").Funcs(template.FuncMap{
	"quote": strconv.Quote, "prose": prose, "reserved": reserved, "stored": stored, "inSQL": inSQL,
	"sqlType": sqlType, "literals": literals,
}).Parse(sourcesText))

type source struct {
	Name, Schema string
	Tables       []table
}

type table struct {
	Name, Description, LoadedAt string
	// Freshness is nil for a table that is never stale.
	Freshness *freshness
	// Compound is a key of several columns.
	Compound []string
	// Reads is set for a derived table.
	Reads   []string
	Columns []column
}

type column struct {
	manifest.Column
	Unique bool
	// Parent names the table in which each value must stand, in the column of the same name.
	Parent string
}

// Write prints one source for each schema.
func Write(to io.Writer, stagingSchema string, tables []*manifest.Table) error {
	var sources []source
	for _, t := range tables {
		at := slices.IndexFunc(sources, func(s source) bool { return s.Schema == t.Schema })
		if at < 0 {
			at, sources = len(sources), append(sources, source{Name: cmp.Or(t.Schema, "onceload"), Schema: t.Schema})
		}
		described := describe(t)
		var err error
		if described.Freshness, err = freshnessOf(t, stagingSchema); err != nil {
			return err
		}
		sources[at].Tables = append(sources[at].Tables, described)
		for _, child := range t.Children {
			sources[at].Tables = append(sources[at].Tables, describeChild(child, cmp.Or(child.Within, t.Name)))
		}
		if t.Has("_history") {
			sources[at].Tables = append(sources[at].Tables, table{
				Name: t.Name + "_history", Description: "Each version of a row of " + t.Name + ", from _valid_from to _valid_to.",
			})
		}
		if t.Has("_changes") {
			sources[at].Tables = append(sources[at].Tables, table{
				Name: t.Name + "_changes", Description: "Each row that was written to " + t.Name + " or removed from it, in the order of _change_id.",
			})
		}
	}
	return sourcesTemplate.Execute(to, sources)
}

func describe(t *manifest.Table) table {
	out := table{Name: t.Name, Description: t.Description, LoadedAt: t.LoadedAt}
	if t.Derived != nil {
		// A dynamic table does not date its rows.
		if out.Reads = t.Derived.Reads(); t.Derived.TargetLag != nil {
			out.LoadedAt = ""
		}
	}
	if len(t.Key) > 1 {
		out.Compound = t.Key
	}
	for _, c := range t.Columns {
		out.Columns = append(out.Columns, column{Column: c, Unique: slices.Equal(t.Key, []string{c.Name})})
	}
	return out
}

// describeChild relates all of the key but its last column, the element's place, to the parent.
func describeChild(child manifest.Child, parent string) table {
	out := describe(&manifest.Table{Name: child.Name, Description: child.Description, Key: child.Key, Columns: child.Columns})
	for i := range len(child.Key) - 1 {
		out.Columns[i].Parent = parent
	}
	return out
}
