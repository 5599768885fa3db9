package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/onceload/onceload/internal/author/project"
	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/privacy"
	"github.com/onceload/onceload/internal/run/runner"
)

const defaultPatience = 10 * time.Minute

// connection holds the flags of the commands that use a database. Each command adds those that it takes.
type connection struct {
	*app
	address, landing                     string
	patience                             time.Duration
	asJSON, dryRun, trace                bool
	landingMoved, noMigrate, skipMissing bool
	rebuildViews                         bool
	// migratesFirst commands heed --no-migrate.
	migratesFirst bool
	// looking commands create no database file.
	looking bool
}

func (a *app) withDatabase(command *cobra.Command) *connection {
	c := &connection{app: a}
	flags := command.Flags()
	// The default is not shown, since it may hold a password.
	flags.StringVar(&c.address, "db", "", "the database: duckdb:PATH, or a postgres://, snowflake://, sc://, databricks://, bigquery:// or redshift:// URL (default $ONCELOAD_DB, or "+database.DefaultAddress+")")
	flags.DurationVar(&c.patience, "lock-timeout", defaultPatience, "how long to wait for another run")
	flags.BoolVar(&c.asJSON, "json", false, "print the result as JSON")
	return c
}

func (c *connection) withLanding(command *cobra.Command) *connection {
	command.Flags().StringVar(&c.landing, "landing", "", "the folder or URL that holds the files (default $ONCELOAD_LANDING, or the settings')")
	return c
}

// withChanges adds the flags of a command that migrates first and then writes.
func (c *connection) withChanges(command *cobra.Command) *connection {
	command.Flags().BoolVar(&c.dryRun, "dry-run", false, "report what would happen, and change no table")
	command.Flags().BoolVar(&c.trace, "trace", false, "name each statement on standard error as it starts")
	if c.migratesFirst = command.Name() != "migrate"; c.migratesFirst {
		command.Flags().BoolVar(&c.noMigrate, "no-migrate", false, "fail rather than apply pending migrations (or set ONCELOAD_NO_MIGRATE=1)")
	}
	return c.withLanding(command)
}

func (c *connection) withSkipMissing(command *cobra.Command) *connection {
	command.Flags().BoolVar(&c.skipMissing, "skip-missing", false, "withdraw purged files that cannot be read again, and lose their rows")
	return c
}

func (c *connection) onlyLooking() *connection {
	c.looking = true
	return c
}

func (c *connection) databaseAddress() string {
	return cmp.Or(c.address, os.Getenv("ONCELOAD_DB"), database.DefaultAddress)
}

func (c *connection) open(ctx context.Context, m manifest.Manifest) (*database.DB, error) {
	options := database.Options{Manifest: m, LeaveAbsent: c.dryRun || c.looking, Patience: c.patience, Waiting: c.console.Note}
	if c.trace {
		options.Trace = func(place string) { c.console.Note("trace: " + place) }
	}
	return database.Open(ctx, c.databaseAddress(), options)
}

// use opens the project and its database for work on the named tables, or on all of them.
func (c *connection) use(ctx context.Context, names []string, work func(*runner.Runner, []*manifest.Table) error) error {
	dialect, err := database.Dialect(c.databaseAddress())
	if err != nil {
		return err
	}
	noMigrate, err := c.refusesToMigrate()
	if err != nil {
		return err
	}
	p, err := project.Read()
	if err != nil {
		return err
	}
	r := &runner.Runner{
		Landing:      cmp.Or(c.landing, os.Getenv("ONCELOAD_LANDING"), p.Landing),
		LandingMoved: c.landingMoved, NoMigrate: noMigrate, SkipMissing: c.skipMissing, RebuildViews: c.rebuildViews, Report: c.console,
	}
	if r.Bundle, err = p.Bundle(dialect); err != nil {
		return err
	}
	tables, err := r.Bundle.Select(names...)
	if err != nil {
		return err
	}
	if r.DB, err = c.open(ctx, r.Bundle.Manifest); err != nil {
		return err
	}
	// A migration that comes first can fail on any table.
	all, _ := r.Bundle.Select() // fails only for an unknown name
	failure, closing := work(r, tables), r.Close()
	if closing != nil && errors.Is(failure, errReported) {
		// Joined to that one, a lost lease would go unsaid.
		return closing
	}
	return errors.Join(privacy.For(all...).Error(failure), closing)
}

// refusesToMigrate takes no doubtful value for a no, since the variable guards production.
func (c *connection) refusesToMigrate() (bool, error) {
	value := os.Getenv("ONCELOAD_NO_MIGRATE")
	if value == "" || !c.migratesFirst {
		return c.noMigrate, nil
	}
	set, err := strconv.ParseBool(value)
	if err != nil {
		return false, usagef("ONCELOAD_NO_MIGRATE is %q; set it to 1 or 0", value)
	}
	return set || c.noMigrate, nil
}

// byTable is the JSON of every command that has a result for each table.
type byTable[T any] struct {
	Tables []T `json:"tables"`
}

// show prints a result as JSON or for people, and says if it was only a rehearsal.
func show[T any](c *connection, result T, forPeople func() error) error {
	c.console.Done()
	if c.dryRun {
		defer c.console.Note("This was a dry run; nothing was written.")
	}
	if c.asJSON {
		return console.JSON(c.out, result)
	}
	return forPeople()
}

func checkGlob(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return usagef("--files %s is not a glob; put a backslash before a bracket or brace that stands for itself", glob)
	}
	return nil
}

// completeTables offers the names of up to most tables, or of any number if most is 0.
func (a *app) completeTables(most int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		_ = a.enterProject() // completion offers what it can, and reports nothing
		var names []cobra.Completion
		for _, t := range currentManifest().Tables {
			if strings.HasPrefix(t.Name, prefix) && !slices.Contains(args, t.Name) && (most == 0 || len(args) < most) {
				names = append(names, t.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// currentManifest is for commands that also work outside a project, where it is empty.
func currentManifest() manifest.Manifest {
	p, err := project.Read()
	if err != nil {
		return manifest.Manifest{}
	}
	m, _ := bundle.ReadManifest(p.Out)
	return m
}
