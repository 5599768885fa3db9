package bigquery

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"time"

	bq "cloud.google.com/go/bigquery"
	"cloud.google.com/go/civil"
	"google.golang.org/api/iterator"
)

// asText is in the context of a query whose values are to be printed.
type asText struct{}

// rows is a job's result as driver.Rows.
type rows struct {
	// result is nil if the statement gave no table.
	result *bq.RowIterator
	schema bq.Schema
	asText bool
	// stop ends the requests for pages, any of which may take as long as patience.
	stop     context.CancelFunc
	patience time.Duration
}

func readRows(ctx context.Context, job *bq.Job, patience time.Duration) (driver.Rows, error) {
	r := &rows{asText: ctx.Value(asText{}) != nil, patience: patience}
	ctx, r.stop = context.WithCancel(ctx)
	switch queryStatistics(job).StatementType {
	case "SELECT", "SCRIPT", "CALL", "":
	default:
		return r, nil
	}
	err := r.bounded(func() (err error) {
		r.result, err = job.Read(ctx)
		return err
	})
	if err != nil {
		r.stop()
		return nil, err
	}
	r.schema = r.result.Schema
	return r, nil
}

func (r *rows) bounded(request func() error) error {
	timer := time.AfterFunc(r.patience, r.stop)
	err := request()
	if !timer.Stop() {
		return context.DeadlineExceeded
	}
	return err
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.schema))
	for i, field := range r.schema {
		names[i] = field.Name
	}
	return names
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if r.schema[i].Repeated {
		return arrayType
	}
	return string(r.schema[i].Type)
}

func (r *rows) Close() error {
	r.stop()
	return nil
}

func (r *rows) Next(values []driver.Value) error {
	if len(r.schema) == 0 {
		return io.EOF
	}
	var row []bq.Value
	err := r.bounded(func() error { return r.result.Next(&row) })
	if errors.Is(err, iterator.Done) {
		return io.EOF
	}
	for i, value := range row {
		values[i] = r.value(r.schema[i], value)
	}
	return err
}

func (r *rows) value(field *bq.FieldSchema, value bq.Value) driver.Value {
	switch value := value.(type) {
	case nil, int64, bool, string:
		return value
	case time.Time:
		if !r.asText {
			return value
		}
	case civil.DateTime:
		if !r.asText {
			return value.In(time.UTC)
		}
	}
	return spell(field, value)
}
