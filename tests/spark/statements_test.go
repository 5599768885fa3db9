//go:build spark

package spark

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func loadedOnce(t *testing.T) *harness.Project {
	t.Helper()
	p := harness.NewProject(t, harness.Spark)
	p.Write("specs/t.yaml", "table: t\nsource: {path: '*.csv'}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n  - {name: v, type: string}\n")
	p.Call("generate")
	p.Write("landing/1.csv", "id,v\n1,a\n2,a\n")
	p.Call("run")
	return p
}

// Statements cost seconds here. The trace names all but the USE that opens a session.
func TestStatementsAreFew(t *testing.T) {
	t.Parallel()
	p := loadedOnce(t)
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

// The first load's rows in raw are made unreadable. Only the footers of their Parquet files stay.
func TestANextBatchReadsNoOldRows(t *testing.T) {
	t.Parallel()
	p := loadedOnce(t)
	for _, url := range p.Lines("SELECT DISTINCT _metadata.file_path AS line FROM t_raw") {
		name := strings.TrimPrefix(url, "file:")
		content, err := os.ReadFile(name)
		harness.Must(t, err)
		const magic, footerLength = len("PAR1"), 4
		end := len(content) - magic - footerLength
		clear(content[magic : end-int(binary.LittleEndian.Uint32(content[end:]))])
		harness.Must(t, os.WriteFile(name, content, 0o600))
		harness.Must(t, os.Remove(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".crc")))
	}
	p.Exits(1, "query", "SELECT v FROM t_raw")
	p.Write("landing/2.csv", "id,v\n1,b\n3,b\n,bad\n")
	p.Call("run")
	p.Want("t", "id,v", "1,b", "2,a", "3,b")
}
