//go:build spark

package spark

import (
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

// Statements cost seconds here. The trace names all but the USE that opens a session.
func TestStatementsAreFew(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, harness.Spark)
	p.Write("specs/t.yaml", "table: t\nsource: {path: '*.csv'}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n  - {name: v, type: string}\n")
	p.Call("generate")
	p.Write("landing/1.csv", "id,v\n1,a\n2,a\n")
	p.Call("run")
	p.Write("landing/2.csv", "id,v\n1,b\n2,a\n3,b\n")
	for _, most := range []int{20, 3} {
		if trace := p.Call("run", "--trace").Stderr; 1+strings.Count(trace, "trace: ") > most {
			t.Errorf("more than %d statements:\n%s", most, trace)
		}
	}
	if diff := harness.Diff([]harness.Row{{"1", "b"}, {"2", "a"}, {"3", "b"}}, p.Rows("t", "id", "v")); diff != "" {
		t.Error(diff)
	}
}
