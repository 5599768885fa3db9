package records

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The library puts sheets and shared strings in temporary files, and holds a workbook's other parts in memory.
const (
	maxSheetBytes       = 16 << 30
	maxSharedStrings    = 512 << 20
	maxOtherParts       = 256 << 20
	mostInMemoryPerPart = 2 << 20
)

var errWorkbookDamaged = errors.New("the workbook is damaged; open it in a spreadsheet program, and save it again as .xlsx")

// workbook is an open Excel file.
type workbook struct {
	file    *excelize.File
	archive *zip.Reader
	folder  string
	// sheets has each sheet's part of the archive, by its name.
	sheets   map[string]*zip.File
	shows    map[int]display
	date1904 bool
	// uncalculated means that the writer left its formulas to the next program, and may have saved 0 for each.
	uncalculated bool
	// grouped means that some field is Grouped.
	grouped bool
}

func openWorkbook(part *unpacked) (_ *workbook, err error) {
	if part.plain, err = part.whole(); err != nil {
		return nil, err
	}
	b := &workbook{sheets: map[string]*zip.File{}, shows: map[int]display{}}
	if b.archive, err = openZip(part, "an Excel workbook (.xlsx)"); err == nil {
		err = checkParts(b.archive)
	}
	if err != nil {
		return nil, err
	}
	if b.folder, err = os.MkdirTemp("", "onceload-*"); err != nil {
		return nil, errNoRoom(err)
	}
	if err = b.open(part.plain); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func checkParts(archive *zip.Reader) error {
	var sheets, shared, others uint64
	for _, part := range archive.File {
		size := min(part.UncompressedSize64, maxSheetBytes+1)
		switch name := strings.ToLower(part.Name); {
		case strings.HasPrefix(name, "xl/worksheets/sheet"):
			sheets += size
		case name == "xl/sharedstrings.xml":
			shared += size
		default:
			others += size
		}
	}
	const fix = ", which is the limit; deliver smaller workbooks, or CSV"
	switch {
	case sheets > maxSheetBytes:
		return fmt.Errorf("the sheets unpack to more than %d GiB"+fix, maxSheetBytes>>30)
	case shared > maxSharedStrings:
		return fmt.Errorf("the shared strings unpack to more than %d MiB"+fix, maxSharedStrings>>20)
	case others > maxOtherParts:
		return fmt.Errorf("the pictures, styles and other parts unpack to more than %d MiB"+fix, maxOtherParts>>20)
	}
	return nil
}

// open copies the file, since the library would read any that has no path into memory.
func (b *workbook) open(in Input) error {
	copied, err := os.Create(filepath.Join(b.folder, "book.xlsx"))
	if err == nil {
		_, err = io.Copy(copied, io.NewSectionReader(in, 0, in.Size()))
		err = errors.Join(err, copied.Close())
	}
	if err != nil {
		return errNoRoom(err)
	}
	b.file, err = excelize.OpenFile(copied.Name(), excelize.Options{
		RawCellValue: true, TmpDir: b.folder, UnzipXMLSizeLimit: mostInMemoryPerPart, UnzipSizeLimit: 2 * maxSheetBytes,
	})
	if err != nil || len(b.file.GetSheetList()) == 0 {
		return errors.New("the file is damaged, or is a zip archive and no Excel workbook; save it as .xlsx, or set `compression: zip`")
	}
	properties, err := b.file.GetWorkbookProps()
	if b.date1904 = properties.Date1904 != nil && *properties.Date1904; err != nil {
		return errWorkbookDamaged
	}
	calculation, err := b.file.GetCalcProps()
	if b.uncalculated = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad; err != nil {
		return errWorkbookDamaged
	}
	return b.findSheets()
}

func (b *workbook) findSheets() error {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	list, err := b.archive.Open("xl/_rels/workbook.xml.rels")
	if err != nil || xml.NewDecoder(list).Decode(&links) != nil {
		return errWorkbookDamaged
	}
	parts := map[string]*zip.File{}
	for _, part := range b.archive.File {
		parts[path.Join("/", strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	targets := map[string]*zip.File{}
	for _, link := range links.Relationship {
		if targets[link.ID] = parts[link.Target]; !path.IsAbs(link.Target) {
			targets[link.ID] = parts[path.Join("/xl", link.Target)]
		}
	}
	for _, sheet := range b.file.WorkBook.Sheets.Sheet {
		if b.sheets[sheet.Name] = targets[sheet.ID]; targets[sheet.ID] == nil {
			return errWorkbookDamaged
		}
	}
	return nil
}

func (b *workbook) close() {
	if b.file != nil {
		_ = b.file.Close()
	}
	_ = os.RemoveAll(b.folder)
}

// SeveralSheetsError says that a workbook needs source.sheet.
type SeveralSheetsError struct{ Names []string }

func (e SeveralSheetsError) Error() string {
	return fmt.Sprintf("the sheets %s all have data; name the one to load with `sheet`", quoteNames(e.Names, ", "))
}

// choose finds the sheet of that name, or without one the only sheet that has data.
func (b *workbook) choose(wanted string) (string, error) {
	names := b.file.GetSheetList()
	if wanted != "" {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); at >= 0 {
			return names[at], nil
		}
		return "", fmt.Errorf("the workbook has no sheet %q, only %s; check `sheet`", wanted, quoteNames(names, ", "))
	}
	var filled []string
	for _, name := range names {
		err := eachRowOfCells(b.sheets[name], func(_ int, cells []cell) error {
			if slices.ContainsFunc(cells, func(c cell) bool { return c.hasValue }) {
				filled = append(filled, name)
				return io.EOF
			}
			return nil
		})
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
	}
	if len(filled) > 1 {
		return "", SeveralSheetsError{filled}
	}
	return append(filled, names[0])[0], nil
}

// eachRow gives every row from the first, empty ones too, with the values that the library has read.
func (b *workbook) eachRow(sheet string, visit func(cells []cell, values []string) error) error {
	rows, err := b.file.Rows(sheet)
	if err != nil {
		return errWorkbookDamaged
	}
	defer func() { _ = rows.Close() }()
	last := 0
	return eachRowOfCells(b.sheets[sheet], func(number int, cells []cell) error {
		for last++; last < number; last++ {
			if err := visit(nil, nil); !rows.Next() || err != nil {
				return cmp.Or(err, errWorkbookDamaged)
			}
		}
		if last > number || !rows.Next() {
			return errWorkbookDamaged
		}
		values, err := rows.Columns()
		if err != nil {
			return errWorkbookDamaged
		}
		return visit(cells, values)
	})
}
