package sqlcheck

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/onceload/onceload/internal/plan/script"
)

// snowflake has no parser to embed. Its queries and tables keep to syntax that PostgreSQL's reads too, and each of its
// own statements has a form here, with options from a table and the queries inside parsed.
type snowflake struct{}

func (snowflake) parse(s script.Statement) error { return parseSnowflake(s.SQL) }

func (snowflake) close() {}

// form is a kind of statement, and the check of its parts.
type form struct {
	pattern lazyPattern
	check   func(parts []string) error
}

var placeholders = strings.NewReplacer(
	"<name>", `(?:\w+|"\w+")(?:\.(?:\w+|"\w+"))*`,
	"<text>", `'(?:[^']|'')*'`,
	"<stage>", `@[\w."]+/[\w=./-]*`,
	" ", `\s+`,
)

// lazyPattern compiles when it is first used, so that commands which parse nothing start sooner.
type lazyPattern func() *regexp.Regexp

func pattern(text string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)` + placeholders.Replace(text)) })
}

func newForm(text string, check func(parts []string) error) form {
	return form{pattern(`^(?:` + text + `)$`), check}
}

var (
	statementForms, blockForms []form
	copyForm                   = pattern(`^COPY INTO <name>(?: \([\w,\s]+\))? FROM (?:<stage>|\(\s*(SELECT .*) FROM <stage>\s*\)) (.*)$`)
)

// The forms call the parsers that read them, so they cannot be initial values.
func init() {
	statementForms = []form{
		newForm(`CALL <name>\(<text>, \d+, (?:TRUE|FALSE), \$\$(.*)\$\$\)`, func(p []string) error { return parseSnowflake(strings.TrimSpace(p[1])) }),
		newForm(`CREATE OR REPLACE FUNCTION .* LANGUAGE JAVASCRIPT .*`, func([]string) error { return errUnchecked{"JavaScript"} }),
		newForm(`CREATE OR REPLACE FUNCTION .* AS \$\$(.*)\$\$`, func(p []string) error {
			return errors.Join(parsePortable(p[0]), parsePortable("SELECT ("+p[1]+")"))
		}),
		newForm(`(?:CREATE OR REPLACE PROCEDURE <name>\([\w,\s]*\) RETURNS VARCHAR LANGUAGE SQL EXECUTE AS CALLER AS|EXECUTE IMMEDIATE) \$\$(.*)\$\$`,
			func(p []string) error { return parseBlock(p[1]) }),
		newForm(`CREATE OR REPLACE DYNAMIC TABLE <name> TARGET_LAG = '\d+ seconds' WAREHOUSE = <name>(?: COMMENT = <text>)? COPY GRANTS AS (.*)`,
			func(p []string) error { return parsePortable(p[1]) }),
		newForm(`ALTER SESSION SET (.*)`, func(p []string) error { return sessionOptions.check(p[1]) }),
		newForm(`CREATE OR (?:ALTER|REPLACE TEMPORARY) FILE FORMAT <name> TYPE = (\w+) (.*)`, func(p []string) error { return formatOptions[p[1]].check(p[2]) }),
		newForm(`COPY INTO .*`, func(p []string) error { return parseCopy(p[0], bulkOptions) }),
		newForm(`CREATE (?:PIPE IF NOT EXISTS|OR REPLACE PIPE) <name> (.*?) AS (COPY INTO .*)`, func(p []string) error {
			return errors.Join(pipeOptions.check(p[1]), parseCopy(p[2], pipeCopyOptions))
		}),
		newForm(`CREATE OR REPLACE STREAM <name> ON TABLE <name> (.*)`, func(p []string) error { return streamOptions.check(p[1]) }),
		newForm(`CREATE OR REPLACE TASK <name> (.*?)(?: (?:WHEN|OR) SYSTEM\$STREAM_HAS_DATA\(<text>\))+ AS (CALL .*)`, func(p []string) error {
			return errors.Join(taskOptions.check(p[1]), parsePortable(p[2]))
		}),
		newForm(`(?:SET \w+ =|ALTER TABLE <name> CLUSTER BY|ALTER MASKING POLICY <name> SET BODY ->|`+
			`CREATE MASKING POLICY IF NOT EXISTS <name> AS \(v \w+\) RETURNS \w+ ->) (.*)`, expression),
		newForm(`ALTER PIPE <name> REFRESH|ALTER TASK <name> RESUME|DROP (?:TASK|PIPE|STREAM|DYNAMIC TABLE) IF EXISTS <name>|CREATE TAG IF NOT EXISTS <name>|`+
			`ALTER TAG <name> SET MASKING POLICY <name> FORCE|USE SCHEMA IDENTIFIER\(\$\w+\)|`+
			`ALTER TABLE <name> (?:DROP CLUSTERING KEY|MODIFY COLUMN <name> (?:SET TAG <name> = <text>|UNSET TAG <name>))`, complete),
	}
	blockForms = []form{
		newForm(`BEGIN TRANSACTION|END IF|END|RAISE`, complete),
		newForm(`DECLARE \w+ \w+(?: DEFAULT <text>)?`, complete),
		newForm(`(?:BEGIN|EXCEPTION WHEN (?:OTHER|STATEMENT_ERROR) THEN) (.*)`, func(p []string) error { return parseInBlock(p[1]) }),
		newForm(`IF (\([^\n]*\)) THEN (.*)`, func(p []string) error { return errors.Join(expression(p), parseInBlock(p[2])) }),
		newForm(`(?:RETURN|EXECUTE IMMEDIATE|\w+ :=) (.*)`, expression),
	}
}

func complete([]string) error { return nil }

func expression(parts []string) error { return parsePortable("SELECT (" + parts[1] + ")") }

func parseBy(forms []form, sql string, otherwise func(string) error) error {
	for _, f := range forms {
		if parts := f.pattern().FindStringSubmatch(sql); parts != nil {
			return f.check(parts)
		}
	}
	return otherwise(sql)
}

func parseSnowflake(sql string) error { return parseBy(statementForms, sql, parsePortable) }

func parseInBlock(sql string) error { return parseBy(blockForms, sql, parseSnowflake) }

func parseBlock(body string) error {
	statements := script.Parse("", body)
	if len(statements) == 0 || statements[len(statements)-1].SQL != "END" {
		return errors.New("the block has no END")
	}
	for _, s := range statements {
		if err := parseInBlock(s.SQL); err != nil {
			return fmt.Errorf("line %d of the block: %w", s.Line, err)
		}
	}
	return nil
}

var (
	portable = strings.NewReplacer(
		" COPY GRANTS", "",
		"CREATE OR REPLACE TABLE", "CREATE TABLE",
		"CREATE OR REPLACE TEMPORARY TABLE", "CREATE TEMPORARY TABLE",
		"TRY_CAST(", "CAST(",
		"FROM TABLE(", "FROM ROWS FROM (",
		" :", " ",
		"(:", "(",
	)
	renameToQualified = regexp.MustCompile(`^(ALTER (?:TABLE|VIEW) .* RENAME TO )\S+\.`)
	inlineComment     = pattern(` COMMENT (?:= )?<text>`)
	stageQuery        = pattern(`FROM <stage> \(FILE_FORMAT => <text>, PATTERN => <text>\)`)
)

func parsePortable(sql string) error {
	sql = stageQuery().ReplaceAllString(portable.Replace(withoutComments(sql)), "FROM stage")
	return parsePostgres(renameToQualified.ReplaceAllString(sql, "$1"))
}

// withoutComments takes those of a table and its columns out of its definition.
func withoutComments(sql string) string {
	if !strings.HasPrefix(sql, "CREATE TABLE") && !strings.HasPrefix(sql, "CREATE OR REPLACE TABLE") {
		return sql
	}
	return inlineComment().ReplaceAllString(sql, "")
}

var call = regexp.MustCompile(`(\w+)\(`)

func parseCopy(sql string, allowed options) error {
	parts := copyForm().FindStringSubmatch(sql)
	if parts == nil {
		return errors.New("COPY INTO needs a table, then FROM and a stage or a plain SELECT from one")
	}
	if query := parts[1]; query != "" {
		for _, m := range call.FindAllStringSubmatch(query, -1) {
			if m[1] != "ARRAY_CONSTRUCT" && m[1] != "TO_VARIANT" {
				return fmt.Errorf("%s is not among the functions known to work in COPY", m[1])
			}
		}
		if strings.Contains(parts[2], "VALIDATION_MODE") {
			return errors.New("VALIDATION_MODE does not work with a SELECT")
		}
		if err := parsePostgres(query); err != nil {
			return err
		}
	}
	return allowed.check(parts[2])
}
