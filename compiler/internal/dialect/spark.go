package dialect

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

var spark = &Dialect{
	Name:          "spark",
	Commits:       plan.EachStatement,
	Blocks:        true,
	Repeatables:   true,
	Clusters:      true,
	ClusterKeys:   liquidKeys,
	ClusterAdvice: "name at most four, all among the table's first 32 columns, and none boolean or binary",
	ReadsLines:    true,
	NeedsRunner:   true,
	SafeCast:      "TRY_CAST",
	Finish:        renameRows,
	types: map[table.Kind]string{
		table.String: "STRING", table.Integer: "BIGINT", table.Decimal: "DECIMAL", table.Float: "DOUBLE",
		table.Boolean: "BOOLEAN", table.Date: "DATE", table.Timestamp: "TIMESTAMP_NTZ", table.TimestampTZ: "TIMESTAMP",
		table.Binary: "BINARY",
		// VARIANT would round long numbers, and cannot be compared. Delta Lake has no TIME.
		table.JSON: "STRING", table.Time: "STRING",
	},
	reserved: words(postgresWords, sparkWords, rowNames),
	quote:    "`",
	literal:  backslashLiteral,
}

var databricks = func() *Dialect {
	d := *spark
	d.Name, d.Base, d.Inbox = "databricks", spark.Name, true
	return &d
}()

// liquidKeys keeps at most four columns, each of which has statistics: it is among the first 32, and neither boolean nor binary.
func liquidKeys(stored, wanted []table.StoredColumn) []table.StoredColumn {
	keys := slices.DeleteFunc(slices.Clone(wanted), func(c table.StoredColumn) bool {
		return c.Type.Kind == table.Boolean || c.Type.Kind == table.Binary || slices.IndexFunc(stored, func(s table.StoredColumn) bool { return s.ID == c.ID }) >= 32
	})
	return keys[:min(len(keys), 4)]
}

const sparkWords = `anti call cluster distribute escape execute filter grouping__id identifier minus pivot qualify recursive semi sort
	sql unknown unpivot`
