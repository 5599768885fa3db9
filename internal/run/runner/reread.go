package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// rereadAll reads again every loaded file that is still there, and gives the purged ones that stay so.
// It insists only on those that the table draws on and that can be put back.
func (r *Runner) rereadAll(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, known []ledger.File) ([]ledger.File, error) {
	// Load 0 is the rows of an adopted table, which no file has.
	found, missing, err := r.findAgain(ctx, t, having(known, func(f ledger.File) bool { return f.Live() && f.LoadID > 0 }))
	if err != nil {
		return nil, err
	}
	lost, err := strays(ctx, s, t, missing)
	if err != nil {
		return nil, err
	}
	replaced := replacedAmong(known)
	lost = append(lost, r.outOfReach(t, missing, replaced)...)
	missing = having(missing, func(f ledger.File) bool { return f.Purged })
	givenUp, err := r.insist(missing, func(f ledger.File) bool { return f.Status == ledger.Merged && !replaced(f) })
	if err != nil {
		return nil, err
	}
	left := missing[len(givenUp):]
	if r.SkipMissing {
		givenUp = append(givenUp, lost...)
	}
	return left, r.reread(ctx, s, t, loadID, found, givenUp)
}

// rereadPurged reads a rebuild's purged files again, and its strays. Whether it needs a superseded snapshot is for the plan to say.
func (r *Runner) rereadPurged(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, known []ledger.File) error {
	found, missing, err := r.findAgain(ctx, t, having(known, func(f ledger.File) bool { return f.Live() && f.Purged }))
	if err != nil {
		return err
	}
	planned := t.Has("_plan") && r.Bundle.HasPlan()
	givenUp, err := r.insist(missing, func(f ledger.File) bool { return f.Status == ledger.Merged || !planned })
	if err != nil {
		return err
	}
	moved, lost, err := r.findStrays(ctx, s, t, known)
	if err != nil {
		return err
	}
	return r.reread(ctx, s, t, loadID, append(found, moved...), append(givenUp, lost...))
}

// checkRereads finds the purged files of a rebuild before a migration that cannot be undone empties the table.
// It cannot look for those of a table that has since been renamed, and leaves the migration to refuse them.
func (r *Runner) checkRereads(ctx context.Context, s *database.Session, m manifest.Migration) error {
	if len(m.Rebuilds) == 0 {
		return nil
	}
	promise := r.rereadPromise()
	for _, name := range m.Rebuilds {
		tables, unknown := r.Bundle.Select(name)
		if unknown != nil {
			promise = ""
			continue
		}
		known, err := ledger.Files(ctx, s, name)
		if err != nil {
			return err
		}
		// The migration judges replaced revisions itself, unless format 1 wrote it.
		replaced := replacedAmong(known)
		needed := having(known, func(f ledger.File) bool { return f.Live() && f.Purged && (!replaced(f) || len(m.Statements) == 0) })
		_, missing, err := r.findAgain(ctx, tables[0], needed)
		if err == nil {
			_, err = r.insist(missing, func(ledger.File) bool { return true })
		}
		if err != nil {
			return err
		}
	}
	return s.Set(ctx, "rereads", promise)
}

// rereadPromise tells a migration that purged files will be read again, and whether it may go on without some.
func (r *Runner) rereadPromise() string {
	if r.SkipMissing {
		return "or skip"
	}
	return "yes"
}

func having(files []ledger.File, wanted func(ledger.File) bool) []ledger.File {
	return slices.DeleteFunc(slices.Clone(files), func(f ledger.File) bool { return !wanted(f) })
}

func pathsOf(files []ledger.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return slices.Compact(paths)
}

// replacedAmong tells the revisions that a later one has taken the place of, so that they cannot be put back.
func replacedAmong(known []ledger.File) func(ledger.File) bool {
	newest := map[string]int64{}
	for _, f := range known {
		if f.Status == ledger.Merged || f.Status == ledger.Superseded {
			newest[f.Path] = f.Revision
		}
	}
	return func(f ledger.File) bool { return f.Revision < newest[f.Path] }
}

// insist refuses to go on without the missing files that are needed. With SkipMissing it gives them all up instead.
func (r *Runner) insist(missing []ledger.File, needed func(ledger.File) bool) (givenUp []ledger.File, err error) {
	if r.SkipMissing {
		return missing, nil
	}
	if missing = having(missing, needed); len(missing) > 0 {
		return nil, fmt.Errorf("purged files are not in %s with the content that was loaded: %s; "+
			"put them back, or add --skip-missing to go on without their rows", r.Place(), console.Some(pathsOf(missing)))
	}
	return nil, nil
}

var asGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// findAgain looks for loaded files in the landing place, with the content that they had. Today's spec need not match their paths.
func (r *Runner) findAgain(ctx context.Context, t *manifest.Table, files []ledger.File) (found []delivery, missing []ledger.File, err error) {
	if len(files) == 0 || r.Landing == manifest.StagePlace {
		return nil, files, nil
	}
	store, err := r.Store(ctx)
	if err != nil {
		return nil, nil, err
	}
	listed := map[string]landing.File{}
	list := func(glob string) error {
		there, _, err := store.List(ctx, glob, "")
		for _, f := range there {
			listed[f.Path] = f
		}
		return err
	}
	for _, source := range t.AllSources() {
		if err := list(source.Glob); err != nil {
			return nil, nil, err
		}
	}
	for _, f := range files {
		if len(t.Matching(f.Path)) == 0 && f.LoadID > 0 {
			if err := list(asGlob.Replace(f.Path)); err != nil {
				return nil, nil, err
			}
		}
		if source, there := listed[f.Path]; there && holds(ctx, store, source, f.Hash) {
			found = append(found, delivery{source: source, known: f})
		} else {
			missing = append(missing, f)
		}
	}
	return found, missing, ctx.Err()
}

// reread puts known files' rows in raw under the load's ids, and withdraws those that are given up.
func (r *Runner) reread(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, files []delivery, givenUp []ledger.File) error {
	if len(files)+len(givenUp) == 0 {
		return nil
	}
	if err := r.readAgain(ctx, s, t, loadID, files); err != nil {
		return err
	}
	for _, f := range givenUp {
		r.Report.Warn(fmt.Sprintf("%s: going on without %s, revision %d", t.Name, f.Path, f.Revision))
		files = append(files, delivery{File: ledger.File{Path: f.Path, Note: "purged and gone"}, known: f})
	}
	return r.restate(ctx, s, t, files)
}

func (r *Runner) readAgain(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, files []delivery) error {
	if err := r.stream(ctx, s, t, loadID, files); err != nil {
		return err
	}
	for _, f := range files {
		if f.Note == "" && f.Hash != f.known.Hash && !strings.HasPrefix(f.known.Hash, byStamp) {
			f.Note = "it changed while it was read"
		}
		if f.Note != "" {
			return fmt.Errorf("%s: %s", f.Path, f.Note)
		}
	}
	return nil
}
