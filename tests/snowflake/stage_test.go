package snowflake

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const events = `table: events
source: {path: events/*.jsonl, format: json}
columns:
  - {name: id, type: integer}
  - {name: code, type: string}
  - {name: detail, type: json}
business_key: [id]
`

func TestABrokenLineInTheStageIsQuarantined(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, staged)
	p.Write("specs/events.yaml", events)
	p.Write("landing/events/1.jsonl", strings.Join([]string{
		`{"id": 1, "code": 1.50}`, `{"id": 2, "code": "cut`, ``, `null`, `{"id": 3, "code": "a", "code": "b"}`, `{"id": 4, "code": "\u0000"}`,
		`{"id": 5, "code": 01}`, `{"id": 6, "code": "C:\\"}`, `{"id": 7, "code": 1e400}`, `{"id": 8, "detail": {"n": [1]}}`, `[{"id":0}]`, `{"id": 9}`,
	}, "\r\n"))
	p.Write("landing/events/2.jsonl", `{"id": 10}`+"\n"+`{"id": 11}`+"\n"+`{"id": 1`)
	p.Write("landing/events/3.jsonl", `[{"id": 12}, {"id": 13}]`)
	p.Call("generate")
	wantRefusal(t, p, "events/2.jsonl: its last line is not valid JSON", "run")
	wantRows(t, p, "events", "id code _row",
		harness.Row{"1", "1.50", "1"}, harness.Row{"6", `C:\`, "6"}, harness.Row{"7", "1e400", "7"},
		harness.Row{"8", harness.Null, "8"}, harness.Row{"9", harness.Null, "10"},
		harness.Row{"12", harness.Null, "1"}, harness.Row{"13", harness.Null, "2"})
	wantRows(t, p, "events_rejects", "_row _record",
		harness.Row{"2", `{"id": 2, "code": "cut`}, harness.Row{"3", `{"id": 3, "code": "a", "code": "b"}`},
		harness.Row{"4", `{"id": 4, "code": "\u0000"}`}, harness.Row{"5", `{"id": 5, "code": 01}`}, harness.Row{"9", `[{"id":0}]`})

	p.Call("query", inbox("events", "events/4.jsonl", "'a'", `{"id": 14}`))
	wantRefusal(t, p, "events/4.jsonl: it was read as JSON, not as lines", "run")

	listed := p.Call("query", "--", p.Read("sql/snowflake/events/validate.sql"))
	p.MustSay(listed, "events/1.jsonl")
	p.MustSay(listed, "events/2.jsonl")
}

// The examples have every format and pattern, and COPY must make of them what onceload's reader does.
func TestTheExamplesLoadAlikeFromTheStage(t *testing.T) {
	t.Parallel()
	tables := []string{"visits"}
	if *all {
		tables = append(tables, "clicks", "customers", "products", "sales", "users")
	}
	for _, table := range tables {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			var loaded [][]harness.Row
			for _, engine := range []harness.Engine{uploaded, staged} {
				p := harness.NewProject(t, engine)
				spec, err := os.ReadFile("../../specs/" + table + ".yaml")
				harness.Must(t, err)
				harness.Must(t, os.CopyFS(p.Path("landing"), os.DirFS("../../specs/files")))
				p.Write("specs/t.yaml", string(spec))
				p.Call("generate")
				p.Call("run")
				loaded = append(loaded, p.Rows(table, "_checksum", "_row"))
			}
			if diff := harness.Diff(loaded[0], loaded[1]); diff != "" || len(loaded[0]) == 0 {
				t.Fatalf("%d rows were uploaded, and the stage gave others\n%s", len(loaded[0]), diff)
			}
		})
	}
}

// inbox adds a row as COPY would have.
func inbox(table, name, key, record string) string {
	return "INSERT INTO onceload_" + table + "_inbox SELECT 'some/landing/" + name + "', " + key +
		", CAST('2025-01-01' AS TIMESTAMP_NTZ), CURRENT_TIMESTAMP, 1, FALSE, TRY_PARSE_JSON('" + record + "', 'd')"
}

func TestParquetColumnsFromTheStage(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, staged)
	p.Write("specs/orders.yaml", strings.NewReplacer("csv", "parquet", "(8,2)", "(14,2)").Replace(orders))
	p.Call("generate")
	p.Call("run")
	p.Call("query", inbox("orders", "orders/1.parquet", "'a'", `{"ID": 1, "ts": "2025-01-01", "amount": 1.23456789012e9}`)+";"+
		inbox("orders", "orders/2.parquet", "'b'", `{"ID": 2, "id": 3, "ts": "2025-01-01", "amount": 1}`))
	wantRefusal(t, p, "orders/2.parquet: it has the column id twice", "run")
	wantRows(t, p, "orders", "id amount", harness.Row{"1", "1234567890.12"})
}

func TestRowsThatCannotBeTracedStopTheLoad(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "")
	p.Call("run")
	for _, row := range []string{inbox("orders", "elsewhere/orders/2.csv", "'a'", `["id"]`), inbox("orders", "orders/2.csv", "NULL", `["id"]`)} {
		p.Call("query", "DELETE FROM onceload_orders_inbox;"+row)
		wantRefusal(t, p, "COPY did not trace the rows", "run")
	}
}

func TestAFileWithFewerRowsThanCopyCountedFails(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "")
	p.Call("migrate")
	p.Call("query", "--", p.Read("sql/snowflake/orders/stage.sql")+"DELETE FROM onceload_orders_inbox WHERE line = 2")
	wantRefusal(t, p, "COPY counted 3 rows, and the inbox has 2", "run")
	wantRows(t, p, "orders", "id")
}

// The reference says little of how the copy history names a file.
func TestARefusedFileIsFoundHoweverTheHistoryNamesIt(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "snowflake: {continuous: true}\n")
	p.Call("migrate")
	p.Call("query", "--", p.Read("sql/snowflake/orders/pipe.sql")+p.Read("sql/snowflake/orders/task.sql"))
	var script string
	want := []harness.Row{{"orders/1.csv", "merged"}}
	for i, form := range [][2]string{
		{"s3://bucket/some/landing/orders/", ""}, {"stages/0f8fad5b-d9cb-469f-a165-70867728950e/", "orders/"},
		{"ONCELOAD_LANDING", "orders/"}, {"@DB.PUBLIC.ONCELOAD_LANDING", ""}, {"ONCELOAD_LANDING", "some/landing/orders/"},
		{"s3://bucket/some/landing/orders/", "s3://bucket/some/landing/orders/"},
	} {
		name := fmt.Sprintf("broken%d.csv", i)
		p.Write("landing/orders/"+name, "id,ts,amount\n3,2025-01-02,\"3\n")
		script += fmt.Sprintf("UPDATE sf.loads SET stage_location = '%s', file_name = '%s%s' WHERE file_name = 'orders/%[3]s';", form[0], form[1], name)
		want = append(want, harness.Row{"orders/" + name, "failed"})
	}
	p.Call("query", "ALTER PIPE onceload_orders_pipe REFRESH;"+script+"CALL onceload_orders_load()")
	wantRows(t, p, "onceload_files", "path status", want...)
}

// COPY reads no column of bytes, so the way leads through an upload.
func TestTheAdviceForBytesThatAreDeclaredLater(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, staged)
	const spec = "table: t\nsource: {path: '*.parquet'}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n"
	p.Write("specs/t.yaml", spec)
	p.Write("landing/.keep", "")
	p.Call("generate")
	p.Call("query", "COPY (SELECT 1 AS id, TRY_TO_BINARY('4869', 'HEX') AS body) TO '"+p.Path("landing/1.parquet")+"'")
	p.Call("run")
	p.Write("specs/t.yaml", spec+"  - {name: body, type: binary}\n")
	p.MustSay(p.Call("generate"), "replay t --reread")
	wantRefusal(t, p, "run onceload run t --landing-moved and then onceload replay t --reread --skip-missing", "replay", "t", "--reread")

	p.Call("run", "t", "--landing", "landing", "--landing-moved")
	wantRefusal(t, p, "--skip-missing withdraws them", "replay", "t", "--landing", "landing", "--reread")
	p.Call("replay", "t", "--landing", "landing", "--reread", "--skip-missing")
	p.MustSay(p.Call("query", "SELECT HEX_ENCODE(body) FROM t"), "4869")
	p.Verify()
}

func TestStatusDoesNotJudgeAStageThatItCannotList(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "")
	p.Call("migrate")
	p.Call("status", "--fail-on", "warnings")
	p.Call("run")
	p.Call("status", "--fail-on", "warnings")
}

// This is how make test-snowflake fills an account's stage.
func TestFilesPutInAnInternalStage(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "")
	p.Env = append(p.Env, "STANDIN_STAGE=stage")
	harness.MirrorToStage(p)
	p.Call("run")
	wantRows(t, p, "orders", "id _file", harness.Row{"1", "orders/1.csv"}, harness.Row{"2", "orders/1.csv"})
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, uploaded)
	p.Env = append(p.Env, "STANDIN_STAGE=stage")
	p.MustSay(p.Call("doctor", "--stage", "--pipe", "--lock-timeout", "20s"), "ok       a pipe")
}
