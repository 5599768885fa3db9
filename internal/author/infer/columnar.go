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

func (s *survey) readCSV(ctx context.Context, f sample) error {
	first, err := records.FindFirstRow(ctx, manifest.Source{Format: s.Format, Layout: s.Layout}, f.Name(), f.input())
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
		s.Delimiter = first.Delimiter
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
	if len(first.Cells) == 1 && !noHeader {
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

func (s *survey) readParquet(ctx context.Context, f sample) error {
	columns, err := records.StoredColumns(ctx, manifest.Source{Format: s.Format, Layout: s.Layout}, f.Name(), f.input())
	if err != nil {
		return err
	}
	for i, c := range columns {
		if c.Type == records.Binary {
			columns[i].Type = "string"
		}
		if notPath.MatchString(c.Name) || (c.Type == records.Binary || c.Type == "json") && !isText(ctx, f, c.Name) {
			s.root.child(c.Name, c.Name).leftOut = "its name or its bytes cannot be declared"
		}
	}
	return s.readColumns(ctx, f, columns)
}

func isText(ctx context.Context, f sample, column string) bool {
	source := manifest.Source{Format: manifest.Parquet, Fields: []manifest.Field{{Name: column}}}
	_, err := records.Read(ctx, source, f.Name(), f.input(), func(row *records.Row) error {
		if row.Error != "" {
			return errors.New(row.Error)
		}
		return nil
	})
	return err == nil
}

// readColumns reads a file whose fields are known before its rows.
func (s *survey) readColumns(ctx context.Context, f sample, columns []records.StoredColumn) error {
	known := len(s.root.children)
	var fields []*field
	for _, c := range columns {
		next := s.root.child(s.Format.Fold(c.Name), c.Name)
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
	source := manifest.Source{Format: s.Format, Layout: s.Layout}
	for _, field := range fields {
		source.Fields = append(source.Fields, manifest.Field{Name: s.Format.Fold(field.name)})
	}
	return s.scan(ctx, f, source, func(row *records.Row) error {
		for i, value := range row.Values {
			if value != nil && (len(value) > 0 || s.Format != manifest.CSV) {
				s.see(fields[i], string(value))
			}
		}
		return nil
	})
}

// store takes the type that a file declares. Where files disagree, the values decide.
func (f *field) store(stored string) {
	switch {
	case !f.declared:
		f.stored, f.declared = stored, true
	case f.stored == stored:
	case strings.Contains(f.stored+stored, "string") || strings.Contains(f.stored+stored, "json"):
		f.stored = "string"
	default:
		f.stored = ""
	}
}
