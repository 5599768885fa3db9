package warehouses

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

// redshiftSample is what make test has time for.
var redshiftSample = []string{"core/two-batches", "patterns/markers", "reading/rounded-keys", "evolving/change-type", "operating/spec-tests-on-the-database"}

// notOnRedshift says why a case cannot apply. docs/redshift.md has the limits behind them.
var notOnRedshift = map[string]string{
	"evolving/adopt":                     "adopt is a compile error",
	"evolving/adopt-refuses-loss":        "adopt is a compile error",
	"evolving/json-field-declared-later": "a path into an array is a compile error",
}

func TestCasesOnRedshift(t *testing.T) {
	t.Parallel()
	files := cases(t)
	for name := range notOnRedshift {
		if files[name] == "" {
			t.Errorf("there is no case %s", name)
		}
	}
	for name, file := range files {
		if !*all && !slices.Contains(redshiftSample, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if why := notOnRedshift[name]; why != "" {
				t.Skip(why)
			}
			harness.PlayCase(t, harness.Redshift, file)
		})
	}
}

func TestModelOnRedshift(t *testing.T) {
	t.Parallel()
	patterns := model.Patterns
	if !*all {
		patterns = patterns[:1]
	}
	for _, pattern := range patterns {
		t.Run(string(pattern), func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) {
				scenario := model.UnpaddedScenarios(pattern, 1).Draw(t, "scenario")
				session := model.Start(t, harness.Redshift, scenario)
				for _, step := range scenario.Steps {
					session.Play(step)
				}
				session.Finish()
			})
		})
	}
}

// PostgreSQL does tell "a" from "a ", so this shows only that the rules which Redshift needs are there, and do no harm.
func TestRedshiftsLimits(t *testing.T) {
	t.Parallel()
	harness.PlayCase(t, harness.Redshift, "testdata/redshift-limits.txtar")
}

func TestDoctorOnRedshift(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, harness.Redshift)
	p.Remove("onceload.yaml")
	p.MustSay(p.Call("doctor"), "redshift")
}
