package records

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// A sheet is spelled as tab-separated text, one line a row, so that its header, comments and footer are found as in CSV.

const reasonUncalculated = "has a formula that was never calculated; open the workbook in a spreadsheet program, and save it again"

// These start a cell in that text, and XML cannot hold them. A number is marked only where its digits would mislead.
const (
	markNumber       = "\uFFFE"
	markUncalculated = "\uFFFF"
)

var cellEscaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, markNumber, "\uFFFD", markUncalculated, "\uFFFD")

func readWorkbook(out *output, part *unpacked) error {
	emit := out.emit
	defer func() { out.emit = emit }()
	out.emit = func(row *Row) error {
		unmark(row, out.src.Fields)
		return emit(row)
	}
	return readSheet(out, part, readCSV)
}

// unmark spells a rounded number in a key as CSV would have it, which the generated SQL quarantines.
func unmark(row *Row, fields []manifest.Field) {
	for i, value := range row.Values {
		digits, stored := bytes.CutPrefix(value, []byte(markNumber))
		switch row.Values[i] = digits; {
		case stored && fields[i].Key && len(digits) > excelDigits:
			first := bytes.IndexAny(digits, "123456789")
			row.Values[i] = fmt.Appendf(nil, "%s.%sE+%d", digits[:first+1], digits[first+1:first+excelDigits], len(digits)-first-1)
		case string(value) == markUncalculated:
			row.Error = reasonUncalculated
		case fields[i].Grouped:
			row.Values[i] = settle(digits, stored)
		}
	}
	if row.Error == reasonUncalculated {
		row.Extra = bytes.Join(row.Values, []byte("\t"))
		clear(row.Values)
	}
	for _, mark := range []string{markNumber, markUncalculated} {
		if bytes.Contains(row.Extra, []byte(mark)) {
			row.Extra = bytes.ReplaceAll(row.Extra, []byte(mark), nil)
		}
	}
}

func readSheet(out *output, part *unpacked, read func(*output, *window) error) error {
	book, err := openWorkbook(part)
	if err != nil {
		return err
	}
	defer book.close()
	sheet, err := book.choose(out.src.Sheet)
	if err != nil {
		return err
	}
	declared := out.src
	defer func() { out.src = declared }()
	src := &out.src
	src.Delimiter, src.Quote, src.Escape, src.PadShortRows = "\t", manifest.NoQuote, `\`, true
	src.Comment, src.FooterStarts = cellEscaper.Replace(src.Comment), cellEscaper.Replace(src.FooterStarts)

	book.grouped = slices.ContainsFunc(src.Fields, func(f manifest.Field) bool { return f.Grouped })

	text, to := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		to.CloseWithError(book.write(to, sheet))
	}()
	defer func() { _ = text.Close(); <-done }()
	return read(out, &window{r: withoutFooter(text, src.Layout), buf: make([]byte, usualWindow), encoding: "UTF-8", unit: "row"})
}

// write spells a sheet.
func (b *workbook) write(to io.Writer, sheet string) error {
	text := bufio.NewWriterSize(to, 64<<10)
	var line []string
	err := b.eachRow(sheet, func(cells []cell, values []string) error {
		line = line[:0]
		for _, c := range cells {
			value := ""
			if c.column <= len(values) {
				value = values[c.column-1]
			}
			if value = b.spell(c, value); value != "" {
				line = append(append(line, make([]string, c.column-1-len(line))...), value)
			}
		}
		_, err := text.WriteString(strings.Join(line, "\t") + "\n")
		return err
	})
	if flushed := text.Flush(); err == nil {
		err = flushed
	}
	return err
}
