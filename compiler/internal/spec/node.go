package spec

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/onceload/onceload/compiler/internal/diag"
)

// source is a file's text.
type source struct {
	path  string
	lines []string
}

type nodeKind int

const (
	// brokenNode stands for a value whose mistake has been reported.
	brokenNode nodeKind = iota
	// blankNode follows a key that has nothing after it.
	blankNode
	nullNode
	textNode
	listNode
	mapNode
)

// node is a YAML value with aliases and merge keys resolved. Scalars stay text, as they were spelled.
type node struct {
	kind  nodeKind
	text  string
	plain bool // written without quotes
	items []*node
	pairs []pair

	file         *source
	line, column int
}

type pair struct {
	key, value *node
	// bare means that the key stands between commas, with no colon.
	bare bool
}

func (s *source) line(number int) string {
	if number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

func (s *source) at(line, column int, text string) *node {
	return &node{file: s, line: max(min(line, len(s.lines)), 1), column: max(column, 1), text: text}
}

func (s *source) atByte(line, offset int, text string) *node {
	written := s.line(line)
	return s.at(line, utf8.RuneCountInString(written[:min(offset, len(written))])+1, text)
}

func (s *source) atToken(t *token.Token) *node {
	if t == nil {
		return s.at(1, 1, "")
	}
	return s.at(t.Position.Line, t.Position.Column, t.Value)
}

// place finds the node's text near its column, which the lexer gets wrong after tabs, tags and trailing spaces.
func (n *node) place() diag.Place {
	const drift = 40
	p := diag.Place{File: n.file.path, Line: n.line, Column: n.column, Length: 1, Text: n.file.line(n.line)}
	line, text := []rune(p.Text), []rune(n.text)
	for distance := range 2 * drift {
		start := n.column - 1 + distance/2
		if distance%2 == 1 {
			start = n.column - 2 - distance/2
		}
		end := start + len(text)
		if start < 0 || end > len(line) || !slices.Equal(line[start:end], text) {
			continue
		}
		if start > 0 && end < len(line) && line[start-1] == line[end] && strings.ContainsRune(`"'`, line[end]) {
			start, end = start-1, end+1
		}
		p.Column, p.Length = start+1, max(end-start, 1)
		break
	}
	p.Column = min(p.Column, len(line)+1)
	return p
}

// treeBuilder converts the parser's tree, and counts what the aliases in it stand for.
type treeBuilder struct {
	*reader
	anchors map[string]anchor
	size    treeSize
	tooBig  bool
}

type treeSize struct{ nodes, bytes int }

type anchor struct {
	value *node
	size  treeSize
}

func (r *reader) tree(root ast.Node) *node {
	if root == nil {
		return nil
	}
	b := treeBuilder{reader: r, anchors: map[string]anchor{}}
	n := b.convert(root)
	if b.tooBig {
		n.kind = brokenNode
	}
	return n
}

func (b *treeBuilder) grow(at *node, by treeSize) {
	if b.tooBig {
		return
	}
	b.size = treeSize{b.size.nodes + by.nodes, b.size.bytes + by.bytes}
	b.tooBig = b.size.nodes > maxNodes || b.size.bytes > maxExpanded
	if b.size.nodes > maxNodes {
		b.fail(at, tooManyNodes())
	} else if b.tooBig {
		b.fail(at, problemf(codeLimit, "aliases expand the file to more than %d MiB", maxExpanded>>20).fixf("use fewer aliases"))
	}
}

func (b *treeBuilder) convert(from ast.Node) *node {
	if from == nil || b.tooBig {
		return b.file.at(1, 1, "")
	}
	n := b.file.atToken(from.GetToken())
	switch from := from.(type) {
	case *ast.AnchorNode:
		before := b.size
		n = b.convert(from.Value)
		b.anchors[from.Name.GetToken().Value] = anchor{n, treeSize{b.size.nodes - before.nodes, b.size.bytes - before.bytes}}
		return n
	case *ast.AliasNode:
		return b.alias(n, from.Value.GetToken().Value)
	case *ast.TagNode:
		return b.tagged(n, from)
	case *ast.MappingKeyNode:
		return b.convert(from.Value)
	case *ast.MappingNode:
		b.mapping(n, from)
	case *ast.SequenceNode:
		n.kind = listNode
		for _, item := range from.Values {
			n.items = append(n.items, b.convert(item))
		}
	case *ast.LiteralNode:
		n.kind, n.text = textNode, from.Value.Value
	default:
		b.scalar(n, from.GetToken())
	}
	b.grow(n, treeSize{1, len(n.text)})
	return n
}

func (b *treeBuilder) scalar(n *node, t *token.Token) {
	n.kind, n.plain = textNode, t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType
	written := strings.Trim(t.Origin, " \t\n")
	switch {
	case t.Type == token.ImplicitNullType:
		n.kind, n.text = blankNode, ""
	case t.Type == token.NullType:
		n.kind = nullNode
	case t.Type == token.SingleQuoteType && slices.Contains(b.repaired, n.text):
		n.kind = brokenNode
	case n.plain && strings.ReplaceAll(written, "\t", "") == n.text:
		n.text = written // the lexer drops tabs inside a plain value
	case strings.ContainsRune(n.text, 0):
		b.broken(n, problemf(codeValue, "the text holds a NUL character, which databases cannot store").fixf("remove it"))
	}
}

func (b *treeBuilder) alias(n *node, name string) *node {
	n.text = "*" + name
	target, ok := b.anchors[name]
	switch {
	case ok:
		b.grow(n, target.size)
		return target.value
	case strings.ContainsAny(name, "./*"):
		return b.broken(n, unquoted(n.text))
	}
	return b.broken(n, problemf(codeSyntax, "the alias %s has no anchor above it in this file", quoted(n.text)).
		fixf("define the anchor with & first or, if this is text, put it in quotes"))
}

func (b *treeBuilder) tagged(n *node, from *ast.TagNode) *node {
	if !strings.HasPrefix(n.text, "!!") {
		return b.broken(n, problemf(codeSyntax, "YAML reads %s as a tag, and specs have none", quoted(n.text)).
			fixf("remove it or, if this is text, put it in quotes"))
	}
	value := *b.convert(from.Value)
	if n.text == "!!str" && value.kind == nullNode {
		value.kind = textNode
	}
	return &value
}

func (b *treeBuilder) mapping(n *node, from *ast.MappingNode) {
	n.kind = mapNode
	seen := make(map[string]*node, len(from.Values))
	var merged []pair
	lastRepeat := -1
	for i, entry := range from.Values {
		p := pair{key: b.convert(entry.Key), value: b.convert(entry.Value)}
		p.bare = from.IsFlowStyle && p.value.kind == blankNode && entry.Key.GetToken().NextType() != token.MappingValueType
		if i == 0 && !from.IsFlowStyle {
			n.line, n.column, n.text = p.key.line, p.key.column, p.key.text
		}
		switch first := seen[p.key.text]; {
		case b.tooBig || p.key.kind == brokenNode:
		case entry.Key.IsMergeKey():
			merged = append(merged, b.merge(p.value)...)
		case first != nil && !p.bare:
			// A run of repeated keys is one missing dash.
			if lastRepeat != i-1 {
				b.fail(p.key, problemf(codeDuplicateKey, "%s is already set on line %d", quoted(p.key.text), first.line).
					fixf("keep one of them or, if a new list item starts here, put a dash before it"))
			}
			lastRepeat = i
		default:
			seen[p.key.text] = p.key
			n.pairs = append(n.pairs, p)
		}
	}
	for _, p := range merged {
		if seen[p.key.text] == nil {
			seen[p.key.text] = p.key
			n.pairs = append(n.pairs, p)
		}
	}
}

// merge returns the pairs that a << key brings in.
func (b *treeBuilder) merge(value *node) []pair {
	sources := []*node{value}
	if value.kind == listNode {
		sources = value.items
	}
	var pairs []pair
	for _, source := range sources {
		if source.kind != mapNode && source.kind != brokenNode {
			b.fail(source, problemf(codeShape, "<< merges keys, and this has none").fixf("name an anchor that stands before a block of keys"))
		}
		pairs = append(pairs, source.pairs...)
	}
	return pairs
}
