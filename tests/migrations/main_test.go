// Package migrations checks that editing specs evolves a live database safely.
package migrations

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) {
	harness.SeedProperties(2)
	harness.Main(m)
}

const plain = `table: t
source: {path: "*.csv", format: csv}
business_key: [id]
order_by: [ts]
columns:
  - {name: id, type: integer}
  - {name: ts, type: integer}
  - {name: v, type: string}
`

// loaded is a project with one spec and two rows.
func loaded(t *testing.T, engine harness.Engine, spec string) *harness.Project {
	t.Helper()
	p := harness.NewProject(t, engine)
	p.Write("specs/t.yaml", spec)
	p.Write("landing/a.csv", "id,ts,v\n1,1,x\n2,1,7\n")
	p.Call("generate")
	p.Call("run")
	return p
}
