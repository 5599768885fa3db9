//go:build spark

package spark

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
)

// readers is one project on both engines, with DuckDB's landing folder.
type readers struct {
	t           *testing.T
	spark, duck *harness.Project
}

func newReaders(t *testing.T, spec string) readers {
	r := readers{t, harness.NewProject(t, harness.Spark), harness.NewProject(t, harness.DuckDB)}
	for _, p := range []*harness.Project{r.spark, r.duck} {
		p.Write("specs/t.yaml", "table: t\nbusiness_key: [id]\n"+spec)
		p.Call("generate")
	}
	return r
}

func (r readers) compare(columns string) {
	r.t.Helper()
	selections := []harness.Selection{
		{Table: "t", Columns: strings.Fields("id _file _row _checksum " + columns)},
		{Table: "t_rejects", Columns: []string{"_file", "_row"}},
		{Table: "onceload_files", Columns: []string{"path", "revision", "status", "row_count", "rejected_count"}},
	}
	want, got := r.duck.Select(selections...), r.spark.Select(selections...)
	for i, s := range selections {
		if diff := harness.Diff(want[i], got[i]); diff != "" || len(want[i]) == 0 {
			r.t.Errorf("%s has %d rows on DuckDB, and differs:\n%s", s.Table, len(want[i]), diff)
		}
	}
}

// load has the server read what it can, which is so many files.
func (r readers) load(exit int, says ...string) {
	r.t.Helper()
	time.Sleep(2500 * time.Millisecond) // The server reads no file whose times are too recent to identify it.
	landing := r.duck.Path("landing")
	args := []string{"run", "--landing", landing, "--db", r.spark.DB + "?landing_on_server=file://" + landing}
	r.duck.Exits(exit, "run")
	r.spark.MustSay(r.spark.Exits(exit, args...), says...)
}

func TestTheServerReadsParquet(t *testing.T) {
	t.Parallel()
	r := newReaders(t, `source: {path: "*/*.parquet", timezone: Europe/Berlin}
cluster_by: [day, ok]
columns:
  - {name: id, type: integer}
  - {name: v, type: string}
  - {name: amount, type: "decimal(20,8)"}
  - {name: day, type: date}
  - {name: clock, type: timestamptz}
  - {name: instant, type: timestamptz}
  - {name: ok, type: boolean}
`)
	r.duck.Write("landing/dt=1/keep", "")
	const row = `SELECT %d AS ID, %s AS v, CAST(0.00000001 AS DECIMAL(20, 8)) AS amount, DATE '2025-01-31' AS day,
		TIMESTAMP '2025-01-31 10:00:00' AS clock, TIMESTAMPTZ '2025-01-31 10:00:10.50+00' AS instant, TRUE AS ok, %s AS other`
	for name, rows := range map[string][]string{
		"a":      {fmt.Sprintf(row, 1, "'é'", "1"), fmt.Sprintf(row, 2, "'a' || chr(0)", "2"), fmt.Sprintf(row, 3, "NULL", "NULL")},
		"b":      {fmt.Sprintf(row, 4, "''", "1"), fmt.Sprintf(row, 4, "'later'", "1")},
		"nested": {fmt.Sprintf(row, 5, "'n'", "[1]")},
	} {
		r.duck.Call("query", fmt.Sprintf("COPY (%s) TO 'landing/dt=1/%s.parquet'", strings.Join(rows, " UNION ALL "), name))
	}
	r.load(0, "the server has read", "reading 1 file", `"other"`)
	r.compare("v amount day clock instant ok")
}

func TestTheServerReadsJSONLines(t *testing.T) {
	t.Parallel()
	r := newReaders(t, `source: {path: "*.jsonl"}
columns:
  - {name: id, type: integer}
  - {name: v, type: string, from: in.v}
  - {name: amount, type: "decimal(30,10)"}
  - {name: item, type: string, from: list.1.n}
`)
	r.duck.Write("landing/a.jsonl", "\uFEFF"+`{"id": 1, "in": {"v": "\u00e9\"\n"}, "amount": 12345678901234567890.0123456789}`+"\r\n\n"+
		`{"id":2,"in":{"v":1.50},"other":1}`+"\n"+`{"id":"x"}`+"\n"+`{"id":2,"in":null,"amount":1e2}`+"\n"+
		`{"id":9,"list": [0, {"n":1.50}]}`+"\n"+`{"id":10,"list":{"1":{"n":"a"}}}`+"\n"+`{"id":11,"list":"[0,{\"n\":1}]"}`+"\n"+`{"id":12,"list":[0]}`)
	r.duck.Write("landing/b.jsonl", `{"id":3}`+"\n"+`{"id":4,"id":5}`+"\n"+`{"id":6}`+"\n")
	r.duck.Write("landing/cut.jsonl", `{"id":7}`+"\n"+`{"id":8`)
	r.load(1, "the server has read 1 file", "reading 2 files", `"other"`, "cut off")
	r.compare("v amount item")
}

// Open-source Spark has no streaming tables, so a batch read of the same columns fills the inbox.
func TestAnInboxAsLandingPlace(t *testing.T) {
	t.Parallel()
	r := newReaders(t, "source: {path: 'in/*.csv'}\ncolumns:\n  - {name: id, type: integer}\n  - {name: v, type: string}\n")
	r.duck.Write("landing/in/a.csv", "v;id\n"+strings.Repeat("é", 3<<20)+";1\nb;x\nc;2\n")
	r.duck.Write("landing/in/a.txt", "not for this table")
	r.spark.Call("query", "CREATE TABLE onceload_inbox AS SELECT 'in/' || _metadata.file_name AS path, modificationTime AS modified_at, "+
		"length AS size_bytes, sha2(content, 256) AS content_hash, content FROM binaryFile.`"+r.duck.Path("landing/in")+"`")
	r.duck.Call("run")
	r.spark.Call("run", "--landing", "@inbox")
	r.compare("")
}
