package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// loader takes one table through a run.
type loader struct {
	findings
	*Runner
	table   *manifest.Table
	summary *Summary
	trial   bool

	entry ledger.Table
	// glimpse is set while what was read before the lease was taken still stands.
	glimpse *glimpse
	survey  *Survey
	batches [][]landing.File
	// sent is the open load's batch, whose rows land adds to raw.
	sent []delivery
	land func() error
	// copied is set while files that an earlier command copied wait for a merge.
	copied bool
	// loadID is the open load, or 0, and merged the one that has its counts. firstLoad is the first of this run.
	loadID, merged, firstLoad int64
	counts                    ledger.Counts
	// lastLoad is the newest load that this run knows of, where scripts can add others.
	lastLoad int64
	// hasWork is set once the session has the work tables of any load, and nonePurged while the lock keeps every file retained.
	hasWork, nonePurged bool
	// hasShed is set once this run has purged files, of which its survey knows nothing.
	hasShed bool
	// scope is the open load's, and presumed is set if its check was put off.
	scope    plan.Scope
	presumed bool
	// gaps is set once a header has lacked a field, and eventful once a load has done more than merge its files.
	gaps, eventful bool
	// drift holds the undeclared fields, each with the first file of this run that had it.
	drift []string
	seen  map[string]bool
}

// resume takes over from an earlier run. A load that this one finished for it counts as this one's.
func (l *loader) resume(found settled) {
	l.copied, l.hasWork = found.copied, true
	l.firstLoad, l.eventful = cmp.Or(l.firstLoad, found.finished.ID), l.eventful || found.finished.ID != 0
	if found.finished.Kind == "run" && !l.trial {
		l.summary.Add(found.finished.Counts)
	}
}

// prepare finds the new files, and notes in the ledger what it learnt of the known ones.
func (l *loader) prepare(ctx context.Context, s *database.Session, window Window) (err error) {
	if l.glimpse == nil {
		if l.entry, err = ledger.TableNamed(ctx, s, l.table.Name); err != nil {
			return err
		}
	}
	if err := l.checkLanding(l.entry); err != nil {
		return err
	}
	l.survey, err = l.Runner.survey(ctx, l.table, window, func() ([]ledger.File, error) { return l.known(ctx, s) })
	if err != nil {
		return err
	}
	v, mostBytes := l.survey, int64(loadBytes)
	if l.readsRemotely(s, l.table) {
		mostBytes = remoteLoadBytes
	}
	if l.batches, l.seen = v.batches(l.table, mostBytes, l.trial), map[string]bool{}; l.trial && s.Stepwise() {
		return l.refresh(ctx, s, l.table, v.comings())
	}
	if touched := v.toRefresh(s); len(touched) > 0 {
		if err := l.makeWork(ctx, s); err != nil {
			return err
		}
		if err := l.refresh(ctx, s, l.table, touched); err != nil {
			return err
		}
	}
	for _, f := range v.mended {
		if err := l.enter(ctx, s, l.table, plan.Forget, f.ID); err != nil {
			return err
		}
	}
	if l.moved() {
		return l.enter(ctx, s, l.table, plan.Landing, l.Place())
	}
	return nil
}

func (l *loader) moved() bool { return l.entry.Landing != l.Place() && len(l.survey.Listed) > 0 }

func (l *loader) opening(s *database.Session) plan.Kind {
	if l.trial && s.Stepwise() {
		return plan.OpenTrial
	}
	return plan.OpenRun
}

func (l *loader) open(ctx context.Context, s *database.Session) (err error) {
	if l.opensInTurn(s) {
		l.loadID = l.lastLoad + 1
	} else {
		l.loadID, err = l.openLoad(ctx, s, l.table, l.opening(s))
	}
	l.firstLoad = cmp.Or(l.firstLoad, l.loadID)
	return err
}

// sendBatch does what can be done for a batch before its transaction.
func (l *loader) sendBatch(ctx context.Context, s *database.Session, batch []landing.File) (err error) {
	l.sent = make([]delivery, len(batch))
	for i, f := range batch {
		l.sent[i].source = f
	}
	l.land, err = l.send(ctx, s, l.table, l.loadID, l.sent)
	return err
}

func (l *loader) copy(ctx context.Context, s *database.Session) error {
	if err := l.takeTurn(ctx, s); err != nil {
		return err
	}
	if err := l.land(); err != nil {
		return err
	}
	files := l.sent
	for _, f := range files {
		for _, field := range f.undeclared {
			l.noteDrift(field, f.Path)
		}
		if last := len(l.fresh) - 1; f.Note == "" && (last < 0 || len(l.table.Sources) > 0 || !slices.Equal(l.fresh[last].Fields, f.Fields)) {
			l.fresh = append(l.fresh, f.File)
		}
	}
	l.scope = l.scopeOf(files)
	headers := l.headerScope(files)
	if err := l.stage(ctx, s, l.table, headers, files); err != nil {
		return err
	}
	return l.draft(ctx, s, headers)
}

func (l *loader) noteDrift(field, path string) {
	if !l.seen[field] {
		l.seen[field] = true
		l.drift = append(l.drift, fmt.Sprintf("%q (%s)", field, path))
	}
}

// draft enters and checks the staged files.
func (l *loader) draft(ctx context.Context, s *database.Session, headers plan.Scope) error {
	if err := l.doIn(ctx, s, l.table, headers, plan.Draft); err != nil {
		return err
	}
	if headers != plan.Clean && l.table.HasHeaders() {
		if err := s.Each(ctx, database.Named("list_gaps"), l.noteGap); err != nil {
			return err
		}
	}
	return l.check(ctx, s)
}

// noteGap warns of a missing field that fails no file.
func (l *loader) noteGap(scan database.Scan) error {
	var path, problem string
	var fails bool
	var files int
	if err := scan(&path, &problem, &fails, &files); err != nil || fails {
		l.scope = max(l.scope, plan.Faults)
		return err
	}
	if files > 1 {
		problem += " (and so for " + console.Count(files-1, "later file") + ")"
	}
	l.warn(warnMissingField, "%s: %s", path, problem)
	return nil
}

// mayMerge reports whether mergeIfDue can find anything to do.
func (l *loader) mayMerge() bool { return l.loadID != 0 || l.copied || l.table.Has("_plan") }

// mergeIfDue merges if files were copied, or if files loaded earlier have work left.
func (l *loader) mergeIfDue(ctx context.Context, s *database.Session) error {
	if l.loadID == 0 {
		due := l.copied
		if !due && l.table.Has("_plan") {
			if err := l.askPlan(ctx, s, "plan_changed", func(scan database.Scan) error { return scan(&due) }); err != nil {
				return err
			}
		}
		if !due {
			return nil
		}
		if err := l.open(ctx, s); err != nil {
			return err
		}
		l.sent, l.land = nil, nothingToLand
		if err := l.copy(ctx, s); err != nil {
			return err
		}
	}
	if err := l.readWanted(ctx, s); err != nil {
		return err
	}
	return l.merge(ctx, s)
}

func (l *loader) merge(ctx context.Context, s *database.Session) error {
	load, err := l.decide(ctx, s)
	if err == nil {
		err = l.lookCloser(ctx, s, load)
	}
	l.merged, l.lastLoad, l.counts = load.ID, load.ID, load.Counts
	l.copied, l.eventful = false, l.eventful || l.scope != plan.Clean
	switch {
	case err != nil || l.trial && s.Stepwise():
		return err
	case l.trial:
		return l.giveUpTrial(ctx, s, l.table, l.firstLoad)
	}
	// A task can purge at any time before the transaction, since it takes no lease.
	err = l.carryOut(ctx, s, l.table, l.scope, !l.nonePurged && (s.Commits == plan.Data || l.anyPurged()))
	if err != nil || !l.table.ShedsRaw {
		return err
	}
	l.hasShed = true
	return l.do(ctx, s, l.table, plan.Shed)
}

func (l *loader) askPlan(ctx context.Context, s *database.Session, query string, row func(database.Scan) error) error {
	if err := s.Exec(ctx, database.Named("before_plan")); err != nil {
		return err
	}
	if err := s.Each(ctx, database.Named(query).On(l.table.Name), row); err != nil {
		return err
	}
	return s.Exec(ctx, database.Named("after_plan"))
}

func (l *loader) anyPurged() bool {
	return l.hasShed || slices.ContainsFunc(l.survey.Known, func(f ledger.File) bool { return f.Purged })
}

// sumUp adds the last load to the summary.
func (l *loader) sumUp() {
	l.summary.Add(l.counts)
	l.summary.Blanked += l.blanked
	l.summary.Erased += l.erased
	l.summary.Skipped -= l.erased
}

func (l *loader) finish(ctx context.Context, s *database.Session) error {
	// On a warehouse each statement reads the clock afresh, so Publish has recorded the true time.
	if l.sumUp(); l.trial || s.CommitsOnDDL() {
		return nil
	}
	return l.enter(context.WithoutCancel(ctx), s, l.table, plan.Finish, l.merged)
}
