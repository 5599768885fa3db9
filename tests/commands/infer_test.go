package commands

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onceload/onceload/tests/internal/harness"
)

// inferAndLoad infers a table from each file, and fails unless all their rows load.
func inferAndLoad(t harness.T, p *harness.Project, files ...string) (specs []string, counts map[string]harness.Counts) {
	for i, name := range files {
		table := fmt.Sprint("t", i)
		specs = append(specs, p.Call("infer", "landing/"+name, "--table", table).Stdout)
		p.Write("specs/"+table+".yaml", specs[i])
	}
	p.Call("generate")
	counts = p.Summary(p.Call("run", "--json"))
	for i, spec := range specs {
		if c := counts[fmt.Sprint("t", i)]; c.Rejected > 0 || c.Inserted == 0 {
			t.Fatalf("loaded as %+v with:\n%s\nfrom:\n%s", c, spec, p.Read("landing/"+files[i]))
		}
	}
	return specs, counts
}

func TestInferredSpecsLoadTheirFiles(t *testing.T) {
	p := newProject(t)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(`{"data":{"items":[{"id":1,"user":{"zip":"1234"},"tags":[1]},{"id":2,"user":null,"price":1.50}]}}`))
	harness.Must(t, err)
	harness.Must(t, w.Close())
	p.Write("landing/api/page1.json.gz", packed.String())
	p.Write("landing/sales/2025-01-31.csv", "Order ID,Zip,Day,Born,Rate,Updated At,\"a: #b\n}\",Score\n"+
		"1,007,01/02/2025,31/01/1990,1.234,2025-01-01 10:00,x,NA\n2,120,03/04/2025,01/02/1991,5.678,2025-01-02 10:00,y,3\n")
	p.Write("landing/excel.csv", "\uFEFFUmsätze;;\r\n;;\r\nKunde;Größe;Betrag\r\nA;1;1.234,50\r\nA;1;7,25\r\n")
	p.Write("landing/bare.tsv", "1\ta\n2\tb\n")
	p.Call("query", `COPY (SELECT 1 AS id, '12' AS code, 1.5::DECIMAL(9,3) AS price, 0.1::DOUBLE AS ratio, [1] AS list,
		'\xFF'::BLOB AS bytes, DATE '2025-01-31' AS day) TO 'landing/typed.parquet'`)
	specs, _ := inferAndLoad(t, p, "api/page1.json.gz", "sales/2025-01-31.csv", "excel.csv", "bare.tsv", "typed.parquet")
	mustHave(t, specs[0], `path: "api/*.json.gz"`, "records: data.items", "{name: user_zip, type: string, from: user.zip}", "tags, type: json")
	mustHave(t, specs[1], `path: "sales/{file_date}.csv"`, "zip, type: string}", "day, type: string} # text, since day and month",
		`born, type: date, format: "%d/%m/%Y"`, "rate, type: string} # text", `from: "a: #b\n}"`, `score, type: integer, null_if: ["", NA]}`,
		"business_key: order_id", "order_by: updated_at")
	mustHave(t, specs[2], `decimal: ","`, `thousands: "."`, "name: grosse, type: integer", `betrag, type: "decimal(18,2)"`, "write: append")
	mustHave(t, specs[3], "header: false", "delimiter: tab")
	mustHave(t, specs[4], "code, type: string", `"decimal(9,3)"`, "ratio, type: float", "list, type: json", "day, type: date", "bytes, type: binary")
}

func TestInferExplainsBadInput(t *testing.T) {
	p := newProject(t)
	p.Write("empty.csv", "")
	p.Write("notes.doc", "a")
	p.Write("a.json", "{}")
	p.Write("latin.csv", "name\nM\xfcller\n")
	for args, says := range map[string]string{
		"empty.csv": "no fields", "latin.csv": "windows-1252", "gone.csv": "gone.csv", "notes.doc": "--format", "latin.csv a.json": "one format",
		"latin.csv --encoding windows-1252 --table Bad": "not a valid name",
	} {
		mustHave(t, p.Exits(1, strings.Fields("infer "+args)...).Stderr, says)
	}
}

var spellings = []string{
	`-?[0-9]{1,21}`, `-?[1-9][0-9]{0,20}[.][0-9]{1,20}`, `[1-9][0-9]?,[0-9]{1,3}`, `[1-9](,[0-9]{3}){1,2}([.][0-9])?`, `[1-9][.][0-9]{1,18}e-?[0-9]{1,3}`,
	`20[0-9]{2}-0[1-9]-[0-3][0-9]`, `2025-01-1[0-9][T ][0-2][0-9]:00:00([.][0-9]{1,9})?(Z|[+]01:00)?`, `[0-2][1-9]/0[1-9]/2025( 1?[0-9]:30( PM)?)?`,
	`true|FALSE|yes|NA| |`, `[ -~é\n]{0,12}`,
}

func TestAnyInferredSpecLoadsItsFile(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zA-Zé_][a-z #:{}"'%]{0,6}( id)?`), 20, 30, func(name string) string {
			return strings.ToLower(strings.TrimSpace(name))
		}).Draw(t, "names")
		rows := make([][]string, rapid.IntRange(1, 4).Draw(t, "rows"))
		for range names {
			values := rapid.StringMatching(rapid.SampledFrom(spellings).Draw(t, "spelling"))
			for i := range rows {
				rows[i] = append(rows[i], values.Draw(t, "value"))
			}
		}
		var table, lines strings.Builder
		w := csv.NewWriter(&table)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter")
		harness.Must(t, w.WriteAll(append([][]string{names}, rows...)))
		for _, row := range rows {
			record := map[string]json.RawMessage{}
			for i, value := range row {
				if record[names[i]] = json.RawMessage(value); !json.Valid([]byte(value)) {
					record[names[i]], _ = json.Marshal(value)
				}
			}
			harness.Must(t, json.NewEncoder(&lines).Encode(record))
		}
		p := harness.NewProject(t, harness.DuckDB)
		p.Write("landing/a.csv", table.String())
		p.Write("landing/a.jsonl", lines.String())
		specs, counts := inferAndLoad(t, p, "a.csv", "a.jsonl")
		if counts["t0"].Inserted != len(rows) || counts["t1"].Inserted != len(rows) {
			t.Fatalf("%d rows loaded as %+v with %s", len(rows), counts, specs)
		}
	})
}
