//go:build stepwise

package stepwise

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/run/ledger"
	"github.com/onceload/onceload/internal/run/runner"
	"github.com/onceload/onceload/tests/internal/feed"
	"github.com/onceload/onceload/tests/internal/harness"
)

// cut is a database as it stood before a statement.
type cut struct {
	image
	place string
}

// cutsOf runs a step, and gives the database as it stood before each statement. Those after which nothing had changed are left out.
func cutsOf(t *testing.T, b *bundle.Bundle, from image, of step) (cuts []cut) {
	t.Helper()
	s, last := restore(t, b, from), from
	r := s.open(of.landing, func(place string) {
		if now := s.image(); now != last {
			cuts, last = append(cuts, cut{now, place}), now
		}
	})
	_, err := of.do(t.Context(), r)
	harness.Must(t, err)
	harness.Must(t, r.Close())
	if len(cuts) < 3 {
		t.Fatalf("only %d statements wrote anything", len(cuts))
	}
	return cuts
}

// interrupt cuts a step off after each statement in turn. Repeating it must then give what it gives undisturbed.
// A run on more files, and any last steps, must give what they would have if the step had either ended or never begun.
// Unless all is set, these two checks take turns.
func interrupt(t *testing.T, b *bundle.Bundle, from image, cutOff step, more string, last ...step) {
	t.Helper()
	after := func(steps ...step) state { return restore(t, b, from).play(steps...) }
	next := append([]step{{run, more}}, last...)
	once, withMore := after(cutOff), []state{after(append([]step{cutOff}, next...)...), after(next...)}
	for i, c := range cutsOf(t, b, from, cutOff) {
		if !tries(i) {
			continue
		}
		t.Run(fmt.Sprintf("%d-before-%s", i, path.Base(c.place)), func(t *testing.T) {
			if *all || i%2 == 0 {
				if diff := restore(t, b, c.image).play(cutOff).differsFrom(once); diff != "" {
					t.Errorf("after the command was repeated:\n%s", diff)
				}
			}
			if *all || i%2 == 1 {
				steps := append([]step{{reporting(t), more}, {verify, more}}, last...)
				if diff := restore(t, b, c.image).play(steps...).differsFrom(withMore...); diff != "" {
					t.Errorf("after a run on more files:\n%s", diff)
				}
			}
		})
	}
}

// reporting is a run that must report the counts of just the runs that it brings to an end.
func reporting(t *testing.T) command {
	return func(ctx context.Context, r *runner.Runner) (ledger.Counts, error) {
		if _, err := migrate(ctx, r); err != nil {
			return ledger.Counts{}, err
		}
		before := site{t: t}.state(r).counts
		reported, err := run(ctx, r)
		before.Add(reported)
		before.Skipped = 0 // the ledger does not store it
		if recorded := (site{t: t}).state(r).counts; err == nil && before != recorded {
			t.Errorf("the run reported %+v,\nwhich makes %+v,\nand the ledger has %+v", reported, before, recorded)
		}
		return reported, err
	}
}

// loaded is a database after some steps.
func loaded(t *testing.T, b *bundle.Bundle, steps ...step) image {
	t.Helper()
	s := restore(t, b, image{})
	s.play(steps...)
	return s.image()
}

// Every pattern has its run interrupted, and each other command is interrupted on one pattern.
func TestInterruptedCommands(t *testing.T) {
	t.Parallel()
	for i, pattern := range feed.Patterns {
		t.Run(pattern.Name, func(t *testing.T) {
			t.Parallel()
			f := feed.New(t, harness.DuckDB, pattern)
			b := generated(t, f.Project)
			one, two := loaded(t, b, step{run, f.First}), loaded(t, b, step{run, f.First}, step{run, f.Second})
			purged := loaded(t, b, step{run, f.First}, step{run, f.Second}, step{purge, f.Second})
			for j, c := range []struct {
				name string
				from image
				do   command
			}{
				{"run", one, run}, {"dry-run", one, dryRun}, {"replay", two, replayWith(false)}, {"reread", purged, replayWith(true)},
				{"unload", two, unload}, {"purge", two, purge}, {"verify", two, verify},
			} {
				var last []step
				if c.name == "purge" {
					last = []step{{purge, f.Third}} // only another purge removes what one has left
				}
				if *all || c.name == "run" || j == 1+i {
					t.Run(c.name, func(t *testing.T) { interrupt(t, b, c.from, step{c.do, f.Second}, f.Third, last...) })
				}
			}
		})
	}
}

func TestInterruptedMigrations(t *testing.T) {
	t.Parallel()
	const v = "{name: v, type: string}"
	t.Run("create", func(t *testing.T) {
		t.Parallel()
		f := feed.New(t, harness.DuckDB, feed.History)
		interrupt(t, generated(t, f.Project), image{}, step{migrate, f.First}, f.First)
	})
	for name, edit := range map[string][2]string{
		"add-column":    {v, v + "\n  - {name: w, type: string}"},
		"drop-column":   {"  - " + v + "\n", ""},
		"rename-column": {v, "{name: w, type: string, renamed_from: v}"},
		"change-type":   {"ts, type: integer", "ts, type: string"},
		"rename-table":  {"table: t", "table: u\nrenamed_from: t"},
		"rebuild":       {"history: true", "deletes: soft"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := feed.New(t, harness.DuckDB, feed.History)
			from := loaded(t, generated(t, f.Project), step{run, f.First})
			f.Write("specs/t.yaml", strings.Replace(f.Read("specs/t.yaml"), edit[0], edit[1], 1))
			interrupt(t, generated(t, f.Project), from, step{migrate, f.First}, f.Second)
		})
	}
}
