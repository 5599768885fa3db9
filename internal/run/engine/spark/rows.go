package spark

import (
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/delta"
)

// rows is a result as driver.Rows.
type rows struct {
	fields []arrow.Field
	// batches is nil if the statement gave no table.
	batches *array.TableReader
	batch   arrow.RecordBatch
	next    int
	asText  bool
}

func newRows(table arrow.Table, asText bool) *rows {
	if table == nil || table.NumCols() == 0 {
		return &rows{}
	}
	return &rows{fields: table.Schema().Fields(), batches: array.NewTableReader(table, 0), asText: asText}
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.fields))
	for i, f := range r.fields {
		names[i] = f.Name
	}
	return names
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return r.fields[i].Type.Name() }

func (*rows) Close() error { return nil }

func (r *rows) Next(values []driver.Value) error {
	for r.batch == nil || r.next == int(r.batch.NumRows()) {
		if r.batches == nil || !r.batches.Next() {
			return io.EOF
		}
		r.batch, r.next = r.batches.RecordBatch(), 0
	}
	for i := range values {
		values[i] = r.value(r.batch.Column(i))
	}
	r.next++
	return nil
}

func (r *rows) value(column arrow.Array) driver.Value {
	if column.IsNull(r.next) {
		return nil
	}
	switch column := column.(type) {
	case *array.Decimal128:
		return column.Value(r.next).ToString(column.DataType().(*arrow.Decimal128Type).Scale)
	case *array.Binary:
		return `\x` + hex.EncodeToString(column.Value(r.next))
	case *array.Timestamp:
		at := time.UnixMicro(int64(column.Value(r.next))).UTC()
		switch {
		case !r.asText:
			return at
		case column.DataType().(*arrow.TimestampType).TimeZone == "":
			return at.Format(delta.ClockLayout)
		}
		return at.Format(delta.InstantLayout)
	}
	return strings.Clone(column.ValueStr(r.next))
}

// affected reads the count with which Delta Lake answers an UPDATE.
func affected(r *rows) driver.Result {
	values := make([]driver.Value, 1)
	if len(r.fields) == 0 || r.fields[0].Name != "num_affected_rows" || r.Next(values) != nil {
		return driver.ResultNoRows
	}
	count, _ := strconv.ParseInt(fmt.Sprint(values[0]), 10, 64)
	return driver.RowsAffected(count)
}

func kindOf(databaseType string) engine.Kind {
	switch databaseType {
	case "int8", "int16", "int32", "int64", "float32", "float64", "decimal":
		return engine.Number
	case "bool":
		return engine.Boolean
	case "list", "struct", "map":
		return engine.JSON
	}
	return engine.Text
}
