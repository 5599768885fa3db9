package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// apply makes the change that a statement describes. It refuses a statement whose effect it does not know.
func (c *catalog) apply(statement gsql.ResolvedStatementNode) error {
	switch s := statement.(type) {
	case *gsql.ResolvedCreateSchemaStmt:
		c.addDataset(must(s.NamePath())[0])
		return nil
	case *gsql.ResolvedCreateTableStmt:
		return c.createTable(s, must(s.ColumnDefinitionList()), must(s.ClusterByList()))
	case *gsql.ResolvedCreateTableAsSelectStmt:
		return c.createTable(s, must(s.ColumnDefinitionList()), must(s.ClusterByList()))
	case *gsql.ResolvedCreateViewStmt:
		return c.createView(s)
	case *gsql.ResolvedCreateFunctionStmt:
		return c.createFunction(s)
	case *gsql.ResolvedAlterTableStmt:
		return c.alterTable(s)
	case *gsql.ResolvedAlterTableSetOptionsStmt:
		_, err := c.tableToAlter(nameOf(must(s.NamePath())), must(s.IsIfExists()))
		return err
	case *gsql.ResolvedDropStmt:
		return c.drop(s)
	case *gsql.ResolvedDropFunctionStmt:
		n := nameOf(must(s.NamePath()))
		if c.functions[n] == nil && !must(s.IsIfExists()) {
			return fmt.Errorf("function %s does not exist", n)
		}
		c.dropFunction(n)
		return nil
	case *gsql.ResolvedQueryStmt, *gsql.ResolvedInsertStmt, *gsql.ResolvedUpdateStmt, *gsql.ResolvedDeleteStmt,
		*gsql.ResolvedMergeStmt, *gsql.ResolvedTruncateStmt, *gsql.ResolvedAssertStmt, *gsql.ResolvedAssignmentStmt,
		*gsql.ResolvedAlterViewStmt:
		return nil
	}
	return fmt.Errorf("typecheck does not know the effect of %s", must(statement.NodeKindString()))
}

// A creation is any CREATE statement.
type creation interface {
	gsql.ResolvedCreateStatementNode
	NamePath() ([]string, error)
}

// newName returns the name that a statement creates, if it is one that can be created.
func (c *catalog) newName(create creation) (name, error) {
	n := nameOf(must(create.NamePath()))
	isTemporary := must(create.CreateScope()) == gsql.ResolvedCreateStatementEnums_CreateScopeCreateTemp
	switch {
	case isTemporary && !n.isTemporary():
		return n, fmt.Errorf("%s is temporary, so it cannot have a dataset", n)
	case !isTemporary && n.isTemporary():
		return n, fmt.Errorf("%s needs a dataset", n)
	case !isTemporary && c.datasets[n.dataset] == nil:
		return n, fmt.Errorf("no migration uses dataset %s", n.dataset)
	}
	return n, cmp.Or(checkLetterCase(n, c.tables), checkLetterCase(n, c.functions))
}

// takesEffect says whether a CREATE does anything, given that its name may be taken. A temporary name is never held
// against a plain CREATE, because it may have been taken by a script that runs in another session.
func takesEffect(create creation, n name, isTaken bool) (bool, error) {
	mode := must(create.CreateMode())
	switch {
	case !isTaken || n.isTemporary() || mode == gsql.ResolvedCreateStatementEnums_CreateModeCreateOrReplace:
		return true, nil
	case mode == gsql.ResolvedCreateStatementEnums_CreateModeCreateIfNotExists:
		return false, nil
	}
	return false, fmt.Errorf("%s already exists", n)
}

func columnsOf(definitions []*gsql.ResolvedColumnDefinition) []column {
	columns := make([]column, len(definitions))
	for i, definition := range definitions {
		columns[i] = column{name: must(definition.Name()), dataType: must(definition.Type())}
	}
	return columns
}

func (c *catalog) createTable(create creation, definitions []*gsql.ResolvedColumnDefinition, clustering []gsql.ResolvedExprNode) error {
	columns := columnsOf(definitions)
	clusteringErr := markClustering(columns, clustering)
	return cmp.Or(c.createRelation(create, columns, false), clusteringErr, checkRequiredArrays(definitions))
}

func (c *catalog) createView(create *gsql.ResolvedCreateViewStmt) error {
	if must(create.CreateScope()) == gsql.ResolvedCreateStatementEnums_CreateScopeCreateTemp {
		return errors.New("a view cannot be temporary")
	}
	var columns []column
	for _, output := range must(create.OutputColumnList()) {
		columns = append(columns, column{name: must(output.Name()), dataType: must(must(output.Column()).Type())})
	}
	return c.createRelation(create, columns, true)
}

func (c *catalog) createRelation(create creation, columns []column, isView bool) error {
	n, err := c.newName(create)
	if err != nil {
		return err
	}
	old := c.tables[n]
	effective, err := takesEffect(create, n, old != nil)
	if effective {
		if old != nil && old.isView != isView {
			return fmt.Errorf("a table and a view cannot replace each other: drop %s first", n)
		}
		c.putTable(n, newTable(n, columns, isView))
	}
	return cmp.Or(err, checkColumnNames(columns))
}

func (c *catalog) createFunction(create *gsql.ResolvedCreateFunctionStmt) error {
	n, err := c.newName(create)
	if err != nil {
		return err
	}
	if language := strings.ToLower(must(create.Language())); language != "sql" && language != "js" {
		return fmt.Errorf("function %s is in %s, not SQL or js", n, language)
	}
	effective, err := takesEffect(create, n, c.functions[n] != nil)
	if effective {
		c.putFunction(n, must(create.Signature()))
	}
	return err
}

func (c *catalog) drop(drop *gsql.ResolvedDropStmt) error {
	n, kind := nameOf(must(drop.NamePath())), strings.ToUpper(must(drop.ObjectType()))
	old := c.tables[n]
	switch {
	case kind != "TABLE" && kind != "VIEW":
		return fmt.Errorf("typecheck does not know the effect of DROP %s", kind)
	case old == nil && must(drop.IsIfExists()):
		return nil
	case old == nil:
		return fmt.Errorf("%s does not exist", n)
	case old.isView != (kind == "VIEW"):
		return fmt.Errorf("%s is not a %s", n, strings.ToLower(kind))
	}
	c.dropTable(n)
	return nil
}
