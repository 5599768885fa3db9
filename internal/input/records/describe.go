package records

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// FirstRow is the row that starts the table in a CSV file for which there is no spec yet.
type FirstRow struct {
	Delimiter string
	// Skipped counts the lines above it.
	Skipped int
	Cells   []string
	// agreeing counts the rows near the start that have as many cells.
	agreeing int
}

// FindFirstRow takes the separator under which most rows agree in width. A file that holds nothing gives no cells.
func FindFirstRow(ctx context.Context, src manifest.Source, path string, in Input) (best FirstRow, err error) {
	look := func(out *output, w *window) error {
		search, err := newHeaderSearch(out.src, w)
		if err != nil {
			return err
		}
		for _, splitter := range search.splitters {
			if row := search.firstRow(splitter); best.Cells == nil || row.agreeing > best.agreeing ||
				row.agreeing == best.agreeing && len(row.Cells) > len(best.Cells) {
				best = row
			}
		}
		if search.skipped {
			best.Skipped++
		}
		if best.Cells == nil && !search.final {
			return search.cutShort()
		}
		return io.EOF
	}
	out := &output{ctx: ctx, src: src}
	err = eachPart(src, path, in, func(part *unpacked) error {
		if src.Format == manifest.XLSX {
			return readSheet(out, part, look)
		}
		return readText(out, part, look)
	})
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return best, err
}

func (s *headerSearch) firstRow(sp *splitter) FirstRow {
	const sampled = 200
	var rows []FirstRow
	widths, usual := map[int]int{}, 1
	for rest, line := s.head, 0; len(rest) > 0 && len(rows) < sampled; {
		n := sp.split(rest, s.final)
		if n == 0 {
			break
		}
		if !sp.blank(0) && sp.reason == "" && !s.isComment(rest) {
			row := FirstRow{Delimiter: string(sp.delimiter), Skipped: line}
			for _, cell := range sp.cells {
				row.Cells = append(row.Cells, string(bytes.TrimSpace(bytes.TrimPrefix(cell, byteOrderMark))))
			}
			rows = append(rows, row)
			if widths[sp.width]++; sp.width > 1 && (usual == 1 || widths[sp.width] > widths[usual]) {
				usual = sp.width
			}
		}
		line, rest = line+countLineBreaks(rest[:n]), rest[n:]
	}
	// A separator in only a few rows is text in a file of one column.
	if widths[1] > widths[usual] && (widths[usual] < 2 || len(rows[len(rows)-1].Cells) == 1) {
		usual = 1
	}
	// Rows may lack their last fields, as those of a sheet do.
	top := append(rows, FirstRow{})[0].Skipped
	rows = slices.DeleteFunc(rows, func(r FirstRow) bool {
		return s.src.Format != manifest.XLSX && len(r.Cells) != usual && (len(r.Cells) < usual || usual == 1 || r.Skipped > top)
	})
	fullest := 0
	for _, row := range rows {
		fullest = max(fullest, row.filled())
	}
	for _, row := range rows {
		// Spreadsheets pad a title to the table's width.
		if 2*row.filled() > fullest {
			if usual > 1 {
				row.agreeing = len(rows)
			}
			return row
		}
	}
	return FirstRow{}
}

func (r FirstRow) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" }))
}

// EachLine visits the lines of a text file that are not blank, without their line breaks.
func EachLine(ctx context.Context, layout manifest.Layout, path string, in Input, visit func(line string) error) error {
	src := manifest.Source{Format: manifest.CSV, Layout: manifest.Layout{Encoding: layout.Encoding, Compression: layout.Compression}}
	read := ofText(func(_ *output, w *window) error {
		for ctx.Err() == nil {
			line, err := w.line()
			if len(line) == 0 {
				return err
			}
			if w.take(len(line)); !isEmptyLine(line, "") {
				if err := visit(string(bytes.TrimRight(line, "\r\n"))); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
	return eachPart(src, path, in, func(part *unpacked) error { return read(&output{src: src}, part) })
}

// StoredColumns reads the schema of a Parquet or Avro file.
func StoredColumns(ctx context.Context, src manifest.Source, path string, in Input) ([]StoredColumn, error) {
	out := &output{ctx: ctx, src: src, onHeader: func([]string) error { return io.EOF }}
	if err := read(out, path, in); out.stored == nil {
		return nil, err
	}
	return out.stored, nil
}
