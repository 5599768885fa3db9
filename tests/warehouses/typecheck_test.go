//go:build bigquery

package warehouses

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestGoogleSQLAcceptsTheGoldenFiles(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob("../../golden/*/bigquery")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	typecheck(t, ".", folders...)
}

func TestGoogleSQLAcceptsTheCases(t *testing.T) {
	t.Parallel()
	for name, files := range projects(t, "bigquery") {
		// Only these reach the migrations that golden files lack.
		if *all || len(files.migrations()) > 1 {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				typecheck(t, files.write(t), ".")
			})
		}
	}
}

// On BigQuery an alias hides a column of the same name.
func TestColumnsMayBeNamedLikeAliases(t *testing.T) {
	t.Parallel()
	alias := regexp.MustCompile(`(?m)(?:(?:FROM|JOIN|USING|INTO|UPDATE) \S+|^ *\)) AS ([a-z]\w*)(?: |\)|;|$)|(?:WITH|RECURSIVE|\),|^) ?([a-z]\w*) AS \($`)
	names := map[string]bool{}
	for _, sql := range examples(t, "bigquery") {
		for _, found := range alias.FindAllStringSubmatch(sql, -1) {
			names[found[1]+found[2]] = true
		}
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return strings.HasPrefix(name, "onceload_") })
	if !names["t"] || !names["typed"] {
		t.Fatalf("the aliases were not found: %v", names)
	}
	typecheck(t, examples(t, "bigquery", slices.Sorted(maps.Keys(names))...).write(t), ".")
}

// typecheck runs the module in tests/bigquery/typecheck, which make check-bigquery-sql builds.
func typecheck(t *testing.T, in string, folders ...string) {
	t.Helper()
	checker := exec.CommandContext(t.Context(), os.Getenv("ONCELOAD_TEST_TYPECHECK"), folders...)
	checker.Dir = in
	out, err := checker.CombinedOutput()
	t.Log(string(out))
	harness.Must(t, err)
}

func (p project) migrations() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(p)), func(path string) bool { return !strings.HasPrefix(path, "migrations/V") })
}

func (p project) write(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for path, sql := range p {
		harness.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, path)), 0o750))
		harness.Must(t, os.WriteFile(filepath.Join(folder, path), []byte(sql), 0o600))
	}
	return folder
}
