// Package shipping checks the ways in which onceload reaches its users.
package shipping

import (
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	modzip "golang.org/x/mod/zip"
)

const root = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sourceFile is a path in the repository.
type sourceFile string

func (f sourceFile) Path() string                 { return string(f) }
func (f sourceFile) Lstat() (fs.FileInfo, error)  { return os.Lstat(filepath.Join(root, f.Path())) }
func (f sourceFile) Open() (io.ReadCloser, error) { return os.Open(filepath.Join(root, f.Path())) }

// go install ...@version builds from this zip, and one refused file spoils all of it.
func TestTheModuleZipHoldsEveryFile(t *testing.T) {
	listed, err := exec.Command("git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate").Output()
	must(t, err)
	var files []modzip.File
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		// Git still lists a file whose removal is not staged.
		if _, err := sourceFile(name).Lstat(); !os.IsNotExist(err) {
			files = append(files, sourceFile(name))
		}
	}
	checked, err := modzip.CheckFiles(files)
	must(t, err)
	for _, omitted := range checked.Omitted {
		// The type checker is a module of its own, so that nobody who installs onceload fetches its analyser.
		if !strings.HasPrefix(omitted.Path, "tests/bigquery/typecheck/") {
			t.Errorf("the zip leaves out %v", omitted)
		}
	}
	if len(checked.Valid) == 0 {
		t.Error("the zip is empty")
	}
}

func TestGoModHasNothingThatGoInstallRefuses(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	must(t, err)
	mod, err := modfile.Parse("go.mod", text, nil)
	must(t, err)
	if len(mod.Replace) > 0 || len(mod.Exclude) > 0 {
		t.Errorf("go.mod has %d replace and %d exclude directives; remove them", len(mod.Replace), len(mod.Exclude))
	}
}
