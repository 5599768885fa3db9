package records

import (
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/plan/manifest"
)

func ab(layout manifest.Layout) manifest.Source { return with(source(manifest.CSV, "a", "b"), layout) }

func TestEscapes(t *testing.T) {
	escaped := ab(manifest.Layout{Escape: `\`})
	escaped.EscapedNulls = []string{`\0`}
	play(t, []readCase{
		{name: "NULL as written", src: escaped, file: "a,b\n\\N,\\\\N\n\\0,x\\N\n", rows: []string{`NULL|\N`, "NULL|xN"}},
		{name: "line breaks", src: escaped, file: "a,b\r\nx\\\r\ny,\\\né\r\n", rows: []string{"x\r\ny|\né"}},
		{name: "quotes", src: escaped, file: "a,b\n\"x\\\\\",\"\\\"\"\"\"\n\\\"x,y\n", rows: []string{`x\|""`, `"x|y`}},
		{name: "disputed", src: escaped, file: "a,b\n\\x41,b\n1,2\\", rows: []string{
			"!has a digit or one of b f v x Z after the `escape` character, which dumps spell in different ways: \\x41,b",
			"!ends with the `escape` character, so the file may be cut off: 1,2\\",
		}},
	})
}

func TestFootersAndComments(t *testing.T) {
	footer := ab(manifest.Layout{SkipFooter: 2, FooterStarts: "Total", Comment: "//"})
	play(t, []readCase{
		{name: "not CSV", src: footer, file: "a,b\n1,2\n\"Total\",1\n,\n\"never closed\n// done\n\n", rows: []string{"1|2"}},
		{name: "lone CR", src: footer, file: "a,b\r1,2\rTotal\rx", rows: []string{"1|2"}},
		{name: "no rows", src: footer, file: "a,b\nTotal\nx\n"},
		{name: "cut off", src: footer, file: "a,b\n1,2\nTotal,1\n", fails: "footer_starts"},
		{name: "empty", src: footer, file: "", fails: "cut off"},
		{name: "only a header", src: ab(manifest.Layout{SkipFooter: 1}), file: "a,b\n", fails: "too short"},
		{name: "many comments", src: ab(manifest.Layout{Comment: "#"}), file: strings.Repeat("# a,b \"\n", 50) + "b,a\n\"1\n#x\",2\n#\"\n", rows: []string{"2|1\n#x"}},
	})
	rows, _, err := readAll(t, footer, "", strings.NewReader("a,b\n"+strings.Repeat("1,2\r\n", 100_000)+"Total\nx\n"))
	if err != nil || len(rows) != 100_000 {
		t.Errorf("a long file gives %d rows and %v", len(rows), err)
	}
}

func TestNearNames(t *testing.T) {
	twoColumns := source(manifest.CSV, "user_id", "userid")
	play(t, []readCase{
		{name: "another field's own", src: twoColumns, file: "user_id\n1\n", rows: []string{"1|NULL"}},
		{name: "either field", src: twoColumns, file: "User-ID\n1\n", fails: "could be the field"},
		{name: "look-alikes", src: source(manifest.CSV, "a"), file: "a,x y,x_y\n1,2,\n", rows: []string{`1 +{"x y":"2","x_y":null}`}},
		{name: "short and headless", src: ab(manifest.Layout{NoHeader: true, PadShortRows: true}), file: "1\n2;3\n", fails: "`delimiter`"},
	})
}

func TestFixedWidth(t *testing.T) {
	src := with(source(manifest.Fixed, "1", "2-4"), manifest.Layout{SkipRows: new(1), Comment: "*", SkipFooter: 1, NoHeader: true})
	play(t, []readCase{{
		src: src, file: "\uFEFFhead\r\n😀 é \r\n*note\r\n  \r\n1\r\nx\x00\r\nend\r\n\x1a",
		rows: []string{`😀|é +{"line":"😀 é "}`, `1|NULL +{"line":"1"}`, `!holds a NUL character: x\0`},
	}})
}

func TestFieldsBesideTheRecords(t *testing.T) {
	src := with(source(manifest.JSON, "id", "../page", "../data.at.0"), manifest.Layout{Records: "data.rows"})
	play(t, []readCase{
		{name: "several documents", src: src, rows: []string{"1|7|x", "2|7|x", "3|NULL|NULL"},
			file: `{"data": {"rows": [{"id": 1, "page": 0}, {"id": 2}], "at": ["x"]}, "page": 7} null {"data": {"rows": [{"id": 3}]}}`},
		{name: "twice", src: src, file: `{"page": 1, "data": {"rows": []}, "page": 2}`, fails: "twice"},
		{name: "cut off", src: src, file: `{"data": {"rows": [{"id": 1}]}, "pa`, fails: "cut off"},
		{name: "nothing of their own", src: src, file: `{"page": 1, "data": {"rows": [{"x": 1}]}}`, fails: "none has any"},
	})
}

// FuzzEscapedCells writes two cells as a dump would, and reads them back.
func FuzzEscapedCells(f *testing.F) {
	f.Add("a,b", "\"\\\r\n", true)
	f.Add(`\N`, "é||#", false)
	escaper := strings.NewReplacer(`\`, `\\`, "|", `\|`, `"`, `\"`, "\n", "\\\n", "\r", `\r`, "#", `\#`)
	src := ab(manifest.Layout{Escape: `\`, Delimiter: "||", Comment: "#", TrailingDelimiter: true})
	f.Fuzz(func(t *testing.T, a, b string, quoted bool) {
		a, b = "x"+strings.ReplaceAll(strings.ToValidUTF8(a, ""), "\x00", ""), strings.ReplaceAll(strings.ToValidUTF8(b, ""), "\x00", "")+"y"
		quote := map[bool]string{true: `"`}[quoted]
		rows, _, err := readAll(t, src, "", strings.NewReader("a||b\n"+quote+escaper.Replace(a)+quote+"||"+escaper.Replace(b)+"||\n"))
		if err != nil || len(rows) != 1 || string(rows[0].Values[0]) != a || string(rows[0].Values[1]) != b {
			t.Errorf("%q and %q come back as %v, with %v", a, b, rows, err)
		}
	})
}

// FuzzLayouts checks, through readAll, that no text makes the reader panic or give a row that raw cannot hold.
func FuzzLayouts(f *testing.F) {
	f.Add("a,b\n#x\n1,\\\"\nTotal\n")
	f.Add(`{"rows": [{"a": 1}], "b": "\ud800"}`)
	sources := []manifest.Source{
		ab(manifest.Layout{Escape: `\`, Comment: "#", SkipFooter: 1, PadShortRows: true, TrailingDelimiter: true}),
		ab(manifest.Layout{Escape: "§", Delimiter: "¦¦", Quote: "«"}),
		with(source(manifest.Fixed, "2-3", "9"), manifest.Layout{SkipFooter: 2}),
		with(source(manifest.JSON, "a", "../b"), manifest.Layout{Records: "rows"}),
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, src := range sources {
			_, _, _ = readAll(t, src, "", strings.NewReader(text))
		}
	})
}
