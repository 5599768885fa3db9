package snowflake

import (
	"regexp"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const orders = `table: orders
source: {path: orders/*.csv, format: csv}
columns:
  - {name: id, type: integer}
  - {name: ts, type: date}
  - {name: amount, type: "decimal(8,2)"}
business_key: [id]
order_by: [ts]
`

func newOrders(t *testing.T, engine harness.Engine, settings string) *harness.Project {
	t.Helper()
	p := harness.NewProject(t, engine)
	p.Write("onceload.yaml", "dialects: [snowflake]\n"+settings)
	p.Write("specs/orders.yaml", orders)
	p.Write("landing/orders/1.csv", "id,ts,amount\n1,2025-01-01,1.50\n2,2025-01-01,2.25\n")
	p.Call("generate")
	return p
}

func wantRows(t *testing.T, p *harness.Project, table, columns string, want ...harness.Row) {
	t.Helper()
	if diff := harness.Diff(want, p.Rows(table, strings.Fields(columns)...)); diff != "" {
		t.Fatalf("%s differs\n%s", table, diff)
	}
}

func wantRefusal(t *testing.T, p *harness.Project, says string, args ...string) {
	t.Helper()
	if result := p.Exits(1, args...); !result.Says(says) {
		t.Fatalf("the output does not mention %q\n%s", says, result)
	}
}

// Each run makes one more change and dies before recording it, so every step runs twice.
func TestAMigrationSurvivesACrashAfterEveryStep(t *testing.T) {
	t.Parallel()
	p := newOrders(t, uploaded, "")
	p.Call("run")
	p.Write("specs/orders.yaml", strings.Replace(orders, `amount, type: "decimal(8,2)"`, `total, type: "decimal(12,4)", renamed_from: amount`, 1))
	p.Call("generate")
	p.Env = append(p.Env, "STANDIN_CRASH_AT_SECOND=SET done")
	crashes := 0
	for result := p.Try("migrate"); result.Exit != 0; result = p.Try("migrate") {
		if crashes++; !result.Says("crashed") || crashes > 30 {
			t.Fatalf("after %d crashes\n%s", crashes, result)
		}
		if crashes == 3 {
			wantRefusal(t, p, "is not finished", "query", "--", p.Read("sql/snowflake/orders/purge.sql"))
		}
	}
	if crashes < 10 {
		t.Fatalf("only %d crashes", crashes)
	}
	wantRows(t, p, "orders", "id total", harness.Row{"1", "1.5000"}, harness.Row{"2", "2.2500"})
	p.Verify()
}

func TestALeaseKeepsRunsApartUntilItLapses(t *testing.T) {
	t.Parallel()
	p := newOrders(t, uploaded, "")
	p.Call("migrate")
	p.Call("query", "UPDATE onceload_lease SET holder = 'a colleague', renewed_at = CURRENT_TIMESTAMP")
	wantRefusal(t, p, "locked by a colleague", "run", "--lock-timeout", "0s")
	p.Call("query", "UPDATE onceload_lease SET renewed_at = DATEADD('minute', -6, CURRENT_TIMESTAMP)")
	p.Call("run", "--lock-timeout", "0s")
	wantRows(t, p, "onceload_lease", "holder", harness.Row{harness.Null})
}

func TestThePipeAndTheTaskLoadOnlyWholeFiles(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "snowflake: {continuous: true}\n")
	p.Call("migrate")
	for _, name := range []string{"setup.sql", "orders/pipe.sql", "orders/task.sql"} {
		p.Call("query", "--", p.Read("sql/snowflake/"+name))
	}
	const task = "CALL onceload_orders_load();"
	p.Call("query", `CREATE TABLE later AS SELECT * FROM onceload_orders_inbox;
		DELETE FROM onceload_orders_inbox WHERE line = 3;`+task)
	wantRows(t, p, "orders", "id")

	// The rest arrives, and the first part once more.
	p.Call("query", "INSERT INTO onceload_orders_inbox SELECT * FROM later;"+task)
	wantRows(t, p, "orders", "id _row", harness.Row{"1", "1"}, harness.Row{"2", "2"})

	p.Write("landing/orders/2.csv", "id,ts,amount\n3,2025-01-02,\"3\n")
	p.Write("landing/orders/3.csv", "id,ts,amount\n1,2024-01-01,9\n4,2025-01-01\n5,2025-01-01,\n")
	p.Call("query", "ALTER PIPE onceload_orders_pipe REFRESH;"+task+task)
	wantRows(t, p, "orders", "id amount", harness.Row{"1", "1.50"}, harness.Row{"2", "2.25"}, harness.Row{"5", harness.Null})
	wantRows(t, p, "onceload_files", "path status rejected_count",
		harness.Row{"orders/1.csv", "merged", "0"}, harness.Row{"orders/2.csv", "failed", "0"}, harness.Row{"orders/3.csv", "merged", "1"})
	wantRows(t, p, "onceload_orders_inbox", "file_name")

	p.Write("specs/orders.yaml", strings.Replace(orders, "business_key", "  - {name: note, type: string}\nbusiness_key", 1))
	p.Call("generate")
	p.Call("migrate")
	wantRefusal(t, p, "run its task.sql again", "query", task)
}

// The stand-in's streams show their whole tables, so an empty one is one that would not wake the task.
func TestAMarkerWakesTheTaskOfItsFeed(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, staged)
	p.Write("onceload.yaml", "dialects: [snowflake]\nsnowflake: {continuous: true}\n")
	spec := strings.Replace(orders, "format: csv", "format: csv, markers: markers/*.json", 1)
	p.Write("specs/orders.yaml", spec)
	p.Write("specs/returns.yaml", strings.ReplaceAll(spec, "orders", "returns"))
	p.Write("landing/returns/1.csv", "id,ts,amount\n1,2025-01-01,1.50\n")
	p.Call("generate")
	p.Call("migrate")
	const task = "CALL onceload_orders_load();"
	script := p.Read("sql/snowflake/orders/task.sql")
	p.Call("query", "--", p.Read("sql/snowflake/orders/pipe.sql")+p.Read("sql/snowflake/returns/pipe.sql")+script+task+task)
	var waking []string
	for _, m := range regexp.MustCompile(`STREAM_HAS_DATA\('(\w+)'\)`).FindAllStringSubmatch(script, -1) {
		waking = append(waking, "SELECT file_name FROM "+m[1])
	}
	p.Call("query", "CREATE VIEW waking AS "+strings.Join(waking, " UNION ALL "))
	wantRows(t, p, "waking", "file_name")
	wantRows(t, p, "returns", "id")

	p.Write("landing/markers/1.json", `{"kind": "snapshot", "files": [{"table": "returns", "path": "returns/1.csv", "rows": 1}]}`)
	p.Write("landing/returns/2.csv", "id,ts,amount\n")
	p.Call("query", "ALTER PIPE onceload_orders_marker_logger REFRESH; ALTER PIPE onceload_returns_pipe REFRESH")
	wantRows(t, p, "waking", "file_name", harness.Row{"some/landing/markers/1.json"}, harness.Row{"some/landing/returns/2.csv"})
	p.Call("query", task+task)
	wantRows(t, p, "returns", "id", harness.Row{"1"})
	wantRows(t, p, "waking", "file_name")
}

func TestATaskPurgesWhatIsPastItsRetention(t *testing.T) {
	t.Parallel()
	p := newOrders(t, staged, "snowflake: {continuous: true}\ndefaults: {retention: 30d}\n")
	p.Call("run")
	const purge = "CALL onceload_orders_purge();"
	p.Call("query", "--", p.Read("sql/snowflake/orders/task.sql")+purge)
	wantRows(t, p, "orders_raw", "_row", harness.Row{"1"}, harness.Row{"2"})
	wantRows(t, p, "onceload_orders_reminders", "due", harness.Row{"true"})

	// With no reminder and no load, nothing wakes the task again.
	const longAgo = " = onceload_seconds_ago(31 * 86400);"
	p.Call("query", "UPDATE onceload_files SET loaded_at"+longAgo+"UPDATE onceload_loads SET finished_at"+longAgo+purge)
	wantRows(t, p, "orders_raw", "_row")
	wantRows(t, p, "onceload_orders_reminders", "due")
	wantRows(t, p, "orders", "id", harness.Row{"1"}, harness.Row{"2"})
}

func TestAStagingSchemaNeedsNoOther(t *testing.T) {
	t.Parallel()
	p := newOrders(t, uploaded, "staging_schema: staging\n")
	p.Call("run")
	p.MustSay(p.Call("bookmark", "orders"), "2025-01-01")
	wantRows(t, p, "orders", "id", harness.Row{"1"}, harness.Row{"2"})
	wantRows(t, p, "orders_bookmark", "ts", harness.Row{"2025-01-01"})
}

func TestADefaultCollationIsRefused(t *testing.T) {
	t.Parallel()
	p := newOrders(t, uploaded, "")
	p.Call("query", "ALTER DATABASE SET DEFAULT_DDL_COLLATION = 'en-ci'")
	wantRefusal(t, p, "got the collation en-ci", "migrate")
}

func TestAdoptionKeepsEveryDigitOfAFloat(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, uploaded)
	p.Write("specs/orders.yaml", strings.Replace(orders, "(8,2)", "(14,11)", 1)+"adopt: true\n")
	p.Call("generate")
	p.Call("query", "CREATE TABLE orders AS SELECT 1 AS id, CAST(0.12345678901 AS FLOAT) AS amount")
	p.Call("migrate")
	wantRows(t, p, "orders", "amount", harness.Row{"0.12345678901"})
}

func TestAPathStaysTextInAVariable(t *testing.T) {
	t.Parallel()
	p := newOrders(t, uploaded, "")
	p.Write("landing/orders/it's $1 $$.csv", "id,ts,amount\n3,2025-01-01,1\n")
	p.Call("run")
	p.Call("unload", "orders", "--files", "orders/it*")
	wantRows(t, p, "orders", "id", harness.Row{"1"}, harness.Row{"2"})
}
