// Package standalone runs the generated scripts through each engine's own client, with no runner code.
package standalone

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
