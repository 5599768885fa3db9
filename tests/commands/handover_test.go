package commands

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const describedSpec = `table: people
description: "<script>{{ x }} {% endraw %}"
source: {path: "people/*.csv"}
columns:
  - {name: id, type: integer}
  - {name: email, type: string, pii: true}
  - {name: age, type: integer}
business_key: id
stale_after: 36h
`

func TestReportShowsCountsAndNoValues(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := harness.NewProject(t, engine)
		p.Write("specs/people.yaml", describedSpec)
		p.Write("landing/people/secret1.csv", "id,email,age,<b>\n1,secret,30,\n1,secret,31,\n2,secret,secret,\n")
		p.Write("landing/people/secret2.csv", "id,email,age\nsecret,secret,secret\n")
		p.Call("generate")
		mustHave(t, p.Call("report", "--out", "-").Stdout, "Migrations are pending", "No loads yet")
		p.Exits(1, "run")
		p.Call("report")
		page := p.Read("report.html")
		mustHave(t, page, "1 inserted", "− duplicate", "<td>age is ", "<code>&lt;b&gt;</code><td>new", "failed files", "&lt;script&gt;")
		mustLack(t, page, "secret", "<script", "<b>", "://", "ZgotmplZ")
	})
}

func TestExportDBT(t *testing.T) {
	p := newProject(t)
	p.Write("specs/people.yaml", describedSpec)
	p.Write("specs/lines.yaml", "table: lines\nschema: shop\nsource: {path: l.csv}\n"+
		"columns: [{name: a, type: int}, {name: b, type: int}]\nbusiness_key: [a, b]\n")
	mustHave(t, p.Call("export", "dbt", "people").Stdout, `schema: "{{ target.schema }}"`, "data_tests: [unique, not_null]",
		`description: "<script>{{ '{{' }} x }} {{ '{%' }} endraw %}"`, "error_after: {count: 36, period: hour}")
	lines := p.Call("export", "dbt", "lines").Stdout
	mustHave(t, lines, `schema: "shop"`, `combination_of_columns: ["a", "b"]`)
	mustLack(t, lines, "[unique", "freshness", "people")
}
