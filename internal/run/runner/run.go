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

// Run migrates, and then loads the tables' new files. It gives a summary for each table even if it fails.
func (r *Runner) Run(ctx context.Context, tables []*manifest.Table, options RunOptions) ([]Summary, error) {
	summaries := make([]Summary, len(tables))
	var groups []*group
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
	if options.DryRun {
		return summaries, r.operate(ctx, true, func(s *database.Session) error { return rehearseGroups(ctx, s, groups) })
	}
	return summaries, r.runGroups(ctx, groups, max(1, options.Jobs))
}

func (r *Runner) runGroups(ctx context.Context, groups []*group, jobs int) error {
	s, err := r.DB.Session(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	groups, caughtUp, err := r.glance(ctx, s, groups)
	switch {
	case err != nil || caughtUp && len(groups) == 0:
		return err
	case caughtUp:
		err = s.Lock(ctx, database.Loading)
	default:
		err = r.catchUp(ctx, s)
	}
	if err != nil {
		return err
	}
	if s.Stepwise() && min(jobs, len(groups)) == 1 {
		// A session holds no lock or transaction here, so one serves for all.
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
