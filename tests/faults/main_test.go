// Package faults stops onceload in the middle of its work, and checks that nothing is lost or doubled.
package faults

import (
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

var (
	seed = flag.Uint64("faults.seed", 1, "chooses the scenarios and the moments")
	soak = flag.Int("faults.soak", 0, "go on until this many kills have landed in a transaction, and try every fault on every pattern")
)

func TestMain(m *testing.M) { harness.Main(m) }

// The test server accepts any password, and no output may hold this one.
const password = "s3cr3t-pa55"

// withPassword puts the password in a server's address.
func withPassword(engine harness.Engine) harness.Engine {
	return harness.Engine{Name: engine.Name, Attach: func(t harness.T, p *harness.Project) {
		engine.Attach(t, p)
		if address, err := url.Parse(p.DB); err == nil && address.User != nil {
			address.User, address.RawQuery = url.UserPassword(address.User.Username(), password), "sslmode=disable"
			p.DB = address.String()
		}
	}}
}

// onPatterns runs a test on one pattern, or in a soak on all, with the files delivered and the database empty.
func onPatterns(t *testing.T, engine harness.Engine, usual model.Pattern, tables int, test func(*testing.T, *model.Session)) {
	t.Helper()
	patterns := []model.Pattern{usual}
	if *soak > 0 {
		patterns = model.Patterns
	}
	for _, pattern := range patterns {
		t.Run(string(pattern), func(t *testing.T) {
			scenario := model.Scenarios(pattern, tables).Example(int(*seed))
			s := model.Start(t, withPassword(engine), scenario)
			for _, step := range scenario.Steps {
				if step.Action == model.Deliver {
					s.Play(step)
				}
			}
			test(t, s)
		})
	}
}

// runAgain checks that one more run gives the model's tables.
func runAgain(s *model.Session) {
	s.Retry(model.Step{Action: model.Run})
	s.Project.Verify()
}

// An append table has no key to hide a row that was loaded twice.
const appendSpec = `table: %s
write: append
source: {path: "*.csv", format: csv}
columns:
  - {name: id, type: integer}
`

// plainProject has an append table t, and nothing delivered.
func plainProject(t *testing.T, engine harness.Engine) *harness.Project {
	t.Helper()
	p := harness.NewProject(t, withPassword(engine))
	p.Write("specs/t.yaml", fmt.Sprintf(appendSpec, "t"))
	p.Call("generate")
	return p
}

// ids is a file for t with the ids from first to last.
func ids(first, last int) string {
	var file strings.Builder
	file.WriteString("id\n")
	for id := first; id <= last; id++ {
		fmt.Fprintln(&file, id)
	}
	return file.String()
}

// wantIDs checks that t has each id from 1 to last, once.
func wantIDs(t *testing.T, p *harness.Project, last int) {
	t.Helper()
	var want []harness.Row
	for id := range last {
		want = append(want, harness.Row{fmt.Sprint(id + 1)})
	}
	if diff := harness.Diff(want, p.Rows("t", "id")); diff != "" {
		t.Fatalf("t differs\n%s", diff)
	}
}

// wantFailedLoads checks that the ledger has no open load, and failed ones with just these causes.
func wantFailedLoads(t *testing.T, p *harness.Project, causes ...string) {
	t.Helper()
	loads := p.Rows("onceload_loads", "status", "error")
	var failed []string
	for _, load := range loads {
		if load[0] == "failed" && !strings.Contains(load[1], password) {
			failed = append(failed, load[1])
		} else if load[0] != "merged" {
			t.Fatalf("the ledger has the load %v", load)
		}
	}
	if len(failed) != len(causes) {
		t.Fatalf("want failed loads that say %q, got %v", causes, loads)
	}
	for _, cause := range causes {
		if !strings.Contains(strings.Join(failed, "\n"), cause) {
			t.Fatalf("no failed load says %q: %v", cause, loads)
		}
	}
}

// wantFailure checks that a command exited 1 and said each text.
func wantFailure(t *testing.T, result harness.Result, texts ...string) {
	t.Helper()
	if result.Exit != 1 || result.Says(password) {
		t.Fatalf("want exit status 1 and no password, got %d\n%s", result.Exit, result)
	}
	for _, text := range texts {
		if !result.Says(text) {
			t.Fatalf("want it to say %q\n%s", text, result)
		}
	}
}
