package bigquery

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	bq "cloud.google.com/go/bigquery"
	api "google.golang.org/api/bigquery/v2"

	"github.com/onceload/onceload/internal/run/engine"
)

type printed struct {
	columns []engine.Column
	rows    [][]sql.NullString
}

func (p *printed) Columns(columns []engine.Column) error {
	p.columns = columns
	return nil
}

func (p *printed) Row(row []sql.NullString) error {
	p.rows = append(p.rows, slices.Clone(row))
	return nil
}

func TestValuesArePrintedAsOnOtherEngines(t *testing.T) {
	of := func(name string) api.TableFieldSchema { return api.TableFieldSchema{Type: name} }
	pairs := api.TableFieldSchema{Type: "RECORD", Mode: "REPEATED", Fields: []*api.TableFieldSchema{{Name: "n", Type: "INTEGER"}, {Name: "on", Type: "DATE"}}}
	cases := []struct {
		field api.TableFieldSchema
		sent  any
		want  string
		kind  engine.Kind
	}{
		{of("STRING"), "", "", engine.Text},
		{of("INTEGER"), "-9223372036854775808", "-9223372036854775808", engine.Number},
		{of("FLOAT"), "1.0E7", "10000000", engine.Number},
		{of("FLOAT"), "-Infinity", "-Infinity", engine.Number},
		{of("NUMERIC"), "1200", "1200", engine.Number},
		{api.TableFieldSchema{Type: "NUMERIC", Precision: 9, Scale: 2}, "1.5", "1.50", engine.Number},
		{of("BIGNUMERIC"), "12345678901234567890123456789012345678.000000000001", "12345678901234567890123456789012345678.000000000001", engine.Number},
		{of("BOOLEAN"), "true", "true", engine.Boolean},
		{of("BYTES"), "AP8=", `\x00ff`, engine.Text},
		{of("DATE"), "0001-01-31", "0001-01-31", engine.Text},
		{of("TIME"), "09:30:00.500000", "09:30:00.5", engine.Text},
		{of("DATETIME"), "2025-01-31T09:30:00.500000", "2025-01-31 09:30:00.5", engine.Text},
		{of("TIMESTAMP"), "1738315800500000", "2025-01-31 09:30:00.5+00", engine.Text},
		{of("JSON"), `{"a":1}`, `{"a":1}`, engine.JSON},
		{pairs, []api.TableCell{{V: api.TableRow{F: []*api.TableCell{{}, {V: "2025-01-31"}}}}}, `[{"n":null,"on":"2025-01-31"}]`, engine.JSON},
	}
	values, nulls := &api.TableRow{}, &api.TableRow{}
	m := &mock{pages: [][]*api.TableRow{{values}, {nulls}}}
	for _, c := range cases {
		m.schema, values.F, nulls.F = append(m.schema, &c.field), append(values.F, &api.TableCell{V: c.sent}), append(nulls.F, &api.TableCell{})
	}
	d, conn := newMock(t, m)
	var got printed
	if err := d.Text(t.Context(), conn, "SELECT *", &got); err != nil || len(got.rows) != 2 {
		t.Fatalf("got %v, %v", got.rows, err)
	}
	for i, c := range cases {
		if got.rows[0][i] != (sql.NullString{String: c.want, Valid: true}) || got.rows[1][i].Valid || got.columns[i].Kind != c.kind {
			t.Errorf("%s: got %v and %v of kind %d, want %s", c.field.Type, got.rows[0][i], got.rows[1][i], got.columns[i].Kind, c.want)
		}
	}
}

func TestTimesAreScannedAsTimes(t *testing.T) {
	_, conn := newMock(t, &mock{
		schema: []*api.TableFieldSchema{{Type: "TIMESTAMP"}, {Type: "DATETIME"}},
		pages:  [][]*api.TableRow{{{F: []*api.TableCell{{V: "1738315800500000"}, {V: "2025-01-31T09:30:00.5"}}}}},
	})
	var instant, clock time.Time
	err := conn.QueryRowContext(t.Context(), "SELECT *").Scan(&instant, &clock)
	if want := time.Date(2025, 1, 31, 9, 30, 0, 5e8, time.UTC); err != nil || !instant.Equal(want) || !clock.Equal(want) {
		t.Errorf("got %v, %v, %v", instant, clock, err)
	}
}

func TestSpelling(t *testing.T) {
	var d DB
	if got := d.Literal("it's \\ é\n\x00\x1e") + d.Quote("a`b"); got != `'it\'s \\ é\n\x00\x1e'`+"`a\\`b`" {
		t.Errorf("got %s", got)
	}
}

func TestExplain(t *testing.T) {
	for failure, want := range map[bq.Error]engine.Failure{
		{Message: "onceload: no such file"}:                       {Message: "onceload: no such file"},
		{Message: "Query error: onceload: stop at [3:5]"}:         {Message: "onceload: stop"},
		{Message: "Bad int64 value: onceload: Ann"}:               {Message: "Bad int64 value (not shown)"},
		{Message: "Query error: Invalid date: 'Ann' at [1:1]"}:    {Message: "Query error: Invalid date (not shown)"},
		{Message: `Invalid datetime string "Ann"`}:                {Message: "Invalid datetime string (not shown)"},
		{Reason: "notFound", Message: "Not found: Table a:b.c"}:   {Message: "Not found: Table a:b.c", Cause: engine.NoSuchTable},
		{Reason: "notFound", Message: "Not found: Project a"}:     {Message: "Not found: Project a"},
		{Reason: "duplicate", Message: "Already Exists: Table t"}: {Message: "Already Exists: Table t", Cause: engine.NameTaken},
	} {
		if got := new(DB).Explain(&failure); got != want {
			t.Errorf("%s: got %v", failure.Message, got)
		}
	}
}
