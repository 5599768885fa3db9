package compiler_test

import (
	"fmt"
	"log"
	"path"

	"github.com/onceload/onceload/compiler"
)

func ExampleCompile() {
	const spec = `
table: sales
source: {path: "sales/*.csv"}
columns:
  - {name: order_id, type: integer}
  - {name: updated_at, type: timestamp}
business_key: order_id
order_by: updated_at
`
	out, err := compiler.Compile(compiler.Input{
		Settings: []byte("dialects: [postgres]"),
		Specs:    []compiler.File{{Path: "specs/sales.yaml", Content: []byte(spec)}},
	})
	if err != nil || out.Failed() {
		log.Fatal(err, out.Diagnostics)
	}
	for _, f := range out.Files {
		if path.Base(f.Path) == "merge.sql" || path.Base(path.Dir(f.Path)) == "migrations" {
			fmt.Println(f.Path)
		}
	}
	// Output:
	// postgres/migrations/V0001__create_sales.sql
	// postgres/sales/merge.sql
}

func ExampleCompile_diagnostics() {
	const spec = `
table: events
write: append
source: {path: "events/*.jsonl"}
columns:
  - {name: at, type: timestanp}
`
	out, err := compiler.Compile(compiler.Input{Specs: []compiler.File{{Path: "specs/events.yaml", Content: []byte(spec)}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range out.Diagnostics {
		fmt.Printf("%s:%d: %s: %s\n", d.File, d.Line, d.Code, d.Fix)
	}
	// Output:
	// specs/events.yaml:6: unknown-type: did you mean "timestamp"?
}
