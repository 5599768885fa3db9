package compiler_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/onceload/onceload/compiler"
)

const everyDialect = "dialects: [duckdb, postgres, snowflake, spark, databricks, bigquery, redshift]\nschema: warehouse\nstaging_schema: staging\n"

func plainSpec(name, more string) string {
	return "table: " + name + "\nsource: {path: '" + name + "/*.csv'}\nbusiness_key: [id]\norder_by: [seq]\ncolumns:\n  - {name: id, type: integer}\n  - {name: seq, type: integer}\n  - {name: v, type: string}\n" + more
}

func withMarkers(spec string) string {
	return strings.NewReplacer("'}", "', markers: 'markers/*.json'}", "order_by: [seq]\n", "").Replace(spec)
}

// Each edit follows the one before it. A spec with no text is removed.
func TestAnEarlierManifestChangesNothing(t *testing.T) {
	t.Parallel()
	const totals = "table: totals\nderived_from: first\ngroup_by: [v]\ncolumns:\n  - {name: v, type: string}\n  - {name: n, type: integer, expr: count(*)}\n"
	steps := []struct {
		name     string
		edits    map[string]string
		rendered string
	}{
		{"a new project", map[string]string{"onceload.yaml": everyDialect, "1": plainSpec("first", ""), "2": plainSpec("second", ""), "3": plainSpec("third", "")}, "first second third"},
		{"no edit", nil, ""},
		{"a new column", map[string]string{"1": plainSpec("first", "  - {name: day, type: date}\n")}, "first"},
		{"a reader", map[string]string{"4": totals}, "first totals"},
		{"a column that is named like an alias", map[string]string{"2": plainSpec("second", "  - {name: w, type: string}\n")}, "second totals"},
		{"a moved spec", map[string]string{"3": "", "5": plainSpec("third", "")}, "third totals"},
		{"markers", map[string]string{"5": withMarkers(plainSpec("third", ""))}, "third totals"},
		{"another table of that feed", map[string]string{"6": withMarkers(plainSpec("fourth", ""))}, "fourth third totals"},
		{"a rename", map[string]string{"2": plainSpec("fifth", "  - {name: w, type: string}\nrenamed_from: second\n")}, "fifth fourth third totals"},
		{"no more reader", map[string]string{"4": ""}, "first fourth third"},
		{"the settings", map[string]string{"onceload.yaml": everyDialect + "defaults: {max_rejects: 5%}\n"}, "fifth first fourth third"},
	}
	project, folder := map[string]string{}, map[string][]byte{}
	for _, step := range steps {
		maps.Copy(project, step.edits)
		in := compiler.Input{Settings: []byte(project["onceload.yaml"]), Lock: folder[compiler.LockName], Allow: compiler.Hazards()}
		for _, name := range slices.Sorted(maps.Keys(project)) {
			if name != "onceload.yaml" && project[name] != "" {
				in.Specs = append(in.Specs, compiler.File{Path: "specs/" + name + ".yaml", Content: []byte(project[name])})
			}
		}
		whole := compile(t, in)
		in.Manifest = folder["manifest.json"]
		var rendered []string
		for _, f := range compile(t, in).Files {
			folder[f.Path] = f.Content
			if name, ok := strings.CutSuffix(f.Path, "/ddl.sql"); ok && strings.HasPrefix(name, "duckdb/") {
				rendered = append(rendered, strings.TrimPrefix(name, "duckdb/"))
			}
		}
		if got := strings.Join(rendered, " "); got != step.rendered {
			t.Errorf("%s: compiled %q, want %q", step.name, got, step.rendered)
		}
		for _, f := range whole.Files {
			if !bytes.Equal(folder[f.Path], f.Content) {
				t.Fatalf("%s: %s is not what a whole compile gives", step.name, f.Path)
			}
		}
	}
}
