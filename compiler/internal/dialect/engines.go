package dialect

import (
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

var duckDB = &Dialect{
	Name:          "duckdb",
	Commits:       plan.Everything,
	JoinsInWrites: true,
	SlowUpdates:   true,
	SafeCast:      "TRY_CAST",
	types: map[table.Kind]string{
		table.String: "VARCHAR", table.Integer: "BIGINT", table.Decimal: "DECIMAL", table.Float: "DOUBLE",
		table.Boolean: "BOOLEAN", table.Date: "DATE", table.Timestamp: "TIMESTAMP", table.TimestampTZ: "TIMESTAMPTZ",
		table.JSON: "JSON", table.Time: "TIME", table.Binary: "BLOB",
	},
	reserved: words(postgresWords, duckDBWords),
	literal:  splitLiteral,
}

var postgres = &Dialect{
	Name:          "postgres",
	Commits:       plan.Everything,
	JoinsInWrites: true,
	HashesLists:   true,
	Procedures:    true,
	Repeatables:   true,
	Includes:      []string{"make_views.sql", "read_csv.sql", "read_json.sql"},
	Indexes:       true,
	BoundViews:    true,
	WidensViews:   true,
	KeepsTables:   true,
	SafeCast:      "CAST",
	Bytewise:      ` COLLATE "C"`,
	types: map[table.Kind]string{
		table.String: "TEXT", table.Integer: "BIGINT", table.Decimal: "NUMERIC", table.Float: "DOUBLE PRECISION",
		table.Boolean: "BOOLEAN", table.Date: "DATE", table.Timestamp: "TIMESTAMP", table.TimestampTZ: "TIMESTAMPTZ",
		table.JSON: "JSONB", table.Time: "TIME", table.Binary: "BYTEA",
	},
	reserved: words(postgresWords),
	literal:  escapedLiteral("E", inHex),
}

// postgresWords are the keywords of versions 15 to 18 that cannot stand everywhere a name can.
const postgresWords = `all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean
	both case cast char character check coalesce collate collation column concurrently constraint create cross
	current_catalog current_date current_role current_schema current_time current_timestamp current_user dec decimal
	default deferrable desc distinct do else end except exists extract false fetch float for foreign freeze from full
	grant greatest group grouping having if ilike in initially inner inout int integer intersect interval into is isnull
	join json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar json_serialize
	json_table json_value lateral leading least left like limit localtime localtimestamp merge_action national natural
	nchar none normalize not notnull null nullif numeric offset on only or order out outer overlaps overlay placing
	position precision primary real references returning right row select session_user set setof similar smallint some
	substring symmetric system_user table tablesample then time timestamp to trailing treat trim true union unique user
	using values varchar variadic verbose when where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest
	xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable`

const duckDBWords = `anti asof at by columns describe generated glob grouping_id lambda map pivot pivot_longer pivot_wider
	positional qualify semi show struct summarize try_cast tuple unpack unpivot`

func words(lists ...string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(strings.Join(lists, " ")) {
		set[word] = true
	}
	return set
}
