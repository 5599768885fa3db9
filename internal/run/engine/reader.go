package engine

import (
	"context"
	"database/sql"
)

// Reader is an engine that can read files in the landing place by itself. The files of one call lie equally deep.
type Reader interface {
	// ReadsLanding reports whether it has been told where that is.
	ReadsLanding() bool
	// ViewLines makes onceload_stage_lines, which has the _file_id, _row and line of each line that is not blank.
	ViewLines(ctx context.Context, conn *sql.Conn, files []RemoteFile) error
	// CopyColumns adds the rows of Parquet files to a raw table, in one commit.
	CopyColumns(ctx context.Context, conn *sql.Conn, into Destination, files []RemoteFile, schema RemoteSchema) error
}

// RemoteFile is a file's id, and a path that has no character which a glob or a URL would take for its own.
type RemoteFile struct {
	ID   int64
	Path string
}

// RemoteSchema is the columns of some Parquet files.
type RemoteSchema struct {
	Columns []RemoteColumn
	// Sources has the column of each declared field, or -1.
	Sources []int
	// BadText is the reason to quarantine a row whose text cannot be stored.
	BadText string
}

// RemoteColumn is a column, and how its values become text.
type RemoteColumn struct {
	Name       string
	Undeclared bool
	// Text needs checking. A Time is printed in full, and ends in Z if it is an Instant. Anything else is cast.
	Text, Time, Instant bool
}
