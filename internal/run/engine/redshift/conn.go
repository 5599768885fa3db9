package redshift

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return conn{opened.(*pgxConn)}, nil
}

type pgxConn = stdlib.Conn

// conn is the driver's connection, with its own way to execute a statement.
type conn struct{ *pgxConn }

// mostTries is for a statement that loses a race, as when several runs reach for the lease.
const mostTries = 20

// ExecContext sends a statement without parameters as it is, which the driver will not do where a backslash escapes.
// Outside a transaction it tries again if another's write came first.
func (c conn) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	alone := c.Conn().PgConn().TxStatus() == 'I'
	for try := 1; ; try++ {
		result, err := c.exec(ctx, statement, args)
		if !alone || try == mostTries || !lostRace(err) {
			return result, err
		}
	}
}

func (c conn) exec(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) > 0 {
		return c.pgxConn.ExecContext(ctx, statement, args)
	}
	results, err := c.Conn().PgConn().Exec(ctx, statement).ReadAll()
	if err != nil || len(results) == 0 {
		return driver.ResultNoRows, err
	}
	return driver.RowsAffected(results[len(results)-1].CommandTag.RowsAffected()), nil
}

// lostRace knows the standard's code, and Redshift's own error 1023.
func lostRace(err error) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (server.Code == "40001" || strings.HasPrefix(server.Message, "1023"))
}
