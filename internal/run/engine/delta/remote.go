package delta

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/onceload/onceload/internal/run/engine"
)

// ReadsLanding implements engine.Reader.
func (d *DB) ReadsLanding() bool { return d.landing != "" }

// source is the view of the templates that read files.
type source struct {
	// Glob matches just these files, and Files pairs each one's id with its path, which has Depth parts.
	Glob  string
	Files []string
	Depth int
}

func (d *DB) source(files []engine.RemoteFile) source {
	s, paths := source{Depth: strings.Count(files[0].Path, "/") + 1}, make([]string, len(files))
	for i, f := range files {
		paths[i], s.Files = f.Path, append(s.Files, fmt.Sprintf("%dL, %s", f.ID, d.Literal(f.Path)))
	}
	s.Glob = d.Quote(d.landing + "/{" + strings.Join(paths, ",") + "}")
	return s
}

// ViewLines implements engine.Reader.
func (d *DB) ViewLines(ctx context.Context, conn *sql.Conn, files []engine.RemoteFile) error {
	return d.Exec(ctx, conn, "view_of_lines", d.source(files))
}

// copying is the view of the template that copies Parquet.
type copying struct {
	insertion
	Source source
	Stored []storedColumn
	// Values has the place in Stored of each declared field, or -1.
	Values []int
	Reason string
}

type storedColumn struct {
	engine.RemoteColumn
	Quoted, Key string
}

// CopyColumns implements engine.Reader.
func (d *DB) CopyColumns(ctx context.Context, conn *sql.Conn, into engine.Destination, files []engine.RemoteFile, schema engine.RemoteSchema) error {
	c := copying{insertion: d.insertion(into), Source: d.source(files), Values: schema.Sources, Reason: d.Literal(schema.BadText)}
	for _, column := range schema.Columns {
		c.Stored = append(c.Stored, storedColumn{column, d.Quote(column.Name), d.Literal(column.Name)})
	}
	return d.Exec(ctx, conn, "copy_columns", c)
}
