package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Replay takes a table's retained raw rows through today's spec. With fromFiles it first reads the files again,
// as it always does for a table that keeps no raw rows.
func (r *Runner) Replay(ctx context.Context, t *manifest.Table, fromFiles, dryRun bool) (counts ledger.Counts, err error) {
	fromFiles = fromFiles || t.ShedsRaw
	err = r.operateOn(ctx, t, dryRun, func(s *database.Session) error {
		known, err := ledger.Files(ctx, s, t.Name)
		if err != nil {
			return err
		}
		first := func(loadID int64) error {
			found, givenUp, err := r.findStrays(ctx, s, t, known)
			if err != nil {
				return err
			}
			return r.reread(ctx, s, t, loadID, found, givenUp)
		}
		left := slices.DeleteFunc(slices.Clone(known), func(f ledger.File) bool { return !f.Purged })
		if fromFiles {
			first = func(loadID int64) (err error) {
				left, err = r.rereadAll(ctx, s, t, loadID, known)
				return err
			}
		}
		if counts, err = r.replay(ctx, s, t, replayOptions{trial: dryRun, first: first}); err != nil {
			return err
		}
		switch {
		case !slices.ContainsFunc(left, func(f ledger.File) bool { return f.Status == ledger.Merged && f.LoadID > 0 }):
		case fromFiles:
			r.Report.Warn(t.Name + ": what came from purged revisions that were since replaced stays as it was")
		default:
			r.Report.Warn(t.Name + ": what came from purged files stays as it was; replay --reread reads them again")
		}
		return nil
	})
	return counts, err
}

type replayOptions struct {
	trial bool
	// first, if given, may change which files are retained.
	first func(loadID int64) error
	// narrow keeps to the paths that first has changed, so that a table without a key leaves the other files' rows alone.
	narrow bool
}

// replay merges every retained file.
func (r *Runner) replay(ctx context.Context, s *database.Session, t *manifest.Table, o replayOptions) (ledger.Counts, error) {
	known, err := ledger.Files(ctx, s, t.Name)
	if err == nil {
		err = r.lookForRefused(ctx, s, t, known)
	}
	if err != nil {
		return ledger.Counts{}, err
	}
	loadID, load, err := r.remerge(ctx, s, t, o)
	switch {
	case err != nil:
		return ledger.Counts{}, err
	case o.trial:
		return load.Counts, r.giveUpTrial(ctx, s, t, loadID)
	}
	return load.Counts, r.enter(context.WithoutCancel(ctx), s, t, plan.Finish, loadID)
}

// remerge is replay, but leaves a trial's decisions to be looked at.
func (r *Runner) remerge(ctx context.Context, s *database.Session, t *manifest.Table, o replayOptions) (loadID int64, load ledger.Load, err error) {
	// Scripts and tasks take no lease, and would give up a load that was opened before its transaction had the lock.
	underLock := s.Commits == plan.Data
	if !underLock {
		if loadID, err = r.openLoad(ctx, s, t, plan.OpenReplay); err != nil {
			return 0, load, err
		}
	}
	err = s.Transaction(ctx, func() (err error) {
		if err = r.do(ctx, s, t, plan.Lock); err == nil && underLock {
			loadID, err = r.openLoad(ctx, s, t, plan.OpenReplay)
		}
		if err == nil && !o.trial {
			err = r.finishErasing(ctx, s, t)
		}
		if err == nil && o.first != nil {
			err = o.first(loadID)
		}
		if err == nil && !o.trial {
			err = r.refuseStrays(ctx, s, t)
		}
		if err == nil && o.narrow {
			err = r.enter(ctx, s, t, plan.ChooseRelated)
		} else if err == nil {
			err = r.do(ctx, s, t, plan.ChooseRetained)
		}
		if err == nil {
			err = r.do(ctx, s, t, plan.Reopen, plan.Check, plan.Recheck, plan.Decide)
		}
		if err == nil {
			load, err = r.count(ctx, s, t, plan.Repairs)
		}
		if err == nil && !o.trial {
			err = r.carryOut(ctx, s, t, plan.Repairs, true)
		}
		return err
	})
	if err != nil {
		r.recordFailure(ctx, s, t, loadID, err)
	}
	return loadID, load, err
}

// replacedAndPurged is a migration's note on a revision that it gave up.
const replacedAndPurged = "replaced and purged"

// rebuild fills a table that a migration has emptied.
func (r *Runner) rebuild(ctx context.Context, s *database.Session, t *manifest.Table) error {
	found, err := r.settle(ctx, s, t)
	if err != nil || found.finished.Kind == "replay" {
		return err
	}
	r.Report.Note(t.Name + ": rebuilding from raw")
	known, err := ledger.Files(ctx, s, t.Name)
	if err != nil {
		return err
	}
	if lost := having(known, func(f ledger.File) bool { return f.Status == ledger.Withdrawn && f.Note == replacedAndPurged }); len(lost) > 0 {
		r.Report.Warn(fmt.Sprintf("%s: rebuilt without earlier contents of %s, which were purged and then overwritten", t.Name, console.Some(pathsOf(lost))))
	}
	err = s.Transaction(ctx, func() error {
		_, err := r.replay(ctx, s, t, replayOptions{first: func(loadID int64) error { return r.rereadPurged(ctx, s, t, loadID, known) }})
		return err
	})
	// Only the new plan can tell that it needs a superseded snapshot, and its SQL knows nothing of this flag.
	superseded := func(f ledger.File) bool { return f.Purged && f.Status == ledger.Superseded }
	if stop, ok := errors.AsType[*database.Error](err); ok && stop.Refusal && !r.SkipMissing && slices.ContainsFunc(known, superseded) {
		return fmt.Errorf("%w; if a purged file cannot be put back, migrate --skip-missing goes on without its rows", err)
	}
	return err
}
