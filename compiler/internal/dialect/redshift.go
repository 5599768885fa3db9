package dialect

import (
	"fmt"
	"regexp"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

const redshiftText = "VARCHAR(65535)"

var redshift = &Dialect{
	Name:              "redshift",
	Commits:           plan.Everything,
	JoinsInWrites:     true,
	SlowUpdates:       true,
	Repeatables:       true,
	Clusters:          true,
	BoundViews:        true,
	KeepsTables:       true,
	NeedsRunner:       true,
	FixedNulls:        true,
	CastsCut:          true,
	NumberedArguments: true,
	MaxScale:          37,
	SafeCast:          "CAST",
	Exact:             " || CHR(1)",
	Words:             map[string]string{"SUBSTR": "SUBSTRING"},
	Obstacles:         redshiftObstacles,
	types: map[table.Kind]string{
		table.String: redshiftText, table.Integer: "BIGINT", table.Decimal: "DECIMAL", table.Float: "DOUBLE PRECISION",
		table.Boolean: "BOOLEAN", table.Date: "DATE", table.Timestamp: "TIMESTAMP", table.TimestampTZ: "TIMESTAMPTZ",
		table.Time: "TIME", table.Binary: "VARBYTE",
		// SUPER would respell numbers.
		table.JSON: redshiftText,
	},
	holds:    redshiftType,
	reserved: words(postgresWords, redshiftWords),
	literal:  escapedLiteral("", inOctal),
}

const redshiftWords = `aes128 aes256 allowoverwrite az64 backup blanksasnull bytedict bzip2 connect credentials current_user_id deflate
	defrag delta delta32k disable emptyasnull enable encode encrypt encryption explicit globaldict256 globaldict64k gzip identity
	ignore language lun luns lzo lzop minus mostly16 mostly32 mostly8 new nulls off offline oid old open parallel partition percent
	permissions pivot qualify raw readratio recover rejectlog resort respect restore snapshot start sysdate system tag tdes text255
	text32k top truncatecolumns unnest unpivot wallet without`

// redshiftType passes over 19 digits, which are kept in 64 bits and do not all fit.
func redshiftType(t table.Type) table.Type {
	if t.Kind == table.Decimal && t.Precision == 19 {
		t.Precision++
	}
	return t
}

// unreachable is a path that JSON_EXTRACT_PATH_TEXT cannot follow: it has a step into an array, or more than five.
var unreachable = regexp.MustCompile(`[.][0-9]+([.]|$)|([.].*){5}`)

func redshiftObstacles(_ table.Settings, t *table.Table) (found []Obstacle) {
	if t.Adopt {
		found = append(found, Obstacle{t.At, "Redshift cannot change the types of a table in place, so onceload cannot adopt one there",
			"remove adopt, unload the old table to a file, and deliver that"})
	}
	for _, record := range t.Records() {
		found = append(found, unreadableOnRedshift(record)...)
	}
	return found
}

func unreadableOnRedshift(t *table.Table) (found []Obstacle) {
	for _, c := range t.Columns {
		if c.Kind == table.Decimal && c.Round && c.Precision == 38 && !c.Computed() {
			found = append(found, Obstacle{c.At, "Redshift has no room for the further digit that rounding needs", "use a precision of at most 37"})
		}
		for _, field := range t.FieldsOf(c) {
			if t.Source.Format.Nests() && unreachable.MatchString(field.Name) {
				found = append(found, Obstacle{c.At, fmt.Sprintf("Redshift cannot follow the path %s, which enters an array or has more than five steps", field.Name),
					"read the array as a child table, or an object around the value as json"})
			}
		}
	}
	return found
}
