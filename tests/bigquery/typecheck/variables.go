package main

import (
	"fmt"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

func (c *checker) checkDeclaration(declaration *gsql.ASTVariableDeclaration) {
	written, value := must(declaration.Type()), must(declaration.DefaultValue())
	var dataType gsql.Googlesql_TypeNode
	if written == nil {
		dataType = c.typeOf(value, c.script.textOf(value))
	} else {
		dataType = c.typeOf(written, fmt.Sprintf("CAST(NULL AS %s)", c.script.textOf(written)))
	}
	if dataType == nil {
		return
	}
	if written != nil && value != nil {
		c.checkExpression(value, dataType)
	}
	for _, variable := range children(must(declaration.VariableList())) {
		c.catalog.putVariable(must(variable.(*gsql.ASTIdentifier).GetAsString()), dataType)
	}
}

func (c *checker) checkAssignment(assignment *gsql.ASTSingleAssignment) {
	target := must(must(assignment.Variable()).GetAsString())
	variable := c.catalog.variables[strings.ToLower(target)]
	if variable == nil {
		c.note(assignment, fmt.Errorf("variable %s is not declared", target))
		return
	}
	c.checkExpression(must(assignment.Expression()), must(variable.Type()))
}
