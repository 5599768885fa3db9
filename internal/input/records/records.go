// Package records splits files into rows of text fields.
// It gives no value a type: the generated SQL does that.
package records

import (
	"context"
	"fmt"
	"io"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// The limits on input, which docs/input.md states.
const (
	maxRecordBytes = 64 << 20
	maxColumns     = 10_000
	maxDepth       = 200
	maxUndeclared  = 100
)

// Row is one record. Its buffers are valid only during the callback, and all
// its text is valid UTF-8 without NUL.
type Row struct {
	// Number counts data rows from 1.
	Number int64
	// Values is parallel to Source.Fields; nil is NULL.
	Values [][]byte
	// Extra is a JSON object that holds what Values does not, or nil.
	// With Error set it is the row as delivered, which need not be JSON.
	Extra []byte
	// Error says why the row is quarantined. Values are then all nil.
	Error string
}

// Summary is what a file held.
type Summary struct {
	Rows int64
	// Fields are the folded names that the file has.
	Fields []string
	// Undeclared are the first of those that the spec does not declare.
	Undeclared []string
}

// Input is a file's stored bytes.
type Input interface {
	io.Reader
	io.ReaderAt
	Size() int64
}

// Read calls emit for each row of a file. The path only tells the compression. An error from emit comes back
// unchanged. Any other error fails the file, and holds neither its path nor any value.
func Read(ctx context.Context, src manifest.Source, path string, in Input, emit func(*Row) error) (Summary, error) {
	out := &output{ctx: ctx, src: src, emit: emit}
	out.row.Values = make([][]byte, len(src.Fields))
	err := read(out, path, in)
	return out.summary, err
}

func read(out *output, path string, in Input) error {
	readPart := map[manifest.Format]func(*output, *unpacked) error{
		manifest.CSV:     ofText(readCSV),
		manifest.Fixed:   ofText(readFixed),
		manifest.JSON:    readJSON,
		manifest.Parquet: readParquet,
		manifest.Avro:    readAvro,
		manifest.XLSX:    readWorkbook,
	}[out.src.Format]
	if readPart == nil {
		return fmt.Errorf("format %q cannot be read; upgrade onceload", out.src.Format)
	}
	var before []string
	return eachPart(out.src, path, in, func(part *unpacked) error {
		out.summary.Fields = nil
		err := readPart(out, part)
		if err == nil {
			err = out.join(before)
		}
		before = out.summary.Fields
		return err
	})
}
