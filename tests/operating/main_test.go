// Package operating checks the commands by which operators look at loads and repair them.
package operating

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
