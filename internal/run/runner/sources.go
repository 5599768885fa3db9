package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// strays picks the retained files that one source read, and that the path of another now matches.
// Replayed from raw, they would get the wrong source's constants and conditions.
func strays(ctx context.Context, s *database.Session, t *manifest.Table, files []ledger.File) ([]ledger.File, error) {
	if len(t.Sources) == 0 {
		return nil, nil
	}
	tags := map[int64]string{}
	err := s.Each(ctx, database.Named("list_path_values", t.Name), func(scan database.Scan) error {
		var id int64
		var values string
		err := scan(&id, &values)
		_, rest, _ := strings.Cut(values, "/@=")
		tags[id], _, _ = strings.Cut(rest, "/")
		return err
	})
	return having(files, func(f ledger.File) bool {
		tag, published := tags[f.ID]
		now := t.Matching(f.Path)
		return published && f.Live() && !f.Purged && len(now) == 1 && now[0].Tag != tag
	}), err
}

// findStrays looks for them in the landing place, and gives up those that are missing if it may.
func (r *Runner) findStrays(ctx context.Context, s *database.Session, t *manifest.Table, known []ledger.File) (found []delivery, givenUp []ledger.File, err error) {
	moved, err := strays(ctx, s, t, known)
	if err != nil {
		return nil, nil, err
	}
	found, missing, err := r.findAgain(ctx, t, moved)
	if err == nil && len(missing) > 0 && !r.SkipMissing {
		err = fmt.Errorf("another source than the one that read them now matches %s, and %s no longer has them as they were loaded; "+
			"put them back, give each source its former path, or add --skip-missing to replay --reread or migrate to go on without their rows", console.Some(pathsOf(missing)), r.Place())
	}
	return found, missing, err
}

// refuseStrays stops a replay that has not read them again.
func (r *Runner) refuseStrays(ctx context.Context, s *database.Session, t *manifest.Table) error {
	if len(t.Sources) == 0 {
		return nil
	}
	known, err := ledger.FilesWithDrafts(ctx, s, t.Name)
	if err == nil {
		known, err = strays(ctx, s, t, known)
	}
	if err != nil || len(known) == 0 {
		return err
	}
	return fmt.Errorf("another source than the one that read them now matches %s; run onceload replay %s first, with those files in the landing place",
		console.Some(pathsOf(known)), t.Name)
}

// warnOfSources tells of the listed files that no run will take as the spec has it.
func (l *loader) warnOfSources(files []ledger.File) {
	var contested, withdrawn []string
	for _, f := range files {
		if _, listed := l.survey.Listed[f.Path]; !listed {
			continue
		}
		if contest := l.table.Contest(f.Path); contest != "" && f.Live() {
			contested = append(contested, fmt.Sprintf("%s (%s)", f.Path, contest))
		} else if f.Note == manifest.SourceRemoved {
			withdrawn = append(withdrawn, f.Path)
		}
	}
	if len(contested) > 0 {
		l.warn(warnTwoSources, "loaded, but could not be read again: %s", console.Some(slices.Compact(contested)))
	}
	if len(withdrawn) > 0 {
		l.warn(warnSourceRemoved, "withdrawn when their source was removed, so not in the table: %s; onceload reload %s --files GLOB takes them back",
			console.Some(slices.Compact(withdrawn)), l.table.Name)
	}
}
