package delta

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/onceload/onceload/internal/run/engine"
)

// Client is a session on a server. It is sent no parameters.
type Client interface {
	driver.ExecerContext
	driver.QueryerContext
	io.Closer
}

// connector makes sessions for database/sql.
type connector struct{ db *DB }

func (connector) Driver() driver.Driver { return nil }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	client, err := c.db.server.Dial(ctx)
	if err != nil {
		return nil, err
	}
	s, schema := &session{c.db, client}, c.db.Qualify(c.db.namespace...)
	if err = s.do(ctx, "use_schema", schema); err != nil && c.db.server.Explain(err).Cause == engine.NoSuchTable {
		if err = s.do(ctx, "create_schema", schema); err == nil {
			err = s.do(ctx, "use_schema", schema)
		}
	}
	if err != nil {
		_ = client.Close() // the first failure says more
		return nil, err
	}
	return s, nil
}

// session is a driver.Conn.
type session struct {
	db *DB
	Client
}

func (*session) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (*session) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }

func (s *session) do(ctx context.Context, template, argument string) error {
	text, err := s.db.statements.Render(template, argument)
	if err == nil {
		_, err = s.ExecContext(ctx, text, nil)
	}
	return err
}

func (s *session) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	return send(ctx, s.db, s.Client.ExecContext, statement, args)
}

func (s *session) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	return send(ctx, s.db, s.Client.QueryContext, statement, args)
}

const (
	mostAttempts = 30
	longestPause = 2 * time.Second
)

// send repeats a statement that lost a race to commit, since that one has changed nothing.
func send[T any](
	ctx context.Context, d *DB, call func(context.Context, string, []driver.NamedValue) (T, error), statement string, args []driver.NamedValue,
) (result T, err error) {
	if statement, err = d.bind(statement, args); err != nil {
		return result, err
	}
	for attempt := 1; ; attempt++ {
		if result, err = call(ctx, statement, nil); err == nil || !d.server.LostRace(err) || attempt == mostAttempts {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(rand.N(longestPause)):
		}
	}
}

// call is a statement and its parameters.
type call struct {
	Statement  string
	Parameters []parameter
}

type parameter struct {
	Ordinal int
	Literal string
}

func (d *DB) bind(statement string, args []driver.NamedValue) (string, error) {
	if len(args) == 0 {
		return statement, nil
	}
	c := call{Statement: statement}
	for _, arg := range args {
		switch value := arg.Value.(type) {
		case string:
			c.Parameters = append(c.Parameters, parameter{arg.Ordinal, d.Literal(value)})
		case int64:
			c.Parameters = append(c.Parameters, parameter{arg.Ordinal, fmt.Sprint(value, "L")})
		default:
			return "", fmt.Errorf("a parameter of type %T cannot be sent", value)
		}
	}
	return d.statements.Render("with_parameters", c)
}
