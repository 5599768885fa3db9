package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// group is tables that commit together: those that share markers, or else one alone.
type group struct {
	*Runner
	options RunOptions
	markers string
	tables  []*loader
	// settled holds the tables that are known to have nothing left open.
	settled map[string]ledger.Table
}

func (g *group) fail(err error) {
	for _, l := range g.tables {
		if err != nil {
			l.summary.Error = Describe(err)
		}
	}
}

func (g *group) runAlone(ctx context.Context) error {
	s, err := g.DB.Session(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := g.join(ctx, s); err != nil {
		return err
	}
	if err := g.run(ctx, s); err != nil {
		return err
	}
	// The server frees a closed session's locks a moment later, and a refresh would say that it waits for them.
	for _, t := range g.members() {
		if err := s.Unlock(ctx, database.Lock{Table: t.Name}); err != nil {
			return err
		}
	}
	return nil
}

// members lists every table that shares the markers, chosen for this run or not, since markers look at them all.
func (g *group) members() []*manifest.Table {
	if g.markers == "" {
		return []*manifest.Table{g.tables[0].table}
	}
	all, _ := g.Bundle.Select() // fails only for an unknown name
	return slices.DeleteFunc(all, func(t *manifest.Table) bool { return t.Source.Markers != g.markers })
}

func (g *group) takeTables(ctx context.Context, s *database.Session) error {
	for _, t := range g.members() {
		if _, settled := g.settled[t.Name]; settled {
			continue
		}
		found, err := g.takeTable(ctx, s, t)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(g.tables, func(l *loader) bool { return l.table.Name == t.Name }); at >= 0 {
			g.tables[at].resume(found)
		}
	}
	return nil
}

func (g *group) conclude(ctx context.Context, s *database.Session) error {
	for _, l := range g.tables {
		if err := l.conclude(ctx, s, g.options.Window); err != nil {
			return err
		}
	}
	return nil
}

// run starts afresh, and trusts no glance, if another load has come before its own.
func (g *group) run(ctx context.Context, s *database.Session) error {
	for try := 1; ; try++ {
		if err := g.try(ctx, s); !errors.Is(err, errOvertaken) || try == mostTries {
			return err
		}
		g.see(ledger.Glance{})
		for _, l := range g.tables {
			l.summary.Failed = nil
		}
	}
}

func (g *group) try(ctx context.Context, s *database.Session) error {
	if err := g.noteLastLoads(ctx, s); err != nil {
		return err
	}
	if err := g.takeTables(ctx, s); err != nil {
		return err
	}
	if g.Landing == manifest.StagePlace {
		return g.loadStage(ctx, s)
	}
	// Markers are listed first, so that the files which they announce are there to be seen.
	arrived, err := g.readMarkers(ctx, s)
	if err != nil {
		return err
	}
	rounds := 1
	for _, l := range g.tables {
		if err := l.prepare(ctx, s, g.options.Window); err != nil {
			return err
		}
		rounds = max(rounds, len(l.batches))
	}
	for round := range rounds {
		if err := g.load(ctx, s, round, arrived); err != nil {
			return err
		}
	}
	if err := g.conclude(ctx, s); err != nil {
		return err
	}
	if err := g.reportMarkers(ctx, s); err != nil || !g.options.DryRun || !s.Stepwise() {
		return err
	}
	for _, l := range g.tables {
		if err := g.giveUpTrial(ctx, s, l.table, l.firstLoad); err != nil {
			return err
		}
	}
	return nil
}

// load commits one batch of each table's files: raw rows, ledger and target together.
func (g *group) load(ctx context.Context, s *database.Session, round int, markers []marker) error {
	var err error
	for _, l := range g.tables {
		if l.loadID, l.merged = 0, 0; err == nil && round < len(l.batches) {
			if err = l.open(ctx, s); err == nil {
				err = l.sendBatch(ctx, s, l.batches[round])
			}
		}
	}
	work := func() error { return g.copyAndMerge(ctx, s, markers) }
	switch {
	case err != nil:
	case s.Commits == plan.Data:
		err = g.transact(ctx, s, work)
	case !s.Stepwise():
		err = s.Transaction(ctx, work)
	default:
		// Each load has checked the lease as it counted. If that is lost later, whoever takes it finishes the load.
		if err = work(); err != nil {
			err = cmp.Or(s.CheckLease(context.WithoutCancel(ctx)), err)
		}
	}
	for _, l := range g.tables {
		switch {
		case l.loadID == 0:
		case err == nil:
			err = l.finish(ctx, s)
		case l.opensInTurn(s):
			l.recordUndone(ctx, s, err)
		default:
			g.recordFailure(ctx, s, l.table, l.loadID, err)
		}
	}
	return err
}

func (g *group) copyAndMerge(ctx context.Context, s *database.Session, markers []marker) error {
	for _, l := range g.tables {
		if l.loadID != 0 {
			if err := l.copy(ctx, s); err != nil {
				return err
			}
		}
	}
	if g.markers != "" {
		if err := g.do(ctx, s, g.tables[0].table, plan.Lock); err != nil {
			return err
		}
	}
	if err := g.countMarkers(ctx, s, markers); err != nil {
		return err
	}
	for _, l := range g.tables {
		if err := l.mergeIfDue(ctx, s); err != nil {
			return err
		}
	}
	return nil
}
