package sqlcheck

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

var golden = os.DirFS("../../../golden")

func readGolden(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(golden, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestOnlyJavaScriptGoesUncheckedOnSnowflake(t *testing.T) {
	unchecked := map[string]int{}
	err := fs.WalkDir(golden, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.Contains(name, "/snowflake/") && path.Ext(name) == ".sql" {
			result := check(t, "snowflake", name, readGolden(t, name))
			for _, problem := range result.Problems {
				t.Error(problem)
			}
			maps.Copy(unchecked, result.Unchecked)
		}
		return err
	})
	if kinds := slices.Collect(maps.Keys(unchecked)); err != nil || !slices.Equal(kinds, []string{"JavaScript"}) {
		t.Errorf("unchecked: %v, error: %v", kinds, err)
	}
}

func TestSlipsInSnowflakesOwnStatementsAreCaught(t *testing.T) {
	const first = "evolution/snowflake/migrations/V0001__create_orders.sql"
	for _, slip := range []struct{ file, right, wrong, says string }{
		{"continuous/snowflake/sales/stage.sql", "SKIP_HEADER", "SKIP_HEADERS", "not an option"},
		{"continuous/snowflake/sales/stage.sql", "TRIM_SPACE = FALSE", "STRIP_OUTER_ARRAY = TRUE", "not an option"},
		{"continuous/snowflake/sales/stage.sql", "TRIM_SPACE = FALSE", "MULTI_LINE = TRUE", "twice"},
		{"continuous/snowflake/sales/stage.sql", "ESCAPE = NONE", "ESCAPE = 'ab'", "cannot be"},
		{"continuous/snowflake/sales/stage.sql", "TO_VARIANT(", "SHA2(", "SHA2"},
		{"continuous/snowflake/sales/stage.sql", "$1, $2", "$1 $2", "syntax"},
		{"continuous/snowflake/sales/stage.sql", "PURGE = FALSE", "VALIDATION_MODE = RETURN_ERRORS", "SELECT"},
		{"continuous/snowflake/sales/pipe.sql", "SKIP_FILE", "ABORT_STATEMENT", "cannot be"},
		{"continuous/snowflake/sales/pipe.sql", "ON_ERROR = SKIP_FILE", "FORCE = TRUE", "not an option"},
		{"continuous/snowflake/sales/task.sql", "FAILURES = 10", "FAILURES = ten", "cannot be"},
		{"continuous/snowflake/sales/task.sql", "WHEN MATCHED", "WHEN MATCHES", "of the block"},
		{"continuous/snowflake/sales/task.sql", "APPEND_ONLY", "APPEND", "not an option"},
		{first, "_row BIGINT NOT NULL,", "_row BIGINT NOT NULL", "syntax"},
		{first, "THEN n END", "THEN n", "syntax"},
	} {
		text := strings.Replace(readGolden(t, slip.file), slip.right, slip.wrong, 1)
		if problems := check(t, "snowflake", slip.file, text).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, slip.says) {
			t.Errorf("%s with %q: %+v", slip.file, slip.wrong, problems)
		}
	}
}
