package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// loadStage has the engine read the files, so that none passes through this machine.
func (g *group) loadStage(ctx context.Context, s *database.Session) error {
	read, err := g.step(g.tables[0].table, plan.Read)
	switch {
	case err != nil:
		return err
	case len(read) == 0:
		return fmt.Errorf("%s has no stage; give a folder or URL as the landing place", s.Dialect())
	case g.options.DryRun || g.options.Window != Window{}:
		return errors.New("--dry-run, --files and --rehash need a folder or URL as the landing place; validate.sql tries the stage's files")
	}
	for _, l := range g.tables {
		if err := l.readStage(ctx, s); err != nil {
			return err
		}
	}
	if err := s.Transaction(ctx, func() error { return g.mergeStage(ctx, s) }); err != nil {
		return err
	}
	for _, l := range g.tables {
		if err := l.concludeStage(ctx, s); err != nil {
			return err
		}
	}
	return g.reportMarkers(ctx, s)
}

func (l *loader) readStage(ctx context.Context, s *database.Session) (err error) {
	if l.entry, err = ledger.TableNamed(ctx, s, l.table.Name); err != nil {
		return err
	}
	if err := l.checkLanding(l.entry); err != nil {
		return err
	}
	if err := l.do(ctx, s, l.table, plan.Read); err != nil {
		return err
	}
	return l.enter(ctx, s, l.table, plan.Landing, manifest.StagePlace)
}

func (g *group) mergeStage(ctx context.Context, s *database.Session) error {
	for _, l := range g.tables {
		if err := l.do(ctx, s, l.table, plan.Lock); err != nil {
			return err
		}
		if err := l.open(ctx, s); err != nil {
			return err
		}
		if err := l.do(ctx, s, l.table, plan.Stage, plan.Rows); err != nil {
			return err
		}
		l.scope = plan.Repairs
		if err := l.draft(ctx, s, plan.Faults); err != nil {
			return err
		}
	}
	if err := g.do(ctx, s, g.tables[0].table, plan.StageMarkers, plan.ReadMarkers, plan.ListMarkers, plan.CountMarkers); err != nil {
		return err
	}
	for _, l := range g.tables {
		if err := l.warnOfPurged(ctx, s); err != nil {
			return err
		}
		if err := l.merge(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// warnOfPurged names the purged files that the merge could use. None can be read again from a stage.
func (l *loader) warnOfPurged(ctx context.Context, s *database.Session) error {
	if !l.table.Has("_plan") {
		return nil
	}
	known, err := ledger.Files(ctx, s, l.table.Name)
	if err != nil {
		return err
	}
	l.survey = &Survey{Known: known}
	return l.readWanted(ctx, s)
}

// outOfReach says how to do without reading again the missing files that came from the stage, whose checksums only the engine knows.
// It gives the retained ones that a later revision has replaced.
func (r *Runner) outOfReach(t *manifest.Table, missing []ledger.File, replaced func(ledger.File) bool) []ledger.File {
	if read, _ := r.step(t, plan.Read); len(read) == 0 { // a plan that cannot be read has failed before this
		return nil
	}
	// Such a load records no size.
	staged := having(missing, func(f ledger.File) bool { return f.Size == 0 && f.Rows > 0 })
	old := having(staged, func(f ledger.File) bool { return replaced(f) && !f.Purged })
	if unread := having(staged, func(f ledger.File) bool { return !replaced(f) }); len(unread) > 0 {
		r.Report.Warn(fmt.Sprintf("%s: files that were loaded from the stage cannot be read again: %s; to load them anew, give their folder or URL "+
			"as the landing place, and run onceload run %[1]s --landing-moved and then onceload replay %[1]s --reread --skip-missing", t.Name, console.Some(pathsOf(unread))))
	} else if len(old) > 0 && !r.SkipMissing {
		r.Report.Warn(fmt.Sprintf("%s: earlier revisions that were loaded from the stage cannot be read again: %s; --skip-missing withdraws them",
			t.Name, console.Some(pathsOf(old))))
	}
	if r.Landing == manifest.StagePlace {
		return nil
	}
	return old
}

func (l *loader) concludeStage(ctx context.Context, s *database.Session) error {
	l.sumUp()
	files, err := ledger.Files(ctx, s, l.table.Name)
	if err != nil {
		return err
	}
	l.survey, l.seen = &Survey{Listed: map[string]landing.File{}, takes: Window{}.over(l.table, nil)}, map[string]bool{}
	for _, f := range files {
		l.survey.Listed[f.Path] = landing.File{Path: f.Path}
		if f.LoadID != l.loadID || !f.Live() {
			continue
		}
		if f.Revision > 1 {
			l.survey.Rewritten = append(l.survey.Rewritten, f.Path)
		}
		for _, name := range f.Fields {
			declared := func(d manifest.Field) bool { return d.Name == name || strings.HasPrefix(d.Name, name+".") }
			if !slices.ContainsFunc(l.table.Source.Fields, declared) {
				l.noteDrift(name, f.Path)
			}
		}
	}
	return l.conclude(ctx, s, Window{})
}
