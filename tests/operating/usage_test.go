package operating

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestWrongUsageExitsTwo(t *testing.T) {
	t.Parallel()
	p := project(t, harness.DuckDB, keyed)
	for _, args := range [][]string{
		{"frobnicate"}, {"run", "--nope"}, {"run", "nope"}, {"run", "--files", "["}, {"query"}, {"unload", "t"},
		{"purge", "--older-than", "soon"}, {"diff", "--format", "pdf"}, {"-C", "nowhere", "check"}, {"run", "--db", "mysql://x"},
	} {
		p.MustSay(p.Exits(2, args...), "--help")
	}
	p.Call("--version")
	p.Call("-C", "specs/..", "check")
}

func TestPasswordsStayOutOfErrors(t *testing.T) {
	t.Parallel()
	p := project(t, harness.Postgres, keyed)
	server := p.DB[len("postgres://postgres@"):]
	for _, address := range []string{
		"postgres://nobody:hunter2@" + server, "postgres://nobody:hunter2%zz@" + server,
		"postgres://nobody@" + server + "?password=hunter2&sslmode=bogus", "mysql://nobody:hunter2@" + server,
	} {
		p.DB = address
		for _, args := range [][]string{{"run"}, {"query", "SELECT 1"}} {
			if result := p.Try(args...); result.Exit == 0 || result.Says("hunter2") {
				t.Errorf("with %s\n%s", address, result)
			}
		}
	}
	if help := p.Call("run", "--help"); help.Says("hunter2") {
		t.Error("the help shows the address")
	}
}

func TestQueryKeepsTypesAndDigits(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := harness.NewProject(t, engine)
		p.MustSay(p.Call("query", "--json", `SELECT CAST('12345678901234567890.10' AS DECIMAL(30,2)) AS d, TRUE AS b, NULL AS n, '1' AS s,
			CAST('{"a": 1.10}' AS JSON) AS j, CAST('NaN' AS FLOAT8) < 0 AS f, TIMESTAMPTZ '2025-01-31 10:00:00+02' AS t, DATE '2025-02-01' AS day; -- done`),
			`{"d": 12345678901234567890.10, "b": true, "n": null, "s": "1", "j": {"a": 1.10}, "f": false, "t": "2025-01-31 08:00:00+00", "day": "2025-02-01"}`)
		p.MustSay(p.Call("query", "--json", "SELECT 1 AS a WHERE FALSE"), "[]")
		p.MustSay(p.Call("query", "SELECT 'a' || chr(27) || '[2J' AS text, NULL AS nothing"), `a\x1b[2J  NULL`)
		p.MustSay(p.Exits(1, "query", "SELECT * FROM absent"), "absent")
	})
}
