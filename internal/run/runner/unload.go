package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Unloaded is what withdrawing files did to a table.
type Unloaded struct {
	Table    string   `json:"table"`
	Files    []string `json:"withdrawn"`
	Inserted int64    `json:"inserted"`
	Updated  int64    `json:"updated"`
	Deleted  int64    `json:"deleted"`
}

// Unload withdraws every revision of the files that match a glob, and undoes what they did.
func (r *Runner) Unload(ctx context.Context, t *manifest.Table, glob string, dryRun bool) (Unloaded, error) {
	result := Unloaded{Table: t.Name, Files: []string{}}
	err := r.operateOn(ctx, t, dryRun, func(s *database.Session) error {
		known, err := r.files(ctx, s, t, true)
		if err != nil {
			return err
		}
		known = slices.DeleteFunc(known, func(f ledger.File) bool { return f.Path != glob && !matches(glob, f.Path) })
		if len(known) == 0 {
			return fmt.Errorf("no file of %s that was loaded matches %s; paths start below the landing place", t.Name, glob)
		}
		for _, f := range known {
			if f.Status != ledger.Withdrawn {
				result.Files = append(result.Files, f.Path)
			}
		}
		if result.Files = slices.Compact(result.Files); len(result.Files) == 0 {
			// Not an error, so that an unload which was cut off after its commit can be repeated.
			r.Report.Note(fmt.Sprintf("%s: every file that matches %s is already withdrawn", t.Name, glob))
			return nil
		}
		counts, err := r.unload(ctx, s, t, known, result.Files, dryRun)
		result.Inserted, result.Updated, result.Deleted = counts.Inserted, counts.Updated, counts.Deleted
		return err
	})
	return result, err
}

func (r *Runner) unload(
	ctx context.Context, s *database.Session, t *manifest.Table, known []ledger.File, paths []string, trial bool,
) (counts ledger.Counts, err error) {
	if !r.Bundle.HasPlan() {
		return r.unloadEach(ctx, s, t, known, paths, trial)
	}
	if open, err := ledger.Open(ctx, s, t.Name); err != nil || open.Copied && trial && s.Stepwise() {
		return counts, cmp.Or(err, fmt.Errorf("%s has files that were copied and not merged; run onceload run first", t.Name))
	}
	files := make([]delivery, len(paths))
	for i, path := range paths {
		files[i].Path = path
	}
	// The transaction takes in the opening of the load, so that a refusal leaves no entry.
	err = s.Transaction(ctx, func() error {
		counts, err = r.replay(ctx, s, t, trial, func(int64) error {
			if err := r.stage(ctx, s, t, plan.Clean, files); err != nil {
				return err
			}
			return r.do(ctx, s, t, plan.Withdraw)
		})
		return err
	})
	return counts, err
}

// unloadEach is unload with the script of format 1, which takes one path at a time from a variable.
// Purged files come first, so that those which are going anyway do not stand in the way of the others.
func (r *Runner) unloadEach(
	ctx context.Context, s *database.Session, t *manifest.Table, known []ledger.File, paths []string, trial bool,
) (counts ledger.Counts, err error) {
	purged := map[string]bool{}
	for _, f := range known {
		purged[f.Path] = purged[f.Path] || f.Purged
	}
	work := func() error {
		for _, first := range []bool{true, false} {
			for _, path := range paths {
				if purged[path] != first {
					continue
				}
				if err := s.Set(ctx, "file", path); err != nil {
					return err
				}
				if err := s.Transaction(ctx, func() error { return r.do(ctx, s, t, plan.Lock, plan.Withdraw) }); err != nil {
					return err
				}
			}
		}
		counts, err = r.replay(ctx, s, t, trial, nil)
		return err
	}
	switch {
	case !s.CommitsOnDDL():
		err = s.Transaction(ctx, work)
	case trial:
		err = errors.New("a dry run of unload needs today's SQL here; run onceload generate and migrate")
	default:
		// Setting a variable would commit, so each path has a transaction of its own.
		if err = work(); err != nil {
			err = database.InDoubt(err, "some files may be withdrawn already; repeat the command, or run onceload replay")
		}
	}
	return counts, err
}
