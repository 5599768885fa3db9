package status

import (
	"context"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/runner"
)

// FindUnmatched adds the files that no table of the project reads. A role may be allowed to list
// only its tables' folders, so a listing that fails is noted and the rest of the status stands.
func (s *Status) FindUnmatched(ctx context.Context, r *runner.Runner) error {
	s.UnmatchedFiles = []string{}
	if r.Landing == manifest.StagePlace {
		s.Unlisted = "onceload does not list a stage; give its URL as --landing"
		return nil
	}
	store, err := r.Store(ctx)
	if err != nil {
		return err
	}
	files, _, err := store.List(ctx, "**", "")
	if err != nil {
		s.Unlisted = err.Error()
		return ctx.Err()
	}
	globs := slices.Clone(r.Bundle.Ignore)
	var readyFiles []string
	for _, t := range r.Bundle.Tables {
		for _, source := range t.AllSources() {
			globs, readyFiles = append(globs, source.Glob, source.Markers), append(readyFiles, source.ReadyFile)
		}
	}
	for _, f := range files {
		matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, f.Path) }
		if !slices.Contains(readyFiles, path.Base(f.Path)) && !slices.ContainsFunc(globs, matches) {
			s.UnmatchedFiles = append(s.UnmatchedFiles, f.Path)
		}
	}
	return nil
}
