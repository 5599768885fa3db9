package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/plan/manifest"
)

var jsonID = source(manifest.JSON, "id!")

func TestJSONLayouts(t *testing.T) {
	src, pages := jsonID, with(jsonID, manifest.Layout{Records: "data.items"})
	two, deep := rows("1", "2"), `{"id":`+strings.Repeat("[", maxDepth)+strings.Repeat("]", maxDepth)+"}"
	play(t, []readCase{
		{name: "lines", src: src, file: "\uFEFF{\"id\":1}\r\n\r\nnull\n {\"id\":2} ", rows: two},
		{name: "concatenated", src: src, file: `{"id":1}{"id":2} null`, rows: two},
		{name: "pretty", src: src, file: "{\n \"id\": 1\n}\n{\n \"id\": 2\n}", rows: two},
		{name: "arrays", src: src, file: "[\n{\"id\":1}, null]\n[]\n[{\"id\":2}]", rows: two},
		{name: "nothing", src: src, file: " \n"},
		{name: "not objects", src: src, file: "{\"id\":1}\n[1, 2]\n\"a\"\n", rows: rows("1", "!is not a JSON object: [1,2]", `!is not a JSON object: "a"`)},
		{name: "broken lines", src: src, file: "{\"id\": \n{\"id\":1}\n{\n{\"id\":[\n{\"id\":2}\n{\"id\":3},\n\x00\n{\"id\":\"a\n", rows: rows(
			`!is not valid JSON: {"id": `, "1", "!is not valid JSON: {", `!is not valid JSON: {"id":[`, "2",
			`!is not valid JSON: {"id":3},`, `!is not valid JSON: \0`, `!is not valid JSON: {"id":"a`)},
		{name: "last line cut off", src: src, file: "{\"id\":1}\n{\"id\":\"secret", fails: "line 2: the last line"},
		{name: "array cut off", src: src, file: "[\n{\"id\":1},\n{\"id\":2}\n", fails: "line 4: the file is cut off"},
		{name: "array broken", src: src, file: "[\n{\"id\":secret},\n{\"id\":2}]", fails: "line 2: the text is not valid JSON"},
		{name: "trailing comma", src: src, file: `[{"id":1},]`, fails: "not valid JSON"},
		{name: "text after array", src: src, file: "[{\"id\":1}]\n]\n", fails: "line 2"},
		{name: "pretty cut off", src: src, file: "{\n\"id\": 1,\n\"parts\": [\n{\"id\":2}\n", fails: "cut off"},
		{name: "wrapper cut off", src: src, file: "{\"parts\": [\n{\"id\":2}\n", fails: "cut off"},
		{name: "pretty after a line", src: src, file: "{\"id\":1}\n{\n\"id\": x,\n\"part\":\n{\"id\":2}\n}\n", fails: "line 3"},
		{name: "not JSON", src: src, file: "id,v\n1,secret", fails: "not JSON; check `format`"},
		{name: "deep line", src: src, file: deep + "\n{\"id\":1}\n", rows: rows("!nests deeper than 200 levels, which is the limit: "+deep, "1")},
		{name: "deep array", src: src, file: strings.Repeat("[", 100_000), fails: "nests deeper"},

		{name: "pages", src: pages, rows: rows("1", "2", "3"), file: `{"n":[{"id":9}], "data": {"items": [{"id":1}], "next": null}} null
			{"data":{"items":{"id":2}}} {"data":{"items":null}} {"data":{"items":[]}} {"data.items":[{"id":3}]}`},
		{name: "index in path", src: with(src, manifest.Layout{Records: "1"}), file: `[{"page":1},[{"id":1},{"id":2}]]`, rows: two},
		{name: "path missing", src: pages, file: "{\"data\":{\"items\":[]}}\n{\"error\":\"secret\"}", fails: `line 2: the document that ends here has no "data.items"`},
		{name: "path twice", src: pages, file: `{"data":{"items":[],"items":[]}}`, fails: "named twice"},
		{name: "path to a scalar", src: pages, file: `{"data":{"items":"secret"}}`, fails: "single value"},
		{name: "page cut off", src: pages, file: "{\"data\":{\"items\":[{\"id\":1}]}\n", fails: "cut off"},
	})
}

func TestJSONFields(t *testing.T) {
	both := source(manifest.JSON, "v", "v")
	both.Fields[1].AsJSON = true
	strict := jsonID
	strict.FailOnNewField = true
	const wrapped = `{"schema":{},"payload":{"id":1}} {"payload":null,"schema":null} {"payload":{"id":2}} {"payload":{"id":3},"id":4}`
	play(t, []readCase{
		{name: "values", src: both, rows: rows(`-1.50E+400|-1.50E+400`, `|""`, "é\n😀/|"+`"\u00e9\n\ud83d\ude00\/"`, "NULL|NULL", "true|true", `[1,{"a":" "}]|[1,{"a":" "}]`),
			file: `{"v":-1.50E+400} {"v":""} {"v":"\u00e9\n\ud83d\ude00\/"} {"v":null} {"\u0076":true} {"v":[ 1, {"a" : " "} ]}`},
		{name: "paths", src: source(manifest.JSON, "a.b", "a.1.c"), rows: rows("1|NULL", "2|NULL", "2|NULL", "NULL|3", "NULL|NULL"),
			file: `{"a":{"b":1}} {"a.b":2,"a":{"b":1}} {"a":{"b":1},"a.b":2} {"a":[{"c":0},{"c":3}]} {"A":{"b":1},"a":5}`},
		{name: "unstorable", src: jsonID, file: `{"id":1,"x":"\u0000"} {"id":"\ud83d"} {"id":1,"id":2} {"id":"\\u0000","x":1,"x":2}`, rows: rows(
			`!holds a NUL character: {"id":1,"x":"\u0000"}`, `!holds half of a surrogate pair, which is no character: {"id":"\ud83d"}`,
			`!has the key "id" twice: {"id":1,"id":2}`, `\u0000`)},
		{name: "wrapper", src: jsonID, file: wrapped, rows: rows("1", "2", "4")},
		{name: "wrapper declared", src: source(manifest.JSON, "payload.id"), file: wrapped, rows: rows("1", "2", "3")},
		{name: "some lack the key", src: jsonID, file: `{} {"id":1}`, rows: rows("NULL", "1")},
		{name: "all lack the key", src: jsonID, file: `{"data":[{"id":1}]}`, fails: `no field "id"`},
		{name: "only deletes", src: source(manifest.JSON, "id!", "name!"), file: `{"id":1,"op":"d"}`, rows: rows("1|NULL")},
		{name: "new field", src: strict, file: "{\"id\":1}\n{\"id\":2,\"x\":\"secret\"}", fails: `line 2: the spec does not declare "x"`},
	})
}

func TestJSONExtraAndDrift(t *testing.T) {
	src := source(manifest.JSON, "id", "a.b", "doc", "doc.x", "absent")
	const record = `{"id":1.0,"a":{"b":1,"c":{"d":2}},"doc":{"y":1},"z":null}`
	got, summary, err := readAll(t, src, "a", strings.NewReader(`{ "payload" : `+record+" }\n"+record))
	if err != nil || string(got[0].Extra) != record || string(got[1].Extra) != record {
		t.Fatalf("got %v, %v", got, err)
	}
	if want := []string{"id", "a.b", "a.c", "doc", "z"}; !slices.Equal(summary.Fields, want) || !slices.Equal(summary.Undeclared, []string{"a.c", "z"}) {
		t.Errorf("got %+v", summary)
	}

	var many strings.Builder
	for i := range 3 * maxUndeclared {
		fmt.Fprintf(&many, `{"k%d":1}`, i)
	}
	if _, summary, _ = readAll(t, src, "a", strings.NewReader(many.String())); len(summary.Fields) != maxUndeclared || len(summary.Undeclared) != maxUndeclared {
		t.Errorf("drift is not bounded: %d fields", len(summary.Fields))
	}
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"id":"a\u00e9\ud83d\ude00\"", "a":{"b":[1,-0.5e+3,true,null]}}`, "{\"id\":1}\r\n{\"id\":\nnull\n{\n\"a.b\":2}",
		`[{"id":1} , 2]`, `{"a":{"b":[{"id":"\ud800"}]}}`, `{"schema":1,"payload":{"id":{}}}`,
	} {
		f.Add([]byte(seed), uint8(3))
	}
	plain := source(manifest.JSON, "id", "a.b", "a.b.0")
	f.Fuzz(func(t *testing.T, file []byte, size uint8) {
		for _, src := range []manifest.Source{plain, with(plain, manifest.Layout{Records: "a.b"})} {
			got, _, _ := readAll(t, src, "a", bytes.NewReader(file))
			for _, row := range got {
				if row.Error == "" {
					compareWithStandardJSON(t, row)
				}
			}
			whole, pieces := throughWindow(src, file, len(file)+8, readValues), throughWindow(src, file, int(size)+8, readValues)
			if whole != pieces {
				t.Fatalf("the window's size matters:\n%q\n%q", whole, pieces)
			}
		}
		var s scanner
		var want bytes.Buffer
		text := bytes.Trim(file, " \t\r\n")
		valid := s.scan(text) && s.i == len(text)
		if err := json.Compact(&want, text); utf8.Valid(text) && !s.tooDeep && (valid != (err == nil) || valid && !bytes.Equal(s.compact, want.Bytes())) {
			t.Fatalf("got %v, %q; want %v, %q", valid, s.compact, err, want.Bytes())
		}
	})
}

func compareWithStandardJSON(t *testing.T, row Row) {
	var record map[string]json.RawMessage
	if err := json.Unmarshal(row.Extra, &record); err != nil {
		t.Fatalf("%q: %v", row.Extra, err)
	}
	want := string(record["id"])
	if isNull := want == "" || want == "null"; isNull != (row.Values[0] == nil) {
		t.Fatalf("%s: got %q", row.Extra, row.Values[0])
	} else if isNull {
		return
	}
	_ = json.Unmarshal(record["id"], &want) // Only a string replaces its JSON text.
	if string(row.Values[0]) != want {
		t.Fatalf("got %q, want %q", row.Values[0], want)
	}
}

func BenchmarkJSON(b *testing.B) {
	const row = `{"order_id":1234567,"customer_id":"C58352","order_ts":"2025-07-23 11:00:34","amount":189.82,"quantity":2,` +
		`"status":"paid","is_gift":false,"note":"c4ca4238a0b923820dcc509a6f75849b notes"}` + "\n"
	src := source(manifest.JSON, "order_id", "customer_id", "order_ts", "amount", "quantity", "status", "is_gift", "note")
	benchmarkRead(b, src, strings.Repeat(row, 100_000))
}
