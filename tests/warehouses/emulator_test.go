//go:build bigquery

package warehouses

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

// The emulator cannot make onceload's functions, so no load runs there. Doctor gets as far as that, through the lease and the ledger's tables.
func TestDoctorOnTheEmulator(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, harness.BigQuery)
	p.Remove("onceload.yaml")
	p.MustSay(p.Exits(1, "doctor"), "ok       a scratch schema", "failed   a first migration", "CREATE OR REPLACE FUNCTION", "ok       cleaning up")
}
