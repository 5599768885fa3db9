package feeds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestErasingAtAnyTime(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(s *scenario) {
		f, sources := feed{scenario: s, files: map[string][]event{}}, s.chance(30)
		for i, kind := range [][2]string{{pick(s, "partial", "full"), "id"}, {"full", "a"}, {"full", "a"}} {
			t := feedTable{fmt.Sprint("t", i), kind[0], s.chance(50), s.chance(40), s.chance(60) && i < 2, s.chance(50), sources, kind[1], ""}
			f.tables = append(f.tables, t)
			s.write("specs/"+t.name+".yaml", t.spec())
		}
		s.call("generate")
		when := 1 + s.IntN(4)
		for i, n := range s.Perm(6) {
			f.deliver(fmt.Sprint(n, ".jsonl"))
			if s.run(); i == when {
				f.tables[0].erased, f.tables[1].erased, f.tables[2].erased = "2", "x", "x"
				s.call("erase", "by_id", "2")
				s.call("erase", "by_a", "x")
			}
			f.check()
		}
		s.call("verify")
		f.undo(fmt.Sprint(s.IntN(6), ".jsonl"))
		s.call("replay", pick(s, f.tables...).name, "--reread")
		f.check()
	})
}

const people = `table: people
source: {path: "*.jsonl"}
columns: [{name: id, type: string, identifies: person}, {name: seq, type: integer}, {name: mail, type: string}, {name: age, type: integer}]
business_key: [id]
order_by: [seq]
history: true
deletes: soft
delete_when: {field: op, in: [d]}
skip_when: {field: op, in: [old]}
children: [{table: phones, from: phones, columns: [{name: phone, type: string, from: .}]}]
`

const orders = `table: orders
source: {path: "*.jsonl"}
columns: [{name: n, type: integer}, {name: seq, type: integer}, {name: id, type: string, identifies: person}, {name: mail, type: string}]
business_key: [n]
order_by: [seq]
delete_when: {field: gone, present: true}
truncate_when: {field: op, in: [t]}
`

const visits = `table: visits
write: append
source: {path: "*.jsonl"}
columns: [{name: id, type: string, identifies: person}, {name: age, type: integer}]
`

// Each value of the person has "secret" in it: in a key, a column, an undeclared field, an array, a bad value and a delete's marker.
const records = `{"op":"t","n":0,"seq":0,"id":"secret-id","mail":"secret@example.org"}
{"n":1,"seq":1,"id":"secret-id","mail":"secret@example.org","phones":["secret phone"],"note":"secret note"}
{"n":2,"seq":2,"id":"secret-id","age":"secret age"}
{"op":"old","n":3,"seq":3,"id":"secret-id","mail":"secret@example.com"}
{"op":"d","gone":"by secret","n":2,"seq":4,"id":"secret-id","mail":"secret@example.net"}
{"n":5,"seq":1,"id":"other","mail":"other@example.org","phones":["other phone"]}
`

func TestNoValueOfAnErasedPersonStays(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := harness.NewProject(t, engine)
		p.Write("specs/people.yaml", people)
		p.Write("specs/orders.yaml", orders)
		p.Write("specs/visits.yaml", visits)
		p.Write("landing/1.jsonl", records)
		p.Write("landing/withdrawn.jsonl", records)
		p.Write("landing/failed.jsonl", `{"n":1,"seq":"secret","id":"secret-id","age":"secret"}`+"\n")
		p.Call("generate")
		p.Try("run")
		p.Remove("landing/failed.jsonl")
		p.Call("unload", "people", "--files", "withdrawn.jsonl")
		if found := objectsWith(p, "secret"); len(found) < 12 {
			t.Fatalf("before erasing, the search finds only %v", found)
		}

		outputs := p.Call("erase", "person", "secret-id").String()
		search := func(when string) {
			t.Helper()
			for _, args := range [][]string{{"status"}, {"status", "--json"}, {"verify"}, {"rejects", "people"}, {"rejects", "visits"}} {
				result := p.Try(args...)
				outputs += result.Stdout + result.Stderr
			}
			if found := objectsWith(p, "secret"); len(found) > 0 || strings.Contains(outputs, "secret") {
				t.Fatalf("%s, the values are in %v, or in this output:\n%s", when, found, outputs)
			}
		}
		outputs = strings.Replace(outputs, "erase person secret-id", "", 1) // the command line itself
		search("after erasing")
		p.Write("landing/2.jsonl", records)
		outputs += p.Call("run").Stderr
		p.Call("replay", "orders", "--reread")
		p.Call("reload", "people", "--files", "withdrawn.jsonl")
		search("after the same rows came again")
		p.Call("verify")
		p.Want("phones", "phone", "other phone")
		p.Want("orders", "n", "5")
	})
}

// objectsWith searches every column of every table and view in the project's schema.
func objectsWith(p *harness.Project, text string) (found []string) {
	var queries []string
	for _, name := range strings.Fields(p.Call("query", "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()").Stdout)[1:] {
		queries = append(queries, fmt.Sprintf("SELECT DISTINCT '%s' AS name FROM %[1]s AS r WHERE CAST(r AS TEXT) LIKE '%%%s%%'", name, text))
	}
	return strings.Fields(p.Call("query", strings.Join(queries, " UNION ALL ")).Stdout)[1:]
}
