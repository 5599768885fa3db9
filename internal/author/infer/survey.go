package infer

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// survey is what the files have shown so far.
type survey struct {
	Options
	// guesses says, by spec key, why a key of the source was chosen.
	guesses map[string]string
	// root holds the fields as its children.
	root *field
	rows int64
	// most is how many rows are enough, or 0.
	most int64
	// broken counts the rows that cannot be split, and firstBroken says where one is.
	broken      int64
	firstBroken string
	// uneven means that the files do not all have the same fields.
	uneven bool
	// keys are the fields whose values are being checked for repeats, and pair is the first two together.
	keys []*field
	pair identities
	// whole is the rows by all their values, of which row is the hash so far.
	whole identities
	row   maphash.Hash
	notes []string
	// nesting is how many arrays its records are inside.
	nesting int
}

func newSurvey(options Options, format manifest.Format) *survey {
	options.Format = format
	return &survey{Options: options, root: &field{}, guesses: map[string]string{}}
}

func (s *survey) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

func (s *survey) source() manifest.Source { return manifest.Source{Format: s.Format, Layout: s.Layout} }

// read tries again if the reader's refusal shows a key that the source needs.
func (s *survey) read(ctx context.Context, f sample) error {
	file, err := f.open()
	if err != nil {
		return err
	}
	defer file.Close()
	read := map[manifest.Format]func(context.Context, openSample) error{
		manifest.CSV: s.readGrid, manifest.XLSX: s.readGrid, manifest.Fixed: s.readFixed,
		manifest.JSON: s.readJSON, manifest.Parquet: s.readSchema, manifest.Avro: s.readSchema,
	}[s.Format]
	err = read(ctx, file)
	if packed, ok := errors.AsType[records.MismatchError](err); ok && packed.Compression != "" && s.Compression == "" {
		s.Compression, s.guesses["compression"] = packed.Compression, "the first bytes show it, and the name does not"
		err = read(ctx, file)
	}
	if several, ok := errors.AsType[records.SeveralSheetsError](err); ok {
		s.Sheet, s.guesses["sheet"] = several.Names[0], fmt.Sprintf("the first that has data; so have %q", several.Names[1:])
		s.note("Several sheets have data, and %q is the first. For another, give --sheet.", s.Sheet)
		err = read(ctx, file)
	}
	return err
}

// scan calls use for each row that can be split into fields.
func (s *survey) scan(ctx context.Context, f openSample, source manifest.Source, use func(*records.Row)) error {
	_, err := records.Read(ctx, source, f.name, f.input(), func(row *records.Row) error {
		if s.most > 0 && row.Number > s.most {
			return io.EOF
		}
		if row.Error == "" {
			s.rows++
			use(row)
			s.endRow()
		} else if s.broken++; s.broken == 1 {
			s.firstBroken = fmt.Sprintf("row %d of %q, which %s", row.Number, f.name, row.Error)
		}
		return nil
	})
	return unlessEnough(err)
}

// unlessEnough drops the io.EOF with which a visitor stops the reader.
func unlessEnough(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
