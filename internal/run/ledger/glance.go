package ledger

import (
	"context"
	"slices"

	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
)

// Glance is what one query tells of a project that is migrated, and that nobody is at work on.
type Glance struct {
	// Stamp changes whenever the lease is taken.
	Stamp string
	// Settled holds the entries of the tables on which no command has left anything open.
	Settled map[string]Table
}

type glanceQuery struct {
	Migrations []manifest.Migration
	Markers    bool
}

// TakeGlance needs no lease. It has no Stamp for any other project, or if the ledger cannot be read; the thorough way then says why.
func TakeGlance(ctx context.Context, s *database.Session, b *bundle.Bundle) Glance {
	marked := map[string]bool{}
	for _, t := range b.Tables {
		marked[t.Name] = t.Source.Markers != ""
	}
	query := glanceQuery{b.Dialect.Migrations, slices.ContainsFunc(b.Tables, func(t manifest.Table) bool { return marked[t.Name] })}
	g := Glance{Settled: map[string]Table{}}
	err := s.Each(ctx, database.Named("glance").On(query), func(scan database.Scan) error {
		var t Table
		var open, tried bool
		err := scan(&g.Stamp, &t.Name, &t.Landing, &t.Due, &t.LastLoad, &open, &tried)
		if !open && (!tried || !marked[t.Name]) {
			g.Settled[t.Name] = t
		}
		return err
	})
	if err != nil {
		return Glance{}
	}
	return g
}
