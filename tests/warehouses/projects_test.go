package warehouses

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/tests/internal/harness"
)

// project is a dialect's generated scripts, by their paths in its folder.
type project map[string]string

// projects compiles the specs of every case, with each edit that the case makes, and the example specs.
// A step that the dialect refuses is passed over, as a user would have to.
func projects(t *testing.T, dialect string) map[string]project {
	t.Helper()
	compiled := map[string]project{}
	for name, file := range cases(t) {
		archive, err := txtar.ParseFile(file)
		harness.Must(t, err)
		h := newHistory(dialect)
		for _, section := range archive.Files {
			switch words := strings.Fields(section.Name); {
			case strings.HasPrefix(words[0], "specs/"):
				h.specs[words[0]] = section.Data
			case words[0] == "rm":
				delete(h.specs, words[1])
			case words[0] == "run", words[0] == "$":
				h.generate(t)
			}
		}
		if len(h.files) > 0 {
			compiled[name] = h.files
		}
	}
	compiled["examples"] = examples(t, dialect)
	if len(compiled) < len(cases(t))*9/10 {
		t.Fatalf("only %d cases compile for %s", len(compiled), dialect)
	}
	return compiled
}

// examples compiles the example specs, with some more columns in each table that is loaded.
func examples(t *testing.T, dialect string, columns ...string) project {
	t.Helper()
	h := newHistory(dialect)
	files, err := filepath.Glob("../../specs/*.yaml")
	harness.Must(t, err)
	for _, file := range append(files, "../../compiler/testdata/messy.yaml") {
		content, err := os.ReadFile(file)
		harness.Must(t, err)
		spec := string(content)
		for _, name := range columns {
			if !strings.Contains(spec, "derived_from:") && !regexp.MustCompile(`(name|table): `+name+`\b`).MatchString(spec) {
				spec = strings.Replace(spec, "\ncolumns:\n", "\ncolumns:\n  - {name: "+name+", type: string}\n", 1)
			}
		}
		h.specs["specs/"+filepath.Base(file)] = []byte(spec)
	}
	if h.generate(t); len(h.files) == 0 {
		t.Fatalf("the examples do not compile for %s: %v", dialect, h.problems)
	}
	return h.files
}

// history is a project as its specs are edited.
type history struct {
	dialect  string
	specs    map[string][]byte
	compiled []compiler.File
	lock     []byte
	files    project
	problems []compiler.Diagnostic
}

func newHistory(dialect string) *history {
	return &history{dialect: dialect, specs: map[string][]byte{}, files: project{}}
}

func (h *history) generate(t *testing.T) {
	t.Helper()
	in := compiler.Input{
		Settings: []byte("dialects: [" + h.dialect + "]\nschema: warehouse\nstaging_schema: staging\n"),
		Lock:     h.lock, Allow: []string{"drop-column", "drop-table", "change-type", "rebuild"},
	}
	for _, name := range slices.Sorted(maps.Keys(h.specs)) {
		in.Specs = append(in.Specs, compiler.File{Path: name, Content: h.specs[name]})
	}
	if slices.EqualFunc(in.Specs, h.compiled, func(a, b compiler.File) bool { return string(a.Content) == string(b.Content) }) {
		return
	}
	h.compiled = in.Specs
	out, err := compiler.Compile(in)
	harness.Must(t, err)
	if h.problems = out.Diagnostics; len(out.Files) == 0 {
		return
	}
	maps.DeleteFunc(h.files, func(name, _ string) bool { return !strings.HasPrefix(name, "migrations/V") })
	for _, f := range out.Files {
		if name, ours := strings.CutPrefix(f.Path, h.dialect+"/"); ours {
			h.files[name] = string(f.Content)
		} else if f.Path == compiler.LockName {
			h.lock = f.Content
		}
	}
}
