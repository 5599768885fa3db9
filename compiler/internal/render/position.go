package render

import (
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

// Term is one step in the order of a key's versions.
type Term struct {
	Value    string
	Nullable bool
}

// Position is the order of versions as read from a work or helper table.
// place is the alias that has the file's place in the plan.
func (t *Table) Position(alias, place string) []Term {
	return t.position(dot(alias), dot(place), Lineage(table.DefaultLineage))
}

// StoredPosition is the same order as read from the target.
func (t *Table) StoredPosition(alias, place string) []Term {
	return t.position(dot(alias), dot(place), t.Lineage)
}

func dot(alias string) string {
	if alias == "" {
		return ""
	}
	return alias + "."
}

// position uses the load for the revision: a path's revisions arrive in order, each in a load of its own.
func (t *Table) position(row, place string, l Lineage) []Term {
	var terms []Term
	if t.Spec.Planned() {
		terms = append(terms, Term{Value: place + "_place"})
	}
	if t.Spec.Source.Markers == "" {
		for _, c := range t.Order {
			if c.Name == table.LoadID {
				terms = append(terms, Term{Value: row + l.LoadID})
			} else {
				terms = append(terms, Term{row + c.Sorted(), !c.Required})
			}
		}
		terms = append(terms, Term{Value: row + l.File})
	}
	if !t.Spec.Planned() {
		terms = append(terms, Term{Value: row + l.LoadID})
	}
	return append(terms, Term{Value: row + l.Row})
}

// Ranking picks the newest of Rows for each value of Per.
type Ranking struct {
	Rows     string
	Per      []string
	Position []Term
}

// Winners ranks each key's versions.
func (t *Table) Winners(rows string) Ranking {
	if t.SplitDeletes() {
		return t.WinnersPer(rows, "_is_delete")
	}
	return t.WinnersPer(rows)
}

// WinnersPer ranks the versions that agree in the key and in more columns.
func (t *Table) WinnersPer(rows string, more ...string) Ranking {
	var per []string
	for _, c := range t.Key {
		per = append(per, c.Sorted())
	}
	return Ranking{rows, append(per, more...), t.Position("", "")}
}

// Origin is where a row came from, and the alias of a work table that is joined on it.
type Origin struct{ File, LoadID, Joined string }

// Origin reads a row's origin from the target or its history.
func (t *Table) Origin(alias string, joined ...string) Origin {
	return Origin{dot(alias) + t.Lineage.File, dot(alias) + t.Lineage.LoadID, strings.Join(joined, "")}
}

// Own reads a row's origin from a helper table.
func (t *Table) Own(alias string, joined ...string) Origin {
	return Origin{dot(alias) + "_file", dot(alias) + table.LoadID, strings.Join(joined, "")}
}

type sameRows struct {
	Columns     Columns
	Left, Right string
}

func (r *Renderer) same(columns Columns, left, right string) (string, error) {
	return r.set.Include("same", sameRows{columns, left, right})
}

type comparison struct {
	Left, Right string
	Nullable    bool
}

func (r *Renderer) older(left, right []Term) (string, error) {
	terms := make([]comparison, len(left))
	for i := range left {
		terms[i] = comparison{left[i].Value, right[i].Value, left[i].Nullable}
	}
	return r.set.Include("older", terms)
}
