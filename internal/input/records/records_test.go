package records

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// source declares fields, of which those ending in ! are required.
func source(format manifest.Format, names ...string) manifest.Source {
	src := manifest.Source{Format: format}
	for _, name := range names {
		name, required := strings.CutSuffix(name, "!")
		src.Fields = append(src.Fields, manifest.Field{Name: name})
		src.Needs = append(src.Needs, manifest.Need{Column: name, Fields: []string{name}, Required: required})
	}
	return src
}

func with(src manifest.Source, layout manifest.Layout) manifest.Source {
	src.Layout = layout
	return src
}

// readAll returns copies of the rows, and checks what holds for every row.
func readAll(t testing.TB, src manifest.Source, path string, in Input) ([]Row, Summary, error) {
	t.Helper()
	var rows []Row
	summary, err := Read(t.Context(), src, path, in, func(row *Row) error {
		kept := Row{Number: row.Number, Extra: bytes.Clone(row.Extra), Error: row.Error}
		for _, value := range row.Values {
			kept.Values = append(kept.Values, bytes.Clone(value))
			if row.Error != "" && value != nil {
				t.Errorf("row %d has both an error and a value", row.Number)
			}
		}
		for _, text := range slices.Concat(kept.Values, [][]byte{row.Extra, []byte(row.Error)}) {
			if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
				t.Errorf("row %d has text that cannot be stored: %q", row.Number, text)
			}
		}
		if rows = append(rows, kept); row.Number != int64(len(rows)) {
			t.Errorf("row %d has the number %d", len(rows), row.Number)
		}
		return nil
	})
	if summary.Rows != int64(len(rows)) {
		t.Errorf("the summary counts %d rows of %d", summary.Rows, len(rows))
	}
	return rows, summary, err
}

// show prints a row as a|b|NULL with +Extra after it, or as !Error up to its fix with the row's text.
func show(row Row, extra bool) string {
	if row.Error != "" {
		cause, _, _ := strings.Cut(row.Error, ";")
		return fmt.Sprintf("!%s: %s", cause, row.Extra)
	}
	var cells []string
	for _, value := range row.Values {
		if value == nil {
			value = []byte("NULL")
		}
		cells = append(cells, string(value))
	}
	if extra && row.Extra != nil {
		return fmt.Sprintf("%s +%s", strings.Join(cells, "|"), row.Extra)
	}
	return strings.Join(cells, "|")
}

type readCase struct {
	name string
	src  manifest.Source
	path string
	file string
	// rows are as show prints them, and fails is part of the error if the file is to fail.
	rows  []string
	fails string
}

func play(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rows, _, err := readAll(t, c.src, c.path, strings.NewReader(c.file))
			if c.fails != "" {
				wantFailure(t, err, c.fails)
				return
			}
			var got []string
			for _, row := range rows {
				got = append(got, show(row, c.src.Format != manifest.JSON))
			}
			if err != nil || !slices.Equal(got, c.rows) {
				t.Errorf("error %v\n got %q\nwant %q", err, got, c.rows)
			}
		})
	}
}

func wantFailure(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	} else if strings.Contains(err.Error(), "secret") {
		t.Errorf("the error shows a value: %v", err)
	}
}

func rows(lines ...string) []string { return lines }

func gzipped(text string) string {
	var b strings.Builder
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestCompressionAndEncoding(t *testing.T) {
	src := source(manifest.CSV, "id!", "v")
	in := func(encoding string) manifest.Source { return with(src, manifest.Layout{Encoding: encoding}) }
	const text, utf16Head = "id,v\n1,a\n", "i\x00d\x00,\x00v\x00\n\x001\x00,\x00"
	play(t, []readCase{
		{name: "gzip", src: src, path: "a.csv.GZ", file: gzipped(text), rows: rows("1|a")},
		{name: "gzip members", src: src, path: "a.gz", file: gzipped(text) + gzipped("2,b\n"), rows: rows("1|a", "2|b")},
		{name: "zstd", src: src, path: "a.csv.zst", file: zstded(text), rows: rows("1|a")},
		{name: "plain named .gz", src: src, path: "a.gz", file: text + text, fails: "does not unpack as gzip"},
		{name: "gzip not named so", src: src, file: gzipped(text), fails: "end its name in .gz"},
		{name: "zstd not named so", src: src, file: zstded(text), fails: "end its name in .zst"},
		{name: "workbook", src: src, file: "PK\x03\x04\x14\x00", fails: "format: xlsx"},
		{name: "not UTF-8", src: src, file: text + "2,secret\xe9\n", fails: "line 3: the text is not valid UTF-8; set `encoding`"},
		{name: "not UTF-8 in the header", src: src, file: "id,\xe9\n", fails: "line 1: the text is not valid UTF-8"},
		{name: "ends inside a character", src: src, file: text + "2,\xc3", fails: "line 3"},
		{name: "not UTF-8 far down", src: src, file: "id,v\r\n" + strings.Repeat("1,é\r\n", 400_000) + "\xff", fails: "line 400002:"},
		{name: "replacement character", src: src, file: "id,v\n1,\uFFFD", rows: rows("1|\uFFFD")},
		{name: "windows-1252", src: in("windows-1252"), file: "id,v\n1,\xfc\x80\n", rows: rows("1|ü€")},
		{name: "mark beats the spec", src: in("windows-1252"), file: "\uFEFFid,v\n1,ü\n", rows: rows("1|ü")},
		{name: "bad Shift JIS", src: in("shift_jis"), file: text + "2,\x81 \n", fails: "line 3: the text is not valid shift_jis"},
		{name: "UTF-16 with mark", src: src, file: "\xff\xfe" + utf16Head + "\xe9\x00\xfd\xff", rows: rows("1|é\uFFFD")},
		{name: "UTF-16 cut off", src: src, file: "\xff\xfe" + utf16Head + "a", fails: "line 2"},
		{name: "UTF-16 lone surrogate", src: src, file: "\xff\xfe" + utf16Head + "\x00\xd8a\x00", fails: "line 2"},
		{name: "UTF-16 without mark", src: src, file: utf16Head, fails: "utf-16le"},
		{name: "UTF-16 declared", src: in("utf-16le"), file: utf16Head, rows: rows("1|NULL")},
	})
}

func TestEveryCutOfACompressedFileFails(t *testing.T) {
	text := "id\n" + strings.Repeat("1234567\n", 50)
	for path, file := range map[string]string{"a.gz": gzipped(text), "a.zst": zstded(text)} {
		for n := range len(file) {
			_, _, err := readAll(t, source(manifest.CSV, "id"), path, strings.NewReader(file[:n]))
			wantFailure(t, err, "cut off")
		}
	}
}

func sampleFiles(t testing.TB) map[manifest.Format]string {
	return map[manifest.Format]string{manifest.CSV: "id\n1\n", manifest.JSON: `[{"id":1}]`, manifest.Parquet: parquetOf(t, column("id", int64Type, "1"))}
}

func TestCallbackErrorsComeBackUnchanged(t *testing.T) {
	stop := errors.New("stop")
	for format, file := range sampleFiles(t) {
		_, err := Read(t.Context(), source(format, "id"), "a", strings.NewReader(file), func(*Row) error { return stop })
		if err != stop { //nolint:errorlint // It must not even be wrapped.
			t.Errorf("%s: emit's error came back as %v", format, err)
		}
	}
}

func TestCancelStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for format, file := range sampleFiles(t) {
		_, err := Read(ctx, source(format, "id"), "a", strings.NewReader(file), func(*Row) error { return nil })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

// streamed is a file of which only the stream can be read.
type streamed struct{ io.Reader }

func (s streamed) ReadAt(p []byte, _ int64) (int, error) { return s.Read(p) }
func (streamed) Size() int64                             { return 100 }

func TestFailureToReadIsNotCalledDamage(t *testing.T) {
	broken := errors.New("the disk is gone")
	for format := range sampleFiles(t) {
		for _, path := range []string{"a", "a.gz", "a.zst"} {
			if _, _, err := readAll(t, source(format, "id"), path, streamed{iotest.ErrReader(broken)}); !errors.Is(err, broken) {
				t.Errorf("%s %s: got %v", format, path, err)
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestEndlessRecordIsRefused(t *testing.T) {
	for format, start := range map[manifest.Format]string{manifest.CSV: "id\n\"", manifest.JSON: "\n{\"id\":\""} {
		_, _, err := readAll(t, source(format, "id"), "a", streamed{io.MultiReader(strings.NewReader(start), endless('x'))})
		wantFailure(t, err, "line 2: a record is longer than 64 MiB")
	}
}

// throughWindow reads with a first window of the given size, so that records straddle its end.
func throughWindow(src manifest.Source, file []byte, size int, read func(*output, *window) error) string {
	var b strings.Builder
	out := &output{ctx: context.Background(), src: src, emit: func(row *Row) error {
		b.WriteString(show(*row, true) + "\n")
		return nil
	}}
	out.row.Values = make([][]byte, len(src.Fields))
	err := read(out, &window{r: bytes.NewReader(file), buf: make([]byte, size)})
	return fmt.Sprint(b.String(), err)
}

func benchmarkRead(b *testing.B, src manifest.Source, file string) {
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(b.Context(), src, "a", strings.NewReader(file), func(*Row) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
