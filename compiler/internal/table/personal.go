package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Read says that a column of this name takes its values from this field.
type Read struct {
	Column string `json:"column"`
	// Field is a source field, a part of the path as {dt}, or empty for a constant.
	Field string `json:"field,omitempty"`
	PII   bool   `json:"pii,omitempty"`
}

// reads covers former names too, since reasons in the quarantine keep the name that they were written with.
func (t *Table) reads() []Read {
	var reads []Read
	if len(t.Sources) > 0 {
		for _, r := range t.Readings() {
			reads = append(reads, r.reads()...)
		}
		return reads
	}
	for _, c := range Declared(t.Columns) {
		var fields []string
		for _, id := range t.FieldsOf(c) {
			fields = append(fields, id.Name)
		}
		if c.FromPath != "" {
			fields = []string{"{" + c.FromPath + "}"}
		} else if len(fields) == 0 {
			fields = []string{""}
		}
		for _, name := range append([]string{c.Name}, c.FormerNames...) {
			for _, field := range fields {
				reads = append(reads, Read{name, field, c.PII})
			}
		}
	}
	for _, line := range t.Lines() {
		for _, c := range Declared(line.Last().Columns) {
			for _, field := range t.FieldsOfChild(line, c) {
				reads = append(reads, Read{line.Last().Name + "." + c.Name, field, c.PII})
			}
		}
	}
	return reads
}

// FieldsOfChild names the fields of a child's column from the top of the record, without the places in arrays.
func (t *Table) FieldsOfChild(line Line, c Column) (paths []string) {
	for _, id := range t.Elements(line.Last()).FieldsOf(c) {
		field, steps := id.Name, []string{}
		depth := len(line)
		for ; depth > 0 && strings.HasPrefix(field, "../"); depth-- {
			field = field[len("../"):]
		}
		for _, child := range line[:depth] {
			steps = append(steps, child.From)
		}
		paths = append(paths, strings.Join(slices.DeleteFunc(append(steps, field), func(step string) bool { return step == Itself }), "."))
	}
	return paths
}

// SpreadPII marks each column, the table's or a child's, that reads what a personal one does, and every held column once anything is personal.
func (t *Table) SpreadPII() {
	personal := t.Withheld()
	for _, line := range t.Lines() {
		for i, c := range line.Last().Columns {
			line.Last().Columns[i].PII = slices.Contains(personal, line.Last().Name+"."+c.Name)
		}
	}
	for i, c := range t.Columns {
		t.Columns[i].PII = slices.Contains(personal, c.Name) || c.Held != "" && len(personal) > 0
	}
}

// RememberReads keeps what the table's earlier versions read and it no longer does.
func (t *Table) RememberReads(old *Table) {
	today := t.reads()
	t.FormerReads = nil
	for _, r := range slices.Concat(old.FormerReads, old.reads()) {
		marked := Read{r.Column, r.Field, true}
		if !slices.Contains(today, r) && !slices.Contains(today, marked) && !slices.Contains(t.FormerReads, r) {
			t.FormerReads = append(t.FormerReads, r)
		}
	}
	slices.SortStableFunc(t.FormerReads, func(a, b Read) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Field, b.Field))
	})
}

// Withheld names, in order, each column past or present that was ever personal or shared a field with one that was.
func (t *Table) Withheld() []string {
	reads := slices.Concat(t.reads(), t.FormerReads)
	var names, fields []string
	for _, r := range reads {
		if r.PII {
			names = append(names, r.Column)
		}
	}
	for _, r := range reads {
		if r.Field != "" && slices.Contains(names, r.Column) {
			fields = append(fields, r.Field)
		}
	}
	for _, r := range reads {
		if slices.ContainsFunc(fields, func(field string) bool { return holds(field, r.Field) || holds(r.Field, field) }) {
			names = append(names, r.Column)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// holds reports whether a field is another, or an object around it.
func holds(outer, inner string) bool { return strings.HasPrefix(inner+".", outer+".") }

// Identifying lists the columns that hold the id of a subject who can be erased.
func (t *Table) Identifying() (columns []Column) {
	for _, c := range t.Columns {
		if c.Identifies != "" {
			columns = append(columns, c)
		}
	}
	return columns
}

// ErasesVersions reports whether erasing can take some of a key's versions and leave others.
func (t *Table) ErasesVersions() bool {
	return t.Keyed() && slices.ContainsFunc(t.Identifying(), func(c Column) bool { return !slices.Contains(t.Key, c.Name) })
}

// ReplaysAfterErasing reports whether the rows that stay can depend on those that go.
func (t *Table) ReplaysAfterErasing() bool { return t.ErasesVersions() || len(t.PartitionBy) > 0 }

var afterImage = regexp.MustCompile(`(^|[.])after[.]`)

// BeforeImages reads the ids that a change event has in its after image from its before image, which is where a delete has them.
func (t *Table) BeforeImages() (images []Column) {
	for _, c := range t.Identifying() {
		image := c
		image.Name, image.From = Distinct(c.Name+"_before", c.Name), nil
		for _, field := range c.From {
			if before := afterImage.ReplaceAllString(field, "${1}before."); !slices.Contains(c.From, before) {
				image.From = append(image.From, before)
			}
		}
		if len(image.From) > 0 && t.DeleteWhen != nil && !slices.Contains(t.Key, c.Name) {
			images = append(images, image)
		}
	}
	return images
}
