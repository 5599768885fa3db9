package main

import (
	"errors"
	"fmt"
	"maps"

	gsql "github.com/goccy/go-googlesql"
)

// A checker goes through one script. It takes every branch, in the order written.
type checker struct {
	script        *script
	catalog       *catalog
	options       *gsql.AnalyzerOptions
	results       *report
	inTransaction bool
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
	mayDeclare := true
	for _, statement := range children(list) {
		if _, declares := statement.(*gsql.ASTVariableDeclaration); !declares {
			mayDeclare = false
		} else if !mayDeclare {
			c.note(statement, errors.New("DECLARE must come first in its script or block"))
		}
		c.results.statements++
		c.checkStatement(statement)
	}
}

func (c *checker) checkStatement(statement gsql.ASTNode) {
	switch s := statement.(type) {
	case *gsql.ASTBeginEndBlock:
		outer := maps.Clone(c.catalog.variables)
		c.checkParts(s)
		c.catalog.restoreVariables(outer)
	case *gsql.ASTIfStatement, *gsql.ASTWhileStatement:
		c.checkParts(s)
	case *gsql.ASTVariableDeclaration:
		c.checkDeclaration(s)
	case *gsql.ASTSingleAssignment:
		c.checkAssignment(s)
	case *gsql.ASTRaiseStatement:
		if message := must(s.Message()); message != nil {
			c.checkExpression(message, must(c.catalog.analyzer.types.GetString()))
		}
	case *gsql.ASTReturnStatement, *gsql.ASTBreakStatement, *gsql.ASTContinueStatement:
	case *gsql.ASTBeginStatement:
		c.inTransaction = true
	case *gsql.ASTCommitStatement, *gsql.ASTRollbackStatement:
		c.inTransaction = false
	default:
		c.checkSQL(statement)
	}
}

// checkParts checks the conditions and bodies of a block, loop or IF, with its handlers and ELSEIF clauses.
func (c *checker) checkParts(node gsql.ASTNode) {
	for _, child := range children(node) {
		switch part := child.(type) {
		case *gsql.ASTStatementList:
			c.checkList(part)
		case gsql.ASTExpressionNode:
			c.checkExpression(part, must(c.catalog.analyzer.types.GetBool()))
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

// checkExpression checks that an expression coerces to a type, as the field of a typed struct must.
func (c *checker) checkExpression(expression gsql.ASTNode, want gsql.Googlesql_TypeNode) {
	c.typeOf(expression, fmt.Sprintf("STRUCT<%s>(%s)", typeName(want), c.script.textOf(expression)))
}

// typeOf analyses a text that stands for an expression. It returns nil if it has reported a failure.
func (c *checker) typeOf(expression gsql.ASTNode, text string) gsql.Googlesql_TypeNode {
	output, err := gsql.AnalyzeExpression(text, c.options, c.catalog.handle(), c.catalog.analyzer.types)
	if err != nil {
		c.note(expression, locate(err))
		return nil
	}
	c.checkSyntaxRules(expression)
	return must(must(output.ResolvedExpr()).Type())
}
