package runner

import (
	"context"
	"fmt"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/ledger"
)

// marker is a marker that has not counted yet. Its document is nil if it cannot be read.
type marker struct {
	path     string
	document []byte
}

// listMarkers gives the markers in the landing place, and whether each in the ledger has counted.
func (g *group) listMarkers(ctx context.Context, s *database.Session) (listed []landing.File, counted map[string]bool, err error) {
	store, err := g.Store(ctx)
	if err != nil {
		return nil, nil, err
	}
	if listed, _, err = store.List(ctx, g.markers, ""); err != nil {
		return nil, nil, err
	}
	known, err := ledger.Markers(ctx, s, g.markers)
	counted = map[string]bool{}
	for _, m := range known {
		counted[m.Path] = m.Counted
	}
	return listed, counted, err
}

func (g *group) readMarkers(ctx context.Context, s *database.Session) ([]marker, error) {
	if g.markers == "" {
		return nil, nil
	}
	listed, counted, err := g.listMarkers(ctx, s)
	if err != nil {
		return nil, err
	}
	var markers []marker
	for _, f := range listed {
		if counted[f.Path] {
			continue
		}
		document, err := readMarker(ctx, g.store, f)
		if err != nil {
			for _, l := range g.tables {
				l.summary.Failed = append(l.summary.Failed, FailedFile{f.Path, err.Error()})
			}
		}
		markers = append(markers, marker{f.Path, document})
	}
	return markers, nil
}

func readMarker(ctx context.Context, store *landing.Store, f landing.File) ([]byte, error) {
	content, err := store.Open(ctx, f)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return records.ReadMarker(content)
}

// countMarkers runs markers.sql, which is the same for every table of a feed.
func (g *group) countMarkers(ctx context.Context, s *database.Session, markers []marker) error {
	if g.markers == "" {
		return nil
	}
	t := g.tables[0].table
	if err := g.do(ctx, s, t, plan.StageMarkers); err != nil {
		return err
	}
	into := engine.Destination{Table: "onceload_stage_markers", Temporary: true, Columns: []string{"marker", "document"}}
	err := s.Insert(ctx, into, func(emit func(*engine.Row) error) error {
		for _, m := range markers {
			if err := emit(&engine.Row{Texts: [][]byte{[]byte(m.path), m.document}}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := g.do(ctx, s, t, plan.ListMarkers); err != nil {
		return err
	}
	if g.triesMarkers(s) {
		return g.runStep(ctx, s, t, plan.TryMarkers, manifest.TrialFeed(g.markers))
	}
	return g.do(ctx, s, t, plan.CountMarkers)
}

// triesMarkers reports whether markers must be counted apart, since no rollback will undo that.
func (g *group) triesMarkers(s *database.Session) bool {
	return g.options.DryRun && s.Stepwise()
}

func (g *group) reportMarkers(ctx context.Context, s *database.Session) error {
	if g.markers == "" {
		return nil
	}
	feed := g.markers
	if g.triesMarkers(s) {
		feed = manifest.TrialFeed(feed)
	}
	markers, err := ledger.Markers(ctx, s, feed)
	for _, m := range markers {
		if m.Incomplete() {
			g.warnAll(warnMarkerHeld, DescribeHold(m))
			break
		}
	}
	return err
}

// DescribeHold says what an incomplete marker waits for.
func DescribeHold(m ledger.Marker) string {
	if m.Unreadable {
		return fmt.Sprintf("marker %s cannot be read, and holds back all after it until it is mended", m.Path)
	}
	files := make([]string, len(m.WaitsFor))
	for i, l := range m.WaitsFor {
		files[i] = fmt.Sprintf("%s (%s of %s)", l.Path, console.Count(l.Rows, "row"), l.Table)
	}
	return fmt.Sprintf("marker %s is incomplete, and holds back all after it; it waits for %s", m.Path, console.Some(files))
}
