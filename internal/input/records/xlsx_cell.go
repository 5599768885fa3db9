package records

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// excelDigits is how many digits of a number Excel keeps.
const excelDigits = 15

// cell is what the library's stream of values leaves out.
type cell struct {
	column, style int
	// kind is the format's own letter: n for a number, b for a boolean, and others for text.
	kind                 string
	hasValue, hasFormula bool
}

// eachRowOfCells reads a sheet beside the library, which also takes damaged XML for the sheet's end.
func eachRowOfCells(sheet *zip.File, visit func(number int, cells []cell) error) error {
	content, err := sheet.Open()
	if err != nil {
		return errWorkbookDamaged
	}
	defer func() { _ = content.Close() }()
	var cells []cell
	number, inValue := 0, false
	for decoder := xml.NewDecoder(content); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errWorkbookDamaged
		}
		switch t := token.(type) {
		case xml.StartElement:
			switch inValue = t.Name.Local == "v" || t.Name.Local == "t"; t.Name.Local {
			case "row":
				cells, number = cells[:0], attribute(t, "r", number+1, strconv.Atoi)
			case "c":
				if cells, err = addCell(cells, t); err != nil {
					return err
				}
			case "f":
				if len(cells) > 0 {
					cells[len(cells)-1].hasFormula = true
				}
			}
		case xml.CharData:
			if inValue && len(cells) > 0 {
				cells[len(cells)-1].hasValue = true
			}
		case xml.EndElement:
			if inValue = false; t.Name.Local == "sheetData" {
				return nil
			} else if t.Name.Local == "row" {
				if err := visit(number, cells); err != nil {
					return err
				}
			}
		}
	}
}

func addCell(cells []cell, element xml.StartElement) ([]cell, error) {
	next := 1
	if len(cells) > 0 {
		next = cells[len(cells)-1].column + 1
	}
	c := cell{
		style: attribute(element, "s", 0, strconv.Atoi),
		kind:  attribute(element, "t", "n", func(kind string) (string, error) { return kind, nil }),
		column: attribute(element, "r", next, func(name string) (int, error) {
			return excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
		}),
	}
	if c.column < next || c.column > excelize.MaxColumns {
		return nil, errWorkbookDamaged
	}
	return append(cells, c), nil
}

func attribute[T int | string](element xml.StartElement, name string, fallback T, parse func(string) (T, error)) T {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			if value, err := parse(a.Value); err == nil {
				return value
			}
		}
	}
	return fallback
}

// spell gives a cell's stored value, escaped.
func (b *workbook) spell(c cell, stored string) string {
	switch {
	case c.hasFormula && (!c.hasValue && c.kind != "str" || b.uncalculated && stored == "0"):
		return markUncalculated
	case c.kind == "d":
		return strings.TrimSuffix(cellEscaper.Replace(stored), "T00:00:00")
	case c.kind == "b" && stored != "":
		return strconv.FormatBool(stored == "1" || stored == "true")
	}
	number, err := strconv.ParseFloat(stored, 64)
	if c.kind != "n" || err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return cellEscaper.Replace(stored)
	}
	if moment := b.spellTime(number, b.display(c.style)); moment != "" {
		return moment
	}
	if strings.ContainsAny(stored, ".eE") {
		// Going through Excel's digits turns 0.30000000000000004 into 0.3.
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', excelDigits-1, 64), 64)
		stored = strconv.FormatFloat(number, 'f', -1, 64)
	}
	digits := strings.TrimLeft(stored, "+-0")
	rounded := len(digits) > excelDigits && !strings.Contains(digits, ".") && strings.Trim(digits[excelDigits:], "0") == ""
	if rounded || b.grouped && twoWayNumber.MatchString(stored) {
		return markNumber + stored
	}
	return stored
}

// display is what a cell's number format takes its number for.
type display int

const (
	asNumber display = iota
	asMoment
	asElapsed
)

var (
	// formatText is the parts of a number format that are shown as they are, and its colours and locales.
	formatText  = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]`)
	elapsedCode = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
)

func (b *workbook) display(style int) display {
	shown, known := b.shows[style]
	if known {
		return shown
	}
	switch s, err := b.file.GetStyle(style); {
	case err != nil:
		return asNumber
	case s.CustomNumFmt != nil && elapsedCode.MatchString(*s.CustomNumFmt), s.NumFmt == 46:
		shown = asElapsed
	case s.CustomNumFmt != nil && strings.ContainsAny(formatText.ReplaceAllString(*s.CustomNumFmt, ""), "ymdhsYMDHS"):
		shown = asMoment
	case s.CustomNumFmt == nil && isBuiltInMoment(s.NumFmt):
		shown = asMoment
	}
	b.shows[style] = shown
	return shown
}

// isBuiltInMoment knows the formats that a workbook need not spell out, those of East Asia and Thailand included.
func isBuiltInMoment(id int) bool {
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
}

// spellTime gives "" for a number that is no date or time.
func (b *workbook) spellTime(days float64, shown display) string {
	const day, lastDay = 24 * 60 * 60 * 1000, 2_958_465
	if shown == asNumber || days < 0 || days >= lastDay+1 {
		return ""
	}
	milliseconds := int64(math.Round(days * day))
	if milliseconds < day || shown == asElapsed && days < 100_000 {
		return string(printClock(nil, time.Duration(milliseconds)*time.Millisecond))
	}
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case b.date1904:
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case milliseconds/day == 60:
		return "1900-02-29" // Excel has this day, and the calendar does not.
	case milliseconds/day < 60:
		start = start.AddDate(0, 0, 1)
	}
	moment := time.UnixMilli(start.UnixMilli() + milliseconds).UTC()
	return strings.TrimSuffix(moment.Format(time.DateTime+".999"), " 00:00:00")
}
