package compiler_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/onceload/onceload/compiler"
)

const continuous = `dialects: [snowflake]
schema: analytics
staging_schema: staging
snowflake: {continuous: true, warehouse: loading, notification_integration: landing_events, pii_role: pii_reader}
`

func TestGoldenContinuous(t *testing.T) {
	in := examples(t)
	in.Settings = []byte(continuous)
	in.Specs = slices.DeleteFunc(in.Specs, func(f compiler.File) bool {
		return !strings.Contains(string(f.Content), "table: sales\n") && !strings.Contains(string(f.Content), "markers:")
	})
	assertFolder(t, "continuous", slices.DeleteFunc(compile(t, in).Files, func(f compiler.File) bool {
		return !slices.Contains([]string{"setup.sql", "stage.sql", "pipe.sql", "task.sql"}, path.Base(f.Path))
	}))
}

func TestWhatAPipeCannotHonourIsRefused(t *testing.T) {
	for _, key := range []string{"ready_file: _SUCCESS", "null_if: [NA]", "encoding: macintosh", "quote: '~'"} {
		spec := "table: t\nwrite: append\nsource: {path: t/*.csv, format: csv, " + key + "}\ncolumns: [{name: a, type: string}]\n"
		name, _, _ := strings.Cut(key, ":")
		wantRefused(t, continuous, spec, name)
		wantRefused(t, "dialects: [snowflake]\nlanding: '@stage'\n", spec, name)
	}
}

func TestAScaleThatSnowflakeLacksIsRefused(t *testing.T) {
	const spec = "table: t\nwrite: append\nsource: {path: t/*.csv, format: csv}\ncolumns: [{name: a, type: 'decimal(38,38)'}]\n"
	wantRefused(t, "dialects: [duckdb, snowflake]\n", spec, "snowflake has no decimal(38,38)")
}

func wantRefused(t *testing.T, settings, spec, says string) {
	t.Helper()
	out, err := compiler.Compile(compiler.Input{Settings: []byte(settings), Specs: []compiler.File{{Path: "specs/t.yaml", Content: []byte(spec)}}})
	refuses := func(d compiler.Diagnostic) bool {
		return d.Severity == compiler.Error && strings.Contains(d.Message, says)
	}
	if err != nil || !slices.ContainsFunc(out.Diagnostics, refuses) {
		t.Errorf("no error says %s: %v %v", says, err, out.Diagnostics)
	}
}
