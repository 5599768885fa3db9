// Package tests checks onceload from outside, through its command line.
package tests

import (
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestMain(m *testing.M) {
	harness.SeedProperties(1)
	harness.Main(m)
}
