package sqlcheck

import (
	"regexp"
	"strings"

	"github.com/onceload/onceload/internal/script"
)

// snowflake has no parser to embed, so its tables, views and merges keep to syntax that PostgreSQL's reads too.
type snowflake struct{}

var (
	snowflakeOnly = regexp.MustCompile(`^(ALTER SESSION|EXECUTE IMMEDIATE|COPY INTO|CREATE (OR \w+ )?(FILE FORMAT|STAGE))|\bCLUSTER(ING KEY| BY)\b`)
	portable      = strings.NewReplacer(
		" COPY GRANTS", "",
		"CREATE OR REPLACE TABLE", "CREATE TABLE",
		"CREATE OR REPLACE TEMPORARY TABLE", "CREATE TEMPORARY TABLE",
		"TRY_CAST(", "CAST(",
	)
	renameToQualified = regexp.MustCompile(`^(ALTER TABLE .* RENAME TO )\S+\.`)
)

func (snowflake) parse(s script.Statement) error {
	if kind := snowflakeOnly.FindString(s.SQL); kind != "" {
		return errUnchecked{kind}
	}
	return parsePostgres(renameToQualified.ReplaceAllString(portable.Replace(s.SQL), "$1"))
}

func (snowflake) close() {}
