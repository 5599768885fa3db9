package dialect

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// BigQuery has transactions, but one that a killed client leaves open would block the ledger for a day.
var bigQuery = &Dialect{
	Name:          "bigquery",
	Commits:       plan.EachStatement,
	Blocks:        true,
	Repeatables:   true,
	Clusters:      true,
	ClustersRaw:   true,
	ClusterKeys:   bigQueryKeys,
	ClusterAdvice: "name at most four, and none float, time or binary",
	NeedsRunner:   true,
	FixedNulls:    true,
	KeepsTables:   true,
	CastsCut:      true,
	WideDecimals:  &WideDecimals{Type: "BIGNUMERIC", Digits: 29, Scale: 9},
	SafeCast:      "CAST",
	Words:         map[string]string{"_file_id": bigQueryFileID, "INTEGER": "INT64"},
	Finish:        renameRows,
	Obstacles:     bigQueryObstacles,
	types: map[table.Kind]string{
		table.String: "STRING", table.Integer: "INT64", table.Decimal: "NUMERIC", table.Float: "FLOAT64",
		table.Boolean: "BOOL", table.Date: "DATE", table.Timestamp: "DATETIME", table.TimestampTZ: "TIMESTAMP",
		table.Time: "TIME", table.Binary: "BYTES",
		// JSON would round long numbers, and cannot be compared.
		table.JSON: "STRING",
	},
	reserved: words(bigQueryWords + " " + rowNames),
	quote:    "`",
	literal:  backslashLiteral,
}

const bigQueryWords = `all and any array as asc assert_rows_modified at between by case cast collate contains create cross cube
	current current_date current_datetime current_time current_timestamp default define desc distinct else end enum escape except
	exclude exists extract false fetch following for from full graph_table group grouping groups hash having if ignore in inner
	intersect interval into is join lateral left like limit lookup merge natural new no not null nulls of on or order outer over
	partition preceding proto qualify range recursive respect right rollup rows select set some struct tablesample then to treat
	true unbounded union unnest using when where window with within`

// bigQueryFileID is _file_id, which starts like the engine's own columns.
const bigQueryFileID = "_fileid"

var bigQueryColumns = regexp.MustCompile(`^(_table_|_file_|_partition|_row_timestamp|__root__|_colidentifier|_change_(sequence_number|type|timestamp)|` + bigQueryFileID + `$)`)

// bigQueryKeys keeps at most four columns, of the types that can be clustered.
func bigQueryKeys(_, wanted []table.StoredColumn) []table.StoredColumn {
	keys := slices.DeleteFunc(slices.Clone(wanted), func(c table.StoredColumn) bool {
		return slices.Contains([]table.Kind{table.Float, table.Time, table.Binary}, c.Type.Kind)
	})
	return keys[:min(len(keys), 4)]
}

func bigQueryObstacles(settings table.Settings, t *table.Table) (found []Obstacle) {
	if t.Schema == "" || settings.StagingSchema == "" {
		found = append(found, Obstacle{t.At, "a view on BigQuery must name the dataset of everything that it reads", "set schema and staging_schema in onceload.yaml"})
	}
	if d := t.Derived; d != nil && (d.From == t.Schema || slices.ContainsFunc(d.Lookups, func(l table.Joined) bool { return l.Name == t.Schema })) {
		found = append(found, Obstacle{t.At, "BigQuery would mistake the dataset " + t.Schema + " for the input of that name", "rename one of the two"})
	}
	seen := map[string]bool{"_file_id": true}
	for _, stored := range t.Stored() {
		for _, c := range stored.Columns {
			if !seen[c.Name] && bigQueryColumns.MatchString(c.Name) {
				found = append(found, Obstacle{t.At, fmt.Sprintf("BigQuery keeps names such as %s for itself", c.Name), "give that column or lineage field another name"})
			}
			seen[c.Name] = true
		}
	}
	for _, c := range t.Columns {
		if c.Kind == table.Float && t.Derived == nil && (slices.Contains(t.Key, c.Name) || slices.Contains(t.PartitionBy, c.Name) || t.SnapshotAt == c.Name) {
			found = append(found, Obstacle{c.At, "BigQuery cannot rank rows within each value of a float", "make it a decimal"})
		}
	}
	for _, record := range t.Records() {
		for _, c := range record.Columns {
			if slices.Contains([]string{record.Name, t.Schema, settings.StagingSchema}, c.Name) {
				found = append(found, Obstacle{c.At, fmt.Sprintf("BigQuery would mistake the column %s for a table or a dataset of that name in the SQL", c.Name),
					"give the column another name, and read this one with from"})
			}
		}
	}
	return found
}
