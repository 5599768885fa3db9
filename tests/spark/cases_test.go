//go:build spark

package spark

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

// These stand in for the shared cases that cannot apply.
func TestOwnCases(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"adopt", "adopt-refuses-loss", "change-type"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			harness.PlayCase(t, harness.Spark, "testdata/"+name+".txtar")
		})
	}
}
