// Package harness drives the onceload binary through its command line, in scratch projects on scratch databases.
package harness

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// T is what the harness needs of a test. Both *testing.T and *rapid.T have it.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

// shared holds what all tests of a package use and Main removes.
var shared struct {
	sync.Mutex
	cleanups []func() error
}

// Main runs a package's tests, then removes the binary and servers that they shared. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	for _, cleanup := range shared.cleanups {
		if err := cleanup(); err != nil {
			fmt.Fprintln(os.Stderr, "cleaning up:", err)
			code = 1
		}
	}
	os.Exit(code)
}

func atExit(cleanup func() error) {
	shared.Lock()
	defer shared.Unlock()
	shared.cleanups = append(shared.cleanups, cleanup)
}

// Must ends the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// binary is $ONCELOAD_TEST_BINARY, or else a build of this module's command.
var binary = sync.OnceValues(func() (string, error) {
	if given := os.Getenv("ONCELOAD_TEST_BINARY"); given != "" {
		return filepath.Abs(given)
	}
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	module := strings.TrimSpace(string(out))
	// go test reuses a result until something that the test itself opened has changed.
	for _, folder := range []string{"go.mod", "cmd", "compiler", "internal", "templates"} {
		if err := filepath.WalkDir(filepath.Join(module, folder), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp("", "onceload-binary-")
	if err != nil {
		return "", err
	}
	atExit(func() error { return os.RemoveAll(dir) })
	path := filepath.Join(dir, "onceload")
	// Without symbols the link takes a fraction of the time.
	if out, err := exec.Command("go", "build", "-C", module, "-ldflags=-s -w", "-o", path, "./cmd/onceload").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building onceload: %w\n%s", err, out)
	}
	return path, nil
})
