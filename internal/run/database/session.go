package database

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/run/engine"
)

// Session is one connection. It is not safe for concurrent use.
type Session struct {
	*DB
	conn *sql.Conn
	// depth counts the calls of Transaction that are under way; only the outermost commits.
	depth int
	// fenced is set once the session knows the lease's holder, and kept while the lease needs it open.
	fenced, kept bool
	// uploads is set once it has a place for them.
	uploads bool
}

// Session connects.
func (d *DB) Session(ctx context.Context) (*Session, error) {
	conn, err := d.Connect(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %s", d.Dialect(), d.Explain(err).Message)
	}
	return &Session{DB: d, conn: conn}, nil
}

// Close ends the session, which frees its locks and undoes what it has not committed.
func (s *Session) Close() {
	if !s.kept {
		_ = s.conn.Close()
	}
}

// Error is a statement's failure.
type Error struct {
	engine.Failure
	// Place is the script and line, or the name of the runner's query.
	Place, SQL string
	// Refusal is set when the script stopped itself, with a message that says all there is to say.
	Refusal bool
}

func (e *Error) Error() string {
	if e.Refusal {
		return e.Message
	}
	return e.Place + ": " + e.Message
}

// refusalMark starts the message of onceload_fail.
const refusalMark = "onceload: "

func (s *Session) failed(ctx context.Context, place, text string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := &Error{Failure: s.Explain(err), Place: place, SQL: strings.TrimSpace(text)}
	if _, message, refused := strings.Cut(failure.Message, refusalMark); refused {
		failure.Message, failure.Refusal = message, true
	}
	if s.options.Failing != nil {
		s.options.Failing(failure)
	}
	return failure
}

func (s *Session) trace(place string) {
	if s.options.Trace != nil {
		s.options.Trace(place)
	}
}

// Run runs a step's statements, each with the same parameters.
func (s *Session) Run(ctx context.Context, statements []plan.Statement, args ...any) error {
	done := false
	for _, statement := range statements {
		var err error
		switch {
		case statement.Probe && done:
		case statement.Probe:
			err = s.Select(ctx, statement, func(scan Scan) error { return scan(&done) })
		case done:
			done = false
		default:
			s.trace(statement.Place())
			_, err = s.conn.ExecContext(ctx, statement.SQL, args...)
			err = s.failed(ctx, statement.Place(), statement.SQL, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Scan fills variables from the current row.
type Scan func(into ...any) error

// Select runs a script's query and calls row for each row.
func (s *Session) Select(ctx context.Context, statement plan.Statement, row func(Scan) error) error {
	s.trace(statement.Place())
	return s.failed(ctx, statement.Place(), statement.SQL, s.query(ctx, statement.SQL, nil, row))
}

func (s *Session) query(ctx context.Context, text string, args []any, row func(Scan) error) error {
	rows, err := s.conn.QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := row(rows.Scan); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Query is one of the statements in templates/runner, with the data for its template and its parameters.
type Query struct {
	Name string
	Data any
	Args []any
}

// Named is a query with parameters alone.
func Named(name string, args ...any) Query { return Query{Name: name, Args: args} }

func (q Query) place() string { return strings.ReplaceAll(q.Name, "_", " ") }

// On gives the query data for its template.
func (q Query) On(data any) Query {
	q.Data = data
	return q
}

// Each runs a query and calls row for each row. A query that a dialect leaves empty has no rows.
func (s *Session) Each(ctx context.Context, q Query, row func(Scan) error) error {
	text, err := s.queries.Render(q.Name, q.Data)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	place := q.place()
	s.trace(place)
	if row == nil {
		_, err = s.conn.ExecContext(ctx, text, q.Args...)
	} else {
		err = s.query(ctx, text, q.Args, row)
	}
	return s.failed(ctx, place, text, err)
}

// Exec runs a query for its effect.
func (s *Session) Exec(ctx context.Context, q Query) error { return s.Each(ctx, q, nil) }

// change is Exec, and reports whether the engine says that a row was changed.
func (s *Session) change(ctx context.Context, q Query) (bool, error) {
	text, err := s.queries.Render(q.Name, q.Data)
	if err != nil {
		return false, err
	}
	s.trace(q.place())
	result, err := s.conn.ExecContext(ctx, text)
	if err != nil {
		return false, s.failed(ctx, q.place(), text, err)
	}
	rows, err := result.RowsAffected()
	return rows > 0 && err == nil, nil
}

// One runs a query and fills variables from its row, if it has one.
func (s *Session) One(ctx context.Context, q Query, into ...any) error {
	return s.Each(ctx, q, func(scan Scan) error { return scan(into...) })
}

// Text runs one statement of the user's.
func (s *Session) Text(ctx context.Context, statement string, to engine.Result) error {
	return s.failed(ctx, "query", statement, s.Engine.Text(ctx, s.conn, statement, to))
}

// TextOf runs a query without parameters, and gives its result as text.
func (s *Session) TextOf(ctx context.Context, q Query, to engine.Result) error {
	text, err := s.queries.Render(q.Name, q.Data)
	if err != nil {
		return err
	}
	return s.Text(ctx, text, to)
}

// Set gives a value to a variable that scripts read. The empty value unsets it. Some engines count that as DDL.
func (s *Session) Set(ctx context.Context, variable, value string) error {
	if binder, ok := s.Engine.(engine.Binder); ok {
		return binder.SetVariable(s.conn, variable, value)
	}
	return s.Exec(ctx, Named("set_variable").On(struct{ Name, Value string }{variable, value}))
}
