package main

import (
	"errors"
	"fmt"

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
	switch s := statement.(type) {
	case definition:
		n := nameOf(must(s.NamePath()))
		if c.inTransaction && !n.isTemporary() {
			return fmt.Errorf("%s is permanent, so a transaction cannot create, alter or drop it", n)
		}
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
	if used := findResolved[*gsql.ResolvedConstant](create, gsql.ResolvedNodeKindResolvedConstant); len(used) > 0 {
		return fmt.Errorf("a view or function cannot use the variable %s", must(must(used[0].Constant()).Name()))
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
