package compiler_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"golang.org/x/tools/txtar"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/author/review"
)

const allDialects = "dialects: [duckdb, postgres, snowflake, spark]\n"

const warehouses = "dialects: [bigquery, redshift]\nschema: warehouse\nstaging_schema: staging\n"

func compile(t *testing.T, in compiler.Input) compiler.Output {
	t.Helper()
	out, err := compiler.Compile(in)
	if err != nil || len(out.Diagnostics) > 0 {
		t.Fatalf("compile: %v %v", err, out.Diagnostics)
	}
	return out
}

func fileNamed(out compiler.Output, name string) []byte {
	for _, f := range out.Files {
		if f.Path == name {
			return f.Content
		}
	}
	return nil
}

func migrationsOf(out compiler.Output) []compiler.File {
	return slices.DeleteFunc(slices.Clone(out.Files), func(f compiler.File) bool { return !strings.Contains(f.Path, "/migrations/V") })
}

// assertFolder holds files against a folder under golden/, in which there must be no others.
func assertFolder(t *testing.T, name string, files []compiler.File) {
	t.Helper()
	folder := filepath.Join("..", "golden", name)
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
	}
	golden := goldie.New(t, goldie.WithFixtureDir(folder), goldie.WithNameSuffix(""))
	for _, f := range files {
		golden.Assert(t, f.Path, f.Content)
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !slices.ContainsFunc(files, func(f compiler.File) bool { return f.Path == name }) {
			t.Errorf("nothing gives %s any more; run make golden", path.Join(folder, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func examples(t *testing.T) compiler.Input {
	t.Helper()
	names, err := fs.Glob(os.DirFS(".."), "specs/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	in := compiler.Input{Settings: []byte(allDialects)}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		in.Specs = append(in.Specs, compiler.File{Path: name, Content: content})
	}
	return in
}

func TestGoldenExamples(t *testing.T) {
	assertFolder(t, "examples", compile(t, examples(t)).Files)
}

// Databricks has Spark's scripts, so only what differs is kept.
func TestGoldenDatabricks(t *testing.T) {
	in := examples(t)
	in.Settings = []byte("dialects: [spark, databricks]\ndatabricks: {continuous: true}\n")
	out := compile(t, in)
	assertFolder(t, "databricks", slices.DeleteFunc(slices.Clone(out.Files), func(f compiler.File) bool {
		name, own := strings.CutPrefix(f.Path, "databricks/")
		return !own || bytes.Equal(f.Content, fileNamed(out, "spark/"+name)) || strings.Contains(name, "R__") || path.Base(name) == "ddl.sql"
	}))
}

// BigQuery needs schemas, so it has a folder of its own, and Redshift is shown with them too.
func TestGoldenWarehouses(t *testing.T) {
	in := examples(t)
	messy, err := os.ReadFile("testdata/messy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	in.Settings, in.Specs = []byte(warehouses), append(in.Specs, compiler.File{Path: "specs/messy.yaml", Content: messy})
	assertFolder(t, "warehouses", slices.DeleteFunc(compile(t, in).Files, func(f compiler.File) bool { return !strings.HasSuffix(f.Path, ".sql") }))
}

// The views and functions of a spec that uses every kind of clean-up.
func TestGoldenCleanUp(t *testing.T) {
	spec, err := os.ReadFile("testdata/messy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	out := compile(t, compiler.Input{Settings: []byte(allDialects), Specs: []compiler.File{{Path: "specs/messy.yaml", Content: spec}}})
	assertFolder(t, "messy", slices.DeleteFunc(out.Files, func(f compiler.File) bool { return !strings.Contains(f.Path, "/migrations/") }))
}

// evolve compiles each version of the table in testdata against the lock of the one before.
func evolve(t *testing.T) []compiler.Output {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/evolution.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var outputs []compiler.Output
	var lock []byte
	for _, version := range archive.Files {
		out := compile(t, compiler.Input{
			Settings: []byte(allDialects), Specs: []compiler.File{{Path: "specs/orders.yaml", Content: version.Data}},
			Lock: lock, Allow: strings.Fields(version.Name)[1:],
		})
		outputs, lock = append(outputs, out), fileNamed(out, compiler.LockName)
	}
	return outputs
}

func TestGoldenEvolution(t *testing.T) {
	var files []compiler.File
	var text, markdown bytes.Buffer
	for _, out := range evolve(t) {
		files = append(files, migrationsOf(out)...)
		review.Text(&text, out.Changes)
		review.Markdown(&markdown, out.Changes)
		markdown.WriteString("\n")
	}
	assertFolder(t, "evolution", append(files,
		compiler.File{Path: "diff.txt", Content: text.Bytes()}, compiler.File{Path: "diff.md", Content: markdown.Bytes()}))
}

// The migration that changes a derived table, which on Snowflake is a dynamic one, and the table's definition after it.
func TestGoldenDerived(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/derived.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var out compiler.Output
	for specs := range slices.Chunk(archive.Files, 2) {
		in := compiler.Input{Settings: []byte("dialects: [duckdb, postgres, snowflake, spark]\nsnowflake: {warehouse: loading}\n"), Lock: fileNamed(out, compiler.LockName)}
		for _, spec := range specs {
			in.Specs = append(in.Specs, compiler.File{Path: "specs/" + path.Base(spec.Name), Content: spec.Data})
		}
		out = compile(t, in)
	}
	assertFolder(t, "derived", slices.DeleteFunc(out.Files, func(f compiler.File) bool {
		return !strings.Contains(f.Path, "/V0002") && path.Base(f.Path) != "definition.sql"
	}))
}

func TestAddingAColumnAddsAFewLines(t *testing.T) {
	const few = 8
	outputs := evolve(t)
	for _, f := range outputs[1].Files {
		if !strings.Contains(f.Path, "/orders/") {
			continue
		}
		left := map[string]int{}
		for line := range strings.Lines(string(fileNamed(outputs[0], f.Path))) {
			left[line]++
		}
		for line := range strings.Lines(string(f.Content)) {
			left[line]--
		}
		differing := 0
		for _, n := range left {
			differing += max(n, -n)
		}
		if differing > few || differing == 0 && path.Base(f.Path) == "merge.sql" {
			t.Errorf("%s differs in %d lines", f.Path, differing)
		}
	}
}

func TestCompilingAgainChangesNothing(t *testing.T) {
	in := examples(t)
	first := compile(t, in)
	in.Lock = fileNamed(first, compiler.LockName)
	slices.Reverse(in.Specs)
	second := compile(t, in)
	if len(second.Changes) > 0 || len(migrationsOf(second)) > 0 {
		t.Fatalf("found changes %v and %d migrations", second.Changes, len(migrationsOf(second)))
	}
	for _, f := range second.Files {
		if !bytes.Equal(f.Content, fileNamed(first, f.Path)) {
			t.Errorf("%s differs", f.Path)
		}
	}
}

// Flyway, schemachange and snow sql treat scripts as templates, even inside literals and comments.
func TestNoScriptHoldsATemplate(t *testing.T) {
	for _, f := range compile(t, examples(t)).Files {
		for _, opener := range []string{"{{", "{%", "{#", "${", "<%", "&z"} {
			if path.Ext(f.Path) == ".sql" && bytes.Contains(f.Content, []byte(opener)) {
				t.Errorf("%s holds %s", f.Path, opener)
			}
		}
	}
}
