package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Pending lists the migrations that the database lacks. It refuses one whose history is not the project's.
func (r *Runner) Pending(ctx context.Context, s *database.Session) ([]manifest.Migration, error) {
	applied, err := ledger.Migrations(ctx, s)
	if err != nil {
		return nil, err
	}
	ours := r.Bundle.Dialect.Migrations
	for i, m := range applied {
		switch {
		case i >= len(ours):
			return nil, fmt.Errorf("the database is ahead of this project: it has %s; update your checkout", m.File)
		case m.Version > ours[i].Version:
			return nil, fmt.Errorf("the database has %s but not the earlier %s; migrations must be applied in order", m.File, ours[i].File)
		case m.Version != ours[i].Version || m.ID != ours[i].ID:
			return nil, fmt.Errorf("the database applied %s, which is not this project's %s; "+
				"check out the commit that was deployed or, for a development database, start afresh", m.File, ours[i].File)
		}
	}
	return ours[len(applied):], nil
}

// Migrate applies the pending migrations, and returns them. A dry run applies them and rolls back.
func (r *Runner) Migrate(ctx context.Context, dryRun bool) (applied []manifest.Migration, err error) {
	s, err := r.DB.Session(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if dryRun && s.CommitsOnDDL() {
		return r.Pending(ctx, s)
	}
	work := func() error {
		applied, err = r.migrate(ctx, s)
		return err
	}
	if dryRun {
		err = s.Rehearse(ctx, work)
	} else {
		err = work()
	}
	return applied, err
}

// catchUp leaves the session sharing the project's lock, on a database that has every migration.
func (r *Runner) catchUp(ctx context.Context, s *database.Session) error {
	for {
		if err := s.Lock(ctx, database.Loading); err != nil {
			return err
		}
		todo, err := r.outstanding(ctx, s)
		if err != nil || todo.none() {
			return err
		}
		if r.NoMigrate && len(todo.migrations) > 0 {
			return lacks(todo.migrations)
		}
		if err := s.Unlock(ctx, database.Loading); err != nil {
			return err
		}
		applied, err := r.migrate(ctx, s)
		if err != nil {
			return err
		}
		for _, m := range applied {
			r.Report.Note(Applied(m.File, s.InTransaction()))
		}
	}
}

var errMigrated = errors.New("the database was migrated during this run; update your checkout and run again")

// join gives a further session its own share of the project's lock, since the first may be cut off while it idles.
func (r *Runner) join(ctx context.Context, s *database.Session) error {
	if err := s.Lock(ctx, database.Loading); err != nil || s.Stepwise() {
		return err
	}
	var applied int
	err := s.One(ctx, database.Named("count_migrations"), &applied)
	if err == nil && applied != len(r.Bundle.Dialect.Migrations) {
		return errMigrated
	}
	return err
}

// Applied says that a migration was applied, or in a dry run that it would be.
func Applied(name string, dryRun bool) string {
	if dryRun {
		return "would apply " + name
	}
	return "applied " + name
}

func lacks(pending []manifest.Migration) error {
	return fmt.Errorf("the database lacks %s; run onceload migrate", pending[0].File)
}

// outstanding is the pending migrations, or else what another tool's migrating has left undone.
type outstanding struct {
	migrations      []manifest.Migration
	views, rebuilds []string
}

func (o outstanding) none() bool { return len(o.migrations)+len(o.views)+len(o.rebuilds) == 0 }

func (r *Runner) outstanding(ctx context.Context, s *database.Session) (todo outstanding, err error) {
	if todo.migrations, err = r.Pending(ctx, s); err != nil || len(todo.migrations) > 0 {
		return todo, err
	}
	if todo.views, err = r.ViewsDue(ctx, s); err != nil {
		return todo, err
	}
	entries, err := ledger.Tables(ctx, s)
	for _, entry := range entries {
		if entry.Due == ledger.Rebuild {
			todo.rebuilds = append(todo.rebuilds, entry.Name)
		}
	}
	return todo, err
}

// ViewsDue lists the tables whose views a migrated database has yet to make.
func (r *Runner) ViewsDue(ctx context.Context, s *database.Session) ([]string, error) {
	if !r.Bundle.HasPlan() {
		return nil, nil
	}
	return ledger.ViewsDue(ctx, s)
}

func (r *Runner) migrate(ctx context.Context, s *database.Session) ([]manifest.Migration, error) {
	r.migrated = true
	if todo, err := r.outstanding(ctx, s); err != nil || todo.none() {
		return nil, err
	}
	if err := s.Lock(ctx, database.Migrating); err != nil {
		return nil, err
	}
	pending, err := r.Pending(ctx, s)
	if err != nil {
		return nil, err
	}
	if s.CommitsOnDDL() {
		return pending, r.migrateInSteps(ctx, s, pending)
	}
	// One transaction for them all, so that a check that fails in the last leaves even the first undone.
	body := func() error {
		if err := s.Set(ctx, "rereads", r.rereadPromise()); err != nil {
			return err
		}
		for _, m := range pending {
			if err := r.apply(ctx, s, m); err != nil {
				return err
			}
		}
		return r.complete(ctx, s)
	}
	err = s.Transaction(ctx, func() error { return r.aroundViews(ctx, s, body) })
	if err != nil {
		return nil, database.Undone(err, "the database is unchanged")
	}
	if s.InTransaction() {
		// A rehearsal holds the tables' own locks to its end, so others had better wait here.
		return pending, nil
	}
	return pending, s.Unlock(ctx, database.Migrating)
}

// migrateInSteps applies migrations that commit as they go.
func (r *Runner) migrateInSteps(ctx context.Context, s *database.Session, pending []manifest.Migration) error {
	for _, m := range pending {
		if err := r.checkRereads(ctx, s, m); err != nil {
			return fmt.Errorf("%w\nthe database is unchanged by %s", err, m.File)
		}
		err := r.apply(ctx, s, m)
		if s.Stepwise() {
			err = cmp.Or(s.CheckLease(ctx), err)
		}
		if err != nil {
			return fmt.Errorf("%w\nits earlier steps stay applied; mend the cause and migrate again to go on from there", err)
		}
	}
	return r.complete(ctx, s)
}

func (r *Runner) apply(ctx context.Context, s *database.Session, m manifest.Migration) error {
	statements, err := r.Bundle.Migration(m)
	if err != nil {
		return err
	}
	return explainStop(s.Run(ctx, statements))
}

func explainStop(err error) error {
	var stop *database.Error
	if !errors.As(err, &stop) {
		return err
	}
	advice := ""
	switch stop.Cause {
	case engine.NameTaken:
		advice = "; to take over an existing table with its rows, set adopt: true in its spec and run generate --base " +
			"with the deployed commit; otherwise rename that object or the spec's table"
	case engine.HasDependents:
		return blockedError{stop}
	case engine.Other, engine.Disconnected, engine.NoSuchTable:
	}
	return fmt.Errorf("the migration stopped at %s: %s%s", stop.Place, stop.Message, advice)
}

// complete makes the views and does the rebuilds that the migrations call for.
func (r *Runner) complete(ctx context.Context, s *database.Session) error {
	todo, err := r.outstanding(ctx, s)
	if err != nil {
		return err
	}
	for i := range r.Bundle.Tables {
		if t := &r.Bundle.Tables[i]; slices.Contains(todo.views, t.Name) {
			if err := r.do(ctx, s, t, plan.Views); err != nil {
				return explainStop(err)
			}
		}
	}
	for i := range r.Bundle.Tables {
		if t := &r.Bundle.Tables[i]; slices.Contains(todo.rebuilds, t.Name) {
			if err := r.rebuild(ctx, s, t); err != nil {
				return fmt.Errorf("rebuilding %s: %w", t.Name, err)
			}
		}
	}
	if todo, err = r.outstanding(ctx, s); err == nil && !todo.none() {
		return fmt.Errorf("the ledger has work due for %s that this project's SQL does not do; check out the commit that was deployed",
			strings.Join(append(todo.views, todo.rebuilds...), ", "))
	}
	return err
}
