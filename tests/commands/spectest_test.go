package commands

import (
	"os"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const testedSpec = `table: sales
schema: shop
source: {path: "sales/*", format: csv, null_if: []}
columns:
  - {name: id, type: integer}
  - {name: at, type: timestamptz}
  - {name: amount, type: "decimal(9,2)"}
  - {name: paid, type: boolean}
  - {name: note, type: string}
  - {name: tags, type: json}
business_key: id
order_by: at
tests:
  - name: typed
    given:
      sales/1.csv.gz: |
        id,at,amount,paid,note,tags
        1,2025-01-02T10:00+01:00,10.50,yes,"","{""b"":1.0,""a"":2}"
      sales/2.csv: |
        id,at,amount,paid,note,tags
        1,2025-01-01,3,no,old,
        2,2025-01-01,3,no,,
        x,2025-01-01,3,no,,
`

func TestTestComparesTypedValuesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := harness.NewProject(t, engine)
		p.Write("specs/sales.yaml", testedSpec+`    expect: |
      id,at,amount,paid,note,tags
      2,2025-01-01,3,f,,
      1,2025-01-02 09:00,10.5,true,"","{""a"": 2, ""b"": 1}"
    rejects: 1
`)
		p.Call("query", "CREATE SCHEMA shop")
		p.Call("query", "CREATE TABLE shop.sales AS SELECT 7 AS mine")
		mustHave(t, p.Call("test", "--db", p.DB, "--shuffles", "1").Stdout, "1 passed, 0 failed")
		left := p.Call("query", "--json", `SELECT COUNT(*) AS n, (SELECT mine FROM shop.sales) AS mine
			FROM information_schema.schemata WHERE schema_name LIKE 'onceload%'`)
		mustHave(t, left.Stdout, `{"n": 0, "mine": 7}`)
	})
}

func TestTestShowsARowDiff(t *testing.T) {
	p := newProject(t)
	p.DB = "not an address"
	p.Write("specs/sales.yaml", testedSpec+"    expect: |\n      id,note\n      1,\n      2,\n")
	mustHave(t, p.Exits(1, "test").Stdout, "FAIL  sales: typed", "- 1,\n", `+ 1,""`, "rejects: expected 0, found 1", "sales/2.csv, row 3")
	p.Exits(2, "test", "other")
	if entries, err := os.ReadDir(p.Root); err != nil || len(entries) != 2 {
		t.Fatalf("the project now holds %v (%v)", entries, err)
	}
}

func TestTestPlaysAMarkerFeed(t *testing.T) {
	p := newProject(t)
	const feed = "columns: [{name: id, type: integer}]\nbusiness_key: id\nsource: {markers: _batches/*.json, path: "
	p.Write("specs/other.yaml", "table: other\n"+feed+"other/*.csv}\n")
	p.Write("specs/visits.yaml", "table: visits\n"+feed+`visits/*.csv}
tests:
  - name: an incomplete marker holds back the next
    given:
      _batches/1.json: '{"kind":"snapshot","files":[{"table":"visits","path":"visits/a.csv","rows":1},{"table":"other","path":"other/a.csv","rows":1}]}'
      _batches/2.json: '{"kind":"changes","files":[{"table":"visits","path":"visits/b.csv","rows":1}]}'
      _batches/3.json: '{"kind":"changes","files":[{"table":"visits","path":"visits/c.csv","rows":1}]}'
      visits/a.csv: "id\n1\n"
      visits/c.csv: "id\n3\n"
    expect: "id\n1\n"
`)
	mustHave(t, p.Call("test", "--shuffles", "1").String(), "1 passed", "no tests in the spec of other")
}
