//go:build stepwise

package stepwise

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/run/ledger"
	"github.com/onceload/onceload/internal/run/runner"
	"github.com/onceload/onceload/tests/internal/feed"
	"github.com/onceload/onceload/tests/internal/harness"
)

func erase(ids ...string) command {
	return func(ctx context.Context, r *runner.Runner) (ledger.Counts, error) {
		_, err := r.Erase(ctx, tablesOf(r), runner.Subjects{Kind: "person", IDs: ids}, false)
		return ledger.Counts{}, err
	}
}

// An erasure that is cut off is not finished by a run, so only repeating it is tried.
func TestInterruptedErasure(t *testing.T) {
	t.Parallel()
	identifying := map[string]string{"upsert": "v", "history": "v", "partial": "id", "children": "id", "partitions": "id"}
	for _, pattern := range feed.Patterns {
		column := identifying[pattern.Name]
		if column == "" || !*all && pattern.Name != "history" {
			continue
		}
		t.Run(pattern.Name, func(t *testing.T) {
			t.Parallel()
			f := feed.New(t, harness.DuckDB, pattern)
			f.Write("specs/t.yaml", strings.Replace(f.Read("specs/t.yaml"), "{name: "+column+",", "{identifies: person, name: "+column+",", 1))
			b, erasure := generated(t, f.Project), step{erase("c", "1", "8"), f.Second}
			from := loaded(t, b, step{run, f.First}, step{purge, f.First}, step{run, f.Second})
			steps := []step{erasure, {verify, f.Second}, {run, f.Third}}
			once := restore(t, b, from).play(steps...)
			for i, c := range cutsOf(t, b, from, erasure) {
				if !tries(i) {
					continue
				}
				t.Run(fmt.Sprintf("%d-before-%s", i, path.Base(c.place)), func(t *testing.T) {
					if diff := restore(t, b, c.image).play(steps...).differsFrom(once); diff != "" {
						t.Errorf("after the erasure was repeated:\n%s", diff)
					}
				})
			}
			t.Run("next-run", func(t *testing.T) {
				interrupt(t, b, loaded(t, b, step{run, f.First}, erasure), step{run, f.Second}, f.Third)
			})
		})
	}
}
