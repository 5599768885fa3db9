// Package warehouses checks the SQL of BigQuery and Redshift as far as that can be done without them.
package warehouses

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

var all = flag.Bool("warehouses.all", false, "play every case and pattern that applies, and not only a sample")

func TestMain(m *testing.M) {
	harness.SeedProperties(1)
	harness.Main(m)
}

// cases gives each case's file by its name, as core/two-batches.
func cases(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob("../cases/*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	named := map[string]string{}
	for _, file := range files {
		named[strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "../cases/"), ".txtar")] = file
	}
	return named
}
