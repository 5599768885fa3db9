// Package tests checks onceload from outside, through its command line.
package tests

import (
	"flag"
	"testing"

	_ "pgregory.net/rapid" // defines the flags

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) {
	// Defaults for the property tests. The command line is parsed later, so it wins.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	harness.Main(m)
}
