package dbt

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// reserved asks the engines that the export is written for.
func reserved(name string) bool { return compiler.IsReserved(name, "duckdb", "postgres", "snowflake") }

// stored spells a name for dbt to quote if it is reserved. Snowflake holds it in upper case,
// and dbt makes that choice, so that one export serves every target.
func stored(name string) string {
	if !reserved(name) {
		return name
	}
	return fmt.Sprintf("{{ '%s' if target.type == 'snowflake' else '%s' }}", strings.ToUpper(name), name)
}

// inSQL spells a name that dbt pastes into SQL as it is.
func inSQL(name string) string {
	if !reserved(name) {
		return name
	}
	return `"` + stored(name) + `"`
}

var jinjaOpening = regexp.MustCompile(`\{[{%#]`)

// prose keeps dbt from reading a description as Jinja. A raw block would not do, since the text could end it.
func prose(text string) string {
	return strconv.Quote(jinjaOpening.ReplaceAllString(text, "{{ '$0' }}"))
}

// sqlTypes has the types whose name in a spec means another type, or none, to an engine.
var sqlTypes = map[string]string{
	"string":  "text",
	"integer": "bigint",
	"float":   "double precision",
	"binary":  "{{ 'bytea' if target.type == 'postgres' else 'binary' }}",
	"json":    "{{ {'postgres': 'jsonb', 'snowflake': 'variant'}.get(target.type, 'json') }}",
}

func sqlType(specType string) string { return cmp.Or(sqlTypes[specType], specType) }

// inLiteral keeps text as it is through Jinja, which respells line ends, and then through SQL, where Snowflake reads backslashes.
var inLiteral = strings.NewReplacer(
	"'", "''", "{", "{{ '{' }}", "\r", `{{ '\r' }}`, `\`, `{{ '\\\\' if target.type == 'snowflake' else '\\' }}`,
)

// literals spells a column's accepted values for SQL, since dbt's own quoting escapes nothing.
func literals(c manifest.Column) (values []string) {
	// The engines share no spelling of these.
	if c.Type == "binary" || c.Type == "json" {
		return nil
	}
	for _, value := range c.Accepted {
		if c.Type == "timestamptz" {
			value += "+00:00"
		}
		values = append(values, "'"+inLiteral.Replace(value)+"'")
	}
	return values
}
