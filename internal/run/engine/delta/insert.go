package delta

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/parts"
)

// insertion is the view of the templates that add rows.
type insertion struct {
	Table, Folder string
	Columns, Rows []string
	Empty         bool
}

func (d *DB) insertion(into engine.Destination) insertion {
	in := insertion{Table: d.Qualify(into.Schema, into.Table)}
	for _, column := range into.Columns {
		in.Columns = append(in.Columns, d.Quote(column))
	}
	return in
}

// Insert implements engine.Engine.
func (d *DB) Insert(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) (err error) {
	in := d.insertion(into)
	if into.Temporary {
		if in.Rows, err = d.spell(rows); err == nil && len(in.Rows) == 0 {
			blank := engine.Row{Integers: make([]int64, into.Integers), Texts: make([][]byte, len(into.Columns)-into.Integers)}
			in.Empty = true
			in.Rows, err = d.spell(func(emit func(*engine.Row) error) error { return emit(&blank) })
		}
		if err != nil {
			return err
		}
		return d.Exec(ctx, conn, "view_of_rows", in)
	}

	folder, err := d.work(ctx, conn, "onceload-"+rand.Text())
	if err != nil {
		return fmt.Errorf("making a folder for the rows: %w; set work in the database's address to a place that can be written", err)
	}
	defer folder.Remove(context.WithoutCancel(ctx))
	count := 0
	// Small parts give the cluster several to read at once.
	writer := &parts.Writer{Names: into.Columns, Put: func(content []byte, _ int64) error {
		count++
		return folder.Put(ctx, fmt.Sprintf("part-%d.parquet", count), content)
	}}
	if err = rows(writer.Add); err == nil {
		err = writer.Flush()
	}
	if err != nil || count == 0 {
		return err
	}
	in.Folder = d.Quote(folder.OnServer())
	if err = d.Exec(ctx, conn, "insert_parts", in); err != nil && strings.Contains(d.server.Explain(err).Message, "PATH_NOT_FOUND") {
		return errors.New("the server cannot see " + folder.OnServer() + "; set work in the database's address to a place that it shares with this machine")
	}
	return err
}

func (d *DB) spell(rows engine.Rows) (spelled []string, err error) {
	noText, err := d.statements.Include("no_text")
	if err != nil {
		return nil, err
	}
	err = rows(func(row *engine.Row) error {
		var values []string
		for _, n := range row.Integers {
			values = append(values, fmt.Sprint(n, "L"))
		}
		for _, text := range row.Texts {
			if text == nil {
				values = append(values, noText)
			} else {
				values = append(values, d.Literal(string(text)))
			}
		}
		spelled = append(spelled, strings.Join(values, ", "))
		return nil
	})
	return spelled, err
}
