package runner

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// RunOptions say what a run takes on.
type RunOptions struct {
	Window
	// DryRun stops each load after Decide, and gives it up.
	DryRun bool
	// Jobs is how many tables load at once.
	Jobs int
}

// Summary is what a run did to one table.
type Summary struct {
	Table string `json:"table"`
	ledger.Counts
	// Blanked counts the rows that loaded with NULL for a bad value. Each is also counted under its fate.
	Blanked int64 `json:"blanked"`
	// Erased counts the rows of erased subjects, which are not among the Skipped.
	Erased int64        `json:"erased"`
	Failed []FailedFile `json:"failed_files,omitempty"`
	// Error is why the table's load stopped, if it did.
	Error string `json:"error,omitempty"`
	// Warnings is nil unless the summary is a run's.
	Warnings []Warning `json:"warnings,omitzero"`
}

// OK reports whether every file loaded.
func (s Summary) OK() bool { return s.Error == "" && len(s.Failed) == 0 }

// FailedFile is a file that did not load, and that the next run tries again.
type FailedFile struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

// Run migrates, loads the tables' new files, and refreshes the derived tables that follow from them.
// It gives a summary for each table that it has taken on, even if it fails.
func (r *Runner) Run(ctx context.Context, tables []*manifest.Table, options RunOptions) ([]Summary, error) {
	summaries, groups := r.formGroups(slices.DeleteFunc(slices.Clone(tables), func(t *manifest.Table) bool { return t.Derived != nil }), options)
	if options.DryRun {
		return summaries, r.operate(ctx, true, func(s *database.Session) error { return rehearseGroups(ctx, s, groups) })
	}
	s, err := r.DB.Session(ctx)
	if err != nil {
		return summaries, err
	}
	defer s.Close()
	groups, caughtUp, err := r.glance(ctx, s, groups)
	idle := caughtUp && len(groups) == 0
	if err == nil && !idle {
		err = r.runGroups(ctx, s, groups, caughtUp, max(1, options.Jobs))
	}
	if err != nil {
		return summaries, err
	}
	refreshed, err := r.follow(ctx, s, tables, !idle)
	return append(summaries, refreshed...), err
}

// formGroups gives the summaries that the groups fill in.
func (r *Runner) formGroups(tables []*manifest.Table, options RunOptions) (summaries []Summary, groups []*group) {
	summaries = make([]Summary, len(tables))
	feeds := map[string]*group{}
	for i, t := range tables {
		summaries[i] = Summary{Table: t.Name, Warnings: []Warning{}}
		g := feeds[t.Source.Markers]
		if g == nil {
			g = &group{Runner: r, options: options, markers: t.Source.Markers}
			groups = append(groups, g)
		}
		if g.markers != "" {
			feeds[g.markers] = g
		}
		g.tables = append(g.tables, &loader{Runner: r, table: t, summary: &summaries[i], trial: options.DryRun})
	}
	return summaries, groups
}

func (r *Runner) runGroups(ctx context.Context, s *database.Session, groups []*group, caughtUp bool, jobs int) (err error) {
	if caughtUp {
		err = s.Lock(ctx, database.Loading)
	} else {
		err = r.catchUp(ctx, s)
	}
	if err != nil {
		return err
	}
	if s.Leased() && (!s.Stepwise() || min(jobs, len(groups)) == 1) {
		// A session holds no lock between tables here, so one serves for all. With transactions, their loads would take turns anyway.
		for _, g := range groups {
			g.fail(g.run(ctx, s))
		}
		return nil
	}
	var workers errgroup.Group
	workers.SetLimit(jobs)
	for _, g := range groups {
		workers.Go(func() error {
			g.fail(g.runAlone(ctx))
			return nil
		})
	}
	return workers.Wait()
}

// rehearseGroups stops at the first error, which has spoilt the one transaction.
func rehearseGroups(ctx context.Context, s *database.Session, groups []*group) error {
	for _, g := range groups {
		if err := g.run(ctx, s); err != nil {
			return fmt.Errorf("%s: %w", g.tables[0].table.Name, err)
		}
	}
	return nil
}

// OK reports whether every file of every table loaded.
func OK(summaries []Summary) bool {
	return !slices.ContainsFunc(summaries, func(s Summary) bool { return !s.OK() })
}
