package infer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

var (
	// dataCell is a number or a date, which a header would not hold unless it is a year.
	dataCell = regexp.MustCompile(`^[+-]?[0-9]+([-/.,:T ][0-9]+)*Z?$`)
	year     = regexp.MustCompile(`^(19|20)[0-9]{2}$`)
	// notPath is what a spec refuses as a field of JSON or Parquet.
	notPath = regexp.MustCompile(`^$|^[.]|[.]$|[.][.]|^[$]([.]|$)|(^|[.])[*]([.]|$)|\[([0-9]+|[*])\]|\x00`)
)

func (s *survey) readGrid(ctx context.Context, f openSample) error {
	if s.Format == manifest.CSV && len(s.root.children) == 0 {
		if err := s.guessMarks(ctx, f); err != nil {
			return err
		}
	}
	first, err := records.FindFirstRow(ctx, s.source(), f.name, f.input())
	if err != nil || first.Cells == nil {
		return err
	}
	noHeader := slices.ContainsFunc(first.Cells, func(cell string) bool { return dataCell.MatchString(cell) && !year.MatchString(cell) })
	if len(s.root.children) > 0 && (noHeader != s.NoHeader || noHeader && len(first.Cells) != len(s.root.children)) {
		return errors.New("its first row does not fit that of the files before it; infer a spec for each kind of file")
	}
	var columns []records.StoredColumn
	if s.NoHeader = noHeader; noHeader {
		s.note("The first row holds a number or a date, so it is taken for data. Name the columns, or remove header: false if it is a header.")
		if s.Format == manifest.CSV {
			s.Delimiter = first.Delimiter
		}
		for i := range first.Cells {
			columns = append(columns, records.StoredColumn{Name: fmt.Sprintf("column_%d", i+1)})
		}
		if first.Skipped > 0 {
			s.SkipRows = &first.Skipped
		}
	} else {
		columns = headerColumns(first.Cells)
	}
	if first.Skipped > 0 {
		s.note("The table seems to start at line %d. The lines above are not loaded.", first.Skipped+1)
	}
	if len(first.Cells) == 1 && !noHeader && s.Format == manifest.CSV {
		s.note("No comma, semicolon, tab or bar parts the header, so there is one column. If there are more, give --delimiter.")
	}
	return s.readColumns(ctx, f, columns)
}

func headerColumns(cells []string) (columns []records.StoredColumn) {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	for i, name := range cells {
		if name == "" {
			name = fmt.Sprintf("(column %d)", i+1)
		}
		columns = append(columns, records.StoredColumn{Name: name})
	}
	return columns
}

func (s *survey) readSchema(ctx context.Context, f openSample) error {
	columns, err := records.StoredColumns(ctx, s.source(), f.name, f.input())
	if err != nil {
		return err
	}
	for i, c := range columns {
		switch field := s.root.child(c.Name, c.Name); {
		case notPath.MatchString(c.Name):
			field.leftOut = "from cannot spell its name"
		case c.Type == records.Binary && s.isText(ctx, f, c.Name):
			columns[i].Type = "string"
		case c.Type == "json" && !s.isText(ctx, f, c.Name):
			field.leftOut = "it holds bytes that are not text; read those into a binary column with from"
		}
	}
	return s.readColumns(ctx, f, columns)
}

func (s *survey) isText(ctx context.Context, f openSample, column string) bool {
	source := s.source()
	source.Fields = []manifest.Field{{Name: column}}
	got, err := trySplit(ctx, f, source, int(s.most))
	return err == nil && got.broken == 0
}

// readColumns reads a file whose fields are known before its rows.
func (s *survey) readColumns(ctx context.Context, f openSample, columns []records.StoredColumn) error {
	known, isFirst := len(s.root.children), s.rows+s.broken == 0
	var fields []*field
	for _, c := range columns {
		key := s.Format.Fold(c.Name)
		// The reader takes another file's spelling of a name for the same field.
		alike := func(other *field) bool { return manifest.Loose(other.name) == manifest.Loose(key) }
		if at := slices.IndexFunc(s.root.children[:known], alike); at >= 0 && s.root.index[key] == nil {
			key = s.Format.Fold(s.root.children[at].name)
		}
		next := s.root.child(key, c.Name)
		if slices.Contains(fields, next) {
			next.leftOut = "a file has it twice"
		}
		next.store(c.Type)
		fields = append(fields, next)
	}
	s.uneven = s.uneven || known > 0 && (len(s.root.children) > known || len(fields) < known)
	fields = slices.DeleteFunc(fields, func(f *field) bool { return f.leftOut != "" })
	if len(fields) == 0 {
		return nil
	}
	source := s.source()
	for _, field := range fields {
		source.Fields = append(source.Fields, manifest.Field{Name: s.Format.Fold(field.name), AsBytes: field.stored == records.Binary})
	}
	if s.Format.IsGrid() && isFirst && s.most == 0 {
		if err := s.guessHabits(ctx, f, source); err != nil {
			return err
		}
		source.Layout = s.Layout
	}
	return s.scan(ctx, f, source, func(row *records.Row) {
		for i, value := range row.Values {
			if value != nil && (len(value) > 0 || s.Format.HasSchema()) {
				s.see(fields[i], string(value))
			}
		}
	})
}

// store takes the type that a file declares. Where files disagree, the values decide.
func (f *field) store(stored string) {
	switch {
	case !f.declared:
		f.stored, f.declared = stored, true
	case f.stored == stored:
	case f.stored == records.Binary || stored == records.Binary:
		f.stored = records.Binary
	case strings.Contains(f.stored+stored, "string") || strings.Contains(f.stored+stored, "json"):
		f.stored = "string"
	default:
		f.stored = ""
	}
}
