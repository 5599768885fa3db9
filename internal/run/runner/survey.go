package runner

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// A load is cut off after this much, so that a backfill commits as it goes and a later run resumes it.
const (
	loadBytes = 256 << 20
	loadFiles = 10_000
	// remoteLoadBytes is for files that a cluster reads.
	remoteLoadBytes = 64 << 30
)

// Survey is a table's files in the landing place, held against the ledger.
type Survey struct {
	// Known is the ledger, by path and revision.
	Known []ledger.File
	// Listed holds every path that the table's glob matches, and Waiting those without their ready file.
	Listed  map[string]landing.File
	Waiting []landing.File
	// New lists the files to load, by path: unknown, rewritten, or failed last time.
	New       []landing.File
	Rewritten []string
	// touched files get a new fingerprint: they have their old content, or were refused and are gone.
	touched []delivery
	// takes reports whether a path is in the window.
	takes func(path string) bool
	// failed holds the ledger's failures, by path.
	failed map[string]*ledger.File
	// mended entries are failures of a path that holds its loaded content again.
	mended []ledger.File
	// inDeltaTable is a listed file that belongs to one, if any does.
	inDeltaTable string
}

// Window narrows a survey.
type Window struct {
	// Files is a glob of the paths to consider; empty means all.
	Files string
	// Rehash reads every known file, whatever its fingerprint says.
	Rehash bool
}

// Survey lists a table's files and finds the new ones. A nil session stands for an empty ledger.
func (r *Runner) Survey(ctx context.Context, s *database.Session, t *manifest.Table, window Window) (*Survey, error) {
	return r.survey(ctx, t, window, func() ([]ledger.File, error) {
		if s == nil {
			return nil, nil
		}
		return ledger.Files(ctx, s, t.Name)
	})
}

func (r *Runner) survey(ctx context.Context, t *manifest.Table, window Window, known func() ([]ledger.File, error)) (*Survey, error) {
	store, err := r.Store(ctx)
	if err != nil {
		return nil, err
	}
	v := &Survey{}
	var ready, waiting []landing.File
	var listing errgroup.Group
	listing.Go(func() (err error) {
		ready, waiting, err = list(ctx, store, t)
		return err
	})
	v.Known, err = known()
	if err := cmp.Or(listing.Wait(), err); err != nil {
		return nil, err
	}
	loaded, failed := make(map[string]*ledger.File, len(v.Known)), map[string]*ledger.File{}
	for i := range v.Known {
		if f := &v.Known[i]; f.Status == ledger.Failed {
			failed[f.Path] = f
		} else {
			loaded[f.Path] = f
		}
	}
	v.Listed, v.Waiting, v.failed = make(map[string]landing.File, len(ready)), waiting, failed
	v.takes = window.over(t, ready)
	for _, f := range ready {
		if matches(t.Source.Markers, f.Path) {
			continue
		}
		if v.Listed[f.Path] = f; f.InDeltaTable && v.inDeltaTable == "" {
			v.inDeltaTable = f.Path
		}
		if !v.takes(f.Path) {
			continue
		}
		last := loaded[f.Path]
		switch {
		case last == nil:
			v.New = append(v.New, f)
		case !v.unchanged(ctx, store, f, *last, window.Rehash):
			v.New = append(v.New, f)
			if last.Live() {
				v.Rewritten = append(v.Rewritten, f.Path)
			}
		case failed[f.Path] != nil:
			v.mended = append(v.mended, *failed[f.Path])
		}
	}
	v.noteGone(loaded)
	return v, ctx.Err()
}

// list gives the files of all the table's sources, by path.
func list(ctx context.Context, store *landing.Store, t *manifest.Table) (ready, waiting []landing.File, err error) {
	for _, source := range t.AllSources() {
		its, held, err := store.List(ctx, source.Glob, source.ReadyFile)
		if err != nil {
			return nil, nil, err
		}
		ready, waiting = append(ready, its...), append(waiting, held...)
	}
	slices.SortStableFunc(ready, func(a, b landing.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(ready, func(a, b landing.File) bool { return a.Path == b.Path }), waiting, nil
}

// over widens the window to whole folders if they are snapshots, since a part alone would replace the table.
func (w Window) over(t *manifest.Table, files []landing.File) func(string) bool {
	if w.Files == "" {
		return func(string) bool { return true }
	}
	folders := map[string]bool{}
	for _, f := range files {
		if t.FolderSnapshots && matches(w.Files, f.Path) {
			folders[path.Dir(f.Path)] = true
		}
	}
	return func(name string) bool { return folders[path.Dir(name)] || matches(w.Files, name) }
}

// noteGone marks the refused snapshots that were removed or rewritten. Each load judges refused ones afresh, and would bring them back.
func (v *Survey) noteGone(newest map[string]*ledger.File) {
	for _, f := range v.Known {
		if f.Status != ledger.Refused || f.Fingerprint == manifest.Gone {
			continue
		}
		if _, listed := v.Listed[f.Path]; !listed || newest[f.Path].ID != f.ID || slices.Contains(v.Rewritten, f.Path) {
			v.touch(f, manifest.Gone)
		}
	}
}

func (v *Survey) touch(known ledger.File, fingerprint string) {
	now := known
	now.Fingerprint = fingerprint
	v.touched = append(v.touched, delivery{File: now, known: known})
}

// comings is the touched files that have gone or come back, which changes what a load decides.
func (v *Survey) comings() []delivery {
	return slices.DeleteFunc(slices.Clone(v.touched), func(d delivery) bool {
		return d.Fingerprint != manifest.Gone && d.known.Fingerprint != manifest.Gone
	})
}

// Hashing this much again in each run costs less than the statements that would spare it, where those are slow.
const (
	rehashedFiles = 20
	rehashedBytes = 16 << 20
)

// toRefresh is the touched files whose fingerprints are worth storing.
func (v *Survey) toRefresh(s *database.Session) []delivery {
	var size int64
	for _, d := range v.touched {
		size += d.Size
	}
	if s.CommitsOnDDL() && len(v.touched) <= rehashedFiles && size <= rehashedBytes {
		return v.comings()
	}
	return v.touched
}

func (r *Runner) refresh(ctx context.Context, s *database.Session, t *manifest.Table, touched []delivery) error {
	if len(touched) == 0 {
		return nil
	}
	if err := r.stage(ctx, s, t, plan.Clean, touched); err != nil {
		return err
	}
	return r.enter(ctx, s, t, plan.Refresh)
}

// lookForRefused comes before a replay, which needs no landing place. A file that cannot be seen is gone until a run finds it.
func (r *Runner) lookForRefused(ctx context.Context, s *database.Session, t *manifest.Table, known []ledger.File) error {
	if r.Landing == manifest.StagePlace || !slices.ContainsFunc(known, func(f ledger.File) bool { return f.Status == ledger.Refused }) {
		return nil
	}
	v, err := r.survey(ctx, t, Window{}, func() ([]ledger.File, error) { return known, nil })
	if err != nil {
		v = &Survey{Known: known}
		v.noteGone(nil)
	}
	return r.refresh(ctx, s, t, v.comings())
}

func matches(glob, name string) bool { return glob != "" && doublestar.MatchUnvalidated(glob, name) }

func (v *Survey) unchanged(ctx context.Context, store *landing.Store, f landing.File, last ledger.File, rehash bool) bool {
	if !rehash && f.Fingerprint != "" && f.Fingerprint == last.Fingerprint {
		return true
	}
	// A file that cannot be read counts as changed, so that its load fails and says why.
	if !holds(ctx, store, f, last.Hash) {
		return false
	}
	if f.Fingerprint != last.Fingerprint {
		v.touch(last, f.Fingerprint)
	}
	return true
}

func holds(ctx context.Context, store *landing.Store, f landing.File, hash string) bool {
	if stamp, stamped := strings.CutPrefix(hash, byStamp); stamped {
		return stamp == f.Fingerprint
	}
	found, err := store.Hash(ctx, f)
	return err == nil && found == hash
}

// batches cuts the new files into loads. The parts of a snapshot stay together, or readers would see half of it.
// A dry run has only one, since it applies nothing that a second could be held against.
func (v *Survey) batches(t *manifest.Table, mostBytes int64, dryRun bool) [][]landing.File {
	var batches [][]landing.File
	var size int64
	start := 0
	for i, f := range v.New {
		full := !dryRun && i > start && (size+f.Size > mostBytes || i-start >= loadFiles)
		if full && (!t.FolderSnapshots || !sharesFolder(v.New[start:i], v.New[i:])) || i-start == manifest.FilesPerLoad-1 {
			batches, start, size = append(batches, v.New[start:i]), i, 0
		}
		size += f.Size
	}
	if start < len(v.New) {
		batches = append(batches, v.New[start:])
	}
	return batches
}

// sharesFolder looks beyond the neighbours, since a subfolder's files can sort among a folder's own.
func sharesFolder(before, after []landing.File) bool {
	folders := map[string]bool{path.Dir(before[len(before)-1].Path): true}
	if folders[path.Dir(after[0].Path)] {
		return true
	}
	for _, f := range before {
		folders[path.Dir(f.Path)] = true
	}
	return slices.ContainsFunc(after, func(f landing.File) bool { return folders[path.Dir(f.Path)] })
}
