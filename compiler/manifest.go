package compiler

import (
	"fmt"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

func newManifest(in Input, project table.Project) manifest.Manifest {
	m := manifest.Manifest{
		Version: manifest.Version, StagingSchema: project.Settings.StagingSchema, Ignore: project.Settings.Ignore,
		Inputs: manifest.Checksums{SettingsName: manifest.Checksum(in.Settings)},
	}
	for _, f := range in.Specs {
		m.Inputs[f.Path] = manifest.Checksum(f.Content)
	}
	for i := range project.Tables {
		m.Tables = append(m.Tables, manifestTable(&project.Tables[i]))
	}
	return m
}

func manifestTable(t *table.Table) manifest.Table {
	out := manifest.Table{
		Name: t.Name, Schema: t.Schema, Spec: t.At.File, Description: t.Description, Write: string(t.Write),
		Key: t.Key, OrderBy: t.OrderBy, Deletes: t.DeleteWhen != nil || t.TruncateWhen != nil, SoftDeletes: t.SoftDeletes, FolderSnapshots: t.FolderSnapshots, LoadedAt: t.Lineage.LoadedAt,
		CarriesKeys: t.CarriesKeys(), StaleAfter: t.StaleAfter, Retention: t.Retention, ShedsRaw: t.ShedsRaw, Tests: t.Tests, Withheld: t.Withheld(),
		Source: t.Reader(), ErasesVersions: t.ErasesVersions(), ReplaysAfterErasing: len(t.Identifying()) > 0 && t.ReplaysAfterErasing(),
	}
	if len(t.Sources) > 0 {
		out.Source, out.Claims = manifest.Source{Fields: t.Fields()}, t.Claims()
		for _, r := range t.Readings() {
			out.Sources = append(out.Sources, r.Reader())
		}
	}
	if d := t.Derived; d != nil {
		out.Source = manifest.Source{}
		out.Derived = &manifest.Derived{From: d.From, Specs: d.Specs, Loaded: d.Loaded, Grouped: d.Grouped, Depth: d.Depth, TargetLag: d.TargetLag}
		for _, join := range d.Lookups {
			out.Derived.Lookups = append(out.Derived.Lookups, join.Table)
		}
	}
	for _, role := range t.Roles()[1:] {
		out.Objects = append(out.Objects, string(role))
	}
	out.Columns = manifestColumns(table.Declared(t.Columns))
	for _, line := range t.Lines() {
		child := manifest.Child{Name: line.Last().Name, Description: line.Last().Description, Columns: manifestColumns(t.ColumnsOf(line))}
		for _, c := range child.Columns[:len(t.RowKey())+len(line)] {
			child.Key = append(child.Key, c.Name)
		}
		if len(line) > 1 {
			child.Within = line[len(line)-2].Name
		}
		out.Children = append(out.Children, child)
	}
	return out
}

func manifestColumns(columns []table.Column) (out []manifest.Column) {
	for _, c := range columns {
		out = append(out, manifest.Column{
			Name: c.Name, Type: fmt.Sprint(c.Type), Required: c.Required, PII: c.PII, Identifies: c.Identifies, Description: c.Description, Accepted: c.Accepted,
		})
	}
	return out
}
