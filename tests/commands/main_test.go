// Package commands checks the commands that start a project, test it and hand it over.
package commands

import (
	"flag"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, so it wins.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	harness.Main(m)
}

func newProject(t *testing.T) *harness.Project {
	t.Parallel()
	return harness.NewProject(t, harness.DuckDB)
}

func mustHave(t harness.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func mustLack(t harness.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("found %q in:\n%s", part, text)
		}
	}
}
