package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// checkSyntaxRules refuses what BigQuery does and the analyser does not, where the syntax tree shows it.
func (c *checker) checkSyntaxRules(root gsql.ASTNode) {
	for _, cast := range findParsed[*gsql.ASTCastExpression](root, gsql.ASTNodeKindAstCastExpression) {
		if len(findParsed[gsql.ASTNode](must(cast.Type()), gsql.ASTNodeKindAstTypeParameterList)) > 0 {
			c.note(cast, errors.New("CAST cannot take a parameterised type"))
		}
	}
	for _, call := range findParsed[*gsql.ASTFunctionCall](root, gsql.ASTNodeKindAstFunctionCall) {
		c.note(call, c.checkFunctionName(pathOf(must(call.Function()))))
	}
	for _, read := range findParsed[*gsql.ASTTablePathExpression](root, gsql.ASTNodeKindAstTablePathExpression) {
		if path := must(read.PathExpr()); path != nil {
			c.note(read, checkLetterCase(nameOf(pathOf(path)), c.catalog.tables))
		}
	}
	for _, with := range findParsed[*gsql.ASTWithClause](root, gsql.ASTNodeKindAstWithClause) {
		if must(with.Recursive()) {
			c.note(with, checkRecursive(with))
		}
	}
}

// callLikeKeywords parse as calls, in a subscript or a date part.
var callLikeKeywords = []string{"OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL", "WEEK"}

func (c *checker) checkFunctionName(path []string) error {
	isSafe := len(path) > 1 && strings.EqualFold(path[0], "SAFE")
	if isSafe {
		path = path[1:]
	}
	n := nameOf(path)
	isUsers, upper := c.catalog.functions[n] != nil, strings.ToUpper(n.String())
	switch {
	case isUsers && isSafe:
		return fmt.Errorf("SAFE. does not apply to %s, which is not built in", n)
	case !isUsers && !slices.Contains(documentedFunctions, upper) && !slices.Contains(callLikeKeywords, upper):
		return fmt.Errorf("function %s is not in BigQuery's reference", n)
	}
	return nil
}

func checkRecursive(with *gsql.ASTWithClause) error {
	query := must(with.Parent())
	switch must(query.Parent()).(type) {
	case *gsql.ASTQueryStatement, *gsql.ASTCreateTableStatement, *gsql.ASTCreateViewStatement, *gsql.ASTInsertStatement:
	default:
		return errors.New("WITH RECURSIVE must be at the top of a query, CREATE TABLE, CREATE VIEW or INSERT")
	}
	if len(findParsed[gsql.ASTNode](with, gsql.ASTNodeKindAstWithClause)) > 1 {
		return errors.New("WITH RECURSIVE cannot hold another WITH")
	}
	for _, operation := range findParsed[*gsql.ASTSetOperationMetadata](with, gsql.ASTNodeKindAstSetOperationMetadata) {
		if must(must(operation.OpType()).Value()) == gsql.ASTSetOperationEnums_OperationTypeUnion &&
			must(must(operation.AllOrDistinct()).Value()) == gsql.ASTSetOperationEnums_AllOrDistinctDistinct {
			return errors.New("WITH RECURSIVE cannot hold UNION DISTINCT")
		}
	}
	return nil
}
