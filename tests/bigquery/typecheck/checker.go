package main

import (
	"fmt"
	"maps"

	gsql "github.com/goccy/go-googlesql"
)

// A checker goes through one script. It takes every branch, in the order written.
type checker struct {
	script  *script
	catalog *catalog
	options *gsql.AnalyzerOptions
	results *report
}

func (c *checker) checkScript() {
	before := maps.Clone(c.catalog.tables)
	c.checkList(c.script.body)
	// The scripts are not run one after another, so a temporary table that this one drops is still there for the next.
	for n, t := range before {
		if n.isTemporary() && c.catalog.tables[n] == nil {
			c.catalog.putTable(n, t)
		}
	}
}

// note reports an error, if there is one, in the text of a node.
func (c *checker) note(node gsql.ASTNode, err error) {
	if err != nil {
		c.results.failAt(c.script.path, c.script.lineOf(node), err)
	}
}

func (c *checker) checkList(list *gsql.ASTStatementList) {
	for _, statement := range children(list) {
		c.results.statements++
		switch statement.(type) {
		case *gsql.ASTBeginEndBlock, *gsql.ASTIfStatement:
			c.checkParts(statement)
		default:
			c.checkSQL(statement)
		}
	}
}

// checkParts checks the conditions and bodies of a block or an IF.
func (c *checker) checkParts(node gsql.ASTNode) {
	for _, child := range children(node) {
		switch part := child.(type) {
		case *gsql.ASTStatementList:
			c.checkList(part)
		case gsql.ASTExpressionNode:
			c.checkCondition(part)
		default:
			c.checkParts(part)
		}
	}
}

func (c *checker) checkSQL(statement gsql.ASTNode) {
	output, err := gsql.AnalyzeStatement(c.script.textOf(statement), c.options, c.catalog.handle(), c.catalog.analyzer.types)
	if err != nil {
		c.note(statement, locate(err))
		return
	}
	resolved := must(output.ResolvedStatement())
	c.checkSyntaxRules(statement)
	c.note(statement, c.checkTreeRules(resolved))
	// A statement that breaks a rule still takes effect, or all that read its table would fail too.
	c.note(statement, c.catalog.apply(resolved))
}

func (c *checker) checkCondition(condition gsql.ASTNode) {
	text := fmt.Sprintf("STRUCT<BOOL>(%s)", c.script.textOf(condition))
	if _, err := gsql.AnalyzeExpression(text, c.options, c.catalog.handle(), c.catalog.analyzer.types); err != nil {
		c.note(condition, locate(err))
		return
	}
	c.checkSyntaxRules(condition)
}
