package database

import (
	"context"

	"github.com/onceload/onceload/internal/plan"
)

// A Lock is held by a session until the session ends or lets it go, so a killed process leaves none behind.
type Lock struct {
	// Table is the table to be loaded, or empty for the project as a whole.
	Table  string
	Shared bool
}

// Locks on the project: loads share it, and a migration has it alone.
var (
	Loading   = Lock{Shared: true}
	Migrating = Lock{}
)

// Lock waits its turn. An engine that only one process can open needs no lock, and has empty queries for them.
func (s *Session) Lock(ctx context.Context, lock Lock) error {
	what := "the project's tables"
	// One lease stands for every lock, and a command that only looks takes none.
	if s.Leased() && (!lock.Shared || !s.options.LeaveAbsent) {
		if err := s.options.wait(ctx, what, func() (string, error) { return s.takeLease(ctx, "") }); err != nil || !s.Stepwise() || s.fenced {
			return err
		}
		// Each write names this in its fence.
		s.fenced = true
		return s.Set(ctx, "holder", s.lease.name)
	}
	if lock.Table != "" {
		what = "table " + lock.Table
	}
	return s.options.wait(ctx, what, func() (string, error) {
		got, holder := true, "another session"
		if err := s.One(ctx, Named("try_lock").On(lock), &got); got || err != nil {
			return "", err
		}
		err := s.One(ctx, Named("lock_holder").On(lock), &holder)
		return holder, err
	})
}

// Leased reports whether a lease stands in for locks that end with their session.
func (d *DB) Leased() bool { return d.CommitsOnDDL() || d.HasQuery("lacks_locks") }

// CommitsOnDDL reports whether a change to a table's definition ends the open transaction.
func (d *DB) CommitsOnDDL() bool { return d.Commits != plan.Everything }

// Stepwise reports whether each statement commits alone.
func (d *DB) Stepwise() bool { return d.Commits == plan.EachStatement }

// Unlock lets a lock go.
func (s *Session) Unlock(ctx context.Context, lock Lock) error {
	return s.Exec(ctx, Named("unlock").On(lock))
}
