package main

import (
	"maps"
	"slices"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

type column struct {
	name         string
	dataType     gsql.Googlesql_TypeNode
	isClustering bool
}

// A table is never changed once made, so that copies of a catalog can share it.
type table struct {
	columns []column
	isView  bool
	handle  *gsql.SimpleTable
}

func newTable(n name, columns []column, isView bool) *table {
	handle := must(gsql.NewSimpleTable(n.String(), 0))
	for _, c := range columns {
		mustDo(handle.AddColumn2(must(gsql.NewSimpleColumn(n.String(), c.name, c.dataType, false, true)), false))
	}
	return &table{columns: columns, isView: isView, handle: handle}
}

func indexOf(columns []column, columnName string) int {
	return slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(c.name, columnName) })
}

// A catalog is what exists at one point in a folder's scripts.
type catalog struct {
	analyzer *analyzer
	// datasets holds each one's INFORMATION_SCHEMA.
	datasets  map[string]*gsql.SimpleCatalog
	tables    map[name]*table
	functions map[name]*gsql.Function
	// built is nil after a change: the library's catalogs cannot remove or replace anything.
	built *gsql.MultiCatalog
}

func newCatalog(a *analyzer) *catalog {
	return &catalog{
		analyzer:  a,
		datasets:  map[string]*gsql.SimpleCatalog{},
		tables:    map[name]*table{},
		functions: map[name]*gsql.Function{},
	}
}

func (c *catalog) clone() *catalog {
	return &catalog{c.analyzer, maps.Clone(c.datasets), maps.Clone(c.tables), maps.Clone(c.functions), c.built}
}

func (c *catalog) putTable(n name, t *table) {
	c.tables[n], c.built = t, nil
}

func (c *catalog) dropTable(n name) {
	delete(c.tables, n)
	c.built = nil
}

func (c *catalog) putFunction(n name, signature *gsql.FunctionSignature) {
	c.functions[n] = must(gsql.NewFunction4(n.String(), "user", gsql.FunctionEnums_ModeScalar, []*gsql.FunctionSignature{signature}))
	c.built = nil
}

func (c *catalog) dropFunction(n name) {
	delete(c.functions, n)
	c.built = nil
}

// handle returns the catalog in the library's form.
func (c *catalog) handle() *gsql.MultiCatalog {
	if c.built != nil {
		return c.built
	}
	root := must(gsql.NewSimpleCatalog("project", c.analyzer.types))
	datasets := map[string]*gsql.SimpleCatalog{session: must(gsql.NewSimpleCatalog(session, c.analyzer.types))}
	for dataset, informationSchema := range c.datasets {
		datasets[dataset] = must(gsql.NewSimpleCatalog(dataset, c.analyzer.types))
		mustDo(datasets[dataset].AddCatalog(informationSchema))
	}
	for _, dataset := range datasets {
		mustDo(root.AddCatalog(dataset))
	}
	// The root holds the spellings that are one identifier: a temporary name, and `dataset.name`.
	for n, t := range c.tables {
		mustDo(datasets[n.dataset].AddTable2(n.object, t.handle))
		mustDo(root.AddTable2(n.String(), t.handle))
	}
	for n, function := range c.functions {
		mustDo(datasets[n.dataset].AddFunction2(n.object, function))
		mustDo(root.AddFunction2(n.String(), function))
	}
	c.built = must(gsql.NewMultiCatalogCreate("bigquery", []gsql.CatalogNode{root, c.analyzer.builtins}))
	return c.built
}
