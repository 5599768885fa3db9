package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

const defaultPercentage = 50

// draft is one spec on its way to a table.
type draft struct {
	*reader
	specKeys
	settings *settings
	table    table.Table
	// root is the place for what the spec lacks.
	root *node
	// childNames lists the children at every depth. depth is set in the draft of a child's elements.
	childNames []childKeys
	depth      int
	// readings has a draft for each entry of sources. anyDeletes is set in those if any of them has a delete rule.
	readings   []*draft
	anyDeletes bool
	// unlinked is set for a derived table that reads one with a mistake. Any other has the readings of the loaded tables behind it.
	unlinked bool
}

func readSpec(f File, s *settings) *draft {
	d := &draft{reader: newReader(f.Path), settings: s}
	d.root = d.load(f.Content)
	if d.root == nil {
		d.fail(d.file.at(1, 1, ""), problemf(codeEmpty, "the spec is empty").fixf("give it table, source and columns, or delete the file"))
		return d
	}
	written := opt[specKeys]{v: s.defaults}
	specShape.readInto(d.reader, d.root, d.root, &written)
	if written.bad {
		return d
	}
	d.specKeys = written.v
	if d.name.ok() {
		d.root = d.name.at
	}
	if !d.derivedFrom.given() && !d.strays["derived_from"] {
		d.refuseKeys(func(name string) bool { return !slices.Contains(derivedOnly, name) },
			"to a table that is loaded", "move it to a table with derived_from; to pass over delivered rows, use skip_when")
	}
	switch {
	case s.defaultsLost || d.full():
	case d.derivedFrom.given():
		d.buildDerived()
	case d.sources.given():
		d.buildSources()
	default:
		d.readings = []*draft{d}
		d.build()
		d.buildTests()
	}
	return d
}

// failed reports whether the spec, or something that it inherits, has an error.
func (d *draft) failed() bool { return diag.HasErrors(d.found) || d.settings.failed || d.unlinked }

// inherited reports whether a key comes from the defaults.
func (d *draft) inherited(key *node) bool { return key.file != d.file }

func (d *draft) startTable() {
	d.table = table.Table{
		Name:        d.name.v,
		Schema:      d.schema.or(d.settings.schema),
		Description: strings.TrimSpace(d.description.v),
		Write:       d.write.or(table.Upsert),
		FormerNames: values(d.renamedFrom),
		StaleAfter:  d.staleAfter.v,
		Retention:   d.retention.v,
		ShedsRaw:    !d.keepRaw.or(true),
		At:          d.root.place(),
	}
	for _, c := range values(d.silence) {
		d.table.Silenced = append(d.table.Silenced, string(c))
	}
}

func (d *draft) build() {
	d.startTable()
	d.checkWritePattern()
	d.buildSource()
	d.buildColumns()
	d.buildLineage()
	d.buildOptions()
	d.buildColumnLists()
	d.checkDeciders()
	d.buildUpdates()
	d.buildSurrogate()
	d.buildChildren()
	d.checkIdentifying()
	d.buildExpressions()
	d.buildChangeLog()
}

func (d *draft) buildOptions() {
	t := &d.table
	t.DeleteWhen, t.SkipWhen, t.TruncateWhen = d.condition(d.deleteWhen), d.condition(d.skipWhen), d.condition(d.truncateWhen)
	t.SoftDeletes, t.History, t.Adopt = d.deletes.v == "soft", d.history.v, d.adopt.v
	t.FolderSnapshots, t.AllowEmpty = d.snapshot.v == "folder", d.allowEmpty.v
	t.MaxRejects = d.maxRejects.or(defaultPercentage)
	if t.Write == table.Overwrite {
		t.MaxRejects, t.MaxShrink = d.maxRejects.or(0), d.maxShrink.or(defaultPercentage)
	}
	t.FailOnNewField = d.onNew.v == "fail"
	t.FailOnMissingField = d.onGap.v == "fail" || !d.onGap.given() && t.Source.Format != manifest.JSON
}

func (d *draft) buildLineage() {
	written, names := d.lineage.v, table.DefaultLineage
	taken := map[string]bool{}
	for _, field := range []struct {
		opt[string]
		into *string
	}{
		{written.file, &names.File}, {written.row, &names.Row}, {written.loadID, &names.LoadID},
		{written.loadedAt, &names.LoadedAt}, {written.checksum, &names.Checksum},
	} {
		if !field.ok() || field.v == *field.into {
			continue
		}
		if p := reservedColumn(field.v); p != nil {
			d.fail(field.at, p.fixf("choose another name"))
		} else if taken[field.v] {
			d.fail(field.at, problemf(codeDuplicateName, "two lineage fields are named %s", quoted(field.v)).fixf("rename one of them"))
		} else if c := d.column(field.v); c != nil {
			d.fail(c.name.at, problemf(codeDuplicateName, "%s is also the name of the lineage field %s", quoted(field.v), *field.into).
				fixf("rename the column, or change its name under lineage"))
		}
		*field.into, taken[field.v] = field.v, true
	}
	d.table.Lineage = names
}

// buildColumnLists resolves the keys that name columns.
func (d *draft) buildColumnLists() {
	t := &d.table
	d.orderBy.v = slices.Clone(d.orderBy.v) // the defaults share it
	for i, item := range d.orderBy.v {
		if item.v == t.Lineage.LoadID {
			d.orderBy.v[i].v = table.LoadID
		}
	}
	t.Key = d.comparedColumns(d.key)
	t.OrderBy = d.comparedColumns(d.orderBy, table.LoadID)
	t.PartitionBy = d.comparedColumns(d.partitionBy)
	t.ClusterBy = d.comparedColumns(d.clusterBy)
	if d.snapshotAt.ok() {
		d.buildSnapshotAt()
	}
	if t.History && t.Write == table.Upsert && len(t.OrderBy) > 0 {
		d.require(t.OrderBy[0], "it dates the history")
	}

	d.refuseRepeats(d.checksum)
	for _, item := range d.checksum.v {
		d.resolve(item, "checksum_columns")
	}
	compared := values(d.checksum)
	for i, c := range t.Columns {
		if slices.Contains(t.Key, c.Name) {
			t.Columns[i].Required = c.Required || d.column(c.Name).required.or(true)
		} else if c.Name != t.SnapshotAt && (!d.checksum.given() || slices.Contains(compared, c.Name)) {
			t.Checksum = append(t.Checksum, c.Name)
		}
	}
}

func (d *draft) buildSnapshotAt() {
	names := d.comparedColumns(words{v: []opt[string]{d.snapshotAt}, key: d.snapshotAt.key})
	if len(names) == 0 {
		return
	}
	if !d.column(names[0]).fromPath.given() {
		d.fail(d.snapshotAt.at, problemf(codeUnsuitedColumn, "snapshot_at needs a column that is read from the file's path, and %s is not", quoted(names[0])).
			fixf("give the column a from_path"))
	}
	d.table.SnapshotAt = names[0]
	d.require(names[0], "it orders the snapshots")
}

func (d *draft) require(name, why string) {
	for i, c := range d.table.Columns {
		if c.Name != name {
			continue
		}
		d.table.Columns[i].Required = true
		if written := d.column(name).required; !written.or(true) {
			d.fail(written.at, problemf(codeConflict, "%s cannot be NULL, since %s", quoted(name), why).fixf("remove required: false"))
		}
	}
}

// comparedColumns resolves a list of columns that SQL will sort or join by.
func (d *draft) comparedColumns(list words, also ...string) []string {
	d.refuseRepeats(list)
	var names []string
	for _, item := range list.v {
		if slices.Contains(also, item.v) {
			names = append(names, item.v)
		} else if c := d.resolve(item, list.key.text); c != nil {
			names = append(names, item.v)
			if c.typ.v.Kind == table.JSON {
				d.fail(item.at, problemf(codeUnsuitedColumn, "%s is json, which engines do not compare alike, so it cannot be in %s", quoted(item.v), list.key.text).
					fixf("read the part that matters into a column of its own, with from"))
			}
		}
	}
	return names
}

// resolve returns the column that a name in the given key refers to.
func (d *draft) resolve(name opt[string], in string) *columnKeys {
	if name.bad || d.full() {
		return nil
	}
	if c := d.column(name.v); c != nil || d.mayBeRefusedColumn(name.v) {
		return c
	}
	p := problemf(codeUnknownColumn, "%s names %s, which is not a column of %s", in, quoted(name.v), cmp.Or(d.name.v, "the table"))
	d.fail(name.at, p.fixf("%s", d.columnFix(name)))
	return nil
}

func (d *draft) columnFix(name opt[string]) string {
	var names []string
	for _, c := range d.table.Columns {
		if slices.Contains(c.From, name.v) || slices.Contains(c.FormerNames, name.v) {
			return didYouMean(c.Name)
		}
		names = append(names, c.Name)
	}
	switch first, rest, _ := strings.Cut(name.v, " "); {
	case d.inherited(name.at):
		return "declare the column in " + d.file.path + ", or set the key there"
	case slices.Contains([]string{"asc", "desc"}, strings.ToLower(rest)):
		return "write " + quoted(first) + " alone; in order_by the greatest value wins"
	}
	return suggestion(name.v, names)
}
