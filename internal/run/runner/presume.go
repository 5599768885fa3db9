package runner

import (
	"context"
	"slices"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Most loads have nothing wrong with them. A run takes that for granted where it safely can, and leaves out the statements that deal with faults.
// Looking for bad rows parses every value once more, so it decides first, and looks only if rows are unaccounted for.

// scopeOf says what is known to be amiss before any SQL has seen the files.
func (l *loader) scopeOf(files []delivery) plan.Scope {
	if l.copied {
		return plan.Repairs
	}
	if slices.ContainsFunc(files, func(f delivery) bool { return f.Note != "" || l.survey.failed[f.Path] != nil }) {
		return plan.Faults
	}
	return plan.Clean
}

// headerScope is Clean if every header has every field, so that the missing-field rule has nothing to find.
func (l *loader) headerScope(files []delivery) plan.Scope {
	last := map[*manifest.Source][]string{}
	note := func(f ledger.File) {
		if source := l.table.SourceOf(f.Path); !l.gaps && len(f.Fields) > 0 && !slices.Equal(f.Fields, last[source]) {
			l.gaps, last[source] = source.HasHeaders() && !source.FilledBy(f.Fields), f.Fields
		}
	}
	for _, f := range l.survey.Known {
		note(f)
	}
	for _, f := range files {
		note(f.File)
	}
	if l.gaps {
		return plan.Faults
	}
	return plan.Clean
}

// presumes reports whether deciding first is safe: no file's verdict hangs on its number of valid rows, and a load that is cut off leaves no unchecked file.
func (l *loader) presumes(s *database.Session) bool {
	switch {
	case !l.Bundle.HasPlan() || l.table.Has("_plan") || l.table.Has("_erased") || l.copied:
		return false
	case s.CommitsOnDDL():
		return l.scope == plan.Clean && len(l.table.Key) > 0
	}
	return true
}

// check finds the new files' bad rows, or puts that off.
func (l *loader) check(ctx context.Context, s *database.Session) error {
	if l.presumed = l.presumes(s); l.presumed {
		return l.enter(ctx, s, l.table, plan.Presume)
	}
	l.scope = max(l.scope, plan.Faults)
	return l.doIn(ctx, s, l.table, l.scope, plan.Check)
}

// decide decides and counts, and makes up for a check that was put off.
func (l *loader) decide(ctx context.Context, s *database.Session) (load ledger.Load, err error) {
	err = l.doIn(ctx, s, l.table, l.scope, plan.Decide)
	accounted := true
	switch {
	case err != nil || !l.presumed:
	case s.CommitsOnDDL():
		// Until the files are checked, bad rows count as skipped too. Older SQL leaves the load running until they are.
		if load, err = l.count(ctx, s, l.table, plan.Clean); err != nil || load.Skipped == 0 && load.Status != "running" {
			return load, err
		}
		accounted = false
	default:
		err = s.One(ctx, database.Named("rows_accounted", l.table.Name), &accounted)
	}
	if err == nil && !accounted {
		err = l.doubt(ctx, s)
	}
	if err != nil {
		return load, err
	}
	return l.count(ctx, s, l.table, l.scope)
}

// doubt looks for the bad rows. The decisions ignored them, so they stand unless a file fails.
func (l *loader) doubt(ctx context.Context, s *database.Session) error {
	l.scope = plan.Faults
	if err := l.enter(ctx, s, l.table, plan.Doubt); err != nil {
		return err
	}
	if err := l.doIn(ctx, s, l.table, l.scope, plan.Check); err != nil {
		return err
	}
	var failed bool
	if err := s.One(ctx, database.Named("rejects_failed_a_file", l.table.Name), &failed); err != nil || !failed {
		return err
	}
	return l.doIn(ctx, s, l.table, l.scope, plan.Tidy, plan.Decide)
}
