package records

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// pathNode is one step of the declared paths.
type pathNode struct {
	path     string
	children map[string]*pathNode
	// fields are those that end here. One path can be read both as text and as JSON.
	fields []int
	// literal is the key that spells the whole dotted path, and wins over it.
	literal *pathNode
	// record is the last record that had this step.
	record int64
	// others are the undeclared keys seen here. It is nil on and under a declared field.
	others map[string]bool
}

// picker takes the declared fields from records of valid, compact JSON.
type picker struct {
	root   *pathNode
	fields []manifest.Field
	values [][]byte
	// foldKeys matches keys in any letter case.
	foldKeys bool
	// found is told once of each declared field and undeclared path that the records have.
	found func(path string, declared bool)

	record     int64
	seen       map[string]bool
	undeclared int
	reason     string
	scratch    []byte
}

// newPicker takes the records' own fields, or those that start with the prefix manifest.Beside.
func newPicker(fields []manifest.Field, prefix string, values [][]byte, found func(path string, declared bool)) *picker {
	p := &picker{root: newPathNode(""), fields: fields, values: values, found: found, seen: map[string]bool{}}
	for i, field := range fields {
		if field.IsBeside() != (prefix != "") {
			continue
		}
		name := strings.TrimPrefix(field.Name, prefix)
		literal := p.root.child(name)
		node := p.root
		for step := range strings.SplitSeq(name, ".") {
			node = node.child(step)
		}
		if node.fields = append(node.fields, i); node != literal {
			node.literal, literal.fields = literal, append(literal.fields, i)
		}
	}
	p.root.cover(false)
	return p
}

func newPathNode(path string) *pathNode {
	return &pathNode{path: path, children: map[string]*pathNode{}}
}

func (n *pathNode) pathOf(key string) string {
	if n.path == "" {
		return key
	}
	return n.path + "." + key
}

func (n *pathNode) child(key string) *pathNode {
	if n.children[key] == nil {
		n.children[key] = newPathNode(n.pathOf(key))
	}
	return n.children[key]
}

func (n *pathNode) cover(covered bool) {
	if covered = covered || len(n.fields) > 0; !covered {
		n.others = map[string]bool{}
	}
	for _, child := range n.children {
		child.cover(covered)
	}
}

// pick sets the values that the object has, and leaves the others. It returns why it cannot, or "".
func (p *picker) pick(object []byte) string {
	p.record++
	p.reason, p.scratch = "", p.scratch[:0]
	p.descend(p.root, object)
	return p.reason
}

func (p *picker) descend(node *pathNode, value []byte) {
	switch rest := value[1:]; value[0] {
	case '{':
		for len(rest) > 1 {
			var key []byte
			key, value, rest = cutMember(rest)
			if key = unquote(key, &p.scratch); p.foldKeys {
				key = bytes.ToLower(key)
			}
			if child := node.children[string(key)]; child != nil {
				p.visit(child, value)
			} else if node.others != nil && p.undeclared < maxUndeclared && !node.others[string(key)] {
				node.others[string(key)] = true
				p.undeclared++
				p.found(fmt.Sprintf("%.200s", node.pathOf(string(key))), false)
			}
		}
	case '[':
		var digits [20]byte
		for i := int64(0); len(rest) > 1; i++ {
			n := valueLength(rest)
			if child := node.children[string(strconv.AppendInt(digits[:0], i, 10))]; child != nil {
				p.visit(child, rest[:n])
			}
			rest = rest[n+1:]
		}
	}
}

func (p *picker) visit(node *pathNode, value []byte) {
	if node.record == p.record {
		p.reason = fmt.Sprintf("has the key %q twice; give it once", node.path)
	}
	if node.record == 0 && len(node.fields) > 0 && !p.seen[node.path] {
		p.seen[node.path] = true
		p.found(node.path, true)
	}
	node.record = p.record
	for _, i := range node.fields {
		switch {
		case node.literal != nil && node.literal.record == p.record:
		case value[0] == 'n':
			p.values[i] = nil
		case value[0] == '"' && !p.fields[i].AsJSON:
			p.values[i] = unquote(value, &p.scratch)
		default:
			p.values[i] = value
		}
	}
	if len(node.children) > 0 {
		p.descend(node, value)
	}
}
