// Package engine is what the runner needs of a database, beyond the SQL that it is given.
package engine

import (
	"context"
	"database/sql"
)

// Engine is an open database.
type Engine interface {
	// Dialect names the generated SQL that the engine runs.
	Dialect() string
	// Connect starts a session of its own, in UTC with ISO dates. Closing it ends the session and frees its locks.
	Connect(ctx context.Context) (*sql.Conn, error)
	// Quote spells a validated name.
	Quote(name string) string
	// Literal spells text for a session that Connect has set up.
	Literal(text string) string
	// Insert streams rows into a table, inside the session's transaction.
	Insert(ctx context.Context, conn *sql.Conn, into Destination, rows Rows) error
	// Text runs one statement of the user's and gives its result as text.
	Text(ctx context.Context, conn *sql.Conn, statement string, to Result) error
	// Explain rewords an error from the driver. The result holds no stored value that the driver's would add.
	Explain(err error) Failure
	Close() error
}

// Destination is a table whose first columns take a row's integers and the rest its texts.
type Destination struct {
	// Schema is empty for the session's own, and for a temporary table.
	Schema, Table string
	Columns       []string
	// Integers counts those first columns.
	Integers int
	// Temporary tables are small and empty, and have no other columns. An engine that has none makes a view of the rows.
	Temporary bool
	// Fleeting rows are likely to be deleted before their transaction ends.
	Fleeting bool
}

// Row is one row for a Destination. A nil text is NULL. It is valid only during the call that receives it.
type Row struct {
	Integers []int64
	Texts    [][]byte
}

// Rows produces rows, and stops with emit's error.
type Rows func(emit func(*Row) error) error

// Kind is how a result column is written in JSON.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Number
	Boolean
	JSON
)

// Column is a column of a result.
type Column struct {
	Name string
	Kind Kind
}

// Result receives a statement's columns and then its rows. Booleans are spelled true and false.
type Result interface {
	Columns([]Column) error
	Row([]sql.NullString) error
}

// Cause is a kind of failure for which the runner knows a way out.
type Cause int

// The causes.
const (
	Other Cause = iota
	NameTaken
	HasDependents
	Disconnected
	NoSuchTable
)

// Failure is an engine's error in plain words.
type Failure struct {
	Message string
	Cause   Cause
}
