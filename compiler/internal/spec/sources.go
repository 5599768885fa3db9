package spec

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/onceload/onceload/compiler/internal/table"
)

// A spec with several sources is built once for each, as if it had only that one, and the tables are then joined.

const mostSources = 32

// entryKeys is an entry of sources, on top of the defaults' source and the table's conditions.
type entryKeys struct {
	name                               opt[string]
	source                             sourceKeys
	columns                            opt[*node]
	deleteWhen, skipWhen, truncateWhen opt[conditionKeys]
}

func (e *entryKeys) ownKeys() []key {
	return []key{
		define("name", &e.name, &plainName, "The source's name.").required("us").alias("id source"),
		define("columns", &e.columns, &overridesShape, "How this source reads some of the columns, each after the column's name.").alias("fields overrides"),
		define("delete_when", &e.deleteWhen, &deleteShape, "In place of the table's. `null` means that this source has no deletes."),
		define("truncate_when", &e.truncateWhen, &truncateShape, "In place of the table's."),
		define("skip_when", &e.skipWhen, &skipShape, "In place of the table's."),
	}
}

func (e *entryKeys) keys() []key {
	return append(e.ownKeys(), e.source.keys()...)
}

// readingKeys are those that a source can set for a column.
func (c *columnKeys) readingKeys() []key {
	names := []string{"from", "concat", "from_path", "value", "format", "first_year", "clean", "null_if", "default", "on_invalid", "round"}
	return slices.DeleteFunc(c.keys(), func(k key) bool { return !slices.Contains(names, k.name) })
}

var (
	entryShape     = block("an entry of sources", (*entryKeys).keys)
	overrideShape  = block("a column under sources", (*columnKeys).readingKeys)
	sourcesShape   = someOf(later(entryShape.schema))
	overridesShape = later(func() *jsonschema.Schema {
		return &jsonschema.Schema{Type: "object", AdditionalProperties: overrideShape.schema()}
	}).orBlank()
)

// later keeps a value as written, since it is read on top of keys that may stand below it.
func later(schema func() *jsonschema.Schema) shape[*node] {
	return shape[*node]{schema: schema, read: func(_ *reader, n *node, into **node) bool {
		*into = n
		return true
	}}
}

func (d *draft) buildSources() {
	if d.source.given() && !d.inherited(d.source.key) {
		d.conflict(d.sources.key, "the spec has both source and sources", "make source the first entry of sources, and give it a name")
		return
	} else if len(d.sources.v) > mostSources {
		d.fail(d.sources.key, problemf(codeLimit, "the table has %d sources, and the limit is %d", len(d.sources.v), mostSources).
			fixf("give files that are read alike one source, and tell them apart with from_path"))
		return
	}
	var names words
	for _, written := range values(d.sources) {
		entry := opt[entryKeys]{v: entryKeys{source: d.source.v, deleteWhen: d.deleteWhen, skipWhen: d.skipWhen, truncateWhen: d.truncateWhen}}
		if entryShape.readInto(d.reader, written, written, &entry); entry.ok() {
			d.readings, names.v = append(d.readings, d.alone(entry)), append(names.v, entry.v.name)
		}
	}
	d.refuseRepeats(names)
	deletes := slices.ContainsFunc(d.readings, func(r *draft) bool { return r.deleteWhen.given() || r.truncateWhen.given() })
	tables := make([]*table.Table, len(d.readings))
	for i, r := range d.readings {
		r.anyDeletes = deletes
		r.build()
		r.table.Source.Name, tables[i] = names.v[i].v, &r.table
	}
	if len(tables) == 0 {
		return
	}
	// After a mistake, the tables need not have the same columns.
	if d.table, d.childNames = *tables[0], d.readings[0].childNames; !d.failed() {
		d.table = table.Join(tables)
	}
	d.checkSources()
	d.buildTests()
}

// alone is the spec as it would be with only this source.
func (d *draft) alone(entry opt[entryKeys]) *draft {
	one := &draft{reader: d.reader, specKeys: d.specKeys, settings: d.settings, root: d.root}
	e := entry.v
	drop(d, &e.source.markers, "with sources, since a marker's snapshot would replace the rows of all of them", "remove it, or give these files a table of their own")
	one.source = opt[sourceKeys]{v: e.source, key: entry.at, at: entry.at}
	if e.name.ok() {
		one.source.key = e.name.at
	}
	if !e.source.path.given() {
		d.missing(one.source.key, "path", problemf(codeMissingKey, "the source does not say where its files are").fixf(`add a line such as path: "us/*.csv"`))
		one.source.bad = true
	}
	one.deleteWhen, one.skipWhen, one.truncateWhen = e.deleteWhen, e.skipWhen, e.truncateWhen
	one.columns.v = slices.Clone(d.columns.v)
	if overrides := e.columns.v; overrides != nil && overrides.kind != mapNode {
		d.fail(overrides, wrongShape(overrides, "keys after each column's name").fixf("write lines such as amount: {from: Betrag}"))
	} else if overrides != nil {
		for _, p := range overrides.pairs {
			one.override(p)
		}
	}
	return one
}

func (d *draft) override(p pair) {
	c := d.column(p.key.text)
	if c == nil {
		var names []string
		for _, c := range values(d.columns) {
			names = append(names, c.name.v)
		}
		if !d.mayBeRefusedColumn(p.key.text) {
			d.fail(p.key, problemf(codeUnknownColumn, "%s is not a column of the table", quoted(p.key.text)).fixf("%s", suggestion(p.key.text, names)))
		}
		return
	}
	sets := func(names ...string) bool {
		return slices.ContainsFunc(p.value.pairs, func(p pair) bool { return slices.Contains(names, p.key.text) })
	}
	if sets("from", "concat", "from_path", "value") {
		c.from, c.concat, c.fromPath, c.value = words{}, words{}, opt[string]{}, opt[string]{}
	}
	if sets("value") {
		c.formats, c.clean, c.nullIf, c.fallback, c.onInvalid = words{}, opt[[]opt[table.CleanStep]]{}, words{}, opt[string]{}, opt[string]{}
	}
	if sets("value", "format") {
		c.firstYear = opt[int]{}
	}
	written := opt[columnKeys]{v: *c}
	overrideShape.readInto(d.reader, p.key, p.value, &written)
	if *c = written.v; d.partial() && sets("default") {
		d.conflict(p.key, "with updates, a default applies to a row that several sources may have filled in", "set it on the table's column")
	}
}

// checkSources refuses what the sources cannot each have in their own way.
func (d *draft) checkSources() {
	if d.table.Write == table.Overwrite {
		d.conflict(d.sources.key, "sources is for upsert and append, since a snapshot of one source would replace the others' rows", "give each source a table of its own")
	}
	dropIf(d, d.adopt.v, &d.adopt, "with sources, since the existing rows belong to none of them", "adopt the table with one source, and then add the others")
	if d.failed() {
		return
	}
	for i, r := range d.readings {
		for _, earlier := range d.readings[:i] {
			if earlier.table.Source.Glob() == r.table.Source.Glob() {
				d.conflict(r.source.v.path.at, "the source "+earlier.table.Source.Name+" has the same path, and a file that two sources match fails", "give each its own files")
			}
		}
		if r.table.TruncateWhen != nil && !slices.Equal(r.table.TruncateScope(), d.table.TruncateScope()) {
			d.conflict(r.truncateWhen.key, "the sources that have truncates must take the same key columns from value or from_path",
				"read the key in the same way in each, or keep truncate_when in one")
		}
		if len(d.table.Children) > 0 && !r.table.SpellsElementsAs(&d.table) {
			d.conflict(r.source.key, "a child's values are read in one way, and the sources differ in null_if, decimal, thousands or timezone",
				"give those keys the same values in every source; the default of null_if depends on the format")
		}
	}
}
