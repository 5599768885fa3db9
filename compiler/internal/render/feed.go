package render

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
)

// Rename is an old name and a new one.
type Rename struct{ From, To string }

// Feed is the literal by which the ledger knows the table's markers.
func (t *Table) Feed() string { return t.r.dialect.Literal(t.Spec.Source.Markers) }

// ListedNames lists the names by which a marker may list the table.
func (t *Table) ListedNames() string { return t.r.literals(t.listedAs(t.Spec)) }

// FeedNames lists the names by which a marker may list any table that shares it.
func (t *Table) FeedNames() string {
	var names []string
	for _, peer := range t.r.feeds[t.Spec.Source.Markers] {
		names = append(names, t.listedAs(peer)...)
	}
	return t.r.literals(names)
}

// FeedRenames pairs the former names of the feed's tables with today's.
func (t *Table) FeedRenames() []Rename {
	var renames []Rename
	for _, peer := range t.r.feeds[t.Spec.Source.Markers] {
		for _, former := range t.listedAs(peer)[1:] {
			renames = append(renames, Rename{former, peer.Name})
		}
	}
	return renames
}

// listedAs keeps former names, since markers already written cannot change, unless another table has taken one.
func (t *Table) listedAs(spec *table.Table) []string {
	names := []string{spec.Name}
	for _, former := range spec.FormerNames {
		if !slices.ContainsFunc(t.r.feeds[spec.Source.Markers], func(peer *table.Table) bool { return peer.Name == former }) {
			names = append(names, former)
		}
	}
	return names
}
