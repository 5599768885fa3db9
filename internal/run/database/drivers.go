package database

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/duckdb"
	"github.com/onceload/onceload/internal/run/engine/postgres"
	"github.com/onceload/onceload/internal/run/engine/redshift"
)

// DefaultAddress is the database of a project that names none.
const DefaultAddress = "duckdb:warehouse.duckdb"

// ErrAddress does not repeat the address, which may hold a password.
var ErrAddress = errors.New("the database must be duckdb:PATH, or a postgres://, snowflake://, sc://, databricks://, bigquery:// or redshift:// URL")

// Dialect names the SQL that an address takes.
func Dialect(address string) (string, error) {
	switch scheme, _, _ := strings.Cut(address, ":"); scheme {
	case address: // it has no scheme
	case "duckdb", "postgres", "snowflake", "databricks", "bigquery", "redshift":
		return scheme, nil
	case "postgresql":
		return "postgres", nil
	case "sc":
		return "spark", nil
	}
	return "", ErrAddress
}

type driver struct {
	open func(ctx context.Context, address string, options Options) (engine.Engine, error)
	// base is the dialect whose queries this one's start from, if any.
	base string
}

// drivers holds the engines by dialect. Those with a large client library add themselves, from files that a build tag can leave out.
var drivers = map[string]driver{
	"duckdb":   {open: openDuckDB},
	"postgres": {open: byAddress(postgres.Open)},
	"redshift": {open: byAddress(redshift.Open)},
}

func byAddress[E engine.Engine](open func(string) (E, error)) func(context.Context, string, Options) (engine.Engine, error) {
	return func(_ context.Context, address string, _ Options) (engine.Engine, error) { return open(address) }
}

// schemas lists the staging schema, and then those of the tables.
func (o Options) schemas() []string {
	names := []string{o.Manifest.StagingSchema}
	for _, t := range o.Manifest.Tables {
		names = append(names, t.Schema)
	}
	return slices.Compact(names)
}

func openDuckDB(ctx context.Context, address string, options Options) (opened engine.Engine, err error) {
	location := strings.TrimPrefix(address, "duckdb:")
	if !options.LeaveAbsent {
		if err := duckdb.Create(ctx, location); err != nil {
			return nil, err
		}
	}
	err = options.wait(ctx, "the database", func() (holder string, err error) {
		var busy duckdb.BusyError
		opened, err = duckdb.Open(ctx, location, duckdb.Options{LeaveAbsent: options.LeaveAbsent, Schemas: options.schemas()})
		if errors.As(err, &busy) {
			return busy.Holder, nil
		}
		return "", err
	})
	return opened, err
}
