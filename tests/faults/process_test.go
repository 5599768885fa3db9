package faults

import (
	"bufio"
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
)

// patience only turns a hang into a failure.
const patience = 5 * time.Minute

// process is a command under --trace, whose standard error is so narrow that it can get
// only one statement ahead of the last line that the test has read. A test that stops reading holds it there.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	stdout strings.Builder
	// statements are the places that it has traced, and messages its other lines.
	statements []string
	messages   strings.Builder
}

func start(t *testing.T, p *harness.Project, args ...string) *process {
	t.Helper()
	r, w, err := narrowPipe()
	harness.Must(t, err)
	defer w.Close()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	c := &process{t: t, cmd: p.Command(ctx, slices.Concat(args, []string{"--trace"})...), lines: bufio.NewScanner(r)}
	t.Cleanup(func() {
		cancel()
		_ = c.cmd.Wait() // only for a test that ended early
		_ = r.Close()
	})
	c.cmd.Stdout, c.cmd.Stderr = &c.stdout, w
	harness.Must(t, c.cmd.Start())
	return c
}

// step reads one line, and reports false once the process has ended.
func (c *process) step() bool {
	if !c.lines.Scan() {
		return false
	}
	if place, traced := strings.CutPrefix(c.lines.Text(), "trace: "); traced {
		c.statements = append(c.statements, place)
	} else {
		c.messages.WriteString(c.lines.Text() + "\n")
	}
	return true
}

func (c *process) drain() {
	for c.step() {
		continue
	}
}

// holdAt lets the process go on until a line has the text.
func (c *process) holdAt(text string) *process {
	c.t.Helper()
	for c.step() {
		if strings.Contains(c.lines.Text(), text) {
			return c
		}
	}
	c.t.Fatalf("it ended without reaching %q\n%s", text, c.wait())
	return nil
}

// wait lets the process run to its end. The exit status of one that was killed is -1.
func (c *process) wait() harness.Result {
	c.t.Helper()
	c.drain()
	err := c.cmd.Wait()
	result := harness.Result{Args: c.cmd.Args[1:], Exit: c.cmd.ProcessState.ExitCode(), Stdout: c.stdout.String(), Stderr: c.messages.String()}
	if result.Says("goroutine ") || result.Says(password) || result.Exit < 0 && !strings.Contains(err.Error(), "killed") {
		c.t.Fatalf("it crashed or showed the password: %v\n%s", err, result)
	}
	return result
}

// kill sends SIGKILL.
func (c *process) kill() harness.Result {
	c.t.Helper()
	_ = c.cmd.Process.Kill() // it may have ended, which the result shows
	return c.wait()
}

// withFileLimit runs a command that cannot make any file larger than some blocks, as on a disk that is full.
func withFileLimit(t *testing.T, p *harness.Project, blocks string, args ...string) harness.Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := p.Command(ctx, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, blocks}, cmd.Args...)
	out, _ := cmd.CombinedOutput() // the exit status says it all
	return harness.Result{Args: args, Exit: cmd.ProcessState.ExitCode(), Stderr: string(out)}
}
