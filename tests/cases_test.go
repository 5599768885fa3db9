package tests

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

// notOnSpark says why a case cannot apply. tests/spark/testdata has one of the same name in its place.
var notOnSpark = map[string]string{
	"evolving/adopt":              "Delta Lake has no primary keys",
	"evolving/adopt-refuses-loss": "its own SQL is not Spark's",
	"evolving/change-type":        "a migration that fails does not undo the earlier ones",
}

func TestCases(t *testing.T) {
	t.Parallel()
	harness.Must(t, fs.WalkDir(os.DirFS("cases"), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.TrimSuffix(file, ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
				if why := notOnSpark[name]; why != "" && engine.Name == harness.Spark.Name {
					t.Skip(why)
				}
				harness.PlayCase(t, engine, path.Join("cases", file))
			})
		})
		return nil
	}))
}
