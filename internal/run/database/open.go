// Package database opens the database that an address names, and runs scripts and the runner's queries in its sessions.
package database

import (
	"context"
	"errors"
	"fmt"
	"path"
	"text/template"
	"time"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/engine"
)

// Options say how to open a database.
type Options struct {
	// Manifest is the project that the database is for; it may be empty.
	Manifest manifest.Manifest
	// Scratch marks a Manifest that was compiled into a schema of its own, of which the address knows nothing.
	Scratch bool
	// LeaveAbsent does not create a database file that is not there.
	LeaveAbsent bool
	// Patience is how long to wait for a lock, and Waiting is told who holds it.
	Patience time.Duration
	Waiting  func(message string)
	// Trace, if set, is told the place of each statement that is about to run.
	Trace func(place string)
	// Failing, if set, is told of each statement that fails, even where the caller expects it.
	Failing func(*Error)
}

// DB is an open database.
type DB struct {
	engine.Engine
	options Options
	queries *layout.Set
	// Commits is as the manifest says of the dialect.
	Commits plan.Commits
	lease   lease
}

// Close lets go of the lease, and closes the database.
func (d *DB) Close() error { return errors.Join(d.EndLease(), d.Engine.Close()) }

// Open opens a database, waiting its turn if only one process can.
func Open(ctx context.Context, address string, options Options) (*DB, error) {
	dialect, err := Dialect(address)
	if err != nil {
		return nil, err
	}
	d := &DB{options: options, Commits: plan.Everything}
	for _, part := range options.Manifest.Dialects {
		if part.Name == dialect {
			d.Commits = part.Commits
		}
	}
	chosen, built := drivers[dialect]
	if !built {
		return nil, fmt.Errorf("this build of onceload leaves out %s; build it without the tag no%[1]s", dialect)
	}
	if d.Engine, err = chosen.open(ctx, address, options); err != nil {
		return nil, err
	}
	d.queries, err = layout.Parse(template.FuncMap{
		"own":       func(name string) string { return d.Staged("onceload_" + name) },
		"staged":    d.Staged,
		"quote":     d.Quote,
		"lit":       d.Literal,
		"staging":   func() string { return options.Manifest.StagingSchema },
		"parameter": d.Parameter,
	}, "runner/*.tmpl", path.Join(chosen.base, "runner/*.tmpl"), dialect+"/runner/*.tmpl")
	return d, err
}

// HasQuery reports whether the dialect has one of the runner's queries.
func (d *DB) HasQuery(name string) bool { return d.queries.Has(name) }

// Parameter spells a statement's nth parameter.
func (d *DB) Parameter(n int) (string, error) { return d.queries.Include("parameter", n) }

// Now spells the present moment.
func (d *DB) Now() (string, error) { return d.queries.Include("now") }

// Staged spells the name of an object in the staging schema.
func (d *DB) Staged(name string) string {
	if schema := d.options.Manifest.StagingSchema; schema != "" {
		return d.Quote(schema) + "." + d.Quote(name)
	}
	return d.Quote(name)
}

const (
	firstPause = 10 * time.Millisecond
	lastPause  = 500 * time.Millisecond
)

// LockedMark is in the error of a command that has waited in vain.
const LockedMark = " is locked by "

// wait repeats try until it names no holder.
func (o Options) wait(ctx context.Context, what string, try func() (holder string, err error)) error {
	deadline := time.Now().Add(o.Patience)
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		holder, err := try()
		if holder == "" || err != nil {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("%s%s%s; try again later, or raise --lock-timeout (%s)", what, LockedMark, holder, o.Patience)
		}
		if pause == firstPause && o.Waiting != nil {
			o.Waiting(fmt.Sprintf("waiting for %s, which is locked by %s", what, holder))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
