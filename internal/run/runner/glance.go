package runner

import (
	"context"
	"slices"

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// Where a lease stands in for locks, taking it is a commit. So a run first looks without it, and an idle one only reads.

// glimpse is what a run saw of a table without the lease. Its files are read when they are first needed.
type glimpse struct {
	read        bool
	files       []ledger.File
	planChanged bool
}

// glance concludes the groups that have nothing to do, up to the first that has, and gives the rest.
// It reports whether the run now has the lease on a project that needs no catching up.
func (r *Runner) glance(ctx context.Context, s *database.Session, groups []*group) (rest []*group, caughtUp bool, err error) {
	if !s.CommitsOnDDL() || !r.Bundle.HasPlan() || r.Landing == manifest.StagePlace {
		return groups, false, nil
	}
	seen := ledger.TakeGlance(ctx, s, r.Bundle)
	if seen.Stamp == "" {
		return groups, false, nil
	}
	for _, g := range groups {
		g.see(seen)
	}
	for len(groups) > 0 && groups[0].idles(ctx, s) {
		groups[0].fail(groups[0].conclude(ctx, s))
		groups = groups[1:]
	}
	if len(groups) == 0 {
		return nil, true, nil
	}
	if caughtUp, err = s.ResumeLease(ctx, seen.Stamp); !caughtUp {
		for _, g := range groups {
			g.see(ledger.Glance{})
		}
	}
	return groups, caughtUp, err
}

func (g *group) see(seen ledger.Glance) {
	g.settled = seen.Settled
	for _, l := range g.tables {
		var settled bool
		l.glimpse = nil
		if l.entry, settled = seen.Settled[l.table.Name]; settled {
			l.glimpse = &glimpse{}
		}
	}
}

// idles reports whether there is surely nothing to do. An error is left for the load to meet again.
func (g *group) idles(ctx context.Context, s *database.Session) bool {
	for _, t := range g.members() {
		if _, settled := g.settled[t.Name]; !settled {
			return false
		}
	}
	return g.markersCounted(ctx, s) && !slices.ContainsFunc(g.tables, func(l *loader) bool { return !l.idles(ctx, s, g.options.Window) })
}

func (g *group) markersCounted(ctx context.Context, s *database.Session) bool {
	if g.markers == "" {
		return true
	}
	listed, counted, err := g.listMarkers(ctx, s)
	for _, done := range counted {
		if !done {
			return false
		}
	}
	return err == nil && !slices.ContainsFunc(listed, func(f landing.File) bool { return !counted[f.Path] })
}

func (l *loader) idles(ctx context.Context, s *database.Session, window Window) bool {
	if l.checkLanding(l.entry) != nil {
		return false
	}
	v, err := l.Runner.survey(ctx, l.table, window, func() ([]ledger.File, error) { return l.known(ctx, s) })
	l.survey = v
	return err == nil && len(v.New)+len(v.mended)+len(v.toRefresh(s)) == 0 && !l.glimpse.planChanged && !l.moved()
}

// known gives the files that the ledger has.
func (l *loader) known(ctx context.Context, s *database.Session) (_ []ledger.File, err error) {
	seen := l.glimpse
	switch {
	case seen == nil:
		return l.files(ctx, s, l.table, l.copied)
	case seen.read:
	case l.table.Has("_plan"):
		seen.files, seen.planChanged, err = ledger.FilesAndPlan(ctx, s, l.table.Name)
	default:
		seen.files, err = ledger.Files(ctx, s, l.table.Name)
	}
	seen.read = err == nil
	return seen.files, err
}
