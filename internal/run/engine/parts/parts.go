// Package parts writes rows as Parquet files that fit in memory.
package parts

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/onceload/onceload/internal/run/engine"
)

// groupBytes bounds the rows that are held uncompressed.
const groupBytes = 32 << 20

// Writer gathers rows into parts.
type Writer struct {
	Names []string
	// Put takes each part, with the number of its rows.
	Put func(content []byte, rows int64) error
	// LeastBytes is the size below which a part takes another row group.
	LeastBytes int

	// builder holds the rows of the next group, and size counts their bytes.
	builder *array.RecordBuilder
	size    int
	// part is nil until the next part has a group.
	part *part
}

type part struct {
	content bytes.Buffer
	file    *pqarrow.FileWriter
	rows    int64
}

// Add copies a row.
func (w *Writer) Add(row *engine.Row) error {
	if w.builder == nil {
		fields := make([]arrow.Field, len(w.Names))
		for i, name := range w.Names {
			if fields[i] = (arrow.Field{Name: name, Type: arrow.BinaryTypes.String, Nullable: true}); i < len(row.Integers) {
				// BigQuery appends no optional column to one that is NOT NULL.
				fields[i] = arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int64}
			}
		}
		w.builder = array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	}
	for i, n := range row.Integers {
		w.builder.Field(i).(*array.Int64Builder).Append(n)
	}
	for i, text := range row.Texts {
		if column := w.builder.Field(len(row.Integers) + i).(*array.StringBuilder); text == nil {
			column.AppendNull()
		} else {
			column.BinaryBuilder.Append(text)
		}
		w.size += len(text)
	}
	if w.size += 8 * len(w.Names); w.size < groupBytes {
		return nil
	}
	if err := w.endGroup(); err != nil || w.part.content.Len() < w.LeastBytes {
		return err
	}
	return w.Flush()
}

func (w *Writer) endGroup() (err error) {
	if w.size == 0 {
		return nil
	}
	batch := w.builder.NewRecordBatch()
	defer batch.Release()
	w.size = 0
	if w.part == nil {
		w.part = &part{}
		properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false), parquet.WithStats(false))
		if w.part.file, err = pqarrow.NewFileWriter(batch.Schema(), &w.part.content, properties, pqarrow.DefaultWriterProps()); err != nil {
			return err
		}
	}
	w.part.rows += batch.NumRows()
	return w.part.file.Write(batch)
}

// Flush puts the rows that are held.
func (w *Writer) Flush() error {
	if err := w.endGroup(); err != nil || w.part == nil {
		return err
	}
	p := w.part
	w.part = nil
	if err := p.file.Close(); err != nil {
		return err
	}
	return w.Put(p.content.Bytes(), p.rows)
}
