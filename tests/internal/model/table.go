package model

import (
	"fmt"
	"slices"
	"strings"
)

const (
	upsert    = "upsert"
	appending = "append"
	overwrite = "overwrite"

	markerFolder = "markers/"
	pathColumn   = "day"
	// jsonLines is the format json, in files whose names say that they hold lines.
	jsonLines = "jsonl"
)

type column struct {
	name     string
	kind     *kind
	values   []*value // those that files use
	required bool
}

func (c *column) fromPath() bool { return c.name == pathColumn }

// table is a spec.
type table struct {
	name, format, write string
	layout

	columns, key, order, partition []*column
	narrowed                       []*column // checksum_columns, if set
	snapshotAt                     *column
	maxRejects, maxShrink          int // in percent

	byArrival, deleteWhen, soft, history, folder, allowEmpty, markers, warnOfMissing bool

	ruled    *column // the column that accepts only one value, if any
	accepted *value

	droppable *column // the optional column that some files lack, if any
	large     bool    // its snapshots are large enough for max_shrink
}

func (t *table) checksummed() []*column {
	if t.narrowed != nil {
		return t.narrowed
	}
	return without(t.columns, append([]*column{t.snapshotAt}, t.key...)...)
}

func without[E comparable](list []E, others ...E) []E {
	return keep(list, func(e E) bool { return !slices.Contains(others, e) })
}

func names(columns []*column) (list []string) {
	for _, c := range columns {
		list = append(list, c.name)
	}
	return list
}

func (t *table) yaml() string {
	var spec strings.Builder
	line := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(&spec, format+"\n", args...)
		}
	}
	list := func(key string, items []string) { line(len(items) > 0, "%s: [%s]", key, strings.Join(items, ", ")) }

	line(true, "table: %s\nwrite: %s\nsource:\n  null_if: []", t.name, t.write)
	line(t.format != jsonLines, "  path: %s\n  format: %s", t.glob(), t.format)
	line(t.format == jsonLines, "  path: %s.jsonl\n  format: json", t.glob())
	line(t.markers, "  markers: %s*.json", markerFolder)
	line(true, "columns:")
	for _, c := range t.columns {
		more := ""
		switch {
		case c.fromPath() && t.dates != isoDates:
			more = fmt.Sprintf(", from_path: %s, format: %q", c.name, t.dates.spec)
		case c.fromPath():
			more = ", from_path: " + c.name
		case c == t.ruled:
			more = fmt.Sprintf(", accepted: [%q]", t.accepted.text)
		}
		line(true, "  - {name: %s, type: %q, required: %t%s}", c.name, c.kind.name, c.required, more)
	}
	list("business_key", names(t.key))
	if t.byArrival {
		list("order_by", append(names(t.order), "_load_id"))
	} else {
		list("order_by", names(t.order))
	}
	list("checksum_columns", names(t.narrowed))
	list("partition_by", names(t.partition))
	line(t.deleteWhen, "delete_when: {field: op, in: [d]}")
	line(t.soft, "deletes: soft")
	line(t.history, "history: true")
	line(t.folder, "snapshot: folder")
	line(t.snapshotAt != nil, "snapshot_at: %s", pathColumn)
	line(t.allowEmpty, "allow_empty: true")
	line(t.write == overwrite, "max_shrink: %d%%", t.maxShrink)
	line(t.warnOfMissing, "on_missing_field: warn")
	line(true, "max_rejects: %d%%", t.allowedRejects())
	return spec.String()
}
