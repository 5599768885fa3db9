// Package runner migrates a database and loads files into it by running the steps of the plan.
// It decides which files are new and carries their rows to the raw tables; all else is in the SQL.
package runner

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Reporter hears of progress. Tables load in parallel, so it must be safe for concurrent use.
type Reporter interface {
	Note(message string)
	Warn(message string)
	// Reading announces bytes that are about to be read, and Read those that have been.
	Reading(table string, files int, bytes int64)
	Read(bytes int64)
}

// Silence is a Reporter for runs whose progress would bury their results.
type Silence struct{}

// Note implements Reporter.
func (Silence) Note(string) {}

// Warn implements Reporter.
func (Silence) Warn(string) {}

// Reading implements Reporter.
func (Silence) Reading(string, int, int64) {}

// Read implements Reporter.
func (Silence) Read(int64) {}

// Runner runs one project against one database.
type Runner struct {
	Bundle *bundle.Bundle
	DB     *database.DB
	// Landing is the folder or URL that holds the files.
	Landing string
	// LandingMoved accepts a place other than the one that the ledger has.
	LandingMoved bool
	// NoMigrate refuses a database with pending migrations, where commands otherwise apply them.
	NoMigrate bool
	// SkipMissing lets a rebuild withdraw the purged files that cannot be read again.
	SkipMissing bool
	// RebuildViews lets a migration drop the user's views that block it, and create them again.
	RebuildViews bool
	Report       Reporter

	storeOnce sync.Once
	store     *landing.Store
	storeErr  error

	// variables are set before any transaction, in which some engines would take that for DDL.
	variables []variable

	// migrated is set once migrations were asked for or applied. They may leave derived tables to be filled.
	migrated bool

	// justMade is the table whose work tables are new and empty. It is set only on an engine where tables load one at a time.
	justMade *manifest.Table

	planOnce sync.Once
	plan     planner
	planErr  error
}

// Close releases the landing place and the database.
func (r *Runner) Close() error {
	if r.store != nil {
		_ = r.store.Close() // only read from
	}
	return r.DB.Close()
}

// Store opens the landing place when it is first needed.
func (r *Runner) Store(ctx context.Context) (*landing.Store, error) {
	r.storeOnce.Do(func() { r.store, r.storeErr = r.openStore(ctx) })
	return r.store, r.storeErr
}

func (r *Runner) openStore(ctx context.Context) (*landing.Store, error) {
	if r.Landing != manifest.InboxPlace {
		return landing.Open(ctx, r.Landing)
	}
	if !r.DB.HasQuery("list_inbox") {
		return nil, fmt.Errorf("%s has no inbox; give a folder or URL as the landing place", r.DB.Dialect())
	}
	s, err := r.DB.Session(ctx)
	if err != nil {
		return nil, err
	}
	return landing.OpenInbox(&inbox{session: s}), nil
}

// Place is the landing place as the ledger and messages have it.
func (r *Runner) Place() string {
	place := landing.Describe(r.Landing)
	if strings.Contains(place, "://") {
		return strings.TrimRight(place, "/")
	}
	return path.Clean(filepath.ToSlash(place))
}

// checkLanding keeps another environment's files from passing for new revisions of this one's.
func (r *Runner) checkLanding(entry ledger.Table) error {
	if entry.Landing == "" || entry.Landing == r.Place() || r.LandingMoved {
		return nil
	}
	return fmt.Errorf("its files came from %s, not %s; if they have moved, add --landing-moved", entry.Landing, r.Place())
}
