package snowflake

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/onceload/onceload/internal/run/engine"
)

// partBytes bounds the temporary file, and gives the warehouse several parts to read at once.
const partBytes = 128 << 20

// upload carries rows to a table through a folder of the session's stage.
type upload struct {
	Table, Folder, File string
	Columns, Positions  []string

	db   *DB
	conn *sql.Conn
	part *os.File
	gzip *gzip.Writer
	line []byte
	// size is of the open part, before compression.
	size, rows int
}

// mostRowBytes leaves a little of a VARCHAR's 16,777,216 characters for the text that the checksum is taken of.
const mostRowBytes = 16_000_000

// MostRowBytes implements engine.Limited.
func (*DB) MostRowBytes() int { return mostRowBytes }

// Ready implements engine.Uploader.
func (d *DB) Ready(ctx context.Context, conn *sql.Conn) error {
	return (&upload{db: d, conn: conn}).exec(ctx, "create_upload_stage")
}

func (d *DB) newUpload(conn *sql.Conn, into engine.Destination) *upload {
	u := &upload{db: d, conn: conn, Table: d.qualify(into.Schema, into.Table), Folder: rand.Text()}
	for i, column := range into.Columns {
		u.Columns, u.Positions = append(u.Columns, d.Quote(column)), append(u.Positions, "$"+strconv.Itoa(i+1))
	}
	return u
}

// Upload implements engine.Uploader.
func (d *DB) Upload(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) (func(context.Context) error, error) {
	u := d.newUpload(conn, into)
	defer u.discard()
	if err := rows(func(row *engine.Row) error { return u.add(ctx, row) }); err != nil {
		return nil, err
	}
	return u.land, u.put(ctx)
}

func (u *upload) exec(ctx context.Context, statement string) error {
	text, err := u.db.statements.Render(statement, u)
	if err == nil {
		_, err = u.conn.ExecContext(ctx, text)
	}
	return err
}

func (u *upload) add(ctx context.Context, row *engine.Row) (err error) {
	if u.part == nil {
		if u.part, err = os.CreateTemp("", "onceload-*.csv.gz"); err != nil {
			return err
		}
		u.gzip, _ = gzip.NewWriterLevel(u.part, gzip.BestSpeed) // fails only for an unknown level
	}
	u.line = u.line[:0]
	for _, n := range row.Integers {
		u.line = append(strconv.AppendInt(u.line, n, 10), ',')
	}
	for _, text := range row.Texts {
		if text != nil {
			u.line = append(append(append(u.line, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
		}
		u.line = append(u.line, ',')
	}
	u.line[len(u.line)-1] = '\n'
	u.rows++
	u.size += len(u.line)
	if _, err := u.gzip.Write(u.line); err != nil || u.size < partBytes {
		return err
	}
	return u.put(ctx)
}

func (u *upload) put(ctx context.Context) error {
	if u.part == nil {
		return nil
	}
	defer u.discard()
	name, err := filepath.Abs(u.part.Name())
	if err := errors.Join(err, u.gzip.Close(), u.part.Close()); err != nil {
		return err
	}
	u.File = "file://" + strings.ReplaceAll(filepath.ToSlash(name), "'", "''")
	return u.exec(ctx, "put_rows")
}

func (u *upload) discard() {
	if u.part != nil {
		_, _ = u.part.Close(), os.Remove(u.part.Name())
		u.part, u.size = nil, 0
	}
}

// land counts what arrived, since COPY succeeds on a folder that lacks a part.
func (u *upload) land(ctx context.Context) error {
	text, err := u.db.statements.Render("copy_rows", u)
	if err != nil || u.rows == 0 {
		return err
	}
	var report copyReport
	if err := u.db.Text(ctx, u.conn, text, &report); err != nil {
		return err
	}
	if report.loaded != u.rows {
		return fmt.Errorf("COPY loaded %d of the %d rows that were uploaded", report.loaded, u.rows)
	}
	return nil
}

// copyReport adds up the result of COPY, which has a row for each file.
type copyReport struct {
	columns []engine.Column
	loaded  int
}

func (r *copyReport) Columns(columns []engine.Column) error {
	r.columns = columns
	return nil
}

func (r *copyReport) Row(values []sql.NullString) error {
	for i, c := range r.columns {
		if c.Name == "rows_loaded" {
			n, err := strconv.Atoi(values[i].String)
			r.loaded += n
			return err
		}
	}
	return nil
}
