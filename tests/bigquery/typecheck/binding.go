package main

import gsql "github.com/goccy/go-googlesql"

// must unwraps a call that no SQL can make fail. Even the library's plain accessors return an error.
func must[T any](value T, err error) T {
	mustDo(err)
	return value
}

func mustDo(err error) {
	if err != nil {
		panic(err)
	}
}

func children(node gsql.ASTNode) []gsql.ASTNode {
	nodes := make([]gsql.ASTNode, must(node.NumChildren()))
	for i := range nodes {
		nodes[i] = must(node.Child(int32(i)))
	}
	return nodes
}

// findParsed returns the nodes of one kind in a syntax tree, its root included.
func findParsed[T gsql.ASTNode](root gsql.ASTNode, kind gsql.ASTNodeKind) []T {
	var found []T
	// This call takes the C++ numbers, which are one below those of the Go constants.
	for _, node := range must(root.GetDescendantsWithKinds([]int32{int32(kind) - 1})) {
		found = append(found, node.(T))
	}
	return found
}

// findResolved returns the nodes of one kind in a resolved tree, its root included.
func findResolved[T gsql.ResolvedNode](root gsql.ResolvedNode, kind gsql.ResolvedNodeKind) []T {
	var found []T
	for _, node := range must(root.GetDescendantsWithKinds([]gsql.ResolvedNodeKind{kind})) {
		found = append(found, node.(T))
	}
	return found
}

// span returns the byte offsets of a node in the text that was parsed.
func span(node gsql.ASTNode) (start, end int) {
	return int(must(must(node.StartLocation()).GetByteOffset())), int(must(must(node.EndLocation()).GetByteOffset()))
}

func pathOf(path *gsql.ASTPathExpression) []string {
	return must(path.ToIdentifierVector())
}

func typeName(dataType gsql.Googlesql_TypeNode) string {
	named := dataType.(interface {
		TypeName(gsql.ProductMode) (string, error)
	})
	return must(named.TypeName(gsql.ProductModeProductExternal))
}
