package spec

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/onceload/onceload/compiler/internal/table"
)

// This file reads what a derived table's spec says by itself. link.go holds that against the tables that it reads.

const (
	mostLookups = 32
	// leastLag is Snowflake's, in seconds.
	leastLag = 60
)

var (
	lookupsShape = listOf(block("a lookup", (*lookupKeys).keys)).orBlank()
	matchShape   = shape[[]matchKeys]{
		schema: func() *jsonschema.Schema {
			return &jsonschema.Schema{Type: "object", MinProperties: new(1), AdditionalProperties: reference.schema()}
		},
		read: func(r *reader, n *node, into *[]matchKeys) bool {
			if len(n.pairs) == 0 {
				return r.fail(n, wrongShape(n, "the other table's key column after each of this row's").fixf("write it as {customer_id: id}"))
			}
			for _, p := range n.pairs {
				m := matchKeys{ours: opt[string]{v: p.key.text, key: p.key, at: p.key}}
				reference.readInto(r, p.key, p.value, &m.theirs)
				*into = append(*into, m)
			}
			return true
		},
	}
	derivedOnly = []string{"where", "lookups", "group_by", "target_lag"}
	alsoDerived = []string{
		"table", "description", "columns", "renamed_from", "tests", "schema", "derived_from", "changes", "retention", "cluster_by", "lineage", "silence",
	}
)

type derivedKeys struct {
	derivedFrom, where opt[string]
	lookups            opt[[]opt[lookupKeys]]
	groupBy            words
	targetLag          opt[*int64]
}

func (k *derivedKeys) keys() []key {
	return []key{
		define("derived_from", &k.derivedFrom, &plainName, "In place of `source`: the table or child whose rows this one is worked out from.").alias("select_from"),
		define("where", &k.where, &someText, "For a derived table: the condition that a row must meet to count."),
		define("lookups", &k.lookups, &lookupsShape, "For a derived table: other tables in which each row finds at most one row.").alias("joins join"),
		define("group_by", &k.groupBy, &someColumns, "For a derived table: the columns of which each combination gives one row.").alias("dimensions grain"),
		define("target_lag", &k.targetLag, &duration, "For a derived table on Snowflake: makes it a dynamic table that is at most this far behind, as `10m`."),
	}
}

type lookupKeys struct {
	name, table, asOf opt[string]
	match             opt[[]matchKeys]
}

type matchKeys struct{ ours, theirs opt[string] }

func (l *lookupKeys) keys() []key {
	return []key{
		define("name", &l.name, &plainName, "The name by which an `expr` reads the row that is found, as in `customer.tier`.").required("customer").alias("as alias"),
		define("table", &l.table, &plainName, "The table to look in.").required("customers"),
		define("match", &l.match, &matchShape, "Each key column of that table, after the column of this row that has its value.").required("{customer_id: id}").alias("on using"),
		define("as_of", &l.asOf, &reference, "A column of this row. The lookup then finds the interval of that table's history which holds its value.").alias("at asof"),
	}
}

// refuseKeys reports the keys that the spec itself has, and that are not for its kind of table.
func (d *draft) refuseKeys(applies func(name string) bool, why, fix string) {
	for _, k := range d.keys() {
		if at := k.slot.written(); at != nil && !d.inherited(at) && !applies(k.name) {
			d.fail(at, problemf(codeNotApplicable, "%s does not apply %s", k.name, why).fixf("%s", fix))
		}
	}
}

func (d *draft) buildDerived() {
	d.refuseKeys(func(name string) bool {
		return slices.Contains(alsoDerived, name) || slices.Contains(derivedOnly, name)
	},
		"to a derived table", "remove it, or move it to the table that is loaded")
	d.startTable()
	t := &d.table
	t.Write, t.StaleAfter, t.Source = table.Derive, nil, table.Source{Decimal: ".", Timezone: utc}
	t.Derived = &table.Derivation{From: d.derivedFrom.v, Where: strings.TrimSpace(d.where.v), Grouped: d.groupBy.given(), TargetLag: d.targetLag.v}
	for i := range d.columns.v {
		c := &d.columns.v[i].v
		d.dropReading(c, "to a derived table's column")
		if strings.HasPrefix(c.name.v, table.CarriedPrefix) || strings.HasPrefix(c.name.v, table.ValuePrefix) {
			d.fail(c.name.at, problemf(codeReservedName, "onceload uses names such as %s in a derived table's helpers", quoted(c.name.v)).fixf("choose another name"))
		}
	}
	d.buildColumns()
	d.lineage.v = lineageKeys{loadedAt: d.lineage.v.loadedAt}
	d.buildLineage()
	t.Lineage = table.Lineage{LoadedAt: t.Lineage.LoadedAt}
	if d.clusterBy.given() && d.inherited(d.clusterBy.key) {
		d.clusterBy = words{}
	}
	t.Key, t.ClusterBy = d.comparedColumns(d.groupBy), d.comparedColumns(d.clusterBy)
	d.buildLookups()
	if lag := d.targetLag.v; lag != nil && *lag < leastLag {
		d.fail(d.targetLag.at, problemf(codeValue, "a dynamic table's lag is at least a minute").fixf("write 1m or more"))
	}
	dropIf(d, d.changes.v && d.targetLag.v != nil, &d.changes, "with target_lag, since onceload does not write a dynamic table", "remove one of the two")
	t.ShedsRaw = false
	if d.buildChangeLog(); !t.ChangeLog {
		drop(d, &d.retention, "to a derived table without changes, which has nothing to purge", "remove it")
		t.Retention = nil
	}
}

func (d *draft) buildLookups() {
	if len(d.lookups.v) > mostLookups {
		d.fail(d.lookups.key, problemf(codeLimit, "the table has %d lookups, and the limit is %d", len(d.lookups.v), mostLookups).fixf("derive it in two steps"))
	}
	taken := []string{d.derivedFrom.v}
	for _, written := range values(d.lookups) {
		if name := written.name; name.ok() && (slices.Contains(taken, name.v) || strings.HasPrefix(name.v, "_")) {
			d.fail(name.at, problemf(codeDuplicateName, "the name %s is taken, or starts with _", quoted(name.v)).fixf("choose another name"))
		}
		join := table.Joined{Name: written.name.v, Table: written.table.v, AsOf: written.asOf.v}
		for _, m := range written.match.v {
			join.Match = append(join.Match, table.Match{Ours: m.ours.v, Theirs: m.theirs.v})
		}
		taken, d.table.Derived.Lookups = append(taken, join.Name), append(d.table.Derived.Lookups, join)
	}
}
