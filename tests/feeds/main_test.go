// Package feeds holds change feeds, nested records and dumps with bad rows against a model that shares no code with onceload.
package feeds

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

var rounds = flag.Int("feeds.rounds", 1, "the number of scenarios for each test and engine")

func TestMain(m *testing.M) {
	harness.SeedProperties(1)
	harness.Main(m)
}

// tables has the rows that each selection should give.
type tables map[string][]harness.Row

// scenario is a project whose tables all read one feed.
type scenario struct {
	*harness.Project
	*rand.Rand
	t   *testing.T
	log []string
}

func eachScenario(t *testing.T, play func(*scenario)) {
	t.Helper()
	seed, err := strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64)
	harness.Must(t, err)
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		for round := range *rounds {
			s := &scenario{Project: harness.NewProject(t, engine), Rand: rand.New(rand.NewPCG(seed, uint64(round))), t: t} //nolint:gosec // It must repeat.
			t.Cleanup(func() {
				if t.Failed() && s.log != nil {
					t.Logf("round %d:\n%s", round, strings.Join(s.log, "\n"))
				}
			})
			play(s)
			s.log = nil
		}
	})
}

func (s *scenario) write(name, content string) {
	s.log = append(s.log, fmt.Sprintf("-- %s --\n%s", name, strings.TrimSpace(content)))
	s.Write(name, content)
}

func (s *scenario) call(args ...string) harness.Result {
	s.t.Helper()
	s.log = append(s.log, "-- $ "+strings.Join(args, " ")+" --")
	return s.Call(args...)
}

// run also checks that the counts add up.
func (s *scenario) run() { s.t.Helper(); s.Summary(s.call("run", "--json")) }

// want takes each selection as a table's name and its columns.
func (s *scenario) want(expected tables) {
	s.t.Helper()
	var selections []harness.Selection
	names := slices.Sorted(maps.Keys(expected))
	for _, name := range names {
		words := strings.Fields(name)
		selections = append(selections, harness.Selection{Table: words[0], Columns: words[1:]})
	}
	for i, got := range s.Select(selections...) {
		if diff := harness.Diff(expected[names[i]], got); diff != "" {
			s.t.Fatalf("%s differs from the model:\n%s", names[i], diff)
		}
	}
}

func (s *scenario) chance(percent int) bool { return s.IntN(100) < percent }

func pick[T any](s *scenario, choices ...T) T { return choices[s.IntN(len(choices))] }

// interval is a key's values from one time to another.
type interval struct {
	values   harness.Row
	from, to string
}

// history takes a key's state at each time, in order. A nil state is its absence.
func history(times []string, states []harness.Row) (rows []harness.Row) {
	var intervals []interval
	for i, time := range times {
		if i+1 < len(times) && times[i+1] == time {
			continue
		}
		last := len(intervals) - 1
		open := last >= 0 && intervals[last].to == harness.Null
		if open && slices.Equal(intervals[last].values, states[i]) {
			continue
		} else if open {
			intervals[last].to = time
		}
		if states[i] != nil {
			intervals = append(intervals, interval{states[i], time, harness.Null})
		}
	}
	for _, i := range intervals {
		rows = append(rows, append(slices.Clone(i.values), i.from, i.to))
	}
	return rows
}
