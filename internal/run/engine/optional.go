package engine

import (
	"context"
	"database/sql"
)

// Uploader is an engine that takes rows in two steps, so that a slow file is not read while a transaction keeps others waiting.
type Uploader interface {
	// Ready gives a session a place for its uploads, which ends with it. That cannot be done in a transaction.
	Ready(ctx context.Context, conn *sql.Conn) error
	// Upload carries rows there. Its result adds them to the table.
	Upload(ctx context.Context, conn *sql.Conn, into Destination, rows Rows) (land func(context.Context) error, err error)
}

// Limited is an engine that cannot store every row which the reader passes.
type Limited interface {
	// MostRowBytes is how much text a row can have.
	MostRowBytes() int
}

// Holder is an engine whose statements outlive their client, and cannot be stopped by SQL.
type Holder interface {
	// Hold says that this process has taken the project's lease. It ends the statements of those that had it before.
	Hold(ctx context.Context, name string) error
}

// Binder is an engine that sends a script's variables with each statement, as parameters.
type Binder interface {
	SetVariable(conn *sql.Conn, name, value string) error
}
