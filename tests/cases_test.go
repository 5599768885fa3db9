package tests

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestCases(t *testing.T) {
	t.Parallel()
	harness.Must(t, fs.WalkDir(os.DirFS("cases"), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		t.Run(strings.TrimSuffix(file, ".txtar"), func(t *testing.T) {
			t.Parallel()
			harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
				harness.PlayCase(t, engine, path.Join("cases", file))
			})
		})
		return nil
	}))
}
