package faults

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

// spans are a little over the statements that each command's transactions have, so that some kills reach the commit.
var spans = map[string]int{"migrate": 65, "rebuild": 70, "run": 50, "replay": 40, "unload": 45, "purge": 10}

// bookkeeping is how many statements open a load, from after their begin to before the begin of the work.
const bookkeeping = 4

// killer kills a project's commands at random moments.
type killer struct {
	t       *testing.T
	random  *rand.Rand
	kills   *tally
	tables  int
	session *model.Session
}

// kill kills a command early in its work, and then anywhere. A soak does that again while the work is undone,
// and sometimes goes on to kill the command as it starts, which is when DuckDB recovers.
func (k *killer) kill(kind string, args ...string) {
	k.t.Helper()
	most := 2
	if *soak > 0 {
		most = 6
	}
	for n, where := 0, inTransaction; n < most && (where == inTransaction || n == 1); n++ {
		c := start(k.t, k.session.Project, args...)
		if n == 0 {
			advance(c, moment{statements: k.random.IntN(spans[kind] / 3), depth: earlyDepth(kind)})
		} else {
			advance(c, moment{statements: k.random.IntN(spans[kind] * k.tables), commits: k.random.IntN(k.tables)})
		}
		where = k.strike(c, kind, time.Millisecond<<k.random.IntN(5))
	}
	if *soak > 0 && k.random.IntN(4) == 0 {
		k.strike(start(k.t, k.session.Project, args...), kind, 100*time.Millisecond)
	}
}

// earlyDepth is past the opening of a load. A purge opens none, and is short.
func earlyDepth(kind string) int {
	if kind == "purge" {
		return 1
	}
	return bookkeeping + 1
}

// moment is a place in a command's work. Counted in statements, it is the same on a machine of any speed.
type moment struct {
	// commits of work pass first, and then statements.
	commits, statements int
	// depth is the least number of statements since a transaction began.
	depth int
}

// advance lets a process reach a moment, or the commit that comes before it.
func advance(c *process, to moment) {
	begun := -1
	for c.step() {
		switch line := c.lines.Text(); {
		case line == "trace: begin":
			begun = len(c.statements)
		case line == "trace: commit" && len(c.statements)-begun > bookkeeping:
			if to.commits--; to.commits < 0 {
				return
			}
		}
		if begun >= 0 && to.commits == 0 {
			if to.statements--; to.statements < 0 && len(c.statements)-begun >= to.depth {
				return
			}
		}
	}
}

// strike waits a little, so that the kill can land anywhere inside a statement, and records where it did.
func (k *killer) strike(c *process, kind string, within time.Duration) landing {
	k.t.Helper()
	time.Sleep(time.Duration(k.random.Int64N(int64(within))))
	where := landingOf(c.kill(), c.statements)
	k.t.Logf("%s: killed %s, after %q", kind, where, c.statements[max(0, len(c.statements)-3):])
	k.kills.add(k.session.Project.Engine.Name+" "+kind, where)
	return where
}

// landing is where a kill found a process.
type landing string

const (
	inTransaction landing = "in a transaction"
	inCommit      landing = "in or after its last commit"
	outside       landing = "outside a transaction"
	tooLate       landing = "too late"
)

func landingOf(result harness.Result, statements []string) landing {
	open := 0
	for _, place := range statements {
		switch place {
		case "begin":
			open++
		case "commit", "rollback":
			open--
		}
	}
	switch {
	case result.Exit >= 0:
		return tooLate
	case open > 0:
		return inTransaction
	case len(statements) > 0 && statements[len(statements)-1] == "commit":
		return inCommit
	}
	return outside
}

// tally counts kills by engine and command.
type tally struct {
	mu     sync.Mutex
	counts map[string]map[landing]int
}

func (y *tally) add(command string, where landing) {
	y.mu.Lock()
	defer y.mu.Unlock()
	if y.counts == nil {
		y.counts = map[string]map[landing]int{}
	}
	if y.counts[command] == nil {
		y.counts[command] = map[landing]int{}
	}
	y.counts[command][where]++
}

// inWork counts the kills that found a transaction open.
func (y *tally) inWork() (n int) {
	y.mu.Lock()
	defer y.mu.Unlock()
	for _, counts := range y.counts {
		n += counts[inTransaction]
	}
	return n
}

// check reports the kills, and fails if those of some command all missed its work.
func (y *tally) check(t *testing.T) {
	t.Helper()
	var report strings.Builder
	for _, command := range slices.Sorted(maps.Keys(y.counts)) {
		counts := y.counts[command]
		fmt.Fprintf(&report, "\n%-17s", command)
		for _, where := range []landing{inTransaction, inCommit, outside, tooLate} {
			fmt.Fprintf(&report, " %3d %s;", counts[where], where)
		}
		if counts[inTransaction] == 0 {
			t.Errorf("no kill of %s landed in a transaction", command)
		}
	}
	t.Logf("%d kills landed in a transaction%s", y.inWork(), &report)
	if y.inWork() < *soak {
		t.Errorf("want %d", *soak)
	}
}
