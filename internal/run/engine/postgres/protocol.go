package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/onceload/onceload/internal/run/engine"
)

const (
	connectTimeout = 30 * time.Second
	// cancelGrace is how long the server has to act on a cancel before the connection is cut.
	cancelGrace = 3 * time.Second
)

// Protocol is the part of an engine that follows from speaking PostgreSQL's protocol.
type Protocol struct{}

// Config reads a URL. Its error may repeat the password.
func Config(address string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "onceload"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	// Migrations change what a cached statement would return.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
	return config, nil
}

// Quote implements engine.Engine.
func (Protocol) Quote(name string) string { return pgx.Identifier{name}.Sanitize() }

// ExplainAs is Explain for the engine of that name.
func (Protocol) ExplainAs(name string, err error) engine.Failure {
	if disconnected(err) {
		return engine.Failure{Message: fmt.Sprintf("lost the connection to %s (%v)", name, err), Cause: engine.Disconnected}
	}
	var server *pgconn.PgError
	if !errors.As(err, &server) {
		return engine.Failure{Message: err.Error()}
	}
	failure := engine.Failure{Message: server.Message}
	switch {
	case server.Code == "42P07": // duplicate_table
		failure.Cause = engine.NameTaken
	case server.Code == "2BP01", server.Code == "0A000" && server.Detail != "": // dependent objects; altering under a view
		// Only here is the detail sure to hold names and no values.
		failure.Message, failure.Cause = fmt.Sprintf("%s (%s)", server.Message, server.Detail), engine.HasDependents
	}
	return failure
}

// disconnected reports whether a session that had been open has ended.
func disconnected(err error) bool {
	if errors.As(err, new(*pgconn.ConnectError)) {
		return false
	}
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return server.SeverityUnlocalized == "FATAL" || server.SeverityUnlocalized == "PANIC"
	}
	return errors.As(err, new(*net.OpError)) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) ||
		errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
}

func raw(conn *sql.Conn, use func(*pgconn.PgConn) error) error {
	return conn.Raw(func(driverConn any) error { return use(driverConn.(interface{ Conn() *pgx.Conn }).Conn().PgConn()) })
}

// Text implements engine.Engine, with values as the server prints them.
func (Protocol) Text(ctx context.Context, conn *sql.Conn, statement string, to engine.Result) error {
	return raw(conn, func(pg *pgconn.PgConn) error {
		reader := pg.ExecParams(ctx, statement, nil, nil, nil, nil)
		err := stream(reader, to)
		_, failed := reader.Close()
		return errors.Join(failed, err)
	})
}

func stream(reader *pgconn.ResultReader, to engine.Result) error {
	var columns []engine.Column
	for _, field := range reader.FieldDescriptions() {
		columns = append(columns, engine.Column{Name: field.Name, Kind: kindOf(field.DataTypeOID)})
	}
	if err := to.Columns(columns); err != nil {
		return err
	}
	values := make([]sql.NullString, len(columns))
	for reader.NextRow() {
		for i, text := range reader.Values() {
			values[i] = sql.NullString{String: string(text), Valid: text != nil}
			if text != nil && columns[i].Kind == engine.Boolean {
				values[i].String = strconv.FormatBool(text[0] == 't')
			}
		}
		if err := to.Row(values); err != nil {
			return err
		}
	}
	return nil
}

func kindOf(oid uint32) engine.Kind {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID, pgtype.Float4OID, pgtype.Float8OID:
		return engine.Number
	case pgtype.BoolOID:
		return engine.Boolean
	case pgtype.JSONOID, pgtype.JSONBOID:
		return engine.JSON
	}
	return engine.Text
}
