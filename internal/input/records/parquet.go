package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const maxPageBytes = 256 << 20

var errDamaged = fmt.Errorf("the Parquet data is damaged, encrypted, compressed with LZO or Hadoop's LZ4, "+
	"or has a page over %d MiB; write the file again", maxPageBytes>>20)

// parquetReader reads a row at a time, holding one page of each column.
type parquetReader struct {
	assembler
	columns
	input watchedInput
	file  *file.Reader
	root  *shape
}

func readParquet(out *output, part *unpacked) error {
	in, err := part.whole()
	if err != nil {
		return err
	}
	r := &parquetReader{columns: columns{out: out}, input: watchedInput{Input: in}}
	r.text = []byte{} // An empty value must not be nil.
	if err := r.open(); err != nil {
		return err
	}
	if err := r.bindSchema(); err != nil {
		return err
	}
	for i := range r.file.NumRowGroups() {
		if err := r.readRowGroup(i); err != nil {
			return err
		}
	}
	return nil
}

// guard runs a step that decodes the file. The library panics on some damage,
// and its messages can quote the data, so neither is passed on.
func (r *parquetReader) guard(step func() error) (err error) {
	defer func() {
		failed := recover() != nil || err != nil
		if failed && !errors.Is(err, errRowTooLong) {
			if err = r.input.err; err == nil {
				err = errDamaged
			}
		}
	}()
	return step()
}

func (r *parquetReader) open() error {
	if err := r.checkMagic(); err != nil {
		return err
	}
	properties := parquet.NewReaderProperties(nil)
	properties.BufferedStreamEnabled = true
	properties.MaxCompressedPageSize, properties.MaxUncompressedPageSize = maxPageBytes, maxPageBytes
	var refusal error
	err := r.guard(func() (err error) {
		r.file, err = file.NewParquetReader(io.NewSectionReader(&r.input, 0, r.input.Size()), file.WithReadProps(properties))
		if err == nil {
			r.root, refusal = buildShapes(r.file.MetaData().Schema)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("footer: %w", err)
	}
	return refusal
}

func (r *parquetReader) checkMagic() error {
	const magic = "PAR"
	var start [magicLength]byte
	var end [8]byte
	_, _ = r.input.ReadAt(start[:], 0)
	_, _ = r.input.ReadAt(end[:], max(r.input.Size()-8, 0))
	switch {
	case r.input.err != nil:
		return fmt.Errorf("start of file: %w", r.input.err)
	case !bytes.HasPrefix(start[:], []byte(magic)) && r.input.Size() > 0:
		if err := wrongFormat(start[:]); err != nil {
			return err
		}
		return errors.New("start of file: the file is not Parquet; check `format`")
	case !bytes.HasPrefix(end[4:], []byte(magic)):
		return fmt.Errorf("end of file: %w", errCutOff)
	}
	return nil
}

func (r *parquetReader) bindSchema() error {
	var stored []StoredColumn
	for _, s := range r.root.children {
		stored = append(stored, StoredColumn{string(s.name), s.storedType()})
	}
	return r.bind(stored, func(field manifest.Field, column int, below []string) (bool, error) {
		found := r.root.children[column].at(below)
		if found != nil && !found.declare(useOf(field)) {
			return false, fmt.Errorf("%s: the field %q has Parquet's Variant type, which cannot be read; write it as JSON text", schemaPlace, field.Name)
		}
		return found != nil, nil
	})
}

func (r *parquetReader) readRowGroup(index int) error {
	var rows int64
	err := r.guard(func() error {
		group := r.file.RowGroup(index)
		rows = group.NumRows()
		for i, l := range r.root.leaves {
			stored, err := group.MetaData().ColumnChunk(i)
			if err == nil {
				err = verifyPages(r.out.ctx, &r.input, stored)
			}
			if err != nil {
				return err
			}
			chunk, err := group.Column(i)
			if err != nil {
				return err
			}
			l.open(chunk)
		}
		return nil
	})
	for ; err == nil && rows > 0; rows-- {
		if err = r.guard(r.assemble); err == nil {
			if err := r.emit(r.reason); err != nil {
				return err
			}
		}
	}
	if err == nil {
		err = r.guard(r.closeRowGroup)
	}
	if err != nil {
		return fmt.Errorf("row %d: %w", r.out.summary.Rows+1, err)
	}
	return nil
}

func (r *parquetReader) closeRowGroup() error {
	for _, l := range r.root.leaves {
		if more, err := l.more(); more || err != nil {
			return errMisaligned
		}
		if err := l.chunk.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) assemble() (err error) {
	r.text, r.reason = r.text[:0], ""
	for i, column := range r.root.children {
		for _, l := range column.leaves {
			if level, err := l.repetition(); level != 0 || err != nil {
				return errMisaligned
			}
		}
		if r.cells[i], err = r.column(column); err != nil {
			return err
		}
	}
	return nil
}
