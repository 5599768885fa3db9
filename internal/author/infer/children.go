package infer

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	deepestChild = 3
	// mostChildren leaves room under the spec's limit for those nested in them.
	mostChildren  = 3
	longestTable  = 52
	longestColumn = 63
)

// child is a table for an array of objects.
type child struct {
	Table, From, Index string
	Columns            []column
	Children           []child
	// Indent stands before each of its lines.
	Indent string
}

// seeArray surveys the elements as records of their own, for as long as all are objects.
func (s *survey) seeArray(f *field, array json.RawMessage) {
	var elements []json.RawMessage
	_ = json.Unmarshal(array, &elements) // the reader has validated it
	for _, element := range elements {
		if f.mixed = f.mixed || element[0] != '{' || s.nesting == deepestChild; f.mixed {
			return
		}
		if f.elements == nil {
			f.elements = newSurvey(s.Options, s.Format)
			f.elements.nesting = s.nesting + 1
		}
		f.elements.rows++
		f.elements.seeObject(f.elements.root, element, 0)
	}
}

// usable lists the fields of the elements that a column can read.
func (f *field) usable() []*field {
	if f.elements == nil || f.mixed || f.object || f.count > 0 {
		return nil
	}
	fields := slices.DeleteFunc(f.elements.root.leaves(), func(inner *field) bool { return inner.leftOut != "" })
	return fields[:min(len(fields), maxColumns)]
}

// partArrays takes the arrays of objects from among some fields, but leaves at least one field.
func partArrays(fields []*field) (plain, arrays []*field) {
	for i, f := range fields {
		if len(f.usable()) > 0 && len(arrays) < mostChildren && (len(plain) > 0 || i < len(fields)-1) {
			arrays = append(arrays, f)
		} else {
			plain = append(plain, f)
		}
	}
	return plain, arrays
}

// childrenOf takes the names of the columns that the children inherit.
func (d *draft) childrenOf(arrays []*field, parent string, inherited []string, indent string) (children []child) {
	for i, f := range arrays {
		taken := map[string]bool{}
		for _, name := range inherited {
			taken[name] = true
		}
		name := cleanName(f.name[strings.LastIndex(f.name, ".")+1:])
		table := parent + "_" + name
		c := child{
			Table: uniqueName(table[:min(len(table), longestTable-3)], i+1, d.tables), From: f.name, Indent: indent,
			Index: uniqueName(name[:min(len(name), longestColumn-9)]+"_index", i+1, taken),
		}
		plain, nested := partArrays(f.usable())
		c.Columns, c.Children = d.columnsOf(plain, pointStyle.decimal, taken), d.childrenOf(nested, c.Table, append(slices.Clone(inherited), c.Index), indent+"    ")
		children = append(children, c)
	}
	return children
}
