package sqlcheck

import (
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/plan/script"
)

func TestSkimmingStopsAtAnUnknownLine(t *testing.T) {
	const tables = 300
	text := ""
	for width := range tables {
		text += "SELECT\n" + strings.Repeat("  f(a) AS b,\n", 2+width) + "  c\nFROM t;\n"
	}
	for name, broken := range map[string]string{
		"a keyword for a name": "SELECT\n  f(a) AS b,\n  f(qualify) AS b,\n  c\nFROM t;",
		"a missing comma":      "SELECT\n  f(a) AS b\n  f(a) AS b,\n  c\nFROM t;",
		"a line out of place":  "SELECT\n  f(a) AS b,\n  c\n  f(a) AS b,\n  c\nFROM t;",
		"a missing start":      "f(a) AS b,\n  c\nFROM t;",
	} {
		result, err := Skim("duckdb", script.Parse("a.sql", text+broken))
		if err != nil || result.Skimmed == 0 || result.Parsed+result.Skimmed != tables || len(result.Problems) != 1 {
			t.Errorf("%s: got %+v and %v", name, result, err)
		}
	}
	if result := check(t, "duckdb", "a.sql", text); result.Parsed != tables {
		t.Errorf("a check got %+v", result)
	}
}
