package spec

import "github.com/goccy/go-yaml/token"

const (
	maxFileSize = 1 << 20
	maxColumns  = 500
	// maxNodes counts keys and values, both as written and with aliases expanded.
	maxNodes = 20_000
	// maxExpanded bounds the bytes of text that aliases can multiply a file to.
	maxExpanded    = 4 * maxFileSize
	maxDepth       = 20
	maxKeyLength   = 1024
	maxDiagnostics = 100
)

func tooManyNodes() *problem {
	return problemf(codeLimit, "the file has more than %d keys and values, counting each use of an alias", maxNodes).
		fixf("shorten its longest lists, or use fewer aliases")
}

func tooDeep() *problem {
	return problemf(codeLimit, "values are nested more than %d deep", maxDepth).fixf("check the brackets and the indentation")
}

// pastLimits looks at the tokens, since the parser's time grows with the square of a file's width and depth.
func pastLimits(tokens token.Tokens) (*token.Token, *problem) {
	var indents []int
	nodes, brackets := 0, 0
	for _, t := range tokens {
		isKey := t.NextType() == token.MappingValueType
		switch t.Type {
		case token.CommentType, token.CollectEntryType, token.MappingValueType:
			continue
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
			continue
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		default:
			if brackets == 0 && (isKey || t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType) {
				for len(indents) > 0 && indents[len(indents)-1] >= t.Position.Column {
					indents = indents[:len(indents)-1]
				}
				indents = append(indents, t.Position.Column)
			}
		}
		nodes++
		switch {
		case nodes > maxNodes:
			return t, tooManyNodes()
		case len(indents)+brackets > maxDepth:
			return t, tooDeep()
		case isKey && len(t.Value) > maxKeyLength:
			return t, problemf(codeLimit, "the key is longer than %d bytes", maxKeyLength).fixf("if this is a value, put it in quotes")
		}
	}
	return nil, nil
}
