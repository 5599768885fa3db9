package harness

import (
	"flag"
	"strconv"

	_ "pgregory.net/rapid" // defines the flags
)

// SeedProperties gives the property tests a fixed seed and a number of checks. The command line is parsed later, so it wins.
func SeedProperties(checks int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
