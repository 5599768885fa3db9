package testserver

import (
	"context"
	_ "embed"
	"errors"
	"strings"
)

//go:embed redshift.sql
var redshiftShims string

// Redshift is a PostgreSQL server with Redshift's functions and settings. It shows nothing of what only Redshift refuses.
type Redshift struct{ *Postgres }

// StartRedshift starts one.
func StartRedshift() (Redshift, error) {
	p, err := StartPostgres(
		"standard_conforming_strings = off", "escape_string_warning = off", "default_transaction_isolation = 'repeatable read'",
		"search_path = 'public, redshift, pg_catalog'", "jit = off",
	)
	if err != nil {
		return Redshift{}, err
	}
	if err := p.administer(context.Background(), "template1", "SET standard_conforming_strings = on", redshiftShims); err != nil {
		return Redshift{}, errors.Join(err, p.Close())
	}
	return Redshift{p}, nil
}

// NewDatabase makes an empty database that puts text in order by its bytes.
func (r Redshift) NewDatabase(ctx context.Context) (url string, drop func() error, err error) {
	url, drop, err = r.newDatabase(ctx, "template1")
	return strings.Replace(url, "postgres:", "redshift:", 1), drop, err
}
