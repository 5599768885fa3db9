package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/onceload/onceload/internal/run/engine/spark"
	"github.com/onceload/onceload/internal/testkit/testserver"
)

//go:embed sql
var sqlFiles embed.FS

// engineTitles holds the engines' names in the report.
var engineTitles = map[string]string{"duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}

// serverSettings undo the test server's short cuts. Autovacuum would run at random moments; sql/postgres/settle.sql stands in.
var serverSettings = []string{
	"shared_buffers = 1GB", "work_mem = 256MB", "fsync = on", "full_page_writes = on", "wal_level = replica", "autovacuum = off",
}

// warehouse is an empty database for one repeat of one pipeline.
type warehouse struct {
	engine string
	// address is for onceload, and source for the driver.
	address, driver, source string
	drop                    func() error
}

func (b *bench) newWarehouse(ctx context.Context, engine string) (w *warehouse, err error) {
	if engine == "duckdb" {
		folder, err := os.MkdirTemp(b.folder, "duckdb-")
		file := filepath.Join(folder, "bench.duckdb")
		return &warehouse{engine, "duckdb:" + file, "duckdb", file, func() error { return os.RemoveAll(folder) }}, err
	}
	if engine == "spark" {
		server := os.Getenv("ONCELOAD_TEST_SPARK")
		if server == "" {
			return nil, errors.New("ONCELOAD_TEST_SPARK is not set; use make bench")
		}
		// The tables go with the server.
		return &warehouse{engine: engine, address: server + "/bench_" + strings.ToLower(rand.Text()), drop: func() error { return nil }}, nil
	}
	if b.server == nil {
		if b.server, err = testserver.StartPostgres(serverSettings...); err != nil {
			return nil, err
		}
	}
	url, drop, err := b.server.NewDatabase(ctx)
	return &warehouse{engine, url, "pgx", url, drop}, err
}

// inWarehouse gives work a database of its own, and drops it afterwards.
func (b *bench) inWarehouse(ctx context.Context, engine string, work func(*warehouse) error) error {
	w, err := b.newWarehouse(ctx, engine)
	if err != nil {
		return err
	}
	return errors.Join(work(w), w.drop())
}

// connected opens the database for one piece of work, since DuckDB allows one process at a time.
func (w *warehouse) connected(ctx context.Context, work func(*sql.Conn) error) error {
	connect, db, err := w.open()
	if err != nil {
		return err
	}
	conn, err := connect(ctx)
	if err == nil {
		err = errors.Join(work(conn), conn.Close())
	}
	return errors.Join(err, db.Close())
}

func (w *warehouse) open() (func(context.Context) (*sql.Conn, error), io.Closer, error) {
	if w.engine == "spark" {
		db, err := spark.Open(w.address)
		if err != nil {
			return nil, nil, err
		}
		return db.Connect, db, nil
	}
	db, err := sql.Open(w.driver, w.source)
	return db.Conn, db, err
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (w *warehouse) statements(script string, data any) ([]string, error) {
	set, err := template.ParseFS(sqlFiles, "sql/*.sql", "sql/"+w.engine+"/*.sql")
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = set.ExecuteTemplate(&text, script, data)
	return strings.Split(strings.TrimSpace(text.String()), ";\n\n"), err
}

// run runs scripts about a file, which is also the input of COPY FROM STDIN.
func (w *warehouse) run(ctx context.Context, file string, scripts ...string) error {
	return w.connected(ctx, func(conn *sql.Conn) error {
		for _, script := range scripts {
			statements, err := w.statements(script, literal(file))
			if err != nil {
				return err
			}
			for _, statement := range statements {
				if strings.Contains(statement, "FROM STDIN") {
					err = copyFrom(ctx, conn, statement, file)
				} else {
					_, err = conn.ExecContext(ctx, statement)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", script, err)
				}
			}
		}
		return nil
	})
}

func copyFrom(ctx context.Context, conn *sql.Conn, statement, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return conn.Raw(func(raw any) error {
		_, err := raw.(*stdlib.Conn).Conn().PgConn().CopyFrom(ctx, file, statement)
		return err
	})
}

// timed times a load into a settled database.
func (w *warehouse) timed(ctx context.Context, took *sample, load func() error) error {
	if w.engine == "postgres" {
		if err := w.run(ctx, "", "settle.sql"); err != nil {
			return err
		}
	}
	return took.time(load)
}

// row reads the one row of a script's query.
func (w *warehouse) row(ctx context.Context, script string, into ...any) error {
	query, err := w.statements(script, nil)
	if err != nil {
		return err
	}
	return w.connected(ctx, func(conn *sql.Conn) error { return conn.QueryRowContext(ctx, query[0]).Scan(into...) })
}

// check fails unless the table is as it should be.
func (w *warehouse) check(ctx context.Context, want digest) error {
	var got digest
	err := w.row(ctx, "digest.sql", &got.Rows, &got.Sum)
	if err == nil && got != want {
		return fmt.Errorf("the results disagree: the table has %+v, and the files give %+v", got, want)
	}
	return err
}

// convert has DuckDB write a CSV file in the format that the extension names.
func convert(ctx context.Context, d delivery, extension string) (delivery, error) {
	to := delivery{d.folder, strings.TrimSuffix(d.glob, "csv") + extension, d.want}
	memory := &warehouse{engine: "duckdb", driver: "duckdb"}
	statements, err := memory.statements("convert.sql", struct{ From, To string }{literal(d.path()), literal(to.path())})
	if err != nil {
		return to, err
	}
	return to, memory.connected(ctx, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, statements[0])
		return err
	})
}

// age lets new files grow old enough for onceload to trust their times, as delivered files usually are.
func age() { time.Sleep(2500 * time.Millisecond) }
