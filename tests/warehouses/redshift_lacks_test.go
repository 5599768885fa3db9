package warehouses

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/onceload/onceload/internal/plan/script"
)

// PostgreSQL executes much that Redshift refuses. The rules here are from Redshift's developer guide.

var (
	redshiftFunctions = strings.Fields(`abs btrim chr convert_timezone count current_setting date_trunc dateadd datediff dense_rank first_value
		floor from_varbyte getdate json_array_length json_extract_array_element_text json_extract_path_text lag lead left length lower
		lpad ltrim max md5 min mod octet_length position regexp_replace regexp_substr repeat replace round row_number rpad rtrim sign split_part strpos
		strtol substring sum timezone to_char to_varbyte translate upper`)
	redshiftTypes = strings.Fields(`bool date float8 int4 int8 interval numeric time timestamp timestamptz varbyte varchar`)
	// redshiftOnlyWords are reserved there, and plain names on PostgreSQL.
	redshiftOnlyWords = regexp.MustCompile(`^(backup|connect|credentials|delta|disable|enable|encode|explicit|identity|ignore|minus|new|off|offline|oid|old|open|` +
		`percent|permissions|pivot|raw|recover|respect|restore|snapshot|start|sysdate|system|tag|top|unnest|wallet|without)$`)
	// sortKey is the one clause that PostgreSQL's parser lacks.
	sortKey = regexp.MustCompile(` SORTKEY \(.*\)$`)
)

func TestRedshiftHasEveryConstruct(t *testing.T) {
	t.Parallel()
	compiled := map[string]project{"examples": examples(t, "redshift")}
	if *all {
		compiled = projects(t, "redshift")
	}
	seen := map[string]bool{}
	for name, files := range compiled {
		for path, text := range files {
			for _, statement := range script.Parse(name+"/"+path, text) {
				if seen[statement.SQL] {
					continue
				}
				seen[statement.SQL] = true
				if err := lacking(sortKey.ReplaceAllString(statement.SQL, "")); err != nil {
					t.Errorf("%s:%d: %v", statement.File, statement.Line, err)
				}
			}
		}
	}
}

func TestWhatRedshiftLacksIsRefused(t *testing.T) {
	t.Parallel()
	for _, statement := range []string{
		"SELECT a IS DISTINCT FROM b", "SELECT (a, b) = (1, 2)", "SELECT ARRAY[1]", "SELECT a[1]", "SELECT 1 FROM generate_series(1, 2)",
		"SELECT 1 FROM t, LATERAL (SELECT 1) AS l", "SELECT * FROM (VALUES (1)) AS v", "SELECT DISTINCT ON (a) a FROM t",
		"INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING", "MERGE INTO t USING s ON TRUE WHEN MATCHED THEN DELETE", "TRUNCATE t",
		"CREATE INDEX i ON t (a)", `SELECT a COLLATE "C"`, "DO $$ BEGIN END $$", "SELECT CURRENT_TIMESTAMP", "SELECT now()", "SELECT string_agg(a, ',')",
		"SELECT substr(a, 1)", "SELECT COUNT(*) FILTER (WHERE a)", "SELECT SUM(a ORDER BY a)", "SELECT SUM(a) OVER (ORDER BY b)",
		"SELECT 1 FROM t WINDOW w AS ()", "DELETE FROM t AS u", "WITH a AS (WITH b AS (SELECT 1) SELECT 1) SELECT 1",
		"SELECT 1 FROM (WITH RECURSIVE a (n) AS (SELECT 1) SELECT 1) AS s", "ALTER TABLE t ALTER COLUMN a SET NOT NULL", "ALTER TABLE t ALTER COLUMN a TYPE date",
		"ALTER TABLE t ADD COLUMN IF NOT EXISTS a date", "ALTER TABLE t ADD COLUMN a date, ADD COLUMN b date", "CREATE TABLE IF NOT EXISTS t AS SELECT 1",
		"CREATE TABLE t (a jsonb)", "CREATE TABLE t (a text)", "CREATE TABLE t (a date CHECK (a IS NULL))", "SELECT 1 AS snapshot", "SELECT regexp_replace(a, b, '')",
		"SELECT a FROM (SELECT 'x' AS a) AS s", "CREATE FUNCTION f(a date) RETURNS date AS $$ SELECT a $$ LANGUAGE sql",
		"CREATE FUNCTION f() RETURNS date AS $$ SELECT MAX($1) FROM t $$ LANGUAGE sql",
	} {
		if _, err := pg.Parse(statement); err != nil || lacking(statement) == nil {
			t.Errorf("%s is not refused for what Redshift lacks (%v)", statement, err)
		}
	}
}

func lacking(statement string) error {
	tree, err := pg.Parse(statement)
	if err != nil {
		return err
	}
	tokens, err := pg.Scan(statement)
	for _, token := range tokens.GetTokens() {
		if word := statement[token.Start:token.End]; redshiftOnlyWords.MatchString(word) {
			return fmt.Errorf("%s is reserved", word)
		}
	}
	return errors.Join(err, protorange.Range(tree.ProtoReflect(), func(path protopath.Values) error {
		if node, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if what := lackOf(node.Interface(), path.Path.String()); what != "" {
				return errors.New("Redshift lacks " + what)
			}
		}
		return nil
	}))
}

func lackOf(node protoreflect.ProtoMessage, path string) string {
	switch n := node.(type) {
	case *pg.RowExpr, *pg.A_ArrayExpr, *pg.A_Indirection, *pg.RangeFunction, *pg.OnConflictClause, *pg.MergeStmt, *pg.TruncateStmt,
		*pg.IndexStmt, *pg.CollateClause, *pg.DoStmt, *pg.SQLValueFunction:
		return fmt.Sprintf("this use of %T", n)
	case *pg.A_Expr:
		return when(n.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT || n.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT, "IS DISTINCT FROM")
	case *pg.Constraint:
		return when(n.Contype == pg.ConstrType_CONSTR_CHECK, "CHECK")
	case *pg.TypeName:
		return when(!slices.Contains(redshiftTypes, lastName(n.Names)), "the type "+lastName(n.Names))
	case *pg.DeleteStmt:
		return when(n.Relation.Alias != nil, "an alias in DELETE")
	case *pg.CreateTableAsStmt:
		return when(n.IfNotExists, "IF NOT EXISTS in CREATE TABLE AS")
	case *pg.AlterTableStmt:
		change := n.Cmds[0].GetAlterTableCmd()
		return when(len(n.Cmds) > 1 || change.MissingOk || change.Subtype != pg.AlterTableType_AT_AddColumn && change.Subtype != pg.AlterTableType_AT_DropColumn, "this ALTER TABLE")
	case *pg.WithClause:
		return when(strings.Contains(path, "ctequery") || n.Recursive && strings.Contains(path, "subquery"), "a nested WITH")
	case *pg.RangeSubselect:
		return when(n.Lateral || slices.ContainsFunc(n.Subquery.GetSelectStmt().TargetList, isUntyped), "LATERAL, or a type for a subquery's literal")
	case *pg.SelectStmt:
		onTable := len(n.ValuesLists) > 0 && strings.Contains(path, "subquery")
		return when(onTable || len(n.WindowClause) > 0 || len(n.DistinctClause) > 0 && n.DistinctClause[0].Node != nil, "VALUES as a table, WINDOW and DISTINCT ON")
	case *pg.FuncCall:
		return lackOfCall(n)
	case *pg.CreateFunctionStmt:
		return lackOfFunction(n)
	}
	return ""
}

func lackOfCall(call *pg.FuncCall) string {
	const rowsFrame = 4
	switch name := lastName(call.Funcname); {
	case !slices.Contains(redshiftFunctions, name) && !strings.HasPrefix(name, "onceload_"):
		return "the function " + name
	case call.AggFilter != nil || len(call.AggOrder) > 0:
		return "FILTER and ORDER BY in an aggregate"
	case strings.HasPrefix(name, "regexp_") && call.Args[1].GetAConst() == nil:
		return "a pattern that is no literal"
	case len(call.Over.GetOrderClause()) > 0 && !slices.Contains([]string{"row_number", "dense_rank", "lag", "lead"}, name):
		return when(call.Over.FrameOptions&rowsFrame == 0, "a default frame")
	}
	return ""
}

func lackOfFunction(function *pg.CreateFunctionStmt) string {
	if slices.ContainsFunc(function.Parameters, func(p *pg.Node) bool { return p.GetFunctionParameter().Name != "" }) {
		return "names for arguments"
	}
	for _, option := range function.Options {
		if option := option.GetDefElem(); option.Defname == "as" {
			body := lastName(option.Arg.GetList().Items)
			if err := lacking(body); err != nil {
				return "what this body has: " + err.Error()
			}
			tree, _ := pg.Parse(body) // lacking has parsed it
			return when(len(tree.Stmts[0].Stmt.GetSelectStmt().FromClause) > 0, "FROM in a function")
		}
	}
	return "a function without a body"
}

func isUntyped(target *pg.Node) bool {
	value := target.GetResTarget().GetVal().GetAConst()
	return value != nil && (value.Isnull || value.GetSval() != nil)
}

func lastName(names []*pg.Node) string { return names[len(names)-1].GetString_().GetSval() }

func when(lacks bool, what string) string {
	if lacks {
		return what
	}
	return ""
}
