package spec

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// opt is a value that a file may give, with where it stands.
type opt[T any] struct {
	v T
	// key is nil if the value is not given. A list item is its own key.
	key, at *node
	// bad means given, but refused.
	bad bool
}

func (o opt[T]) given() bool { return o.key != nil }
func (o opt[T]) ok() bool    { return o.key != nil && !o.bad }

func (o opt[T]) or(fallback T) T {
	if o.ok() {
		return o.v
	}
	return fallback
}

// values returns the items that were not refused.
func values[T any](list opt[[]opt[T]]) []T {
	var out []T
	for _, item := range list.v {
		if item.ok() {
			out = append(out, item.v)
		}
	}
	return out
}

// shape is one kind of value: how it is read, and how an editor checks it.
type shape[T any] struct {
	read   func(r *reader, n *node, into *T) bool
	schema func() *jsonschema.Schema
	// mayBeBlank lets a key stand with nothing after it, as when all below it is commented out.
	mayBeBlank bool
	// seesNull passes null on to read. For other shapes null unsets the key.
	seesNull bool
	// merges reads into the inherited value, where other shapes replace it.
	merges bool
}

func (s shape[T]) orBlank() shape[T] {
	s.mayBeBlank = true
	return s
}

func (s shape[T]) seeingNull() shape[T] {
	s.seesNull = true
	return s
}

func (s shape[T]) merging() shape[T] {
	s.merges, s.mayBeBlank = true, true
	return s
}

// readInto reads a value that is there.
func (s shape[T]) readInto(r *reader, key, n *node, o *opt[T]) {
	o.key, o.at = key, n
	switch {
	case n.kind == brokenNode || r.full():
		o.bad = true
	case n.kind == blankNode:
		o.bad = true
		r.fail(key, problemf(codeMissingValue, "there is no value here").fixf("give one, or remove this; a comma or # as a value needs quotes"))
	default:
		o.bad = !s.read(r, n, &o.v)
	}
}

func wrongShape(n *node, want string) *problem {
	found := map[nodeKind]string{nullNode: "null", textNode: quoted(n.text), listNode: "a list", mapNode: "a block of keys"}[n.kind]
	return problemf(codeShape, "expected %s, found %s", want, found)
}

// scalar makes a shape of a function that reads text.
func scalar[T any](schema jsonschema.Schema, parse func(text string) (T, *problem)) shape[T] {
	return shape[T]{
		schema: schema.CloneSchemas,
		read: func(r *reader, n *node, into *T) bool {
			switch {
			case n.kind == nullNode:
				return r.fail(n, wrongShape(n, "a value").fixf("if you mean the text, write %s", quoted(n.text)))
			case n.kind != textNode:
				return r.fail(n, wrongShape(n, "one value").fixf("give a single value, in quotes if it starts with a bracket or holds a colon"))
			case n.plain && hasSmartQuotes(n.text):
				return r.fail(n, problemf(codeSmartQuotes, "YAML reads curly quotes as part of the value").
					fixf("write %s", quoted(strings.Trim(n.text, smartQuotes))))
			}
			value, p := parse(n.text)
			if p != nil {
				return r.fail(n, p)
			}
			*into = value
			return true
		},
	}
}

const smartQuotes = "“”„‘’‚"

func hasSmartQuotes(text string) bool {
	return strings.TrimLeft(text, smartQuotes) != text && strings.Trim(text, smartQuotes) != ""
}

// oneOf takes a word in any letter case. Hints maps other tools' words to ours, for the fix.
func oneOf[T ~string](choices []T, hints map[string]T) shape[T] {
	schema := jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, string(choice))
	}
	return scalar(schema, func(text string) (T, *problem) {
		if word := T(strings.ToLower(text)); slices.Contains(choices, word) {
			return word, nil
		}
		p := problemf(codeValue, "%s is not one of: %s", quoted(text), listed(choices))
		if hint, ok := hints[folded(text)]; ok {
			return "", p.fixf("%s", didYouMean(string(hint)))
		}
		return "", p.fixf("%s", suggestion(text, choices))
	})
}

// listOf takes a list, or a single scalar for a list of one. A refused item stays in the list, marked bad.
func listOf[T any](item shape[T]) shape[[]opt[T]] {
	return shape[[]opt[T]]{
		seesNull: item.seesNull,
		schema: func() *jsonschema.Schema {
			list := &jsonschema.Schema{Type: "array", Items: item.schema()}
			if list.Items.Type == "object" {
				return list
			}
			return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{list, item.schema()}}
		},
		read: func(r *reader, n *node, into *[]opt[T]) bool {
			items := n.items
			switch n.kind {
			case listNode:
			case mapNode:
				return r.fail(n, wrongShape(n, "a list").fixf("start each item with a dash, or write [a, b]"))
			default:
				if n.plain && strings.Contains(strings.Trim(n.text, ","), ",") {
					return r.fail(n, problemf(codeShape, "this could be one value or several").
						fixf("write [%s] for a list, or %s for one value", clipped(n.text), quoted(n.text)))
				}
				items = []*node{n}
			}
			*into = make([]opt[T], len(items))
			for i, n := range items {
				item.readInto(r, n, n, &(*into)[i])
			}
			return true
		},
	}
}

// someOf is listOf with at least one item.
func someOf[T any](item shape[T]) shape[[]opt[T]] {
	list := listOf(item)
	some := list
	some.read = func(r *reader, n *node, into *[]opt[T]) bool {
		if n.kind == listNode && len(n.items) == 0 {
			return r.fail(n, problemf(codeMissingValue, "the list is empty").fixf("give at least one item"))
		}
		return list.read(r, n, into)
	}
	some.schema = func() *jsonschema.Schema {
		schema := list.schema()
		schema.MinItems = new(1)
		return schema
	}
	return some
}
