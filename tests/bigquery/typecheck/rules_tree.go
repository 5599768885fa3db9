package main

import (
	"errors"
	"fmt"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// A definition is a CREATE, ALTER or DROP.
type definition interface {
	gsql.ResolvedStatementNode
	NamePath() ([]string, error)
}

// A write is an INSERT, UPDATE, DELETE, MERGE or TRUNCATE, or an ALTER, which is a definition too.
type write interface {
	gsql.ResolvedStatementNode
	TableScan() (*gsql.ResolvedTableScan, error)
}

// checkTreeRules refuses what BigQuery does and the analyser does not, where that takes resolved names.
func (c *checker) checkTreeRules(statement gsql.ResolvedStatementNode) error {
	// A name that is both a column's and a table's means the whole row. Only raw's is ever meant.
	for _, row := range findResolved[*gsql.ResolvedMakeStruct](statement, gsql.ResolvedNodeKindResolvedMakeStruct) {
		if fields := typeName(must(row.Type())); !strings.HasPrefix(fields, "STRUCT<_fileid INT64, _row INT64") {
			return fmt.Errorf("a name stands for a whole row, %.80s", fields)
		}
	}
	switch s := statement.(type) {
	case definition:
		n := nameOf(must(s.NamePath()))
		switch statement.(type) {
		case *gsql.ResolvedCreateViewStmt, *gsql.ResolvedCreateFunctionStmt:
			if !n.isTemporary() {
				return c.checkStoredBody(statement)
			}
		}
	case write:
		n := scannedName(must(s.TableScan()))
		if t := c.catalog.tables[n]; t == nil || t.isView {
			return fmt.Errorf("%s is a view, so it cannot be written to", n)
		}
		if merge, ok := s.(*gsql.ResolvedMergeStmt); ok && hasCorrelatedWhen(merge) {
			return errors.New("the WHEN clauses of a MERGE cannot hold a correlated subquery")
		}
	}
	return nil
}

// checkStoredBody refuses what is gone once the session ends. Any other bare name has already failed to resolve.
func (c *checker) checkStoredBody(create gsql.ResolvedStatementNode) error {
	for _, scan := range findResolved[*gsql.ResolvedTableScan](create, gsql.ResolvedNodeKindResolvedTableScan) {
		if n := scannedName(scan); n.isTemporary() {
			return fmt.Errorf("a view or function cannot read %s, which has no dataset", n)
		}
	}
	for _, call := range findResolved[*gsql.ResolvedFunctionCall](create, gsql.ResolvedNodeKindResolvedFunctionCall) {
		if n := nameOf(must(must(call.Function()).FunctionNamePath())); n.isTemporary() && c.catalog.functions[n] != nil {
			return fmt.Errorf("a view or function cannot call %s, which has no dataset", n)
		}
	}
	return nil
}

func hasCorrelatedWhen(merge *gsql.ResolvedMergeStmt) bool {
	for _, when := range must(merge.WhenClauseList()) {
		for _, subquery := range findResolved[*gsql.ResolvedSubqueryExpr](when, gsql.ResolvedNodeKindResolvedSubqueryExpr) {
			if must(subquery.ParameterListSize()) > 0 {
				return true
			}
		}
	}
	return false
}

func scannedName(scan *gsql.ResolvedTableScan) name {
	return nameOf([]string{must(must(scan.Table()).Name())})
}
