package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Claim gives the paths that match Glob to the source at Place, counted from 0. One without a Glob takes every path.
type Claim struct {
	Glob  string `json:"glob,omitempty"`
	Place int    `json:"place"`
}

// SourceRemoved is the ledger's note on the files of a source that the spec no longer has.
const SourceRemoved = "its source was removed"

// AllSources lists the table's sources in their order.
func (t *Table) AllSources() []*Source {
	if len(t.Sources) == 0 {
		return []*Source{&t.Source}
	}
	sources := make([]*Source, len(t.Sources))
	for i := range t.Sources {
		sources[i] = &t.Sources[i]
	}
	return sources
}

// SourceOf finds a file's source, as the generated SQL does.
func (t *Table) SourceOf(path string) *Source {
	for _, claim := range t.Claims {
		if claim.Glob == "" || doublestar.MatchUnvalidated(claim.Glob, path) {
			return &t.Sources[claim.Place]
		}
	}
	return &t.Source
}

// Matching lists the sources whose globs match a path today.
func (t *Table) Matching(path string) []*Source {
	return slices.DeleteFunc(t.AllSources(), func(s *Source) bool { return !doublestar.MatchUnvalidated(s.Glob, path) })
}

// Contest says why a path has no one source, if it has none.
func (t *Table) Contest(path string) string {
	if len(t.Sources) == 0 {
		return ""
	}
	if rivals := t.Matching(path); len(rivals) > 1 {
		return fmt.Sprintf("the sources %s and %s both match it; narrow the path of one", rivals[0].Name, rivals[1].Name)
	}
	return ""
}

// Globs words the paths of all the sources.
func (t *Table) Globs() string {
	var globs []string
	for _, s := range t.AllSources() {
		globs = append(globs, s.Glob)
	}
	return strings.Join(globs, " or ")
}

// HasHeaders reports whether the missing-field rule applies to any source.
func (t *Table) HasHeaders() bool { return slices.ContainsFunc(t.AllSources(), (*Source).HasHeaders) }
