package bigquery

import (
	"bytes"
	"context"
	"database/sql"
	"slices"
	"strconv"

	bq "cloud.google.com/go/bigquery"

	"github.com/onceload/onceload/internal/run/engine"
)

const (
	// mostRequestBytes leaves some of a request's 10 MB for the statement. Only a lone row goes beyond batchBytes.
	mostRequestBytes = 9_000_000
	batchBytes       = 4_000_000
	// valueBytes is what a request has around each value, with room for an integer.
	valueBytes = 40
)

// batch is the rows of one INSERT. They go as a parameter, which counts toward no query's length and reaches no audit log.
type batch struct {
	rows []engine.Row
	size int
}

func (b *batch) add(row *engine.Row, size int) {
	kept := engine.Row{Integers: slices.Clone(row.Integers), Texts: make([][]byte, len(row.Texts))}
	for i, text := range row.Texts {
		kept.Texts[i] = bytes.Clone(text)
	}
	b.rows, b.size = append(b.rows, kept), b.size+size
}

// requestSize is at least what a row adds to a request, which is JSON.
func requestSize(row *engine.Row) int {
	size := valueBytes * (1 + len(row.Integers) + len(row.Texts))
	for _, text := range row.Texts {
		for _, c := range string(text) {
			switch c {
			case '"', '\\', '\n', '\r', '\t':
				size++
			case '<', '>', '&', '\u2028', '\u2029', '\uFFFD':
				size += 5
			default:
				if c < ' ' {
					size += 5
				}
			}
		}
		size += len(text)
	}
	return size
}

// insertion is the view of the template that adds rows. Integers and Texts name the parameter's fields.
type insertion struct {
	Table                    string
	Columns, Integers, Texts []string
}

func (d *DB) insertBatch(ctx context.Context, conn *sql.Conn, into engine.Destination, b batch) error {
	if len(b.rows) == 0 {
		return nil
	}
	in := insertion{Table: d.Quote(into.Table)}
	if into.Schema != "" {
		in.Table = d.Quote(into.Schema) + "." + in.Table
	}
	var fields []string
	for i, column := range into.Columns {
		in.Columns, fields = append(in.Columns, d.Quote(column)), append(fields, "c"+strconv.Itoa(i))
	}
	in.Integers, in.Texts = fields[:into.Integers], fields[into.Integers:]
	text, err := d.statements.Render("insert_rows", in)
	if err != nil {
		return err
	}
	result, err := conn.ExecContext(ctx, text, in.parameter(b.rows))
	if err != nil {
		return err
	}
	stored, err := result.RowsAffected()
	if err != nil {
		return err
	}
	return checkCount(int64(len(b.rows)), stored)
}

// parameter spells rows as the template reads them.
func (in insertion) parameter(rows []engine.Row) *bq.QueryParameterValue {
	rowType := &bq.StandardSQLStructType{}
	for _, name := range in.Integers {
		rowType.Fields = append(rowType.Fields, &bq.StandardSQLField{Name: name, Type: &bq.StandardSQLDataType{TypeKind: "INT64"}})
	}
	for _, name := range in.Texts {
		rowType.Fields = append(rowType.Fields, &bq.StandardSQLField{Name: name, Type: &bq.StandardSQLDataType{TypeKind: "STRING"}})
	}
	array := &bq.QueryParameterValue{
		Type: bq.StandardSQLDataType{TypeKind: "ARRAY", ArrayElementType: &bq.StandardSQLDataType{TypeKind: "STRUCT", StructType: rowType}},
	}
	for _, row := range rows {
		values := make(map[string]bq.QueryParameterValue, len(in.Columns))
		for i, n := range row.Integers {
			values[in.Integers[i]] = bq.QueryParameterValue{Value: n}
		}
		for i, text := range row.Texts {
			marked := ""
			if text != nil {
				marked = "=" + string(text)
			}
			values[in.Texts[i]] = bq.QueryParameterValue{Value: marked}
		}
		array.ArrayValue = append(array.ArrayValue, bq.QueryParameterValue{StructValue: values})
	}
	return array
}
