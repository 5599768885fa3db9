package snowflake

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

var (
	all   = flag.Bool("snowflake.all", false, "play every case and pattern that applies, and not only a sample")
	cases = flag.String("snowflake.cases", "../cases", "the folder of cases")
)

// sample is what make test has time for.
var sample = map[string][]string{
	"uploaded": {"core/two-batches", "inputs/unload"},
	"staged":   {"patterns/markers"},
}

// notUploaded and notStaged say why a case cannot apply. docs/snowflake.md has the differences behind them.
var (
	notUploaded = map[string]string{
		"evolving/change-type":           "a migration that fails does not undo the earlier ones",
		"operating/windows-and-dry-runs": "a dry run cannot undo a migration",
	}
	notStaged = map[string]string{
		"inputs/as-spreadsheets-save-them":       "COPY does not search for the header or the separator",
		"core/checksum-sees-every-change":        quotedEmpty,
		"core/awkward-names":                     quotedEmpty,
		"patterns/partition-after-refusal":       "a refused file is still reported once it is gone",
		"inputs/damaged-files":                   "COPY refuses the files in its own words",
		"evolving/json-field-declared-later":     "COPY cannot tell a broken last line from a file that is cut off",
		"evolving/rebuild-reads-purged-files":    rereads,
		"operating/keep-no-raw":                  rereads,
		"operating/reread-with-another-encoding": rereads,
		"operating/unload-after-purge":           rereads,
		"operating/landing-moved":                "it names other landing places",
		"guards/alerts":                          "onceload does not list a stage, so it cannot find unmatched files",
		"guards/append-replayed-after-path-edit": rereads,
		"guards/feed-rewritten-after-purge":      rereads,
		"guards/feed-rewritten-purged-file-gone": rereads,
		"guards/old-part-rewritten-after-purge":  rereads,
		"guards/partition-regained-after-purge":  rereads,
		"guards/purged-part-without-valid-rows":  rereads,
		"guards/rebuild-replaced-revision":       rereads,
		"guards/replay-uncovers-purged-version":  rereads,
		"guards/reread-replaced-revision":        rereads,
		"guards/refused-part-removed":            removals,
		"guards/refused-snapshot-removed":        removals,
		"guards/files-flag-takes-whole-folders":  "a stage takes no --files",
		"feeds/several-sources":                  sources,
		"feeds/sources-split":                    sources,
		"feeds/erase-edits":                      rereads,
		"feeds/sources-guards":                   sources,
		"feeds/sources-migrate":                  sources,
		"feeds/sources-of-regions":               sources,
		"feeds/erase":                            rereads,
		"feeds/erase-versions":                   rereads,
		"feeds/erase-after-purge":                rereads,
		"reading/archives":                       "COPY does not unpack xz or zip",
		"reading/avro":                           readerOnly,
		"reading/beside-the-records":             readerOnly,
		"reading/blanked-values":                 "a stage takes no --dry-run",
		"reading/bytes-and-decimals":             readerOnly,
		"reading/bytes-declared-later":           rereads,
		"reading/comments-and-footer":            readerOnly,
		"reading/compression-declared":           readerOnly,
		"reading/declared-later":                 readerOnly,
		"reading/deletes-that-mislead":           "from a stage, the refusal has another wording",
		"reading/delta-folder":                   "onceload does not list a stage, so it cannot see a _delta_log",
		"reading/escapes":                        readerOnly,
		"reading/fixed-width":                    readerOnly,
		"reading/header-spelling":                "COPY fails a file whose names are only near the declared ones",
		"reading/long-delimiter":                 readerOnly,
		"reading/nothing-declared":               readerOnly,
		"reading/short-rows":                     readerOnly,
		"reading/stored-numbers-later":           readerOnly,
		"reading/time-and-binary":                readerOnly,
		"reading/trailing-delimiter":             readerOnly,
		"reading/workbook":                       readerOnly,
		"operating/ready-file":                   readyFile,
		"patterns/ready-file":                    readyFile,
	}
)

const (
	quotedEmpty = "COPY cannot tell a quoted empty field from a bare one"
	rereads     = "onceload cannot read the stage again"
	removals    = "onceload cannot see that a refused file has left the stage"
	readerOnly  = "a spec has a key that COPY cannot honour"
	sources     = "COPY reads only one source"
	readyFile   = "COPY cannot wait for a ready file"
)

func TestCases(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(*cases, "*", "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txtar")
		for mode, engine := range map[string]harness.Engine{"uploaded": uploaded, "staged": staged} {
			if !*all && !slices.Contains(sample[mode], name) {
				continue
			}
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				if why := notUploaded[name]; why != "" {
					t.Skip(why)
				}
				if why := notStaged[name]; why != "" && mode == "staged" {
					t.Skip(why)
				}
				harness.PlayCase(t, engine, file)
			})
		}
	}
}

func TestEveryExcusedCaseExists(t *testing.T) {
	t.Parallel()
	for _, excused := range []map[string]string{notUploaded, notStaged} {
		for name := range excused {
			if _, err := os.Stat("../cases/" + name + ".txtar"); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestModel(t *testing.T) {
	t.Parallel()
	patterns := model.Patterns
	if !*all {
		patterns = patterns[:1]
	}
	for _, pattern := range patterns {
		t.Run(string(pattern)+"/uploaded", playScenarios(uploaded, model.Scenarios(pattern, 1)))
		t.Run(string(pattern)+"/staged", playScenarios(staged, model.StagedScenarios(pattern, 1)))
	}
}

func playScenarios(engine harness.Engine, scenarios *rapid.Generator[model.Scenario]) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		rapid.Check(t, func(t *rapid.T) {
			scenario := scenarios.Draw(t, "scenario")
			session := model.Start(t, engine, scenario)
			for _, step := range scenario.Steps {
				session.Play(step)
			}
			session.Finish()
		})
	}
}
