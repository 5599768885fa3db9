package compiler_test

import "testing"

const events = "table: events\nsource: {path: '*.jsonl', format: json}\nbusiness_key: [id]\n"

func withColumn(column string) string {
	return events + "columns: [{name: id, type: integer}, " + column + "]\n"
}

func withChildColumn(column string) string {
	return withColumn("{name: note, type: string}") + "children: [{table: items, from: items, index: line, columns: [" + column + "]}]\n"
}

func TestWhatRedshiftLacksIsRefused(t *testing.T) {
	const settings = "dialects: [redshift]\n"
	for column, says := range map[string]string{
		"{name: v, type: string, from: a.0.b}":          "cannot follow the path a.0.b",
		"{name: v, type: string, from: a.b.c.d.e.f}":    "cannot follow the path a.b.c.d.e.f",
		"{name: v, type: 'decimal(38,2)', round: true}": "the further digit",
	} {
		wantRefused(t, settings, withColumn(column), says)
		wantRefused(t, settings, withChildColumn(column), says)
	}
	wantRefused(t, settings, withColumn("{name: v, type: string}")+"adopt: true\n", "cannot adopt")
	wantRefused(t, settings, `table: events
business_key: [id]
columns: [{name: id, type: integer}]
sources:
  - {name: a, path: a/*.csv, format: csv}
  - {name: b, path: b/*.jsonl, format: json, columns: {id: {from: ids.0}}}
`, "cannot follow the path ids.0")
}

func TestWhatBigQueryLacksIsRefused(t *testing.T) {
	const settings = "dialects: [bigquery]\nschema: shop\nstaging_schema: staging\n"
	for spec, says := range map[string]string{
		withColumn("{name: events, type: string}"):      "mistake the column events",
		withColumn("{name: staging, type: string}"):     "mistake the column staging",
		withChildColumn("{name: items, type: string}"):  "mistake the column items",
		withChildColumn("{name: shop, type: string}"):   "mistake the column shop",
		events + "columns: [{name: id, type: float}]\n": "each value of a float",
	} {
		wantRefused(t, settings, spec, says)
	}
	wantRefused(t, "dialects: [bigquery]\n", withColumn("{name: v, type: string}"), "must name the dataset")
}
