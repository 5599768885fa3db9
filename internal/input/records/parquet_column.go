package records

import (
	"errors"
	"strconv"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

const parquetBatch = 256

var errMisaligned = errors.New("the columns do not line up")

// spelling is how a leaf's text goes into JSON.
type spelling int

const (
	// asLiteral is a number or a boolean.
	asLiteral spelling = iota
	asString
	// asText and asBinary come from the file unchanged, and so need checking.
	asText
	asBinary
)

func spellingOf(column *schema.Column) spelling {
	switch column.LogicalType().(type) {
	case schema.DecimalLogicalType, schema.Float16LogicalType:
		return asLiteral
	case schema.DateLogicalType, schema.TimeLogicalType, schema.TimestampLogicalType, schema.UUIDLogicalType, schema.IntervalLogicalType:
		return asString
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		return asText
	}
	switch column.PhysicalType() {
	case parquet.Types.Int96:
		return asString
	case parquet.Types.ByteArray, parquet.Types.FixedLenByteArray:
		return asBinary
	default:
		return asLiteral
	}
}

// leaf is a cursor over the entries of one stored column. An entry's definition level says how
// much of its path is not null, and its repetition level which enclosing list it continues.
type leaf struct {
	column   *schema.Column
	spelling spelling
	use      use

	chunk file.ColumnChunkReader
	// read fills the levels and a batch of values, of which print appends one.
	read  func() (entries int64, values int, err error)
	print func(dst []byte, value int) []byte

	definitions, repetitions [parquetBatch]int16
	entry, entries           int
	value, values            int
}

func (l *leaf) open(chunk file.ColumnChunkReader) {
	l.chunk, l.entry, l.entries = chunk, 0, 0
	logical := l.column.LogicalType()
	switch r := chunk.(type) {
	case *file.BooleanColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, strconv.AppendBool)
	case *file.Int32ColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, integerPrinter[int32](logical, 32))
	case *file.Int64ColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, integerPrinter[int64](logical, 64))
	case *file.Int96ColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, printInt96)
	case *file.Float32ColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, func(dst []byte, v float32) []byte { return printFloat(dst, float64(v), 32) })
	case *file.Float64ColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, func(dst []byte, v float64) []byte { return printFloat(dst, v, 64) })
	case *file.ByteArrayColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, bytesPrinter[parquet.ByteArray](logical))
	case *file.FixedLenByteArrayColumnChunkReader:
		bindLeaf(l, r.ReadBatchInPage, bytesPrinter[parquet.FixedLenByteArray](logical))
	}
}

func bindLeaf[T any](l *leaf, read func(int64, []T, []int16, []int16) (int64, int, error), text printer[T]) {
	values := make([]T, parquetBatch)
	l.read = func() (int64, int, error) { return read(parquetBatch, values, l.definitions[:], l.repetitions[:]) }
	l.print = func(dst []byte, i int) []byte { return text(dst, values[i]) }
}

// more reports whether the row group has another entry.
func (l *leaf) more() (bool, error) {
	if l.entry < l.entries {
		return true, nil
	}
	entries, values, err := l.read()
	l.entry, l.entries, l.value, l.values = 0, int(entries), 0, values
	return entries > 0, errors.Join(err, l.chunk.Err())
}

// definition is the next entry's level.
func (l *leaf) definition() (int16, error) {
	if more, err := l.more(); err != nil || !more {
		return 0, errors.Join(err, errMisaligned)
	}
	return l.definitions[l.entry], nil
}

// repetition is the next entry's level, or 0 if there is none.
func (l *leaf) repetition() (int16, error) {
	if more, err := l.more(); err != nil || !more {
		return 0, err
	}
	return l.repetitions[l.entry], nil
}

// skip takes an entry that stands for a null or an empty list.
func (l *leaf) skip() error {
	level, err := l.definition()
	if err == nil && level >= l.column.MaxDefinitionLevel() {
		return errMisaligned
	}
	l.entry++
	return err
}

// take appends the text of the entry whose definition level was just seen to be full.
func (l *leaf) take(dst []byte) ([]byte, error) {
	if l.value == l.values {
		return dst, errMisaligned
	}
	l.entry++
	l.value++
	return l.print(dst, l.value-1), nil
}
