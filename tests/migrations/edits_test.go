package migrations

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// column is a declared column. Its values are always digits, so they fit every type that an edit can give it.
type column struct {
	id            int
	name, kind    string
	former        []string
	required, pii bool
	description   string
	// always is set for a column that every file has, with a value.
	always, unchecked bool
}

// design is a spec that edits can change. Columns 0 to 2 are the key, a possible second part of it, and the order.
type design struct {
	name, schema, description string
	former                    []string
	columns                   []column
	wideKey, history, soft    bool
	clustered                 bool
	fileField                 string
	next                      int
}

func newDesign() *design {
	d := &design{name: "t", fileField: "_file", next: 10}
	for i, kind := range []string{"integer", "string", "integer", "decimal(6,2)", "string"} {
		d.columns = append(d.columns, column{id: i, name: fmt.Sprint("c", i), kind: kind, always: true})
	}
	return d
}

func (d *design) byID(id int) *column {
	return &d.columns[slices.IndexFunc(d.columns, func(c column) bool { return c.id == id })]
}

func (d *design) target() string { return strings.TrimPrefix(d.schema+"."+d.name, ".") }

func (d *design) fresh(prefix string) string {
	d.next++
	return fmt.Sprint(prefix, d.next)
}

func (d *design) yaml() string {
	var s strings.Builder
	line := func(wanted bool, format string, args ...any) {
		if wanted {
			fmt.Fprintf(&s, format+"\n", args...)
		}
	}
	line(true, "table: %s\nsource: {path: \"*.csv\", format: csv}\non_missing_field: warn\ndelete_when: {field: op, in: [d]}", d.name)
	line(d.schema != "", "schema: %s", d.schema)
	line(d.description != "", "description: %q", d.description)
	line(len(d.former) > 0, "renamed_from: [%s]", strings.Join(d.former, ", "))
	line(!d.wideKey, "business_key: [%s]", d.byID(0).name)
	line(d.wideKey, "business_key: [%s, %s]", d.byID(0).name, d.byID(1).name)
	line(true, "order_by: [%s]\nlineage: {file: %s}", d.byID(2).name, d.fileField)
	line(d.history, "history: true")
	line(d.soft, "deletes: soft")
	line(d.clustered, "cluster_by: [%s]", d.byID(2).name)
	line(true, "checksum_columns: [%s]\ncolumns:", strings.Join(d.checked(), ", "))
	for _, c := range d.columns {
		line(true, "  - name: %s\n    type: %s", c.name, c.kind)
		line(len(c.former) > 0, "    renamed_from: [%s]", strings.Join(c.former, ", "))
		line(c.required, "    required: true")
		line(c.pii, "    pii: true")
		line(c.description != "", "    description: %q", c.description)
	}
	return s.String()
}

func (d *design) checked() []string {
	var names []string
	for _, c := range d.columns {
		if !c.unchecked {
			names = append(names, c.name)
		}
	}
	return names
}

// edit changes a design, given a column drawn at random. It returns the hazard that it needs allowed, if any.
type edit struct {
	name  string
	apply func(d *design, c *column) (hazard string)
}

func safe(name string, apply func(d *design, c *column)) edit {
	return edit{name, func(d *design, c *column) string {
		apply(d, c)
		return ""
	}}
}

func rebuilding(name string, flag func(d *design) *bool) edit {
	return edit{name, func(d *design, _ *column) string {
		*flag(d) = !*flag(d)
		return "rebuild"
	}}
}

var wider = map[string]string{"integer": "decimal(24,2)", "decimal(6,2)": "decimal(9,4)", "decimal(9,4)": "decimal(30,4)"}

var edits = []edit{
	safe("add", func(d *design, c *column) {
		added := column{name: d.fresh("c"), id: d.next, kind: c.kind}
		d.columns = slices.Insert(d.columns, c.id%len(d.columns), added)
	}),
	safe("rename", func(d *design, c *column) { c.former, c.name = append(c.former, c.name), d.fresh("c") }),
	safe("rename to a reserved word", func(d *design, c *column) {
		if !slices.ContainsFunc(d.columns, func(c column) bool { return c.name == "order" || slices.Contains(c.former, "order") }) && c.always {
			c.former, c.name = append(c.former, c.name), "order"
		}
	}),
	safe("widen", func(_ *design, c *column) {
		if kind, ok := wider[c.kind]; ok {
			c.kind = kind
		}
	}),
	safe("reorder", func(d *design, _ *column) { slices.Reverse(d.columns) }),
	safe("describe", func(d *design, c *column) { d.description, c.description = d.fresh("it's ${"), d.fresh("a\\b\n") }),
	safe("drop descriptions", func(d *design, c *column) { d.description, c.description = "", "" }),
	safe("pii", func(_ *design, c *column) { c.pii = !c.pii }),
	safe("relax", func(_ *design, c *column) { c.required = false }),
	safe("checksum", func(_ *design, c *column) { c.unchecked = !c.unchecked && c.id > 2 }),
	safe("lineage", func(d *design, _ *column) { d.fileField = d.fresh("file") }),
	safe("cluster", func(d *design, _ *column) { d.clustered = !d.clustered }),
	safe("rename the table", func(d *design, _ *column) { d.former, d.name = append(d.former, d.name), d.fresh("t") }),
	safe("move the table", func(d *design, _ *column) { d.schema = map[string]string{"": "marts", "marts": "other"}[d.schema] }),
	{"drop", func(d *design, c *column) string {
		if id := c.id; id > 3 {
			d.columns = slices.DeleteFunc(d.columns, func(c column) bool { return c.id == id })
			return "drop-column"
		}
		return ""
	}},
	{"retype", func(_ *design, c *column) string {
		if c.kind == "integer" {
			c.kind = "string"
		} else {
			c.kind = "integer"
		}
		return "change-type"
	}},
	{"require", func(_ *design, c *column) string {
		c.required = c.always
		return "change-type"
	}},
	rebuilding("key", func(d *design) *bool { return &d.wideKey }),
	rebuilding("history", func(d *design) *bool { return &d.history }),
	rebuilding("soft deletes", func(d *design) *bool { return &d.soft }),
}

// file draws a delivery under the design's present names.
func (d *design) file(t *rapid.T) string {
	lines := []string{"op"}
	for _, c := range d.columns {
		lines[0] += "," + c.name
	}
	for range rapid.IntRange(3, 6).Draw(t, "rows") {
		line := rapid.SampledFrom([]string{"u", "u", "u", "u", "d"}).Draw(t, "op")
		for _, c := range d.columns {
			values := []string{"1", "2", "3", "4", ""}
			if c.always {
				values = values[:4]
			}
			line += "," + rapid.SampledFrom(values).Draw(t, c.name)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n"
}
