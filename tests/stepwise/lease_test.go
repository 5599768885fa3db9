//go:build stepwise

package stepwise

import (
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/feed"
	"github.com/onceload/onceload/tests/internal/harness"
)

// A run stalls before each of its statements in turn. Another takes the lease and loads more files, and then the first wakes.
func TestWriterThatLostItsLease(t *testing.T) {
	t.Parallel()
	for _, pattern := range feed.Patterns {
		if !*all && pattern != feed.History {
			continue
		}
		t.Run(pattern.Name, func(t *testing.T) {
			t.Parallel()
			f := feed.New(t, harness.DuckDB, pattern)
			b := generated(t, f.Project)
			from := loaded(t, b, step{run, f.First})
			late, next := step{run, f.Second}, step{run, f.Third}
			allowed := []state{restore(t, b, from).play(late, next), restore(t, b, from).play(next)}

			for stall, ended := 0, false; !ended && !t.Failed(); stall++ {
				ended = tries(stall) && !wakeAfter(restore(t, b, from), stall, late, next, allowed)
				if ended && stall < 15 {
					t.Fatalf("the run had only %d statements", stall)
				}
			}
		})
	}
}

// wakeAfter reports whether the stalled step had as many statements under its lease.
func wakeAfter(s site, stall int, stalled, overtaking step, allowed []state) bool {
	var left *state
	var at string
	leased := false
	r := s.open(stalled.landing, func(place string) {
		if leased = leased || place == "set variable"; leased && left == nil && !strings.HasSuffix(place, "lease") {
			if stall--; stall < 0 {
				left, at = new(s.play(overtaking)), place
			}
		}
	})
	defer r.Close()
	_, err := stalled.do(s.t.Context(), r)
	if left == nil {
		harness.Must(s.t, err)
		return false
	}
	if diff := left.differsFrom(allowed...); diff != "" {
		s.t.Errorf("after a run overtook one before %s:\n%s", at, diff)
	}
	if diff := s.state(r).differsFrom(*left); diff != "" {
		s.t.Errorf("the writer woke at %s, ended with %v, and changed:\n%s", at, err, diff)
	}
	if err != nil && !strings.Contains(err.Error(), "lease") {
		s.t.Errorf("the writer woke at %s, and does not blame its lease: %v", at, err)
	}
	if diff := s.play(overtaking, step{verify, overtaking.landing}).differsFrom(*left); diff != "" {
		s.t.Errorf("after the writer woke at %s, one more run changed:\n%s", at, diff)
	}
	return true
}
