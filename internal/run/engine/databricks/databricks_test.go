package databricks

import (
	"bytes"
	"database/sql"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/onceload/onceload/internal/run/engine"
)

func connect(t *testing.T, d *DB) *sql.Conn {
	t.Helper()
	conn, err := d.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// times counts the requests so far that start with the text.
func (m *mock) times(start string) int {
	return len(slices.DeleteFunc(slices.Clone(m.log), func(request string) bool { return !strings.HasPrefix(request, start) }))
}

func TestASessionMakesItsSchemaAndTalksToNothingElse(t *testing.T) {
	m, d := newMock(t, func(m *mock, statement string) reply {
		if strings.HasPrefix(statement, "USE") && m.times("CREATE") == 0 {
			return reply{failure: "[SCHEMA_NOT_FOUND] The schema cannot be found. SQLSTATE: 42704", sqlState: "42704"}
		}
		return reply{}
	})
	if err := connect(t, d).Close(); err != nil {
		t.Fatal(err)
	}
	if want := []string{"USE `lake`.`sales`", "CREATE SCHEMA IF NOT EXISTS `lake`.`sales`", "USE `lake`.`sales`"}; !slices.Equal(m.log, want) {
		t.Errorf("%q", m.log)
	}
	if !maps.Equal(m.settings, map[string]string{"timezone": "UTC", "ansi_mode": "true"}) {
		t.Error(m.settings)
	}
}

func TestAStatementThatLostARaceIsSentAgain(t *testing.T) {
	m, d := newMock(t, func(m *mock, statement string) reply {
		if strings.Contains(statement, "UPDATE") && m.times("BEGIN") == 1 {
			return reply{failure: "[DELTA_CONCURRENT_APPEND] Files were added. SQLSTATE: 2D521", sqlState: "2D521"}
		}
		return reply{changed: 1}
	})
	result, err := connect(t, d).ExecContext(t.Context(), "UPDATE t SET v = onceload_1", "it's ${x}")
	if err != nil {
		t.Fatal(err)
	}
	if changed, _ := result.RowsAffected(); changed != 1 || m.times("BEGIN\nDECLARE onceload_1 DEFAULT 'it\\'s \\u0024{x}';") != 2 {
		t.Errorf("%d rows after %q", changed, m.log)
	}
}

func TestAFailureShowsNoValue(t *testing.T) {
	_, d := newMock(t, func(_ *mock, statement string) reply {
		if strings.HasPrefix(statement, "USE") {
			return reply{}
		}
		return reply{failure: `[CAST_INVALID_INPUT] The value 'private' of the type "STRING" cannot be cast. SQLSTATE: 22018`, sqlState: "22018"}
	})
	_, err := connect(t, d).ExecContext(t.Context(), "SELECT 1")
	if got := d.Explain(err).Message; got != `[CAST_INVALID_INPUT] A value (not shown) of the type "STRING" cannot be cast.` {
		t.Error(got)
	}
}

func TestRowsGoThroughAVolume(t *testing.T) {
	m, d := newMock(t, func(m *mock, statement string) reply {
		verb, rest, _ := strings.Cut(statement, " ")
		switch {
		case verb == "PUT" && m.times("CREATE VOLUME") == 0:
			return reply{failure: "[UC_VOLUME_NOT_FOUND] No such volume."}
		case verb == "PUT" || verb == "REMOVE":
			local := strings.Split(rest, "'")[1]
			return reply{staging: true, row: []cell{{stringType, verb}, {stringType, m.URL + "/store?signature=s"}, {stringType, "{}"}, {stringType, local}}}
		}
		return reply{}
	})
	into := engine.Destination{Schema: "staging", Table: "t_raw", Columns: []string{"_row", "v"}, Integers: 1}
	err := d.Insert(t.Context(), connect(t, d), into, func(emit func(*engine.Row) error) error {
		return emit(&engine.Row{Integers: []int64{1}, Texts: [][]byte{[]byte("a")}})
	})
	if err != nil {
		t.Fatal(err)
	}
	const folder = "/Volumes/lake/sales/onceload_work/onceload-\\w+"
	const put = "PUT '.*' INTO '" + folder + "/part-1.parquet' OVERWRITE\n"
	want := "^USE .*\n" + put + "CREATE VOLUME IF NOT EXISTS onceload_work\n" + put + "PUT /store\n" +
		"INSERT INTO `staging`.`t_raw` .* FROM parquet.`" + folder + "`\nREMOVE '" + folder + "/part-1.parquet'\nDELETE /store$"
	if log := strings.Join(m.log, "\n"); !regexp.MustCompile(want).MatchString(log) {
		t.Fatal(log)
	}
	if part, err := file.NewParquetReader(bytes.NewReader(m.uploads[0])); err != nil || part.NumRows() != 1 {
		t.Errorf("the upload is no Parquet file of one row: %v", err)
	}
}

type printed struct{ cells []string }

func (*printed) Columns([]engine.Column) error { return nil }

func (p *printed) Row(values []sql.NullString) error {
	for _, v := range values {
		p.cells = append(p.cells, v.String)
	}
	return nil
}

func TestAQueryPrintsAsOnOtherEngines(t *testing.T) {
	_, d := newMock(t, func(*mock, string) reply {
		return reply{row: []cell{{dateType, "2025-01-31"}, {timestampType, "2025-01-31 10:00:00.5"}, {decimalType, "12345678901234567890.10"}}}
	})
	var got printed
	err := d.Text(t.Context(), connect(t, d), "SELECT 1", &got)
	if want := []string{"2025-01-31", "2025-01-31 10:00:00.5+00", "12345678901234567890.10"}; err != nil || !slices.Equal(got.cells, want) {
		t.Errorf("%q, %v", got.cells, err)
	}
}

func TestBadAddressesKeepTheirSecret(t *testing.T) {
	const start, names = "databricks://token:hunter2@host/sql/1.0/warehouses/w?", "catalog=c&schema=s"
	for text, want := range map[string]string{
		start + "catalog=c":                                   "schema=SCHEMA",
		"databricks://token:hunter2@host?" + names:            "warehouses/ID",
		"databricks://host/sql/w?" + names:                    "either token",
		start + names + "&client_id=i&client_secret=hunter2":  "either token",
		start + names + "&use_ssl=false":                      "loopback",
		start + names + "&work=/tmp/hunter2":                  "in a volume",
		start + names + "&hunter2":                            "unknown setting",
		"databricks://host/sql/w?client_secret=hunter2%zz&a=": "warehouses/ID",
	} {
		if _, err := Open(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
