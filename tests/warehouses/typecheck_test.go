//go:build bigquery

package warehouses

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

// The checker is the module in tests/bigquery/typecheck, which make check-bigquery-sql builds.
func TestGoogleSQLAcceptsEveryCase(t *testing.T) {
	root := t.TempDir()
	var folders []string
	for name, files := range projects(t, "bigquery") {
		folders = append(folders, name)
		for path, sql := range files {
			harness.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name, path)), 0o750))
			harness.Must(t, os.WriteFile(filepath.Join(root, name, path), []byte(sql), 0o600))
		}
	}
	checker := exec.CommandContext(t.Context(), os.Getenv("ONCELOAD_TEST_TYPECHECK"), folders...)
	checker.Dir = root
	out, err := checker.CombinedOutput()
	t.Log(string(out))
	harness.Must(t, err)
}
