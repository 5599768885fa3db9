package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func projectWithOwnCache(t *testing.T, dialect string) *harness.Project {
	t.Helper()
	p := harness.NewProject(t, harness.DuckDB)
	cache := t.TempDir()
	p.Env = append(p.Env, "XDG_CACHE_HOME="+cache, "HOME="+cache)
	p.Write("onceload.yaml", "dialects: ["+dialect+"]\n")
	return p
}

// A project of this size compiles only the tables that an edit can reach, and must end as a whole compile would.
func TestGenerateInALargeProject(t *testing.T) {
	t.Parallel()
	p := projectWithOwnCache(t, "postgres")
	spec := func(i int) string {
		return fmt.Sprintf("table: t%d\nsource: {path: 't%[1]d/*.csv'}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n", i)
	}
	for i := range 51 {
		p.Write(fmt.Sprintf("specs/t%d.yaml", i), spec(i))
	}
	p.Call("generate")
	const merge = "sql/postgres/t7/merge.sql"
	want := p.Read(merge)
	for _, step := range []struct {
		name, says string
		do         func()
	}{
		{"an edit", "add_t1_note", func() { p.Write("specs/t1.yaml", spec(1)+"  - {name: note, type: string}\n") }},
		{"no edit", "up to date", func() {}},
		{"a script edited by hand", "wrote 1 file", func() { p.Write(merge, want+"-- mine\n") }},
		{"a lost script", "wrote 1 file", func() { p.Remove(merge) }},
		{"an edited plan", "wrote 1 file", func() {
			p.Write("sql/manifest.json", strings.Replace(p.Read("sql/manifest.json"), "t7/merge.sql ", "t8/merge.sql ", 1))
		}},
		{"a removed spec", "removed sql/postgres/t2/merge.sql", func() { p.Remove("specs/t2.yaml") }},
	} {
		step.do()
		if result := p.Call("generate", "--allow", "drop-table"); !result.Says(step.says) || p.Read(merge) != want {
			t.Fatalf("after %s, want %q and the other scripts as they were:\n%s", step.name, step.says, result)
		}
		p.Call("check")
	}
}

func TestCheckParsesWhatGenerateSkims(t *testing.T) {
	t.Parallel()
	p := projectWithOwnCache(t, "duckdb")
	columns := ""
	for i := range 50 {
		columns += fmt.Sprintf("  - {name: c%d, type: integer}\n", i)
		p.Write(fmt.Sprintf("specs/t%d.yaml", i), fmt.Sprintf("table: t%d\nsource: {path: 't%[1]d/*.csv'}\nwrite: append\ncolumns:\n%s", i, columns))
	}
	const left = "to onceload check"
	if result := p.Call("generate"); result.Exit != 0 || !result.Says(left) {
		t.Errorf("want generate to say what it left:\n%s", result)
	}
	if result := p.Call("check"); result.Exit != 0 || result.Says(left) {
		t.Errorf("want check to leave nothing:\n%s", result)
	}
}
