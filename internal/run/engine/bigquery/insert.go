package bigquery

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	bq "cloud.google.com/go/bigquery"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/parts"
)

const (
	// partBytes keeps load jobs few, since a table gets 1,500 a day.
	partBytes  = 64 << 20
	uploadTime = 30 * time.Minute
	// mostRowBytes leaves room in a query's rows of 100 MB for a value's text, its typed form and the record that quarantine keeps.
	mostRowBytes = 16_000_000
)

// MostRowBytes is how much text a row of raw can have.
func (*DB) MostRowBytes() int { return mostRowBytes }

// Insert implements engine.Engine. It may commit several times.
func (d *DB) Insert(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) error {
	// BigQuery reserves names that start with _file_.
	if i := slices.Index(into.Columns, "_file_id"); i >= 0 {
		into.Columns = slices.Clone(into.Columns)
		into.Columns[i] = "_fileid"
	}
	if into.Temporary {
		return d.insertInBatches(ctx, conn, into, rows)
	}
	return d.insertOrLoad(ctx, conn, into, rows)
}

func (d *DB) insertInBatches(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) error {
	var held batch
	err := rows(func(row *engine.Row) error {
		size := requestSize(row)
		if size > mostRequestBytes {
			return fmt.Errorf("a row takes about %d bytes to send, and BigQuery takes %d in a request; make the marker file smaller", size, mostRequestBytes)
		}
		if held.size+size > batchBytes {
			if err := d.insertBatch(ctx, conn, into, held); err != nil {
				return err
			}
			held = batch{}
		}
		held.add(row, size)
		return nil
	})
	if err != nil {
		return err
	}
	return d.insertBatch(ctx, conn, into, held)
}

// insertOrLoad spends load jobs only on rows that one statement cannot carry.
func (d *DB) insertOrLoad(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) error {
	var held batch
	var writer *parts.Writer
	err := rows(func(row *engine.Row) error {
		if writer != nil {
			return writer.Add(row)
		}
		if held.add(row, requestSize(row)); held.size <= batchBytes {
			return nil
		}
		writer = &parts.Writer{Names: into.Columns, LeastBytes: partBytes, Put: func(content []byte, count int64) error {
			return d.load(ctx, into, content, count)
		}}
		for i := range held.rows {
			if err := writer.Add(&held.rows[i]); err != nil {
				return err
			}
		}
		held = batch{}
		return nil
	})
	switch {
	case err != nil:
		return err
	case writer != nil:
		return writer.Flush()
	}
	return d.insertBatch(ctx, conn, into, held)
}

// load appends a Parquet file, whose columns BigQuery matches by name.
func (d *DB) load(ctx context.Context, into engine.Destination, content []byte, count int64) error {
	client, err := d.client()
	if err != nil {
		return err
	}
	at, err := d.place(ctx)
	if err != nil {
		return err
	}
	table := client.Dataset(cmp.Or(into.Schema, d.address.dataset)).Table(into.Table)
	send := func(ctx context.Context, id bq.JobIDConfig, labels map[string]string) (*bq.Job, error) {
		source := bq.NewReaderSource(bytes.NewReader(content))
		source.SourceFormat = bq.Parquet
		loader := table.LoaderFrom(source)
		loader.JobIDConfig, loader.Labels = id, labels
		loader.CreateDisposition, loader.WriteDisposition = bq.CreateNever, bq.WriteAppend
		return loader.Run(ctx)
	}
	job, err := d.run(ctx, task{at.location, send, uploadTime})
	if err != nil {
		return err
	}
	var loaded int64
	if load, ok := statistics(job).Details.(*bq.LoadStatistics); ok {
		loaded = load.OutputRows
	}
	return checkCount(count, loaded)
}

func checkCount(sent, stored int64) error {
	if sent != stored {
		return fmt.Errorf("BigQuery was sent %d rows, and reports %d as stored", sent, stored)
	}
	return nil
}
