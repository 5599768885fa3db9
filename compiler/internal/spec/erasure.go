package spec

import (
	"cmp"
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
)

// checkIdentifying refuses an id that erase could not remove everywhere, or only in a way that depends on the order of files.
func (d *draft) checkIdentifying() {
	t := &d.table
	for _, c := range t.Identifying() {
		written := d.column(c.Name)
		refuse := func(message, fix string) {
			d.fail(written.identifies.key, problemf(codeUnsuitedColumn, "%s", message).fixf("%s", fix))
		}
		inKey := slices.Contains(t.Key, c.Name)
		switch t.Erases = true; {
		case !written.typ.ok():
		case c.Kind != table.String && c.Kind != table.Integer && (c.Kind != table.Decimal || c.Scale > 0):
			refuse("an id is text or a whole number, and this is "+c.String(), "make the column a string, an integer or a decimal without a scale")
		case c.FromPath != "" || c.Value != nil || c.Default != nil:
			// The key to mend may stand under one of several sources, far from identifies.
			d.fail(cmp.Or(written.fromPath.key, written.value.key, written.fallback.key, written.identifies.key),
				problemf(codeUnsuitedColumn, "an id from a path or from the spec cannot be erased, since those stay").
					fixf("read the id from a field, without a default, or remove the column's identifies"))
		case slices.Contains(t.PartitionBy, c.Name) || slices.Contains(t.OrderBy, c.Name):
			refuse("an erased row can still decide a partition or an order, so its id would have to stay", "take the column out of partition_by and order_by")
		case t.Updates != "" && !inKey:
			refuse("whether a partial update belongs to this id depends on versions that may yet arrive, and erasing cannot be undone",
				"mark a key column, or load whole rows with updates: full")
		case t.Keyed() && !inKey && !slices.Contains(t.Checksum, c.Name):
			refuse("outside the checksum, the table could show an old id for a row", "add the column to checksum_columns")
		}
	}
}
