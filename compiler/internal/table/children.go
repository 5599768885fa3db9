package table

import (
	"reflect"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// A row keeps the arrays of its children in held columns, which every pattern treats like any other.
// A child's rows then follow from its parent's rows alone, whatever the order of files and whatever was purged.

// Child is a table of the elements of an array.
type Child struct {
	Name        string `json:"table"`
	Description string `json:"description,omitempty"`
	// From is the array's field, and Index the column of an element's place.
	From  string `json:"from"`
	Index string `json:"index"`
	// Columns ends with those that are held for its own Children.
	Columns     []Column   `json:"columns"`
	Children    []Child    `json:"children,omitempty"`
	FormerNames []string   `json:"former_names,omitempty"`
	Tag         string     `json:"tag"`
	At          diag.Place `json:"-"`
}

const (
	// Itself is the field that stands for a whole element.
	Itself = "."
	// CarriedPrefix starts the names under which generated SQL carries a child's keys.
	CarriedPrefix = "_key_"

	childRole = "child "
)

// Holding says in which form a column holds a field for a child.
type Holding string

// The forms.
const (
	HeldJSON Holding = "json"
	HeldText Holding = "text"
)

// HeldName is the column in which a record holds a field.
func HeldName(field string, form Holding) string {
	name := "_" + string(form) + "_" + slug(field)
	if slug(field) != field || len(name) > MaxName {
		return Distinct(name, field)
	}
	return name
}

// HeldAs is the form in which a child's column needs a field of the record around its array.
func (c Column) HeldAs() Holding {
	if c.Kind == JSON && len(c.Concat) == 0 {
		return HeldJSON
	}
	return HeldText
}

// Hold adds to a record's columns those that its children need.
func Hold(columns []Column, children []Child) []Column {
	hold := func(field string, form Holding) {
		name := HeldName(field, form)
		if !slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name && c.Held != "" }) {
			columns = append(columns, Column{Name: name, Type: Type{Kind: String}, From: []string{field}, Held: form})
		}
	}
	for _, child := range children {
		hold(child.From, HeldJSON)
		for _, c := range child.Columns {
			for _, field := range slices.Concat(c.From, c.Concat) {
				if outer, found := strings.CutPrefix(field, manifest.Beside); found && c.Held != "" {
					hold(outer, c.Held)
				} else if found {
					hold(outer, c.HeldAs())
				}
			}
		}
	}
	return columns
}

// Declared leaves out the held columns.
func Declared(columns []Column) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.Held != "" })
}

// Line is a child after those that it is nested in.
type Line []*Child

// Last is the child itself.
func (l Line) Last() *Child { return l[len(l)-1] }

// Role stays the same when the child is renamed.
func (l Line) Role() Role { return Role(childRole + l.Last().Tag) }

// IsChild reports whether the object is a child table.
func (r Role) IsChild() bool { return strings.HasPrefix(string(r), childRole) }

// Lines lists every child, each before its own.
func (t *Table) Lines() []Line { return linesOf(nil, t.Children) }

func linesOf(above Line, children []Child) (lines []Line) {
	for i := range children {
		line := append(slices.Clone(above), &children[i])
		lines = append(append(lines, line), linesOf(line, children[i].Children)...)
	}
	return lines
}

// NameOf is the unqualified name of one of the table's objects.
func (t *Table) NameOf(role Role) string {
	if role.IsChild() {
		lines := t.Lines()
		return lines[slices.IndexFunc(lines, func(l Line) bool { return l.Role() == role })].Last().Name
	}
	return t.Name + string(role)
}

// Elements describes a child's elements as a table of JSON records, whose values are spelled as the source's are.
func (t *Table) Elements(child *Child) *Table {
	s := t.Source
	return &Table{
		Name: child.Name, Columns: child.Columns,
		Source: Source{Format: manifest.JSON, NullIf: append([]string(nil), t.NullSpellings(Column{})...), Decimal: s.Decimal, Thousands: s.Thousands, Timezone: s.Timezone},
	}
}

// Records lists each kind of record that the table reads: that of each source, and the elements of each child.
func (t *Table) Records() []*Table {
	records := t.Readings()
	for _, line := range t.Lines() {
		records = append(records, t.Elements(line.Last()))
	}
	return records
}

// SpellsElementsAs reports whether the Elements of both tables are read alike.
func (t *Table) SpellsElementsAs(other *Table) bool {
	return reflect.DeepEqual(t.Elements(&Child{}).Source, other.Elements(&Child{}).Source)
}

// RowKey lists the columns that tell the table's rows apart. Two revisions of a file can each hold some partitions.
func (t *Table) RowKey() (key []Column) {
	names := t.Key
	if !t.Keyed() {
		names, key = t.PartitionBy, []Column{
			{Name: t.Lineage.File, Tag: "_file", Type: Type{Kind: String}, Required: true, Bytewise: true},
			{Name: t.Lineage.Row, Tag: "_row", Type: Type{Kind: Integer}, Required: true},
		}
	}
	for _, name := range names {
		c, _ := t.Column(name)
		key = append(key, c)
	}
	return key
}

// ColumnsOf lists a child's stored columns: its parent's key, each index, and its own. Their tags differ from the parent's.
func (t *Table) ColumnsOf(line Line) (columns []Column) {
	for _, c := range t.RowKey() {
		columns = append(columns, Column{Name: c.Name, Tag: "key " + c.Tag, Type: c.Type, Required: c.Required, PII: c.PII, Bytewise: c.Bytewise, Description: c.Description})
	}
	for _, child := range line {
		columns = append(columns, Column{Name: child.Index, Tag: "index " + child.Tag, Type: Type{Kind: Integer}, Required: true})
	}
	for _, c := range Declared(line.Last().Columns) {
		c.Tag = "element " + c.Tag
		columns = append(columns, c)
	}
	return columns
}

// child leaves its own columns nullable, since a new one has no values until a replay has checked them.
func (t *Table) child(line Line) Stored {
	s, keys := Stored{Role: line.Role(), Comment: line.Last().Description}, len(t.RowKey())
	for i, c := range t.ColumnsOf(line) {
		stored := c.stored()
		stored.Comment, stored.NotNull = c.Description, c.Required && i < keys+len(line)
		s.Columns = append(s.Columns, stored)
	}
	s.Indexes = []Index{{Suffix: "_key_idx", Kind: Lookup, Columns: s.Columns[:keys], NullSafe: true}}
	return s
}
