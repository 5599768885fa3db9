package operating

import (
	"fmt"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestTheWidestTableWithTheLongestNames(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		table := strings.Repeat("t", 52)
		spec := "table: " + table + "\nsource: {path: a.csv}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n"
		header, row, name := "id", "1", ""
		for i := range 499 {
			name = fmt.Sprintf("%s%03d", strings.Repeat("c", 60), i)
			kind := "string"
			if i%100 == 98 {
				kind = "integer"
			}
			spec += fmt.Sprintf("  - {name: %s, type: %s}\n", name, kind)
			header, row = header+","+name, fmt.Sprintf("%s,%d", row, i)
		}
		p := project(t, engine, spec)
		p.Write("landing/a.csv", header+"\n"+row+"\n")
		p.Call("run")
		p.Want(table, "id,"+name, "1,498")
	})
}
