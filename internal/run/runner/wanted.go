package runner

import (
	"context"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// readWanted reads again the purged files whose rows the merge could use. It does without those that are gone.
func (l *loader) readWanted(ctx context.Context, s *database.Session) (err error) {
	if !l.Bundle.HasPlan() || !l.table.Has("_plan") || !l.anyPurged() {
		return nil
	}
	known := l.survey.Known
	if l.hasShed {
		if known, err = l.files(ctx, s, l.table, false); err != nil {
			return err
		}
	}
	// A file that comes back can bring the other parts of its folder with it.
	for again := true; again && err == nil; {
		ids := map[int64]bool{}
		err = l.askPlan(ctx, s, "list_wanted", func(scan database.Scan) error {
			var id int64
			err := scan(&id)
			ids[id] = true
			return err
		})
		if err == nil {
			again, err = l.readPurged(ctx, s, having(known, func(f ledger.File) bool { return ids[f.ID] }))
			known = having(known, func(f ledger.File) bool { return !ids[f.ID] })
		}
	}
	return err
}

// readPurged reports whether it found any of the files.
func (l *loader) readPurged(ctx context.Context, s *database.Session, wanted []ledger.File) (bool, error) {
	if len(wanted) == 0 {
		return false, nil
	}
	found, missing, err := l.findAgain(ctx, l.table, wanted)
	if len(missing) > 0 {
		l.warn(warnPurged, "this load changes what purged files stood for, and they are gone: %s; where they would have decided, "+
			"rows stay as they were, until you put the files back and run onceload replay %s --reread", console.Some(pathsOf(missing)), l.table.Name)
	}
	if err != nil || len(found) == 0 {
		return false, err
	}
	// A load of their own, so that the files which are copied already stay so if this one is cut off.
	l.scope = plan.Repairs
	loadID, err := l.openLoad(ctx, s, l.table, l.opening(s))
	if err != nil {
		return false, err
	}
	if err := l.reread(ctx, s, l.table, loadID, found, nil); err != nil {
		return false, err
	}
	return true, l.do(ctx, s, l.table, plan.Check)
}
