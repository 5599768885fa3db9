package spec

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	// mostSteps bounds the SQL, in which each map repeats the steps before it.
	mostSteps    = 8
	stepExamples = `trim, lower, upper, accounting, {strip: "$"} or {map: {M: male}}`
)

var (
	plainStep = oneOf([]table.Cleaning{table.Trim, table.Lower, table.Upper, table.Accounting},
		map[string]table.Cleaning{"lowercase": table.Lower, "uppercase": table.Upper})

	cleanStep = shape[table.CleanStep]{
		schema: func() *jsonschema.Schema {
			mapping := &jsonschema.Schema{Type: "object", MinProperties: new(1), AdditionalProperties: orNull(literal.schema())}
			return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{plainStep.schema(), {
				Type: "object", MinProperties: new(1), MaxProperties: new(1), AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
				Properties: map[string]*jsonschema.Schema{string(table.Strip): literal.schema(), string(table.Map): mapping},
			}}}
		},
		read: readCleanStep,
	}
)

func readCleanStep(r *reader, n *node, into *table.CleanStep) bool {
	switch {
	case n.kind == textNode && n.text != string(table.Strip) && n.text != string(table.Map):
		return plainStep.read(r, n, &into.Kind)
	case len(n.pairs) == 1 && n.pairs[0].key.text == string(table.Strip):
		var characters opt[string]
		someText.readInto(r, n.pairs[0].key, n.pairs[0].value, &characters)
		*into = table.CleanStep{Kind: table.Strip, Characters: characters.v}
		return characters.ok()
	case len(n.pairs) == 1 && n.pairs[0].key.text == string(table.Map) && len(n.pairs[0].value.pairs) > 0:
		into.Kind = table.Map
		return !slices.ContainsFunc(n.pairs[0].value.pairs, func(p pair) bool { return !readMapping(r, p, into) })
	}
	return r.fail(n, problemf(codeShape, "this is not one step of clean").fixf("write %s", stepExamples))
}

func readMapping(r *reader, p pair, into *table.CleanStep) bool {
	mapping := table.Mapping{From: p.key.text}
	if p.value.kind != nullNode {
		var to opt[string]
		if literal.readInto(r, p.key, p.value, &to); to.bad {
			return false
		}
		mapping.To = &to.v
	}
	into.Pairs = append(into.Pairs, mapping)
	return true
}

func (d *draft) buildCleaning(c *columnKeys, column *table.Column) {
	if c.value.given() {
		const why, fix = "to a constant", "remove it"
		drop(d, &c.clean, why, fix)
		drop(d, &c.nullIf, why, fix)
		drop(d, &c.fallback, why, fix)
		drop(d, &c.onInvalid, why, fix)
	}
	if column.Clean = values(c.clean); len(c.clean.v) > mostSteps {
		d.fail(c.clean.at, problemf(codeLimit, "clean has %d steps, and the limit is %d", len(c.clean.v), mostSteps).fixf("join the maps, and the strips"))
	}
	if c.nullIf.ok() {
		column.NullIf = new(append([]string{}, values(c.nullIf)...))
	}
	for _, spelling := range c.nullIf.v {
		if escape := d.table.Source.Escape; escape != "" && strings.Contains(spelling.v, escape) && spelling.v != escape+"N" {
			d.fail(spelling.at, problemf(codeConflict, "a column sees its text only after the escapes are read").fixf("move %s to source.null_if", quoted(spelling.v)))
		}
	}
	if column.Blanks = c.onInvalid.v == "blank"; column.Blanks && column.Required && !c.fallback.given() {
		d.conflict(c.onInvalid.key, "on_invalid: blank would put NULL in a required column", "remove one of the two, or give the column a default")
	}
	// Any text is a string.
	column.Blanks = column.Blanks && (column.Kind != table.String || c.accepted.given())
}

// buildFormats checks that each format suits the column's type.
func (d *draft) buildFormats(c *columnKeys, column *table.Column) {
	t := column.Type
	fitting := map[table.Kind]string{table.Binary: table.Base64, table.Decimal: table.UnscaledBase64, table.Integer: table.UnscaledBase64}[t.Kind]
	shortYear := false
	for _, format := range c.formats.v {
		parsed, err := table.ParseTimeFormat(format.v)
		switch shortYear = shortYear || parsed.ShortYear; {
		case format.bad, format.v == hexFormat && t.Kind == table.Binary && len(c.formats.v) == 1:
			continue
		case t.Kind == table.Time && err == nil && parsed.Pattern != "" && !parsed.OnlyClock:
			d.fail(format.at, problemf(codeFormat, "%s has a date or an offset, and a time has neither", quoted(format.v)).fixf("make the column a timestamp"))
		case parsed.DayBeforeMonth && d.table.Source.Format == manifest.XLSX && !c.fromPath.given():
			d.fail(format.at, problemf(codeFormat, "%s would swap the day and the month of a date cell", quoted(format.v)).
				fixf("store the dates as date cells and remove format, or deliver CSV"))
		case t.IsTime() && parsed.OnlyClock:
			d.fail(format.at, problemf(codeFormat, "%s has no year (%%Y) and month (%%m)", quoted(format.v)).
				fixf("make the column a time, or join its field to a date with concat"))
		case t.TakesTimeFormats() && err != nil, !t.TakesTimeFormats() && format.v != fitting:
			d.fail(c.formats.key, problemf(codeNotApplicable, "format: %s does not apply to the type %s", clipped(format.v), t).
				fixf("remove it; patterns are for dates and times, base64 for binary and unscaled_base64 for decimals, and numbers take source.decimal and source.thousands"))
			return
		}
		column.Formats = append(column.Formats, format.v)
	}
	dropIf(d, !shortYear && !slices.ContainsFunc(c.formats.v, func(f opt[string]) bool { return f.bad }), &c.firstYear, "without %y in format", "remove it")
	if c.firstYear.v != table.UsualFirstYear {
		column.FirstYear = c.firstYear.v
	}
}

// checkDeciders refuses, in the columns that tell rows apart, what would make different rows look alike.
func (d *draft) checkDeciders() {
	t := &d.table
	for _, name := range slices.Concat(t.Key, t.OrderBy, strings.Fields(t.SnapshotAt), t.PartitionBy) {
		c := d.column(name)
		if c == nil {
			continue
		}
		const why, fix = "to a key, order or partition column, where it would merge different keys or versions", "remove it, so that such rows are quarantined"
		dropIf(d, c.onInvalid.v == "blank" && (!c.required.v || c.fallback.given()), &c.onInvalid, why, fix)
		drop(d, &c.fallback, why, fix)
	}
	if slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Kind == table.Binary }) {
		dropIf(d, d.adopt.v, &d.adopt, "to a table with a binary column, whose stored bytes cannot be told from their spelling", "adopt it without that column, and then add it")
	}
}
