package faults

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

// interrupt signals a held process. Nothing shows when the signal has been handled,
// so the process is let on slowly until it rolls back: each of its many remaining statements gives it more time.
func interrupt(c *process, signal os.Signal) harness.Result {
	c.t.Helper()
	harness.Must(c.t, c.cmd.Process.Signal(signal))
	for pause := time.Millisecond; c.step() && c.lines.Text() != "trace: rollback"; pause = min(2*pause, 5*time.Second) {
		time.Sleep(pause)
	}
	return c.wait()
}

func TestInterrupted(t *testing.T) {
	t.Parallel()
	const undone = "interrupted; what had not been committed was undone"
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		onPatterns(t, engine, model.SoftDeletes, 1, func(t *testing.T, s *model.Session) {
			p := s.Project
			wantFailure(t, interrupt(start(t, p, "run").holdAt("V0001"), os.Interrupt), undone)
			wantFailure(t, interrupt(start(t, p, "run").holdAt(": reading"), os.Interrupt), undone)
			wantFailure(t, interrupt(start(t, p, "run").holdAt("merge.sql"), syscall.SIGTERM), undone)
			wantFailedLoads(t, p, undone, undone)
			runAgain(s)
		})
	})
}
