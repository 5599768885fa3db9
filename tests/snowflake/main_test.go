// Package snowflake plays onceload's Snowflake SQL and runner on the stand-in, or on an account if one is given.
package snowflake

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

var onAccount = flag.Bool("snowflake.account", false, "use the account in $ONCELOAD_TEST_SNOWFLAKE in place of the stand-in")

// uploaded reads the landing folder with onceload's reader, and staged leaves the reading to COPY.
var (
	uploaded = harness.Engine{Name: "snowflake", Attach: attach}
	staged   = harness.Engine{Name: "snowflake", Attach: func(t harness.T, p *harness.Project) {
		attach(t, p)
		p.Env = append(p.Env, "ONCELOAD_LANDING=@stage")
	}}
)

func attach(t harness.T, p *harness.Project) {
	if p.DB = "snowflake://standin"; !*onAccount {
		return
	}
	name := "ONCELOAD_TEST_" + rand.Text()
	p.DB = strings.Replace(os.Getenv("ONCELOAD_TEST_SNOWFLAKE"), "{database}", name, 1)
	p.Call("query", "CREATE TRANSIENT DATABASE "+name)
	t.Cleanup(func() {
		harness.Must(t, p.Command(context.WithoutCancel(t.Context()), "query", "DROP DATABASE "+name).Run())
	})
}

func TestMain(m *testing.M) {
	harness.SeedProperties(1)
	if flag.Parse(); !*onAccount {
		if err := useStandin(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	harness.Main(m)
}

// useStandin builds a binary that has the stand-in in place of the vendor's driver, unless it is given one.
func useStandin() error {
	if given := os.Getenv("ONCELOAD_TEST_STANDIN"); given != "" {
		return os.Setenv("ONCELOAD_TEST_BINARY", given)
	}
	binary, err := filepath.Abs("../../bin/onceload-standin")
	if err != nil {
		return err
	}
	if out, err := exec.Command("go", "build", "-tags", "standin", "-ldflags=-s -w", "-o", binary, "../../cmd/onceload").CombinedOutput(); err != nil {
		return fmt.Errorf("building the stand-in: %w\n%s", err, out)
	}
	return os.Setenv("ONCELOAD_TEST_BINARY", binary)
}
