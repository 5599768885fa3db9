package runner

import (
	"context"
	"slices"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/run/database"
)

// Work tables that no transaction can make cost a statement each. After a glance, a run makes them only once it knows which it needs.

// makeWork makes those that any load of uploaded files can need.
func (l *loader) makeWork(ctx context.Context, s *database.Session) error {
	if s.Commits != plan.Data || l.hasWork {
		return nil
	}
	l.hasWork = true
	return l.doIn(ctx, s, l.table, plan.Faults, plan.Prepare)
}

// needsLittle reports whether nothing is known to be amiss with the batch. The work tables of such a load also serve for bad rows.
func (l *loader) needsLittle(s *database.Session) bool {
	l.scope = l.scopeOf(l.sent)
	return l.loadID != 0 && l.presumes(s) && l.headerScope(l.sent) == plan.Clean
}

// transact makes a load's work tables and then opens its transaction, unless there can be nothing to do.
func (g *group) transact(ctx context.Context, s *database.Session, work func() error) (err error) {
	if !slices.ContainsFunc(g.tables, (*loader).mayMerge) {
		return nil
	}
	defer func() { g.justMade = nil }()
	for _, l := range g.tables {
		if !l.hasWork && l.needsLittle(s) {
			g.justMade = l.table
			err = l.doIn(ctx, s, l.table, plan.Clean, plan.Prepare)
		} else {
			err = l.makeWork(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	return s.Transaction(ctx, work)
}
