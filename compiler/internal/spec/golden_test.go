package spec

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"golang.org/x/tools/txtar"

	"github.com/onceload/onceload/compiler/internal/table"
)

const casesDir = "testdata/cases"

// testCase is a project: a txtar file in casesDir. Those named valid-* also record their model.
type testCase struct {
	name     string
	settings File
	specs    []File
}

func (c testCase) valid() bool { return strings.HasPrefix(c.name, "valid-") }

func readCases(t testing.TB) []testCase {
	t.Helper()
	paths, err := filepath.Glob(casesDir + "/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases in %s: %v", casesDir, err)
	}
	var cases []testCase
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		c := testCase{name: strings.TrimSuffix(filepath.Base(path), ".txtar")}
		for _, f := range archive.Files {
			if f.Name == "onceload.yaml" {
				c.settings = File{f.Name, f.Data}
			} else {
				c.specs = append(c.specs, File{f.Name, f.Data})
			}
		}
		cases = append(cases, c)
	}
	return cases
}

func TestCases(t *testing.T) {
	golden := goldie.New(t, goldie.WithFixtureDir(casesDir))
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			project, found := Parse(c.settings, c.specs)
			var out strings.Builder
			for _, d := range found {
				fmt.Fprintf(&out, "%s\n\n", d)
				if d.Line == 0 || d.Column == 0 || d.Fix == "" {
					t.Errorf("no place or no fix: %s", d)
				}
			}
			if c.valid() {
				out.WriteString(describe(t, project))
			}
			golden.Assert(t, c.name, []byte(out.String()))
		})
	}
}

// describe prints a project without its places.
func describe(t *testing.T, project table.Project) string {
	t.Helper()
	project.Settings.At.Text = ""
	out := fmt.Sprintf("%+v\n", project.Settings)
	for _, tbl := range project.Tables {
		text, err := json.MarshalIndent(tbl, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		out += fmt.Sprintf("%s\nadopt: %v, silenced: %q, tests: %#v\n", text, tbl.Adopt, tbl.Silenced, tbl.Tests)
	}
	return out
}

func TestNoGoldenFileIsOrphaned(t *testing.T) {
	known := map[string]bool{}
	for _, c := range readCases(t) {
		known[c.name+".txtar"], known[c.name+".golden"] = true, true
	}
	paths, err := filepath.Glob(casesDir + "/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if !known[filepath.Base(path)] {
			t.Errorf("%s belongs to no case", path)
		}
	}
}
