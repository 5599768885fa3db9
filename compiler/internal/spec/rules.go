package spec

import "github.com/onceload/onceload/compiler/internal/table"

// drop removes a key that does not apply to the table. That is an error only if the spec itself has the key.
func drop[T any](d *draft, o *opt[T], why, fix string) {
	if o.ok() && !d.inherited(o.key) {
		d.fail(o.key, problemf(codeNotApplicable, "%s does not apply %s", o.key.text, why).fixf("%s", fix))
	}
	*o = opt[T]{}
}

// dropIf is drop for a key with a value that asks for nothing, as history: false.
func dropIf[T any](d *draft, asks bool, o *opt[T], why, fix string) {
	if asks {
		drop(d, o, why, fix)
	}
}

// lacks reports whether a list is surely absent or empty.
func lacks(list words) bool { return len(list.v) == 0 && !list.bad }

func (d *draft) soft() bool { return d.deletes.v == "soft" }

// checkWritePattern drops the keys that the write pattern has no use for, and checks that the rest fit together.
func (d *draft) checkWritePattern() {
	if d.write.bad || d.strays["write"] {
		return
	}
	d.checkTimeline()
	write := d.table.Write
	if write == table.Overwrite {
		drop(d, &d.source.v.markers, "to write: overwrite", "use upsert or append; a marker of kind snapshot replaces the rows")
	} else {
		why, fix := "to write: "+string(write), "remove it, or set write: overwrite"
		drop(d, &d.snapshot, why, fix)
		drop(d, &d.snapshotAt, why, fix)
		dropIf(d, !lacks(d.partitionBy), &d.partitionBy, why, "use cluster_by for physical order, or set write: overwrite")
		drop(d, &d.allowEmpty, why, fix)
		drop(d, &d.maxShrink, why, fix)
	}
	switch {
	case write == table.Append:
		const why, fix = "to write: append, which keeps every row", "remove it, or set write: upsert"
		dropIf(d, !lacks(d.key), &d.key, why, fix)
		d.dropKeyedOptions(why, fix)
	case !lacks(d.key) || d.strays["business_key"]:
		d.checkKeyedOptions()
	case write == table.Upsert:
		d.fail(d.root, problemf(codeMissingKey, "an upsert needs a business_key").
			fixf("name the columns that identify a row, as business_key: [id], or set write: append to keep every row"))
	default:
		d.dropKeyedOptions("to a table without a business_key", "remove it, or add a business_key")
	}
	d.checkAdoption()
}

func (d *draft) dropKeyedOptions(why, fix string) {
	dropIf(d, !lacks(d.orderBy), &d.orderBy, why, fix)
	drop(d, &d.deleteWhen, why, fix)
	dropIf(d, d.soft(), &d.deletes, why, fix)
	dropIf(d, d.history.v, &d.history, why, fix)
}

func (d *draft) checkKeyedOptions() {
	upsert := d.table.Write == table.Upsert
	if upsert && !d.anyDeletes && !d.deleteWhen.given() && !d.truncateWhen.given() && !d.strays["delete_when"] {
		dropIf(d, d.soft(), &d.deletes, "without delete_when, since nothing marks a delete", "add a rule such as delete_when: {field: op, in: [d]}")
	}
	if d.partitionBy.ok() && !lacks(d.partitionBy) && (d.history.v || d.soft()) {
		d.conflict(d.partitionBy.key, "partition_by cannot be combined with history or soft deletes, which need whole snapshots",
			"remove partition_by, or set history: false and deletes: hard")
		return
	}
	switch {
	case !d.history.v:
	case d.source.v.markers.ok():
		d.conflict(d.history.key, "history cannot be combined with markers, which do not date a version", "set history: false, or remove markers")
	case upsert && lacks(d.orderBy):
		d.missing(d.ownPlace(d.history.key), "order_by", problemf(codeMissingKey, "history needs order_by, whose first column dates each version").
			fixf("add a line such as order_by: [updated_at]"))
	case !upsert && !d.snapshotAt.given():
		d.missing(d.ownPlace(d.history.key), "snapshot_at", problemf(codeMissingKey, "history needs snapshot_at, which dates each snapshot").
			fixf("add a column with from_path, and name it in snapshot_at"))
	}
}

func (d *draft) checkAdoption() {
	if d.history.v || d.source.v.markers.ok() || d.table.Write == table.Overwrite && (!lacks(d.partitionBy) || d.soft()) {
		dropIf(d, d.adopt.v, &d.adopt, "with history, markers, partition_by or an overwrite's soft deletes, whose state cannot be taken from existing rows",
			"load the table under a new name")
	}
}

func (d *draft) conflict(key *node, message, fix string) {
	d.fail(d.ownPlace(key), problemf(codeConflict, "%s", message).fixf("%s", fix))
}

// ownPlace is a key's place in the spec, or the table's if the key is inherited.
func (d *draft) ownPlace(key *node) *node {
	if key == nil || d.inherited(key) {
		return d.root
	}
	return key
}
