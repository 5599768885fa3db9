package standin

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// command is a statement that DuckDB has no counterpart for.
type command struct {
	pattern *regexp.Regexp
	run     func(s *session, ctx context.Context, parts []string) (*result, error)
}

var (
	commandsOnce sync.Once
	allCommands  []command
	comment      = regexp.MustCompile(` COMMENT (?:= )?'(?:[^']|'')*'`)
)

func commands() []command {
	commandsOnce.Do(func() {
		add := func(pattern string, run func(*session, context.Context, []string) (*result, error)) {
			allCommands = append(allCommands, command{regexp.MustCompile(`(?s)^(?:` + pattern + `)$`), run})
		}
		add(`BEGIN TRANSACTION|COMMIT|ROLLBACK`, (*session).transact)
		add(`SET (\w+) = (.*)`, (*session).set)
		add(`CREATE SCHEMA IF NOT EXISTS (\S+)`, (*session).createSchema)
		add(`USE SCHEMA IDENTIFIER\(\$(\w+)\)`, (*session).useSchema)
		add(`CREATE (?:OR REPLACE )?TABLE .* COMMENT .*`, func(s *session, ctx context.Context, p []string) (*result, error) {
			return s.translated(ctx, comment.ReplaceAllString(p[0], ""))
		})
		add(`ALTER TABLE IF EXISTS (\S+) RENAME TO (\S+)`, (*session).moveTable)
		add(`CREATE OR REPLACE FUNCTION (\S+?)\((.*?)\) RETURNS (\w+(?:\(\d+, \d+\))?) (.*?)AS \$\$(.*)\$\$`, (*session).createFunction)
		add(`CREATE (?:OR (?:REPLACE|ALTER) (?:TEMPORARY )?(?:PROCEDURE|FILE FORMAT)|PIPE IF NOT EXISTS|OR REPLACE PIPE) ([\w."]+)(.*)`, (*session).remember)
		add(`CREATE OR REPLACE STREAM (\S+) ON TABLE (\S+) .*`, func(s *session, ctx context.Context, p []string) (*result, error) {
			return s.duck(ctx, "CREATE OR REPLACE VIEW "+p[1]+" AS FROM "+p[2])
		})
		add(`DROP STREAM (.*)`, func(s *session, ctx context.Context, p []string) (*result, error) {
			return s.duck(ctx, "DROP VIEW "+p[1])
		})
		// DuckDB cannot move a view to another schema, and the migration replaces it anyway.
		add(`ALTER VIEW (IF EXISTS \S+) RENAME TO \S+`, func(s *session, ctx context.Context, p []string) (*result, error) {
			return s.duck(ctx, "DROP VIEW "+p[1])
		})
		add(`ALTER DATABASE SET (DEFAULT_DDL_COLLATION) = '(.*)'`, (*session).remember)
		add(`(?:DROP TABLE IF EXISTS|TRUNCATE) (\S+_inbox)`, (*session).forgetLoads)
		add(`ALTER PIPE (\S+) REFRESH`, (*session).refreshPipe)
		add(`CALL ([\w."]+)\((.*)\)`, (*session).call)
		add(`EXECUTE IMMEDIATE \$\$(.*)\$\$`, func(s *session, ctx context.Context, p []string) (*result, error) {
			return nil, s.runBlock(ctx, p[1], map[string]string{})
		})
		add(`PUT 'file://(.*)' @onceload_uploads/(\S+) .*`, (*session).put)
		add(`PUT 'file://(.*)' '@[\w.]+/(.*)' AUTO_COMPRESS = FALSE OVERWRITE = TRUE`, (*session).putInStage)
		add(`COPY INTO \S+\s+FROM @[\w."]+/(\S*)\s+PATTERN = ('.*')\s+FILE_FORMAT = \(FORMAT_NAME = '(.*?)'\)\s+VALIDATION_MODE = RETURN_ERRORS`,
			(*session).validateStaged)
		add(`COPY INTO (\S+ \(.*?\))\s+FROM \(SELECT [$\d, ]+ FROM @onceload_uploads/(\S+)\)\s(.*)`, (*session).copyUploads)
		add(`COPY INTO (\S+) (\(.*?\))\s+FROM \(\s*SELECT(.*)FROM @[\w."]+/(\S*)\s+\)\s+PATTERN = ('.*')\s+FILE_FORMAT = \(FORMAT_NAME = '(.*?)'\)\s+ON_ERROR = SKIP_FILE.*`,
			(*session).copyStaged)
		add(`(.*)FROM @[\w."]+/(\S*) \(FILE_FORMAT => '(.*?)', PATTERN => ('[^\n]*')\)(.*)`, (*session).queryStaged)
	})
	return allCommands
}

func (s *session) transact(ctx context.Context, parts []string) (*result, error) {
	begins := parts[0] == "BEGIN TRANSACTION"
	if begins == s.inTransaction {
		return nil, nil
	}
	s.inTransaction = begins
	return s.duck(ctx, parts[0])
}

// evaluate gives an expression's value as a literal.
func (s *session) evaluate(ctx context.Context, expression string) (string, error) {
	r, err := s.translated(ctx, "SELECT "+expression)
	if err != nil {
		return "", err
	}
	return literal(r.rows[0][0]), nil
}

func (s *session) set(ctx context.Context, parts []string) (_ *result, err error) {
	s.variables[strings.ToUpper(parts[1])], err = s.evaluate(ctx, parts[2])
	return nil, err
}

func (s *session) createSchema(ctx context.Context, parts []string) (*result, error) {
	return s.duck(ctx, parts[0]+"; USE "+parts[1])
}

func (s *session) useSchema(ctx context.Context, parts []string) (*result, error) {
	return s.duck(ctx, "USE "+unquote(s.variables[strings.ToUpper(parts[1])]))
}

// moveTable copies, since DuckDB cannot change a table's schema.
func (s *session) moveTable(ctx context.Context, parts []string) (*result, error) {
	if _, gone := s.duck(ctx, "FROM "+parts[1]+" LIMIT 0"); gone == nil {
		return s.duck(ctx, fmt.Sprintf("CREATE TABLE %[2]s AS FROM %[1]s; DROP TABLE %[1]s", parts[1], parts[2]))
	}
	return nil, nil
}

var parameter = regexp.MustCompile(`(\w+) (\w+(?:\(\d+, \d+\))?)`)

// createFunction makes a macro that casts its arguments and result as a function would.
// The first argument goes through a lambda, since DuckDB would otherwise copy its expression to each use.
func (s *session) createFunction(ctx context.Context, parts []string) (*result, error) {
	name, body := parts[1], parts[5]
	if strings.HasSuffix(name, "percent_decoded") {
		return s.duck(ctx, "CREATE OR REPLACE MACRO "+name+"(v) AS CASE WHEN contains(v, '%00') THEN v ELSE COALESCE(TRY(url_decode(v)), v) END")
	} else if strings.Contains(parts[4], "JAVASCRIPT") {
		thrown := strings.NewReplacer("throw", "", "+", "||", ";", "").Replace(body)
		return s.duck(ctx, "CREATE OR REPLACE MACRO "+name+"(MESSAGE) AS CASE WHEN MESSAGE IS NOT NULL THEN "+
			"error('JavaScript execution error: Uncaught ' || "+thrown+" || ' in ONCELOAD_FAIL at ...') END")
	}
	var names []string
	var first string
	casts := map[string]string{}
	once := "once_" + name[strings.LastIndex(name, ".")+1:]
	for i, p := range parameter.FindAllStringSubmatch(parts[2], -1) {
		names = append(names, "arg_"+p[1])
		casts[p[1]] = fmt.Sprintf("CAST(arg_%s AS %s)", p[1], p[2])
		if p[2] == "VARCHAR" && p[1] == "v" && strings.HasSuffix(name, "encode_decimal") {
			casts[p[1]] = "TO_VARCHAR(arg_v)"
		}
		if i == 0 && p[1] != "tag" {
			first, casts[p[1]] = casts[p[1]], once
		}
	}
	body, err := s.translate("CAST((" + substitute(body, casts) + ") AS " + parts[3] + ")")
	if err == nil && first != "" {
		first, err = s.translate(first)
		body = fmt.Sprintf("list_transform([%s], lambda %s: %s)[1]", first, once, body)
	}
	if err != nil {
		return nil, err
	}
	return s.duck(ctx, fmt.Sprintf("CREATE OR REPLACE MACRO %s(%s) AS %s", name, strings.Join(names, ", "), body))
}

func folded(name string) string { return strings.ToUpper(strings.ReplaceAll(name, `"`, "")) }

func (s *session) remember(ctx context.Context, parts []string) (*result, error) {
	return s.duck(ctx, "INSERT OR REPLACE INTO sf.objects VALUES ($1, $2)", folded(parts[1]), parts[2])
}

func (s *session) recall(ctx context.Context, name string) (string, error) {
	r, err := s.duck(ctx, "SELECT definition FROM sf.objects WHERE name = $1", folded(name))
	if err != nil || len(r.rows) == 0 {
		return "", fmt.Errorf("%s does not exist (%v)", name, err) //nolint:errorlint // err may be nil
	}
	return r.rows[0][0].(string), nil
}
