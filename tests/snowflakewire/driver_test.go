// Package snowflakewire sends onceload's statements and uploads through Snowflake's own driver, to a server on loopback.
package snowflakewire

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const spec = `table: %s
source: {path: "%[1]s/*.csv"}
columns: [{name: id, type: integer}, {name: at, type: timestamptz}, {name: note, type: string}]
business_key: [id]
order_by: [at]
`

// settling is how old a file must be before a run trusts its time, and so need not note it again.
const settling = 2500 * time.Millisecond

func starting(prefix string) func(string) bool {
	return func(statement string) bool { return strings.HasPrefix(statement, prefix) }
}

func atMost(t *testing.T, what string, most int, statements []string) {
	t.Helper()
	var starts []string
	for _, statement := range statements {
		starts = append(starts, fmt.Sprintf("%.90s", strings.Join(strings.Fields(statement), " ")))
	}
	if len(statements) > most || len(statements) == 0 {
		t.Errorf("%s takes %d statements, and may take %d:\n%s", what, len(statements), most, strings.Join(starts, "\n"))
	}
}

func TestALoadAndWhatItCosts(t *testing.T) {
	t.Parallel()
	p, s := newProject(t)
	p.Write("specs/a.yaml", fmt.Sprintf(spec, "a"))
	p.Write("landing/a/1.csv", "id,at,note\n1,2025-01-01,\"it's \"\"x\"\",\\\"\n2,2025-01-01,\"\"\n")
	p.Call("generate")
	p.Call("run")
	p.Write("specs/b.yaml", fmt.Sprintf(spec, "b"))
	p.Call("generate")
	s.traffic()
	p.Call("migrate")
	_, statements := s.traffic()
	first, last := slices.IndexFunc(statements, starting("DELETE FROM onceload_steps")), slices.IndexFunc(statements, starting("UPDATE onceload_tables SET views_made"))
	atMost(t, "a new table's migration and views", 25, statements[first:last+1])

	p.Write("landing/a/2.csv", "id,at,note\n2,2025-01-02,\n3,2025-01-02,語\n")
	time.Sleep(settling)
	p.Call("run", "a", "--lock-timeout", "90s")
	logins, statements := s.traffic()
	atMost(t, "a small upsert", 30, statements)
	if logins != 1 || !strings.Contains(statements[0], "LOCK_TIMEOUT = 90\n") {
		t.Errorf("it logs in %d times, and starts with:\n%s", logins, statements[0])
	}
	if upload := slices.IndexFunc(statements, starting("PUT")); upload < 0 || upload > slices.IndexFunc(statements, starting("BEGIN")) {
		t.Errorf("the upload, statement %d, does not come before the transaction", upload)
	}

	p.CheckIdle()
	_, statements = s.traffic()
	atMost(t, "an idle run on two tables", 4, statements)
	if diff := harness.Diff([]harness.Row{{"1", `it's "x",\`}, {"2", harness.Null}, {"3", "語"}}, p.Rows("A", "ID", "NOTE")); diff != "" {
		t.Error(diff)
	}
}

// Scripts and tasks take no lease, so they can come between a run's look at the ledger and its transaction.
func TestWhatHappensDuringAnUpload(t *testing.T) {
	t.Parallel()
	p, s := newProject(t)
	p.Write("specs/a.yaml", fmt.Sprintf(spec, "a"))
	p.Write("landing/a/1.csv", "id,at,note\n1,2025-01-01,first\n")
	p.Call("generate")
	p.Call("run")
	notes := func(want ...harness.Row) {
		t.Helper()
		if diff := harness.Diff(want, p.Rows("A", "ID", "NOTE")); diff != "" {
			t.Fatal(diff)
		}
	}

	// The run must keep the purged version that it overwrites, or the unload could not bring that back.
	s.duringUpload("SET older_than = '0';" + p.Read("sql/snowflake/a/purge.sql"))
	p.Write("landing/a/2.csv", "id,at,note\n1,2025-01-02,second\n")
	p.Call("run")
	p.Call("unload", "a", "--files", "a/2.csv")
	notes(harness.Row{"1", "first"})

	s.duringUpload(p.Read("sql/snowflake/a/replay.sql"))
	p.Write("landing/a/3.csv", "id,at,note\n2,2025-01-03,third\n")
	if counts := p.Summary(p.Call("run", "--json"))["a"]; counts.Rows != 1 || counts.Inserted != 1 {
		t.Errorf("after a replay, got %+v", counts)
	}
	notes(harness.Row{"1", "first"}, harness.Row{"2", "third"})

	s.duringUpload("SET file = 'a/3.csv';" + p.Read("sql/snowflake/a/unload.sql"))
	p.Write("landing/a/4.csv", "id,at,note\n3,2025-01-04,fourth\n")
	p.MustSay(p.Exits(1, "run"), "a/3.csv is being unloaded")
	p.MustSay(p.Call("query", "SELECT error FROM onceload_loads WHERE status = 'failed'"), "a/3.csv is being unloaded")
	p.Call("replay", "a")
	p.Call("run")
	notes(harness.Row{"1", "first"}, harness.Row{"3", "fourth"})

	s.duringUpload("INSERT INTO onceload_migrations SELECT 2, 'V0002__later.sql', 'later', CURRENT_TIMESTAMP")
	p.Write("landing/a/5.csv", "id,at,note\n4,2025-01-05,fifth\n")
	p.MustSay(p.Exits(1, "run"), "migrated during this run")
	notes(harness.Row{"1", "first"}, harness.Row{"3", "fourth"})
}

func TestARowThatIsTooLongIsQuarantined(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t)
	p.Write("specs/a.yaml", fmt.Sprintf(spec, "a"))
	p.Write("landing/a/1.csv", "id,at,note\n1,,short\n2,,"+strings.Repeat("é", 8_500_000)+"\n3,,short\n")
	p.Call("generate")
	if counts := p.Summary(p.Call("run", "--json"))["a"]; counts.Inserted != 2 || counts.Rejected != 1 {
		t.Errorf("got %+v", counts)
	}
	p.MustSay(p.Call("rejects", "a"), "has more than the 16000000 bytes")
}

func TestStatusShowsThePipeAndTheTask(t *testing.T) {
	t.Parallel()
	p, s := newProject(t)
	p.Write("onceload.yaml", "dialects: [snowflake]\nlanding: '@stage'\nsnowflake: {continuous: true}\n")
	p.Write("specs/a.yaml", fmt.Sprintf(spec, "a"))
	p.Call("generate")
	p.Call("migrate")
	for _, c := range []struct {
		pipe, state, task, failure, want string
		exit                             int
	}{
		{"ONCELOAD_A_PIPE", "RUNNING", "started", "", "the pipe is RUNNING, the task is started, and 7 rows wait", 0},
		{"ONCELOADXA_PIPE", "RUNNING", "started", "", "the pipe is missing", 1},
		{"ONCELOAD_A_PIPE", "STOPPED_STAGE_DROPPED", "started", "", "the pipe is STOPPED_STAGE_DROPPED", 1},
		{"ONCELOAD_A_PIPE", "RUNNING", "suspended", "Numeric value 'x1' is not recognized", "last failed: Numeric value (not shown) is not", 1},
	} {
		s.Lock()
		s.answers = map[string][][]string{
			"SHOW PIPES": {{"name"}, {c.pipe}}, "SYSTEM$PIPE_STATUS": {{"state", "waiting"}, {c.state, "7"}},
			"SHOW TASKS": {{"name", "state"}, {"ONCELOAD_A_TASK", c.task}}, "task_history": {{"error"}, {c.failure}},
		}
		s.Unlock()
		p.MustSay(p.Exits(c.exit, "status", "--fail-on", "failed"), c.want)
	}
}

func TestStatusShowsThePipeOfTheMarkers(t *testing.T) {
	t.Parallel()
	p, s := newProject(t)
	p.Write("onceload.yaml", "dialects: [snowflake]\nlanding: '@stage'\nsnowflake: {continuous: true}\n")
	p.Write("specs/a.yaml", strings.Replace(fmt.Sprintf(spec, "a"), `.csv"`, `.csv", markers: "markers/*.json"`, 1))
	p.Call("generate")
	p.Call("migrate")
	s.Lock()
	s.answers = map[string][][]string{
		"SHOW PIPES": {{"name"}, {"ONCELOAD_A_PIPE"}, {"ONCELOAD_A_MARKER_LOGGER"}}, `A_PIPE"'`: {{"state", "waiting"}, {"RUNNING", "0"}},
		`A_MARKER_LOGGER"'`: {{"state"}, {"PAUSED"}}, "SHOW TASKS": {{"name", "state"}, {"ONCELOAD_A_TASK", "started"}}, "task_history": {{"error"}},
	}
	s.Unlock()
	p.MustSay(p.Exits(1, "status", "--fail-on", "failed"), "the pipe is PAUSED for markers")
}
