package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/onceload/onceload/internal/run/engine"
)

// handles numbers the table functions. Handles on one file share a catalog, and a function serves only the handle that made it.
var handles atomic.Int64

// chunksAhead lets reading go on while DuckDB writes. With chunkBytes, it bounds the memory that this takes.
const chunksAhead = 16

// mostWriters is about as many threads as one reader keeps busy. Each leaves a part-filled row group behind.
const mostWriters = 8

var errInsertEnded = errors.New("DuckDB ended the insert")

// streamKey finds a statement's stream in its context.
type streamKey struct{}

// Rows reach DuckDB through a table function, since all its threads can then store and compress them. An appender uses one.
func (d *DB) registerRows(ctx context.Context) error {
	d.rowsFunction = fmt.Sprint("onceload_streamed_rows_", handles.Add(1))
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return duck.RegisterTableUDF(conn, d.rowsFunction, duck.ParallelChunkTableFunction{
		BindArgumentsContext: func(ctx context.Context, _ map[string]any, _ ...any) (duck.ParallelChunkTableSource, error) {
			if s, ok := ctx.Value(streamKey{}).(*stream); ok {
				return s, nil
			}
			return nil, errors.New(d.rowsFunction + " has rows only during a load")
		},
	})
}

// Insert implements engine.Engine.
func (d *DB) Insert(ctx context.Context, conn *sql.Conn, into engine.Destination, rows engine.Rows) error {
	s := &stream{full: make(chan *chunk, chunksAhead), empty: make(chan *chunk, chunksAhead), ended: make(chan struct{})}
	go s.produce(rows)
	// The first chunk tells the columns' types.
	first, ok := <-s.full
	if !ok {
		return s.failure
	}
	var stored int64
	err := s.begin(first)
	if err == nil {
		stored, err = withSettings(context.WithValue(ctx, streamKey{}, s), conn, switchedOff(into), d.insertStatement(into))
	}
	close(s.ended)
	for ok {
		_, ok = <-s.full
	}
	switch {
	case s.failure != nil && !errors.Is(s.failure, errInsertEnded):
		return s.failure
	case err == nil && stored != s.produced:
		return fmt.Errorf("%w after %d of %d rows", errInsertEnded, stored, s.produced)
	}
	return err
}

// switchedOff lists the settings that slow an insert down.
func switchedOff(into engine.Destination) []string {
	// For the sake of the rows' order, DuckDB would keep to one thread.
	settings := []string{"SESSION preserve_insertion_order"}
	if into.Fleeting {
		// It would compress the rows and write them to the file ahead of the commit.
		settings = append(settings, "GLOBAL enable_optimistic_write")
	}
	return settings
}

func withSettings(ctx context.Context, conn *sql.Conn, off []string, statement string) (rows int64, err error) {
	if _, err := conn.ExecContext(ctx, "SET "+strings.Join(off, " = false; SET ")+" = false"); err != nil {
		return 0, err
	}
	result, err := conn.ExecContext(ctx, statement)
	if err != nil {
		return 0, err
	}
	if _, err := conn.ExecContext(ctx, "RESET "+strings.Join(off, "; RESET ")); err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (d *DB) insertStatement(into engine.Destination) string {
	name := d.Quote(into.Table)
	if into.Schema != "" {
		name = d.Quote(into.Schema) + "." + name
	}
	columns := make([]string, len(into.Columns))
	for i, column := range into.Columns {
		columns[i] = d.Quote(column)
	}
	return fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM %s()", name, strings.Join(columns, ", "), d.rowsFunction)
}

// stream carries chunks from one goroutine that reads to DuckDB's threads.
type stream struct {
	first, full, empty chan *chunk
	// ended is closed when DuckDB takes no more.
	ended chan struct{}
	// These two are the producer's, and may be read once full is closed.
	produced int64
	failure  error

	columns []duck.ColumnInfo
}

func (s *stream) produce(rows engine.Rows) {
	defer close(s.full)
	capacity := duck.GetDataChunkCapacity()
	c := &chunk{}
	s.failure = rows(func(row *engine.Row) error {
		s.produced++
		if c.add(row); c.rows < capacity && c.bytes < chunkBytes {
			return nil
		}
		s.full <- c
		select {
		case <-s.ended:
			return errInsertEnded
		default:
		}
		select {
		case c = <-s.empty:
		default:
			c = &chunk{}
		}
		return nil
	})
	if s.failure == nil && c.rows > 0 {
		s.full <- c
	}
}

func (s *stream) begin(first *chunk) error {
	s.first = make(chan *chunk, 1)
	s.first <- first
	close(s.first)
	for i := range len(first.integers) + len(first.texts) {
		kind := duck.TYPE_VARCHAR
		if i < len(first.integers) {
			kind = duck.TYPE_BIGINT
		}
		info, err := duck.NewTypeInfo(kind)
		if err != nil {
			return err
		}
		s.columns = append(s.columns, duck.ColumnInfo{Name: fmt.Sprint("column_", i), T: info})
	}
	return nil
}

func (s *stream) ColumnInfos() []duck.ColumnInfo   { return s.columns }
func (*stream) Cardinality() *duck.CardinalityInfo { return nil }
func (*stream) NewLocalState() any                 { return struct{}{} }

func (*stream) Init() duck.ParallelTableSourceInfo {
	return duck.ParallelTableSourceInfo{MaxThreads: mostWriters}
}

// FillChunk leaves the chunk empty at the end of the rows.
func (s *stream) FillChunk(_ any, to duck.DataChunk) error {
	c, ok := <-s.first
	if !ok {
		if c, ok = <-s.full; !ok {
			return s.failure
		}
	}
	err := c.moveTo(&to)
	select {
	case s.empty <- c:
	default:
	}
	return err
}
