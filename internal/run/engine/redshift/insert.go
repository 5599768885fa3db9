package redshift

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/run/engine"
)

const (
	// mostRowBytes leaves room in a VARCHAR's 65,535 for the text that the checksum is taken of, and for marking the strings of a record.
	mostRowBytes = 48_000
	// These bound one INSERT, whose limits are 32,767 parameters and 16 MB.
	mostParameters, mostInsertBytes = 30_000, 4 << 20
)

// MostRowBytes implements engine.Limited.
func (*DB) MostRowBytes() int { return mostRowBytes }

// batch is the rows of one INSERT. Its Rows are the numbers of their parameters.
type batch struct {
	Table   string
	Columns []string
	Rows    [][]int

	values []any
	size   int
}

func (b *batch) add(row *engine.Row) {
	first := len(b.values) + 1
	for _, n := range row.Integers {
		b.values = append(b.values, n)
	}
	for _, text := range row.Texts {
		b.values, b.size = append(b.values, sql.NullString{String: string(text), Valid: text != nil}), b.size+len(text)
	}
	numbers := make([]int, len(b.Columns))
	for i := range numbers {
		numbers[i] = first + i
	}
	b.Rows = append(b.Rows, numbers)
}

func (b *batch) isFull() bool {
	return len(b.values)+len(b.Columns) > mostParameters || b.size > mostInsertBytes
}

func (d *DB) send(ctx context.Context, conn *sql.Conn, b *batch) error {
	if len(b.Rows) == 0 {
		return nil
	}
	statement, err := d.statements.Render("insert_rows", b)
	if err == nil {
		_, err = conn.ExecContext(ctx, statement, b.values...)
	}
	b.Rows, b.values, b.size = nil, nil, 0
	return err
}

// Insert implements engine.Engine. Redshift has no COPY from a client, so rows go as parameters,
// and those after the first statement's through the work place if there is one.
func (d *DB) Insert(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) error {
	b := &batch{Table: d.Quote(into.Table)}
	if into.Schema != "" {
		b.Table = d.Quote(into.Schema) + "." + b.Table
	}
	for _, column := range into.Columns {
		b.Columns = append(b.Columns, d.Quote(column))
	}
	var rest *upload
	defer func() { rest.remove(ctx) }()
	err := rows(func(row *engine.Row) (err error) {
		if err := checkRow(into, row); err != nil {
			return err
		}
		if rest != nil {
			return rest.add(ctx, row)
		}
		if b.add(row); !b.isFull() {
			return nil
		}
		if d.work != nil && !into.Temporary {
			if rest, err = newUpload(ctx, d.work, into.Columns); err != nil {
				return err
			}
		}
		return d.send(ctx, conn, b)
	})
	if err == nil {
		err = d.send(ctx, conn, b)
	}
	if err != nil || rest == nil {
		return err
	}
	return d.copy(ctx, conn, b, rest)
}

// checkRow refuses what describes a file or a marker, if Redshift cannot hold it or tell it from another. The runner has seen to raw's rows.
func checkRow(into engine.Destination, row *engine.Row) error {
	if !into.Temporary {
		return nil
	}
	name := string(row.Texts[0])
	if at := slices.IndexFunc(row.Texts, func(text []byte) bool { return len(text) > mostRowBytes }); at >= 0 {
		return fmt.Errorf("%.200s: its %s is longer than the %d bytes that onceload can store on Redshift; split it",
			name, into.Columns[into.Integers+at], mostRowBytes)
	}
	if strings.HasSuffix(name, " ") {
		return fmt.Errorf("%q ends in a space, which Redshift overlooks when it compares; rename it", name)
	}
	return nil
}
