package render

import "github.com/onceload/onceload/compiler/internal/table"

// Term is one step in the order of a key's versions.
type Term struct {
	Value    string
	Nullable bool
}

// position is the order of versions as read from an alias with these lineage names. place has the file's place in the plan.
// It uses the load for the revision: a path's revisions arrive in order, each in a load of its own.
func (m *model) position(row, place string, l Lineage) []Term {
	var terms []Term
	if m.Planned() {
		terms = append(terms, Term{Value: place + "_place"})
	}
	if m.Source.Markers == "" {
		for _, c := range m.order {
			if c.Name == table.LoadID {
				terms = append(terms, Term{Value: row + l.LoadID})
			} else {
				terms = append(terms, Term{row + c.Sorted(), !c.Required})
			}
		}
		if places := m.places(row + l.File); places != nil {
			place, _ := m.r.set.Include("source_place", places) // copy.sql reports any error
			terms = append(terms, Term{Value: place})
		}
		terms = append(terms, Term{Value: row + l.File})
	}
	if m.Write != table.Overwrite {
		terms = append(terms, Term{Value: row + l.LoadID})
	}
	return append(terms, Term{Value: row + l.Row})
}

// plain is the lineage of every table but the target and its history.
var plain = Lineage(table.DefaultLineage)

// Ranking orders the Rows that meet Where, within each value of Per.
type Ranking struct {
	Rows, Where string
	Per         []string
	Position    []Term
}

// Among ranks other rows in the same way.
func (r Ranking) Among(rows string) Ranking { return Ranking{rows, "", r.Per, r.Position} }

const valid = "_reason IS NULL"

// ranking orders the versions that agree in the key and in more columns.
func (m *model) ranking(rows, where string, more ...string) Ranking {
	return Ranking{rows, where, append(mapped(m.key, (*Column).Sorted), more...), m.position("", "", plain)}
}
