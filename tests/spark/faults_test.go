//go:build spark

package spark

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/feed"
	"github.com/onceload/onceload/tests/internal/harness"
)

// tableWrite starts the statement that writes the table.
const tableWrite = "MERGE INTO `t` AS"

// halted is a run that has had a signal.
type halted struct {
	cmd    *exec.Cmd
	stderr *bufio.Reader
}

// halt starts a run on Spark, and signals it as it sends the first statement that starts with the given text.
func (w twins) halt(lot int, statement string, signal syscall.Signal) halted {
	w.t.Helper()
	place := w.placeOf(statement)
	cmd := w.spark.Command(w.t.Context(), runOf(lot, "--trace")...)
	pipe, err := cmd.StderrPipe()
	harness.Must(w.t, err)
	harness.Must(w.t, cmd.Start())
	stderr := bufio.NewReader(pipe)
	for seen := ""; !strings.HasSuffix(seen, place+"\n"); {
		line, err := stderr.ReadString('\n')
		if seen += line; err != nil {
			w.t.Fatalf("the run ended before %s:\n%s", place, seen)
		}
	}
	harness.Must(w.t, cmd.Process.Signal(signal))
	return halted{cmd, stderr}
}

// placeOf finds a statement in merge.sql, as --trace names it.
func (w twins) placeOf(statement string) string {
	w.t.Helper()
	before, _, found := strings.Cut(w.spark.Read("sql/spark/t/merge.sql"), "\n"+statement)
	if !found {
		w.t.Fatalf("merge.sql has no %q", statement)
	}
	return fmt.Sprint("t/merge.sql:", strings.Count(before, "\n")+2)
}

// end gives what the run went on to say, and how it ended.
func (h halted) end() (string, error) {
	rest, err := io.ReadAll(h.stderr)
	return string(rest), errors.Join(err, h.cmd.Wait())
}

// overtake runs on the third lot, without the five minutes' wait for the lease.
func (w twins) overtake() harness.Result {
	w.t.Helper()
	w.spark.Call("query", "UPDATE onceload_lease SET renewed_at = renewed_at - INTERVAL 1 HOUR")
	w.duck.Try(runOf(1)...)
	w.duck.Try(runOf(2)...)
	return w.spark.Try(runOf(2)...)
}

// The killed run has written part of what it decided, and more files arrive before the next.
func TestKill(t *testing.T) {
	t.Parallel()
	w := newTwins(t, feed.History)
	if said, err := w.halt(1, tableWrite, syscall.SIGKILL).end(); err == nil {
		t.Fatalf("the run outlived its kill:\n%s", said)
	}
	w.spark.MustSay(w.spark.Exits(1, runOf(2, "--lock-timeout", "0")...), "onceload process")
	w.spark.MustSay(w.overtake(), "finishing load")
	w.compare("v")
}

// A run stalls before or after it has decided, and wakes when another has loaded newer rows.
func TestPausedClient(t *testing.T) {
	t.Parallel()
	for name, statement := range map[string]string{"deciding": "INSERT INTO onceload_t_changes_kept", "applying": tableWrite} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, feed.Upsert)
			paused := w.halt(1, statement, syscall.SIGSTOP)
			w.overtake()
			harness.Must(t, paused.cmd.Process.Signal(syscall.SIGCONT))
			if said, err := paused.end(); err == nil || !strings.Contains(said, "lease lapsed") {
				t.Errorf("the run woke, and ended with %v:\n%s", err, said)
			}
			w.compare("v")
		})
	}
}

// A write that is under way when its client dies must not land after another run has taken over. This one sleeps until then.
func TestAStatementOutlivesItsClient(t *testing.T) {
	t.Parallel()
	w := newTwins(t, feed.Upsert)
	_, _ = w.halt(1, tableWrite, syscall.SIGKILL).end()
	// As an earlier takeover may have left it.
	w.spark.Call("query", "ALTER TABLE t SET TBLPROPERTIES ('onceload.taken_over' = 'true')")
	// It has passed its fence, and reads nothing else that another run writes. Its retry then stops at the fence.
	const sleep = 75 * time.Second
	stray := w.spark.Command(t.Context(), "query", fmt.Sprintf(`
		INSERT INTO t (id, _file, _row, _load_id, _loaded_at, _checksum)
		SELECT 99, holder, 1, 1, renewed_at, '' FROM onceload_lease
		WHERE CASE WHEN holder = '%s' THEN reflect('java.lang.Thread', 'sleep', %dL) END IS NOT NULL`,
		w.spark.Rows("onceload_lease", "holder")[0][0], sleep.Milliseconds()))
	began := time.Now()
	ended := make(chan error)
	go func() {
		err := stray.Run()
		if err == nil && time.Since(began) < sleep {
			err = errors.New("it never got past its fence")
		}
		ended <- err
	}()
	w.overtake()
	if err := <-ended; err != nil {
		t.Errorf("the stray write: %v", err)
	}
	w.compare("v")
}

// The runs race to make the schema and the lease, too.
func TestRunsAtOnce(t *testing.T) {
	t.Parallel()
	w := newTwins(t, feed.Upsert)
	outcomes := make(chan string)
	const runs = 3
	for range runs {
		go func() {
			if said, err := w.spark.Command(t.Context(), runOf(0, "--lock-timeout", "1h")...).CombinedOutput(); err != nil {
				outcomes <- fmt.Sprintf("%v:\n%s", err, said)
			} else {
				outcomes <- ""
			}
		}()
	}
	for range runs {
		if failure := <-outcomes; failure != "" {
			t.Error(failure)
		}
	}
	w.duck.Call(runOf(0)...)
	w.compare("v")
}
