package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
)

var snowflake = &Dialect{
	Name:            "snowflake",
	Clusters:        true,
	Commits:         plan.Data,
	JoinsInWrites:   true,
	MergesAtOnce:    true,
	Repeatables:     true,
	Stage:           &Stage{Encoding: copyEncoding, Obstacle: copyObstacle, Time: "TIMESTAMP_LTZ"},
	CopiesGrants:    true,
	ViewsLookAtHome: true,
	DynamicTables:   true,
	MaxProductScale: 12,
	MaxScale:        37,
	SafeCast:        "TRY_CAST",
	types: map[table.Kind]string{
		table.String: "VARCHAR", table.Integer: "BIGINT", table.Decimal: "NUMBER", table.Float: "FLOAT",
		table.Boolean: "BOOLEAN", table.Date: "DATE", table.Timestamp: "TIMESTAMP_NTZ", table.TimestampTZ: "TIMESTAMP_TZ",
		table.JSON: "VARIANT", table.Time: "TIME", table.Binary: "BINARY",
	},
	// PostgreSQL's words too, since its parser checks this dialect's portable statements.
	reserved: words(postgresWords, snowflakeWords),
	foldsUp:  true,
	literal:  escapedLiteral(""),
}

const snowflakeWords = `account alter asof by connect connection current database delete drop following gscluster increment
	insert issue match_condition minus of organization qualify regexp revoke rlike rows sample schema start trigger
	try_cast update view whenever`

// copyEncodings maps the WHATWG names that Snowflake's COPY can read to its own.
var copyEncodings = map[string]string{
	"utf-8": "UTF8", "utf-16le": "UTF16LE", "utf-16be": "UTF16BE", "big5": "BIG5", "euc-jp": "EUCJP", "euc-kr": "EUCKR",
	"gb18030": "GB18030", "koi8-r": "KOI8R", "shift_jis": "SHIFTJIS",
	"iso-8859-2": "ISO88592", "iso-8859-5": "ISO88595", "iso-8859-6": "ISO88596", "iso-8859-7": "ISO88597",
	"iso-8859-8": "ISO88598", "iso-8859-15": "ISO885915",
	"windows-1250": "WINDOWS1250", "windows-1251": "WINDOWS1251", "windows-1252": "WINDOWS1252", "windows-1253": "WINDOWS1253",
	"windows-1254": "WINDOWS1254", "windows-1255": "WINDOWS1255", "windows-1256": "WINDOWS1256",
}

func copyEncoding(t *table.Table) string {
	return copyEncodings[strings.ToLower(cmp.Or(t.Source.Encoding, "utf-8"))]
}

func copyObstacle(t *table.Table) string {
	csv := t.Source.Format == manifest.CSV
	switch {
	case t.OnlyForReader() != "":
		return "COPY cannot honour " + t.OnlyForReader()
	case t.Source.ReadyFile != "":
		return "COPY cannot wait for source.ready_file"
	case t.FailOnNewField:
		return "COPY cannot honour on_new_field: fail"
	case copyEncoding(t) == "" || !csv && copyEncoding(t) != copyEncodings["utf-8"]:
		return "COPY cannot read this source.encoding"
	case csv && !slices.Contains([]string{"", `"`, "'", manifest.NoQuote}, t.Source.Quote):
		return "COPY takes only a single or double quote for source.quote"
	case csv && !slices.Contains(t.Source.NullIf, ""):
		return "COPY cannot tell a quoted empty field from a bare one, so source.null_if must list the empty string"
	}
	return ""
}
