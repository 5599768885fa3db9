// Package bigquery runs on Google BigQuery, through the vendor's client.
package bigquery

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	bq "cloud.google.com/go/bigquery"

	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/run/engine"
)

// DB is a project's datasets in one location.
type DB struct {
	address address
	// staging is the dataset that has the lease.
	staging    string
	client     func() (*bq.Client, error)
	db         *sql.DB
	statements *layout.Set
	pace       pace
	// found is set once the address's dataset has been seen, and owner once this process has the lease.
	found atomic.Pointer[place]
	owner atomic.Pointer[owner]
}

// pace is how long things may take.
type pace struct {
	// request bounds one call, which the client would otherwise repeat for ever.
	request time.Duration
	// poll is the first pause between looks at a job, and retry the first before another attempt.
	poll, retry time.Duration
}

// Datasets are those that the SQL names, with the staging dataset first. The address must name one of them, unless they are Scratch.
type Datasets struct {
	Names   []string
	Scratch bool
}

// Open reads an address, and connects to nothing yet.
func Open(text string, datasets Datasets) (*DB, error) {
	a, err := parseAddress(text)
	if err != nil {
		return nil, err
	}
	d := &DB{address: a, staging: a.dataset, pace: pace{request: time.Minute, poll: 50 * time.Millisecond, retry: time.Second}}
	if names := datasets.Names; len(names) > 0 {
		if d.staging = names[0]; !datasets.Scratch && !slices.Contains(names, a.dataset) {
			named := strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
			return nil, fmt.Errorf("the address names the dataset %s, but this project's SQL works in %s; put one of those in the address, or change schema and staging_schema and generate again", a.dataset, named)
		}
	}
	// The client keeps its context, to renew tokens with.
	d.client = sync.OnceValues(func() (*bq.Client, error) {
		return bq.NewClient(context.Background(), a.project, a.clientOptions()...)
	})
	d.db = sql.OpenDB(connector{d})
	d.db.SetMaxIdleConns(0)
	d.statements, err = layout.Parse(nil, "bigquery/runner/driver.tmpl")
	return d, err
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "bigquery" }

// Quote implements engine.Engine.
func (*DB) Quote(name string) string { return enclose(name, '`') }

// Literal implements engine.Engine.
func (*DB) Literal(text string) string { return enclose(text, '\'') }

// enclose escapes every control character, since templates take some for their own.
func enclose(text string, quote byte) string {
	out := append(make([]byte, 0, len(text)+2), quote)
	for _, c := range []byte(strings.ToValidUTF8(text, "\uFFFD")) {
		switch {
		case c == '\\' || c == quote:
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, '\\', 'n')
		case c < ' ':
			out = fmt.Appendf(out, `\x%02x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, quote))
}

// Connect implements engine.Engine.
func (d *DB) Connect(ctx context.Context) (*sql.Conn, error) { return d.db.Conn(ctx) }

// Text implements engine.Engine.
func (*DB) Text(ctx context.Context, conn *sql.Conn, statement string, to engine.Result) error {
	return engine.Stream(context.WithValue(ctx, asText{}, true), conn, statement, to, kindOf)
}

// Close implements engine.Engine. The client holds nothing that needs closing.
func (d *DB) Close() error { return d.db.Close() }

// place is where jobs run. Its dataset is empty until that exists, and its location may be too.
type place struct{ location, dataset string }

// place asks each time until the dataset exists, since a migration may be about to create it.
func (d *DB) place(ctx context.Context) (place, error) {
	if found := d.found.Load(); found != nil {
		return *found, nil
	}
	client, err := d.client()
	if err != nil {
		return place{}, err
	}
	a := d.address
	dataset, err := within(ctx, d.pace.request, client.Dataset(a.dataset).Metadata)
	switch {
	case httpStatus(err) == http.StatusNotFound:
		return place{location: a.location}, nil
	case err != nil:
		return place{}, err
	case a.location != "" && !strings.EqualFold(a.location, dataset.Location):
		// Every table would seem to be missing.
		return place{}, fmt.Errorf("the dataset %s is in %s, but the address says %s; remove location from the address", a.dataset, dataset.Location, a.location)
	}
	found := place{dataset.Location, a.dataset}
	d.found.Store(&found)
	return found, nil
}
