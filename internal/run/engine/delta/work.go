package delta

import (
	"context"
	"database/sql"
)

// WorkPlace makes a folder of the given name, where the server can read.
type WorkPlace func(ctx context.Context, conn *sql.Conn, name string) (WorkFolder, error)

// WorkFolder holds the rows of one INSERT.
type WorkFolder interface {
	OnServer() string
	Put(ctx context.Context, name string, content []byte) error
	// Remove does what it can. Nothing reads what it leaves.
	Remove(ctx context.Context)
}
