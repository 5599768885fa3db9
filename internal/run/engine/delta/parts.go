package delta

import (
	"bytes"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/onceload/onceload/internal/run/engine"
)

// partBytes bounds the rows that are held in memory, and gives the cluster several parts to read at once.
const partBytes = 32 << 20

// parts writes rows to a folder, as Parquet files.
type parts struct {
	put   func(name string, content []byte) error
	names []string
	// builder holds the rows of the next file, and size counts their bytes.
	builder     *array.RecordBuilder
	size, count int
}

func (p *parts) add(row *engine.Row) error {
	if p.builder == nil {
		fields := make([]arrow.Field, len(p.names))
		for i, name := range p.names {
			if fields[i] = (arrow.Field{Name: name, Type: arrow.BinaryTypes.String, Nullable: true}); i < len(row.Integers) {
				fields[i].Type = arrow.PrimitiveTypes.Int64
			}
		}
		p.builder = array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	}
	for i, n := range row.Integers {
		p.builder.Field(i).(*array.Int64Builder).Append(n)
	}
	for i, text := range row.Texts {
		if column := p.builder.Field(len(row.Integers) + i).(*array.StringBuilder); text == nil {
			column.AppendNull()
		} else {
			column.BinaryBuilder.Append(text)
		}
		p.size += len(text)
	}
	if p.size += 8 * len(p.names); p.size < partBytes {
		return nil
	}
	return p.close()
}

// close writes the rows that are held.
func (p *parts) close() error {
	if p.size == 0 {
		return nil
	}
	batch := p.builder.NewRecordBatch()
	defer batch.Release()
	p.size, p.count = 0, p.count+1
	var file bytes.Buffer
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false), parquet.WithStats(false))
	writer, err := pqarrow.NewFileWriter(batch.Schema(), &file, properties, pqarrow.DefaultWriterProps())
	if err != nil {
		return err
	}
	if err := writer.Write(batch); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return p.put(fmt.Sprintf("part-%d.parquet", p.count), file.Bytes())
}
