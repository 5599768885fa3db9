package migrations

import (
	"os"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const (
	first  = "sql/duckdb/migrations/V0001__create_t.sql"
	second = "sql/duckdb/migrations/V0002__add_t_n.sql"
)

func twoMigrations(t *testing.T) *harness.Project {
	p := harness.NewProject(t, harness.DuckDB)
	p.Write("specs/t.yaml", plain)
	p.Call("generate")
	p.Write("specs/t.yaml", plain+"  - {name: n, type: integer}\n")
	p.Call("generate")
	return p
}

func TestMigrationsAreFrozen(t *testing.T) {
	t.Parallel()
	for says, damage := range map[string]func(p *harness.Project){
		"was edited": func(p *harness.Project) { p.Write(second, p.Read(second)+"\n") },
		"is missing": func(p *harness.Project) { p.Remove(second) },
		"reordered": func(p *harness.Project) {
			p.Write(strings.Replace(second, "0002", "0000", 1), p.Read(second))
			p.Remove(second)
		},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			p := twoMigrations(t)
			damage(p)
			for _, command := range []string{"check", "generate", "migrate"} {
				p.MustSay(p.Exits(1, command), says, "add_t_n.sql")
			}
		})
	}
}

func TestLineEndingsAreNoEdit(t *testing.T) {
	t.Parallel()
	p := twoMigrations(t)
	for _, name := range []string{first, second, "specs/t.yaml", "sql/duckdb/t/merge.sql", "sql/onceload.lock", "sql/manifest.json"} {
		p.Write(name, strings.ReplaceAll(p.Read(name), "\n", "\r\n"))
	}
	p.Call("check")
	p.Write("landing/a.csv", "id,ts,v\n1,1,x\n")
	p.Call("run")
	p.Want("t", "id,v", "1,x")
}

func TestDryRunsWriteNothing(t *testing.T) {
	t.Parallel()
	p := twoMigrations(t)
	p.Write("landing/a.csv", "id,ts,v\n1,1,x\n2,1,y\n3,bad,z\n")
	p.MustSay(p.Call("migrate", "--dry-run"), "would apply V0001", "would apply V0002")
	if counts := p.Summary(p.Call("run", "--dry-run", "--json"))["t"]; counts.Inserted != 2 || counts.Rejected != 1 {
		t.Errorf("dry run: %+v", counts)
	}
	if _, err := os.Stat(p.Path("warehouse.duckdb")); err == nil {
		t.Error("a dry run made the database")
	}
	p.MustSay(p.Exits(1, "run", "--no-migrate"), "V0001", "onceload migrate")
}

func TestDialectsComeAndGo(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, harness.Postgres)
	use := func(dialects, spec string, args ...string) harness.Result {
		p.Write("onceload.yaml", "dialects: ["+dialects+"]\n")
		p.Write("specs/t.yaml", spec)
		return p.Try(append([]string{"generate"}, args...)...)
	}
	use("duckdb", plain)
	use("duckdb", plain+"  - {name: n, type: integer}\n")
	p.MustSay(p.Exits(1, "run"), "no SQL for postgres")
	p.MustSay(use("duckdb, postgres", plain+"  - {name: n, type: integer}\n"), "postgres/migrations/V0003__create_t.sql")
	p.Write("landing/a.csv", "id,ts,v,n\n1,1,x,5\n")
	p.Call("run")

	p.MustSay(use("duckdb", plain+"  - {name: m, type: integer, renamed_from: n}\n"), "removed sql/postgres/t/merge.sql")
	p.MustSay(use("duckdb, postgres", plain+"  - {name: m, type: integer}\n"), "postgres/migrations/V0005__rename_t_m.sql")
	p.Call("check")
	p.Call("run")
	p.Want("t", "id,m", "1,5")
}

type buildResult struct {
	OK          bool
	Diagnostics []struct {
		File, Code string
		Line       int
	}
}

func TestFormatsForPrograms(t *testing.T) {
	t.Parallel()
	p := twoMigrations(t)
	p.Write("specs/t.yaml", plain)
	p.MustSay(p.Exits(1, "check", "--format", "github"), "::error file=specs/t.yaml,line=1,col=8,endColumn=9,title=drop-column::t: drop column n")
	result := harness.Decode[buildResult](t, p.Exits(1, "generate", "--format", "json"))
	if result.OK || len(result.Diagnostics) != 1 || result.Diagnostics[0].Code != "drop-column" || result.Diagnostics[0].Line != 1 {
		t.Errorf("got %+v", result)
	}
	p.MustSay(p.Call("diff", "--format", "json"), `"allow": "drop-column:t.n"`, `"rewrites_rows": true`)
	p.Exits(1, "generate", "--allow", "drop-column:t.other")
	p.Exits(2, "generate", "--allow", "everything")
	if !harness.Decode[buildResult](t, p.Call("generate", "--format", "json", "--allow", "drop-column:t.n")).OK {
		t.Error("consent was refused")
	}
	if sql := p.Read("sql/duckdb/migrations/V0003__drop_t_n.sql"); !strings.Contains(sql, "-- Allowed: drop-column:t.n\n") {
		t.Errorf("the consent is not recorded:\n%s", sql)
	}
}
