package records

import (
	"fmt"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// book makes a workbook whose first row names a and b. Styles 1 to 4 show a date, a time, elapsed hours and an amount.
func book(t testing.TB, properties, rows string) string {
	const main, links = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`, "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relation := func(kind, target string) string {
		return fmt.Sprintf(`<Relationships><Relationship Id="r1" Type="%s/%s" Target="%s"/></Relationships>`, links, kind, target)
	}
	return zipped(t,
		"_rels/.rels", strings.Replace(relation("officeDocument", "xl/workbook.xml"), ">", ` xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`, 1),
		"xl/_rels/workbook.xml.rels", strings.Replace(relation("worksheet", "worksheets/sheet1.xml"), ">", ` xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`, 1),
		"xl/workbook.xml", fmt.Sprintf(`<workbook %s xmlns:r="%s">%s<sheets><sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>`, main, links, properties),
		"xl/sharedStrings.xml", `<sst `+main+`><si><t>a</t></si><si><r><t>x_x000D_</t></r><r><t>&#9;\N</t></r></si></sst>`,
		"xl/styles.xml", `<styleSheet `+main+`><numFmts><numFmt numFmtId="164" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/worksheets/sheet1.xml", `<worksheet `+main+`><sheetData><row r="2"><c r="A2" t="s"><v>0</v></c><c t="inlineStr"><is><t>B</t></is></c></row>`+rows,
	)
}

const endOfSheet = "</sheetData></worksheet>"

func TestWorkbookCells(t *testing.T) {
	src := source(manifest.XLSX, "a", "b")
	src.Fields[0].Key = true
	for cell, want := range map[string]string{
		`<c><v>0.30000000000000004</v></c>`:          "0.3|0.3",
		`<c><v>9007199254740993</v></c>`:             "9007199254740993|9007199254740993",
		`<c><v>-1234567890123450</v></c>`:            "-1.23456789012345E+15|-1234567890123450",
		`<c><v>1.2345678901234501E+17</v></c>`:       "1.23456789012345E+17|123456789012345000",
		`<c t="str"><v>1234567890123450</v></c>`:     "1234567890123450|1234567890123450",
		`<c t="s"><v>1</v></c>`:                      "x\r\t\\N|x\r\t\\N",
		`<c t="b"><v>1</v></c>`:                      "true|true",
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`:      "#DIV/0!|#DIV/0!",
		`<c s="1"><v>45658.7083333333</v></c>`:       "2025-01-01 17:00:00|2025-01-01 17:00:00",
		`<c s="1"><v>59</v></c>`:                     "1900-02-28|1900-02-28",
		`<c s="1" t="d"><v>2025-01-01T10:00</v></c>`: "2025-01-01T10:00|2025-01-01T10:00",
		`<c s="2"><v>0.3958362268518519</v></c>`:     "09:30:00.25|09:30:00.25",
		`<c s="3"><v>1.5</v></c>`:                    "36:00:00|36:00:00",
		`<c s="4"><v>45658</v></c>`:                  "45658|45658",
		`<c><f>1+1</f><v/></c>`:                      "!has a formula that was never calculated: \t",
	} {
		play(t, []readCase{{name: want, src: src, file: book(t, "", `<row r="5">`+cell+cell+"</row>"+endOfSheet), rows: []string{want}}})
	}
}

func TestWorkbooks(t *testing.T) {
	src, comma := source(manifest.XLSX, "a", "b"), source(manifest.XLSX, "a", "b")
	comma.Fields[0].Grouped, comma.Fields[1].Grouped = true, true
	const sparse = `<row><c r="B3"><v>1.5</v></c></row><row r="9"><c s="1"><v>1</v></c><c r="F9" s="1"/></row>`
	play(t, []readCase{
		{name: "sparse", src: comma, file: book(t, `<workbookPr date1904="1"/>`, sparse+endOfSheet), rows: []string{"NULL|1.5", "1904-01-02|NULL"}},
		{
			name: "a number and text that look alike", src: comma, rows: []string{"1.2340|1.234e0"},
			file: book(t, "", `<row r="3"><c><v>1.234</v></c><c t="inlineStr"><is><t>1.234</t></is></c></row>`+endOfSheet),
		},
		{
			name: "formulas left to the next program", src: src, rows: []string{"!has a formula that was never calculated: 0\t", "1|10"},
			file: book(t, `<calcPr fullCalcOnLoad="1"/>`, `<row r="3"><c><v>0</v></c><c><f>A3</f><v>0</v></c></row>`+
				`<row><c><v>1</v></c><c><f>A4*10</f><v>10</v></c></row>`+endOfSheet),
		},
		{
			name: "dates stored as text", src: src, rows: []string{"2025-01-02|2025-01-02T03:04:05"},
			file: book(t, "", `<row r="3"><c t="d"><v>2025-01-02T00:00:00</v></c><c t="d"><v>2025-01-02T03:04:05</v></c></row>`+endOfSheet),
		},
		{name: "footer", src: with(src, manifest.Layout{SkipFooter: 1, Sheet: "data"}), file: book(t, "", sparse+endOfSheet), rows: []string{"NULL|1.5"}},
		{name: "past the header", src: src, file: book(t, "", `<row><c r="C3"><v>1</v></c></row>`+endOfSheet), rows: []string{"!has a value after the header's last name: \t\t1"}},
		{name: "unfinished sheet", src: src, file: book(t, "", sparse), fails: "damaged"},
		{name: "rows out of order", src: src, file: book(t, "", sparse+`<row r="4"/>`+endOfSheet), fails: "damaged"},
		{name: "another sheet", src: with(src, manifest.Layout{Sheet: "Orders"}), file: book(t, "", endOfSheet), fails: `only "Data"`},
		{name: "CSV", src: src, file: "a,b\n1,2\n", fails: "not an Excel workbook"},
		{name: "archive", src: src, file: zipped(t, "a.csv", "a,b\n"), fails: "no Excel workbook"},
		{name: "many strings", src: src, file: claiming(t, "xl/sharedStrings.xml", maxSharedStrings+1), fails: "limit"},
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="3"><c r="B3" s="1" t="s"><v>1</v></c><c><f/><v>1e400</v></c></row>`)
	f.Add(`<row><c><v>1000000000000000000</v></c><c s="3"><v>2958465.9</v></c></row>`)
	src := source(manifest.XLSX, "a", "b")
	src.Fields[0].Key = true
	f.Fuzz(func(t *testing.T, rows string) {
		_, _, _ = readAll(t, src, "", strings.NewReader(book(t, "", rows+endOfSheet)))
	})
}
