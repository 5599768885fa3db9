package records

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

var idAndV = source(manifest.CSV, "id!", "v")

func TestCSVRows(t *testing.T) {
	src := idAndV
	play(t, []readCase{
		{name: "bare and quoted empty", src: src, file: "id,v\n1,\n2,\"\"\n", rows: rows("1|NULL", "2|")},
		{name: "quotes", src: src, file: "id,v\n\"1\"\"\",\"a,\"\"b\"\"\r\nc\"\n2,5\" nail", rows: rows("1\"|a,\"b\"\r\nc", `2|5" nail`)},
		{name: "spaces stay", src: src, file: "id,v\n 1 , a \n", rows: rows(" 1 | a ")},
		{name: "empty rows", src: src, file: "\n\nid,v\r\n\r\n,\r\n\"\",\"\"\n,,,\n  \n1,a\r\n", rows: rows("1|a")},
		{name: "lone CR ends lines", src: src, file: "id,v\r1,a\r2,\"b\rc\"\r", rows: rows("1|a", "2|b\rc")},
		{name: "doubled CR", src: src, file: "id,v\r\r\n1,a\r\r\n", rows: rows("1|a")},
		{name: "stray CR is text", src: src, file: "id,v\n1,a\rb\n", rows: rows("1|a\rb")},
		{name: "wrong width", src: src, file: "id,v\n1,a,b\n2\n3,c\n", rows: rows(
			"!has 3 fields where the header has 2: 1,a,b", "!has 1 field where the header has 2: 2", "3|c")},
		{name: "text after quote", src: src, file: "id,v\n1,\"a\"b\n2,c\n", rows: rows(`!has text after a closing quote: 1,"a"b`, "2|c")},
		{name: "NUL", src: src, file: "id,v\n1,a\x00\n2,\"\x00\"\n", rows: rows(
			`!holds a NUL character: 1,a\0`, `!holds a NUL character: 2,"\0"`)},
		{name: "unclosed quote", src: src, file: "id,v\n1,\"a\nb\"\n2,\"secret\n3,c\n", fails: "line 4: a quote is never closed"},
		{name: "undeclared", src: src, file: "X,id,y\n\"a\"\"\t\",1,\n,2,\n,3,\"\"\n", rows: rows(`1|NULL +{"x":"a\"\t"}`, "2|NULL", `3|NULL +{"y":""}`)},
		{name: "unnamed and repeated columns", src: src, file: ",id,x,x\n0,1,a,b\n", rows: rows(`1|NULL +{"(column 1)":"0","x":"a","x (column 4)":"b"}`)},
		{name: "trailing empty columns", src: src, file: "id,v,,\n1,a,,\n2,Smith, John,\n", rows: rows(
			"1|a", "!has a value after the header's last name: 2,Smith, John,")},
		{name: "header again", src: src, file: "id,v\n1,a\n\uFEFF\"ID\", v\nid,b\n", rows: rows("1|a", "!repeats the header: \uFEFF\"ID\", v", "id|b")},
		{name: "header again in another order", src: src, file: "id,v\n1,a\nv,id\nb,2\n", fails: "line 3: a second header"},
		{name: "no quoting", src: with(src, manifest.Layout{Quote: manifest.NoQuote}), file: "id,v\n1,\"a\n", rows: rows(`1|"a`)},
		{name: "wide marks", src: with(src, manifest.Layout{Delimiter: "§", Quote: "þ"}), file: "id§v\n£§þa§þþéþ\n", rows: rows("£|a§þé")},
		{name: "one column", src: source(manifest.CSV, "v"), file: "v\na;b\n\n\"\"\n \nv;x\n", rows: rows("a;b", "", " ", "v;x")},
	})
}

func TestCSVHeader(t *testing.T) {
	src, strict := idAndV, idAndV
	strict.FailOnNewField = true
	skipping := func(n int) manifest.Source { return with(src, manifest.Layout{SkipRows: &n}) }
	headless := with(src, manifest.Layout{NoHeader: true})
	one := rows("1|a")
	play(t, []readCase{
		{name: "order, case and spaces", src: src, file: "\uFEFF V , Id \na,1\n", rows: one},
		{name: "semicolon", src: src, file: "id;v\n1;a,b\n", rows: rows("1|a,b")},
		{name: "tab", src: src, file: "\"id\"\t\"v\"\n1\ta\n", rows: one},
		{name: "bar", src: src, file: "id|v\n1|a\n", rows: one},
		{name: "sep line", src: src, file: "sep=^\r\nid^v\r\n1^a\r\n", rows: one},
		{name: "title", src: src, file: "\"Weekly, export\nMade today,\n\nid,v\n1,a\n", rows: one},
		{name: "title names the key", src: src, file: "ID,77\n\nid,v\n1,a\n", rows: one},
		{name: "title is the only column", src: source(manifest.CSV, "id!"), file: "Id;\n\nid;x\n1;a\n", rows: rows(`1 +{"x":"a"}`)},
		{name: "two tables", src: src, file: "id,x\n1,secret\nid,v\n2,b\n", fails: "line 1: both this line and line 3"},
		{name: "line 20", src: src, file: strings.Repeat("title\n", 19) + "id,v\n1,a\n", rows: one},
		{name: "line 21", src: src, file: strings.Repeat("secret\n", 20) + "id,v\n1,a\n", fails: "first 20 lines: no header"},
		{name: "skip_rows", src: skipping(21), file: strings.Repeat("id,v\r\n", 21) + "v,id\na,1\n", rows: one},
		{name: "skip_rows ends the search", src: skipping(0), file: "title\nid,v\n1,a\n", fails: "line 1: no header"},
		{name: "skip_rows past the end", src: skipping(3), file: "id,v\n1,a\n", fails: "`skip_rows`"},
		{name: "fixed delimiter", src: with(src, manifest.Layout{Delimiter: ";"}), file: "id,v\n1,a\n", fails: "`delimiter`"},
		{name: "no header", src: headless, file: "1;a\n2\n", rows: rows("1|a", "!has 1 field where the spec has 2: 2")},
		{name: "lacks the key", src: src, file: "title\nkey,v\n1,secret\n", fails: `line 2: no field "id"`},
		{name: "named twice", src: src, file: "id,v,V\n", fails: `"v" is named twice`},
		{name: "new field", src: strict, file: "id,v,x\n", fails: "on_new_field"},
		{name: "too many columns", src: src, file: "id" + strings.Repeat(",x", maxColumns), fails: "more than 10000 columns"},
		{name: "endless header", src: src, file: strings.Repeat("x", 2*maxHeaderBytes), fails: "within 1 MiB"},
		{name: "header only", src: src, file: "id,v"},
		{name: "nothing", src: src},
		{name: "only line breaks", src: src, file: "\uFEFF\r\n\r\n"},
	})
}

func TestCSVSummary(t *testing.T) {
	_, summary, err := readAll(t, idAndV, "a", strings.NewReader("ID,Note,\n1,\"a"))
	if err == nil || !slices.Equal(summary.Fields, []string{"id", "note"}) || !slices.Equal(summary.Undeclared, []string{"note"}) {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"id,v\n1,a\n", "a,\"b\"\"\r\n\",\r\n\"\",x\"y\n", "sep=;\nt\nid;v;\r1;é;\r", "\xff\xfei\x00d\x00", "\"a\"b,\x00\n\"c"} {
		f.Add([]byte(seed), uint8(3))
	}
	f.Fuzz(func(t *testing.T, file []byte, size uint8) {
		_, _, _ = readAll(t, idAndV, "a", bytes.NewReader(file))

		// The header search fills the window, so go around it to have rows straddle the window's end.
		rowsOnly := func(out *output, w *window) error {
			r := &csvReader{splitter: newSplitter(",", manifest.Source{}), out: out, window: w, columns: 2, names: [][]byte{{'a'}, {'b'}}, sources: []int{0, 1}}
			r.crIsText = size%2 == 0
			return r.readRows()
		}
		whole, pieces := throughWindow(idAndV, file, len(file)+8, rowsOnly), throughWindow(idAndV, file, int(size)+8, rowsOnly)
		if whole != pieces {
			t.Fatalf("the window's size matters:\n%q\n%q", whole, pieces)
		}
		compareWithStandardCSV(t, file)
	})
}

// compareWithStandardCSV leaves out CR, which encoding/csv rewrites, and what that package refuses.
func compareWithStandardCSV(t *testing.T, file []byte) {
	standard := csv.NewReader(bytes.NewReader(file))
	standard.FieldsPerRecord = -1
	want, err := standard.ReadAll()
	if err != nil || bytes.ContainsAny(file, "\r\x00") || !utf8.Valid(file) || len(file) > maxColumns {
		return
	}
	var got [][]string
	for s := newSplitter(",", manifest.Source{}); len(file) > 0; {
		s.crIsText = len(file)%2 == 0 // With and without the shortcut.
		n := s.split(file, true)
		if n == 0 || s.reason != "" {
			t.Fatalf("refused %q: %s", file, s.reason)
		}
		if file = file[n:]; len(s.text) > 0 {
			var record []string
			for _, cell := range s.cells {
				record = append(record, string(cell))
			}
			got = append(got, record)
		}
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func BenchmarkCSV(b *testing.B) {
	const header = "order_id,customer_id,order_ts,amount,quantity,status,is_gift,note"
	const row = "\n1234567,C58352,2025-07-23 11:00:34,189.82,2,paid,false,c4ca4238a0b923820dcc509a6f75849b notes"
	benchmarkRead(b, source(manifest.CSV, strings.Split(header, ",")...), header+strings.Repeat(row, 200_000))
}
