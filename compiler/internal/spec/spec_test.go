package spec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/table"
)

const plainSpec = `table: sales
description: |
  Größe, in two
  lines.
source:
  path: "*.csv"
  delimiter: "\t"
columns:
  - name: id
    type: integer
    required: true
  - {name: at, type: timestamp, from: Sold at}
  - {name: paid, type: timestamp, from: Sold at}
business_key: [id]
order_by: [at]
`

func parseOne(text string) (table.Project, []diag.Diagnostic) {
	return Parse(File{}, []File{{"specs/t.yaml", []byte(text)}})
}

func modelOf(t *testing.T, text string) string {
	t.Helper()
	project, found := parseOne(text)
	if len(found) > 0 || len(project.Tables) != 1 {
		t.Fatalf("got %d tables and %v", len(project.Tables), found)
	}
	model, err := json.Marshal(project.Tables)
	if err != nil {
		t.Fatal(err)
	}
	return string(model)
}

func TestSpecsAsPeopleSaveThem(t *testing.T) {
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plainSpec) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited("\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := modelOf(t, plainSpec)
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + plainSpec,
		"CRLF":             edited("\n", "\r\n"),
		"CR":               edited("\n", "\r"),
		"UTF-16":           utf16,
		"no last break":    strings.TrimSpace(plainSpec),
		"document marks":   "%YAML 1.2\n---\n" + plainSpec + "...\n---\n# nothing\n",
		"comments":         "# about\n\n" + edited("integer\n", "integer # why\n# more\n\n"),
		"trailing blanks":  edited("integer\n", "integer \t \n", "[id]\n", "[id]\t\n\t\n  \t\n\t# why\n", "source:\n", "source:\t\n", "true\n", "true\t# why\n"),
		"tab after colon":  edited("table: ", "table:\t", "type: integer", "type:\t\tinteger"),
		"literal tab":      edited(`"\t"`, "\"\t\""),
		"backslash t":      edited(`"\t"`, `\t`),
		"yes":              edited("true", "Yes"),
		"scalar for list":  edited("[id]", "id", "[at]", "\n- at"),
		"quoted keys":      edited("table:", `"table":`, "name:", "'name':"),
		"standard tag":     edited("sales", "!!str sales"),
		"anchor and merge": edited("- {name: at,", "- &at {name: at,", "paid, type: timestamp, from: Sold at", "paid, <<: *at"),
		"alias":            edited("name: id", "name: &key id", "[id]", "[*key]"),
		"empty blocks":     plainSpec + "lineage:\ntests:\nretention: null\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := modelOf(t, text); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestPlainValueKeepsItsTab(t *testing.T) {
	project, _ := parseOne(strings.Replace(plainSpec, "Sold at", "Sold\tat", 1))
	if got := project.Tables[0].Columns[1].From; !slices.Equal(got, []string{"Sold\tat"}) {
		t.Errorf("got %q", got)
	}
}

func TestPlaces(t *testing.T) {
	project, _ := parseOne(strings.Replace(plainSpec, "name: id", "name: id   ", 1))
	got := []diag.Place{project.Tables[0].At, project.Tables[0].Columns[0].At}
	want := []diag.Place{
		{File: "specs/t.yaml", Line: 1, Column: 8, Length: 5, Text: "table: sales"},
		{File: "specs/t.yaml", Line: 9, Column: 11, Length: 2, Text: "  - name: id   "},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestNoSettings(t *testing.T) {
	want := table.Settings{
		Dialects: []string{"duckdb"}, Specs: "specs", Out: "sql", Landing: "landing",
		Snowflake: table.Snowflake{Stage: "onceload_landing"}, At: diag.Place{File: "onceload.yaml"},
	}
	for _, text := range []string{"", "# nothing\n", "---\n", "version: 1\ndefaults:\nsnowflake:\n"} {
		if got, found := ParseSettings(File{"onceload.yaml", []byte(text)}); len(found) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v and %v", text, got, found)
		}
	}
}

func wideSpec(name string, columns int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "table: %s\nsource: {path: a.csv}\nbusiness_key: c0\norder_by: c1\ncolumns:\n", name)
	for i := range columns {
		fmt.Fprintf(&text, "  - {name: c%d, type: \"decimal(18,2)\", description: Column number %[1]d}\n", i)
	}
	return text.String()
}

func TestRefusedFiles(t *testing.T) {
	aliases := "a0: &a0 [x, x, x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for name, c := range map[string]struct {
		text string
		want code
	}{
		"size":        {plainSpec + strings.Repeat("#\n", maxFileSize), codeLimit},
		"columns":     {wideSpec("t", maxColumns+1), codeLimit},
		"values":      {strings.Repeat("a: 1\n", maxNodes), codeLimit},
		"aliases":     {aliases, codeLimit},
		"long alias":  {"a: &a " + strings.Repeat("x", 1<<19) + "\nb: [" + strings.Repeat("*a, ", 9) + "]", codeLimit},
		"own alias":   {"&a [*a]", codeShape},
		"brackets":    {strings.Repeat("[", 100_000), codeLimit},
		"dashes":      {strings.Repeat("- ", 10_000) + "a", codeLimit},
		"long key":    {strings.Repeat("k", 2000) + ": 1", codeLimit},
		"Latin-1":     {"description: Gr\xf6\xdfe\n", codeEncoding},
		"binary data": {"PAR1\x00\x01", codeEncoding},
	} {
		t.Run(name, func(t *testing.T) {
			project, found := parseOne(c.text)
			if len(project.Tables) > 0 || len(found) == 0 || found[0].Code != string(c.want) {
				t.Errorf("got %v, want %s", found, c.want)
			}
		})
	}
	if _, found := parseOne(wideSpec("t", maxColumns)); len(found) > 0 {
		t.Errorf("%d columns gave %v", maxColumns, found)
	}
}

func TestMistakesAreCapped(t *testing.T) {
	_, found := parseOne(strings.ReplaceAll(wideSpec("t", maxColumns), "decimal", "money"))
	if len(found) != maxDiagnostics+1 || found[maxDiagnostics].Code != string(codeLimit) {
		t.Errorf("got %d diagnostics, the last %v", len(found), found[len(found)-1])
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte{}, []byte(plainSpec))
	for _, c := range readCases(f) {
		for _, spec := range c.specs {
			f.Add(c.settings.Content, spec.Content)
		}
	}
	f.Fuzz(func(t *testing.T, settings, spec []byte) {
		project, found := Parse(File{"onceload.yaml", settings}, []File{{"t.yaml", spec}})
		if diag.HasErrors(found) == (len(project.Tables) == 1) {
			t.Fatalf("got %d tables and %v", len(project.Tables), found)
		}
		for _, d := range found {
			if d.Line < 1 || d.Column < 1 || d.Fix == "" || strings.Count(d.String(), "\n") > 3 {
				t.Fatalf("malformed diagnostic: %#v", d)
			}
		}
		for _, tbl := range project.Tables {
			if tbl.Name == "" || tbl.Source.Path == "" || tbl.Source.Format == "" || len(tbl.Columns) == 0 ||
				tbl.Write == table.Upsert && !tbl.Keyed() ||
				slices.ContainsFunc(tbl.Columns, func(c table.Column) bool { return c.Kind == "" || !identifier.MatchString(c.Name) }) {
				t.Fatalf("incomplete table: %+v", tbl)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	specs := make([]File, 1000)
	for i := range specs {
		name := fmt.Sprintf("t%d", i)
		specs[i] = File{name + ".yaml", []byte(wideSpec(name, 20))}
	}
	for b.Loop() {
		if _, found := Parse(File{}, specs); len(found) > 0 {
			b.Fatal(found[0])
		}
	}
}
