package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// revisionUnloaded is the ledger's note on a revision that was withdrawn alone.
const revisionUnloaded = "this revision was unloaded"

func (r *Runner) unloadRevisions(ctx context.Context, s *database.Session, t *manifest.Table, all, chosen []ledger.File, trial bool) (ledger.Counts, error) {
	if needed := mayNeed(t, all, chosen); len(needed) > 0 {
		return ledger.Counts{}, fmt.Errorf("without that revision the table may need rows of purged files: %s; "+
			"put them back in the landing place and run onceload replay --reread first; an earlier revision of a rewritten file cannot be read again", console.Some(pathsOf(needed)))
	}
	files := make([]delivery, len(chosen))
	for i, f := range chosen {
		files[i] = delivery{File: ledger.File{Path: f.Path, Note: revisionUnloaded}, known: f}
	}
	return r.replayAfter(ctx, s, t, trial, func(int64) error { return r.restate(ctx, s, t, files) })
}

// mayNeed lists the purged files whose rows the chosen ones may have displaced. A plan finds out for itself which snapshots it needs.
func mayNeed(t *manifest.Table, all, chosen []ledger.File) []ledger.File {
	among := func(same func(ledger.File) bool) bool { return slices.ContainsFunc(chosen, same) }
	keepsVersions := t.Has("_versions") && !t.Has("_positions")
	return having(all, func(f ledger.File) bool {
		switch {
		case !f.Purged || !f.Live() || among(func(c ledger.File) bool { return c.ID == f.ID }):
			return false
		case keepsVersions:
			return !t.Has("_history") && among(func(c ledger.File) bool { return c.Purged })
		case t.Has("_displaced"):
			return f.Status == ledger.Merged && (f.Note != "" || among(func(c ledger.File) bool { return c.Purged }))
		case t.Has("_positions") || t.Has("_history"):
			return f.Status == ledger.Merged
		}
		return !t.Has("_plan") && among(func(c ledger.File) bool { return c.Path == f.Path })
	})
}

// restate enters known files afresh, or with a Note withdraws them.
func (r *Runner) restate(ctx context.Context, s *database.Session, t *manifest.Table, files []delivery) error {
	if err := r.stage(ctx, s, t, plan.Clean, files); err != nil {
		return err
	}
	return r.enter(ctx, s, t, plan.Reread)
}

// Reloaded is what taking files back did to a table.
type Reloaded struct {
	Table    string   `json:"table"`
	Files    []string `json:"reloaded"`
	Inserted int64    `json:"inserted"`
	Updated  int64    `json:"updated"`
	Deleted  int64    `json:"deleted"`
}

// Reload undoes an Unload. It reads from the landing place only the files whose rows raw does not have.
func (r *Runner) Reload(ctx context.Context, t *manifest.Table, choice Choice, dryRun bool) (Reloaded, error) {
	result := Reloaded{Table: t.Name, Files: []string{}}
	err := r.operateOn(ctx, t, dryRun, func(s *database.Session) error {
		_, chosen, err := r.choose(ctx, s, t, choice)
		if chosen = having(chosen, func(f ledger.File) bool { return f.Status == ledger.Withdrawn }); err != nil {
			return err
		} else if len(chosen) == 0 {
			r.Report.Note(fmt.Sprintf("%s: no file that matches %s is withdrawn", t.Name, choice.Glob))
			return nil
		}
		if unread := having(chosen, func(f ledger.File) bool { return f.Note == manifest.SourceRemoved && len(t.Matching(f.Path)) == 0 }); len(unread) > 0 {
			return fmt.Errorf("no source of %s matches %s; add one first", t.Name, console.Some(pathsOf(unread)))
		}
		// Any other note may be of a file that had failed, and so left no rows.
		inRaw := func(f ledger.File) bool { return !f.Purged && (f.Note == "" || f.Note == revisionUnloaded) }
		files, missing, err := r.findAgain(ctx, t, having(chosen, func(f ledger.File) bool { return !inRaw(f) }))
		if err != nil {
			return err
		} else if len(missing) > 0 {
			return fmt.Errorf("raw does not have the rows of %s, and %s does not have the content that was loaded; put that back, "+
				"or choose another --revision", console.Some(pathsOf(missing)), r.Place())
		}
		counts, err := r.replayAfter(ctx, s, t, dryRun, func(loadID int64) error {
			if err := r.readAgain(ctx, s, t, loadID, files); err != nil {
				return err
			}
			for _, f := range having(chosen, inRaw) {
				f.Note = ""
				files = append(files, delivery{File: f, known: f})
			}
			return r.restate(ctx, s, t, files)
		})
		result.Files, result.Inserted, result.Updated, result.Deleted = pathsOf(chosen), counts.Inserted, counts.Updated, counts.Deleted
		return err
	})
	return result, err
}
