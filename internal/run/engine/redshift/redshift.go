// Package redshift runs on Amazon Redshift, which speaks PostgreSQL's protocol.
package redshift

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/postgres"
)

// DB is a Redshift database.
type DB struct {
	postgres.Protocol
	address
	db         *sql.DB
	statements *layout.Set
}

// Open reads an address, and connects to nothing yet.
func Open(text string) (*DB, error) {
	a, err := parseAddress(text)
	if err != nil {
		return nil, err
	}
	config, err := postgres.Config(a.server)
	if err != nil {
		return nil, errAddress
	}
	d := &DB{address: a, db: sql.OpenDB(connector{stdlib.GetConnector(*config)})}
	d.db.SetMaxIdleConns(0)
	d.statements, err = layout.Parse(nil, "redshift/runner/driver.tmpl")
	return d, err
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "redshift" }

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// Literal implements engine.Engine.
func (*DB) Literal(text string) string { return "'" + escaper.Replace(text) + "'" }

// Close implements engine.Engine.
func (d *DB) Close() error { return d.db.Close() }

// Connect implements engine.Engine.
func (d *DB) Connect(ctx context.Context) (*sql.Conn, error) {
	statement, err := d.statements.Render("start_session", d.schema)
	if err != nil {
		return nil, err
	}
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, statement); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

var (
	// onceload_fail casts its message to a number. The leader node quotes that text, and a compute node puts it in the error's detail.
	refusal = regexp.MustCompile(`(?s)"(onceload: .*)"$|context: +(onceload: .*?)\n +query:`)
	// Any other failed conversion shows a value, which may be personal.
	shownValue = regexp.MustCompile(`(?s)(invalid input syntax[^:]*|out of range[^:]*): ".*"`)
)

// Explain implements engine.Engine.
func (d *DB) Explain(err error) engine.Failure {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		for _, text := range []string{server.Message, server.Detail} {
			if m := refusal.FindStringSubmatch(text); m != nil {
				return engine.Failure{Message: m[1] + m[2]}
			}
		}
	}
	failure := d.ExplainAs("Redshift", err)
	failure.Message = shownValue.ReplaceAllString(failure.Message, "$1")
	return failure
}
