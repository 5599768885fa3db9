// Package postgres runs on a PostgreSQL server.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/stdlib"

	"github.com/onceload/onceload/internal/run/engine"
)

// liftTimeouts keeps a role's or server's limit from cancelling the same long COPY on every run. A limit in the
// address has the source "client" and stays. Servers before 17 have no row for transaction_timeout.
const liftTimeouts = `SELECT set_config(name, '0', FALSE) FROM pg_settings
	WHERE name IN ('statement_timeout', 'transaction_timeout') AND source <> 'client'`

// DB is a server to connect to.
type DB struct {
	Protocol
	db *sql.DB
}

// Open takes a URL as libpq does, with its environment variables and password file.
func Open(address string) (*DB, error) {
	config, err := Config(address)
	if err != nil {
		// The driver's message repeats the address, and cannot always tell which part is the password.
		return nil, errors.New("the PostgreSQL address cannot be read; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"with special characters percent-encoded, and check the options after ?")
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxIdleConns(0)
	return &DB{db: db}, nil
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "postgres" }

// Literal implements engine.Engine.
func (*DB) Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Close implements engine.Engine.
func (d *DB) Close() error { return d.db.Close() }

// Connect implements engine.Engine.
func (d *DB) Connect(ctx context.Context) (*sql.Conn, error) {
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	_, err = conn.ExecContext(ctx, `SET timezone = 'UTC'; SET datestyle = 'ISO, YMD'; SET extra_float_digits = 1;
		SET standard_conforming_strings = on; SET default_transaction_isolation = 'read committed';
		`+liftTimeouts)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	// Lets the server notice a killed client in mid-statement and free its locks. Servers on Windows refuse it.
	_, _ = conn.ExecContext(ctx, "SET client_connection_check_interval = '1s'")
	// A client whose machine vanished would otherwise keep its locks for two hours.
	_, _ = conn.ExecContext(ctx, "SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6")
	return conn, nil
}

// Explain implements engine.Engine.
func (d *DB) Explain(err error) engine.Failure { return d.ExplainAs("PostgreSQL", err) }
