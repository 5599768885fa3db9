package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	avroMagic     = "Obj\x01"
	maxBlockBytes = 64 << 20
)

var errAvroDamaged = fmt.Errorf("the Avro data is damaged, or has a block over %d MiB; write the file again, with smaller blocks", maxBlockBytes>>20)

// avroReader reads a container file, holding one block at a time.
type avroReader struct {
	avroPrinter
	columns
	input watchedReader
	root  *avro.SchemaNode
}

func readAvro(out *output, part *unpacked) error {
	r := &avroReader{columns: columns{out: out}, input: watchedReader{Reader: part}}
	file, err := r.open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := r.bindSchema(file.Schema().Root()); err != nil {
		return err
	}
	for {
		var record map[string]avroValue
		err := file.Decode(&record)
		if err == io.EOF { //nolint:errorlint // It comes bare.
			return nil
		} else if err != nil {
			err = r.explain(err)
		} else {
			err = r.assemble(record)
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", out.summary.Rows+1, err)
		}
		if err := r.emit(r.reason); err != nil {
			return err
		}
	}
}

func (r *avroReader) open() (*ocf.Reader, error) {
	buffered := bufio.NewReaderSize(&r.input, 64<<10)
	if start, _ := buffered.Peek(magicLength); r.input.err == nil && len(start) >= len(avroMagic) && !bytes.HasPrefix(start, []byte(avroMagic)) {
		return nil, cmp.Or(wrongFormat(start), errors.New("start of file: the file is not an Avro container; check `format`"))
	}
	file, err := ocf.NewReader(buffered, ocf.WithMaxBlockBytes(maxBlockBytes), ocf.WithMaxDecompressedBlockBytes(maxBlockBytes),
		ocf.WithCodec(avroCodec{"bzip2", manifest.Bzip2}), ocf.WithCodec(avroCodec{"xz", manifest.XZ}),
		ocf.WithSchemaOpts(avro.WithLaxNames(nil)), ocf.WithDecodeOpts(avro.TaggedUnions()))
	if err == nil {
		return file, nil
	}
	if explained := r.explain(err); !errors.Is(explained, errAvroDamaged) {
		return nil, fmt.Errorf("%s: %w", schemaPlace, explained)
	}
	return nil, fmt.Errorf("%s: the Avro header cannot be read (%.200s); write the file again", schemaPlace, err.Error())
}

// explain does not pass on the library's message, which can quote the data.
func (r *avroReader) explain(err error) error {
	switch {
	case r.input.err != nil:
		return r.input.err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errCutOff
	}
	return errAvroDamaged
}

func (r *avroReader) bindSchema(root *avro.SchemaNode) error {
	r.root, r.named, r.text = root, map[string]*avro.SchemaNode{}, []byte{} // An empty value must not be nil.
	switch {
	case root.Type != "record" || len(root.Fields) == 0:
		return errors.New(schemaPlace + ": the file holds no records with fields; write each row as a record")
	case len(root.Fields) > maxColumns:
		return errTooManyColumns(schemaPlace)
	}
	if err := r.learn(root); err != nil {
		return err
	}
	var stored []StoredColumn
	for i, f := range root.Fields {
		stored = append(stored, StoredColumn{strings.ReplaceAll(f.Name, "\x00", `\0`), r.storedType(&root.Fields[i].Type)})
	}
	return r.bind(stored, func(field manifest.Field, column int, below []string) (bool, error) {
		top := &root.Fields[column]
		r.uses = append(r.uses, avroUse{append([]string{top.Name}, below...), useOf(field)})
		return r.has(&top.Type, below), nil
	})
}

// has reports whether a value of the type can have a path.
func (r *avroReader) has(node *avro.SchemaNode, steps []string) bool {
	if len(steps) == 0 {
		return true
	}
	for _, branch := range r.branches(node) {
		_, isIndex := strconv.ParseUint(steps[0], 10, 32)
		if branch.Type == "map" && r.has(branch.Values, steps[1:]) || branch.Type == "array" && isIndex == nil && r.has(branch.Items, steps[1:]) {
			return true
		}
		for i, f := range branch.Fields {
			if f.Name == steps[0] && r.has(&branch.Fields[i].Type, steps[1:]) {
				return true
			}
		}
	}
	return false
}

func (r *avroReader) storedType(node *avro.SchemaNode) string {
	types := map[string]bool{}
	var last string
	for _, branch := range r.branches(node) {
		switch last = ""; {
		case isAvroContainer(branch):
			return nested
		case branch.LogicalType == "decimal" && branch.OkLogicalType():
			last = fmt.Sprintf("decimal(%d,%d)", branch.Precision, branch.Scale)
		case branch.Type == "string", branch.Type == "enum":
			last = "string"
		case branch.OkLogicalType():
		case branch.Type == "bytes", branch.Type == "fixed":
			last = Binary
		case branch.Type == "float", branch.Type == "double":
			last = "float"
		}
		types[last] = true
	}
	if len(types) > 1 {
		return "string"
	}
	return last
}

func (r *avroReader) assemble(record map[string]avroValue) error {
	r.text, r.reason, r.err = r.text[:0], "", nil
	for i := range r.root.Fields {
		f := &r.root.Fields[i]
		node, value := r.unwrap(&f.Type, record[f.Name])
		start := len(r.text)
		switch r.path = append(r.path[:0], f.Name); {
		case value == nil:
			r.cells[i] = nil
			continue
		case r.stored[i].Type == nested:
			r.json(node, value)
		default:
			r.text, _ = r.scalar(r.text, node, value)
		}
		r.cells[i] = r.text[start:]
	}
	return r.err
}

// avroCodec unpacks the blocks of the two codecs that the library lacks.
type avroCodec struct {
	name string
	kind manifest.Compression
}

func (c avroCodec) Name() string                  { return c.name }
func (avroCodec) Compress([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }
func (avroCodec) Close() error                    { return nil }

func (c avroCodec) Decompress(block []byte) ([]byte, error) {
	r, err := decompress(c.kind, bytes.NewReader(block))
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(io.LimitReader(r, maxBlockBytes+1))
	if len(plain) > maxBlockBytes {
		return nil, errAvroDamaged
	}
	return plain, err
}
