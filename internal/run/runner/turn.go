package runner

import (
	"context"
	"errors"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
	"github.com/onceload/onceload/internal/run/privacy"
)

// Where DDL commits, scripts and tasks take no lease, and only a transaction's lock keeps them out. A run therefore uploads
// under the id that its load will have, and opens that load under the lock, once it has seen that no other came in between.

var errOvertaken = errors.New("scripts or tasks kept loading the table during this run; run again")

// mostTries is how often a run starts on a table that others keep loading.
const mostTries = 3

func (l *loader) opensInTurn(s *database.Session) bool {
	return s.Commits == plan.Data && l.Bundle.HasPlan() && !l.trial && l.Landing != manifest.StagePlace
}

// noteLastLoads comes before the reading of anything that a load relies on.
func (g *group) noteLastLoads(ctx context.Context, s *database.Session) error {
	for _, l := range g.tables {
		if l.lastLoad = l.entry.LastLoad; l.glimpse != nil || !l.opensInTurn(s) {
			continue
		}
		last, err := ledger.Loads(ctx, s, l.table.Name, 1)
		if err != nil {
			return err
		}
		if l.lastLoad = 0; len(last) > 0 {
			l.lastLoad = last[0].ID
		}
	}
	return nil
}

// takeTurn starts a load's transaction.
func (l *loader) takeTurn(ctx context.Context, s *database.Session) error {
	if err := l.do(ctx, s, l.table, plan.Lock); err != nil || !l.opensInTurn(s) {
		return err
	}
	var migrations int
	var last int64
	var purged bool
	switch err := s.One(ctx, database.Named("read_turn", l.table.Name), &migrations, &last, &purged); {
	case err != nil:
		return err
	case migrations != len(l.Bundle.Dialect.Migrations):
		return errMigrated
	case last != l.lastLoad:
		return errOvertaken
	}
	l.nonePurged = !purged
	return l.doIn(ctx, s, l.table, plan.Clean, plan.OpenRun)
}

// recordUndone enters a failed load, whose own entry went with its transaction.
func (l *loader) recordUndone(ctx context.Context, s *database.Session, cause error) {
	if errors.Is(cause, errOvertaken) || errors.Is(cause, errMigrated) {
		return
	}
	limit := discardingTime
	if ctx.Err() != nil {
		limit = recordingTime
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	// The command reports the cause in any case.
	_ = s.Transaction(ctx, func() error {
		if err := l.do(ctx, s, l.table, plan.Lock); err != nil {
			return err
		}
		id, err := l.openLoad(ctx, s, l.table, plan.OpenRun)
		if err != nil {
			return err
		}
		return l.enter(ctx, s, l.table, plan.Fail, id, privacy.For(l.table).Message(Describe(cause)))
	})
}
