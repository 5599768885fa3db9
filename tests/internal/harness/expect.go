package harness

import (
	"encoding/json"
	"strings"
)

// MustSay fails the test unless a command's output has each text.
func (p *Project) MustSay(result Result, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !result.Says(text) {
			p.t.Fatalf("the output lacks %q\n%s", text, result)
		}
	}
}

// Want fails the test unless a table has these rows. Each is its columns' values, joined by commas.
func (p *Project) Want(table, columns string, rows ...string) {
	p.t.Helper()
	want := make([]Row, len(rows))
	for i, row := range rows {
		want[i] = strings.Split(strings.ReplaceAll(row, `\N`, Null), ",")
	}
	if diff := Diff(want, p.Rows(table, strings.Split(columns, ",")...)); diff != "" {
		p.t.Fatalf("%s:\n%s", table, diff)
	}
}

// Decode reads a command's JSON output.
func Decode[V any](t T, result Result) V {
	t.Helper()
	var value V
	if err := json.Unmarshal([]byte(result.Stdout), &value); err != nil {
		t.Fatalf("%v\n%s", err, result)
	}
	return value
}

// Lines runs a query whose one column is named line.
func (p *Project) Lines(query string) []string {
	p.t.Helper()
	var lines []string
	for _, row := range Decode[[]struct{ Line string }](p.t, p.Call("query", "--json", query)) {
		lines = append(lines, row.Line)
	}
	return lines
}
