package operating

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const columns = `table: t
source: {path: "*.csv", format: csv}
columns:
  - {name: id, type: integer}
  - {name: ts, type: integer}
  - {name: v, type: string}
`

const keyed = columns + "business_key: [id]\norder_by: [ts]\n"

func project(t *testing.T, engine harness.Engine, spec string) *harness.Project {
	p := harness.NewProject(t, engine)
	p.Write("specs/t.yaml", spec)
	p.Call("generate")
	return p
}

func TestVerifyCatchesDamageAndReplayMendsIt(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := project(t, engine, keyed+"history: true\ndelete_when: {field: op, in: [d]}\n")
		p.Write("landing/a.csv", "op,id,ts,v\n,1,1,a\n,2,1,b\n,3,1,c\n,4,1,d\nd,4,2,\n,5,x,bad\n")
		p.Call("run")
		p.MustSay(p.Call("verify"), "t: ok")
		for _, damage := range []string{
			"UPDATE t SET v = 'edited' WHERE id = 1",
			"DELETE FROM t WHERE id = 2",
			"INSERT INTO t SELECT 4, ts, v, _file, _row, _load_id, _loaded_at, _checksum FROM t WHERE id = 3",
			"INSERT INTO t SELECT 9, ts, v, 'by hand', 1, 1, _loaded_at, _checksum FROM t WHERE id = 3",
			"UPDATE t_history SET _valid_to = 7 WHERE id = 3",
			"DELETE FROM t_rejects",
		} {
			p.Call("query", damage)
		}
		p.MustSay(p.Exits(1, "verify"), "id=1 does not match its checksum", "id=2 is missing", "id=4 should not be there",
			"id=9 should not be there", "id=3 in the history differs", "a.csv has other quarantined rows")
		p.Want("t", "id", "1", "3", "4", "9")
		p.Call("replay", "t")
		p.Call("verify")
		p.Want("t", "id,v", "1,a", "2,b", "3,c")

		p.Call("query", "DELETE FROM t_raw WHERE _row = 6")
		p.MustSay(p.Exits(1, "verify", "--json"), `"subject": "a.csv"`, "other raw rows")
	})
}

func TestVerifyCatchesRepeatedRows(t *testing.T) {
	t.Parallel()
	for spec, subject := range map[string]string{keyed: "id=1", columns + "write: append\n": "a.csv row 1"} {
		p := project(t, harness.DuckDB, spec)
		p.Write("landing/a.csv", "id,ts,v\n1,1,a\n")
		p.Call("run")
		p.Call("query", "INSERT INTO t SELECT * FROM t")
		p.MustSay(p.Exits(1, "verify"), subject+" appears more than once")
		p.Call("query", "DELETE FROM t WHERE rowid > 0")
		p.Call("verify")
	}
}
