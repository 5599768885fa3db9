package render

import (
	"fmt"
	"strings"
	"text/template"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/layout"
)

// operations are the functions by which a template asks the dialect for SQL. Each runs the template of its name.
func (r *Renderer) operations() template.FuncMap {
	pair := func(name string) func(left, right string) (string, error) {
		return func(left, right string) (string, error) {
			return r.set.Include(name, comparison{Left: left, Right: right})
		}
	}
	return template.FuncMap{
		"same":         r.same,
		"older":        r.older,
		"origin":       origin,
		"differs":      pair("differs"),
		"contains":     pair("contains"),
		"path_matches": pair("path_matches"),
		"matches":      pair("matches"),
		"function":     r.function,
		"file_range":   pair("file_range"),
		"replay_if":    pair("replay_if"),
		"parameter":    func(n int) (string, error) { return r.set.Include("parameter", n) },
		"fence":        func(keyword string) (string, error) { return r.set.Include("fence", keyword) },
		"fill":         func(w Work) (string, error) { return r.set.Include("fill", w) },
		"filled":       func(w Work) (string, error) { return r.set.Include("filled", w) },
		"add_to": func(w Work, columns layout.Lister, more ...string) (string, error) {
			return r.set.Include("add_to", addition{w, append(columns.Names(), more...)})
		},
		"look_up": r.lookUp,
		"delete_matching": func(table, source, on string) (string, error) {
			return r.set.Include("delete_matching", match{Table: table, Source: source, On: on})
		},
		"update_matching": func(table, source, on, set string) (string, error) {
			return r.set.Include("update_matching", match{Table: table, Source: source, On: on, Set: set})
		},
		"update_where": func(table, where, set string) (string, error) {
			return r.set.Include("update_where", match{Table: table, On: where, Set: set})
		},
		"delete_where": func(table, where string) (string, error) {
			return r.set.Include("delete_where", match{Table: table, On: where})
		},
		"upsert_matching": func(table, source, on, set, columns, values string) (string, error) {
			return r.set.Include("upsert_matching", match{Table: table, Source: source, On: on, Set: set, Columns: columns, Values: values})
		},
		"union":   func() (string, error) { return r.set.Include("union") },
		"entries": entries,
		"unless_there": func(keyword, table, on string) (string, error) {
			return r.set.Include("unless_there", match{Keyword: keyword, Table: table, On: on})
		},
		"sub":      r.subquery,
		"only_for": r.onlyFor,
		// No procedure holds a refresh's statements, so these are left out on every engine.
		"only_to_refill": layout.Mark(plan.Repairs.String()).Spelled,
	}
}

// onlyFor starts a statement that has nothing to do in a load of a narrower scope. A procedure's statements all run.
func (r *Renderer) onlyFor(name string) (string, error) {
	if _, ok := plan.ScopeNamed(name); !ok {
		return "", fmt.Errorf("there is no scope %q", name)
	}
	if r.dialect.Procedures {
		return "", nil
	}
	return layout.Mark(name).Spelled(), nil
}

// match is a table, and how its rows meet those of a source.
type match struct{ Keyword, Table, Source, On, Set, Columns, Values string }

// Unaliased is On for a statement in which the table cannot be called t.
func (m match) Unaliased() string {
	return respelled(m.On, map[string]string{"t.": m.Table + ".", "s.": m.Alias() + "."})
}

// Alias is then the source's, which must differ from the table's name.
func (m match) Alias() string {
	if strings.HasSuffix("."+m.Table, ".s") {
		return "_s"
	}
	return "s"
}

// entries is the condition on a table's rows in the ledger.
func entries(name string, conditions ...string) string {
	return strings.Join(append([]string{"table_name = " + name}, conditions...), " AND ")
}

type addition struct {
	Table   Work
	Columns []string
}

// subquery puts a template's query in brackets.
func (r *Renderer) subquery(name string, view any) (string, error) {
	query, err := r.set.Render(name, view)
	if query = strings.TrimSuffix(query, "\n"); strings.Contains(query, "\n") {
		query = "\n  " + strings.ReplaceAll(query, "\n", "\n  ") + "\n"
	}
	return layout.Block("(" + query + ")"), err
}

// Pair is two values that must agree. Unless they are Required, NULL agrees with NULL.
type Pair struct {
	Left, Right string
	Type        table.Type
	Required    bool
}

func pairs(ours Columns, left string, theirs Columns, right string) []Pair {
	all := make([]Pair, len(ours))
	for i, c := range ours {
		all[i] = Pair{left + "." + c.Name, right + "." + theirs[i].Name, c.Type, c.Required}
	}
	return all
}

func (r *Renderer) same(columns Columns, left, right string) (string, error) {
	return r.set.Include("paired", pairs(columns, left, columns, right))
}

// origin says that two rows came from one revision of a file. The right one may have the target's names for that.
func origin(left, right string, names ...Lineage) string {
	l := append(names, Lineage(table.DefaultLineage))[0]
	return fmt.Sprintf("%[1]s._file = %[2]s.%[3]s AND %[1]s._load_id = %[2]s.%[4]s", left, right, l.File, l.LoadID)
}

type comparison struct {
	Left, Right string
	Nullable    bool
}

// comparisons are the steps of an order, first to last.
type comparisons []comparison

// UpToNulls ends with the last step that may be NULL, and AfterNulls is the rest.
func (c comparisons) UpToNulls() comparisons {
	for len(c) > 0 && !c[len(c)-1].Nullable {
		c = c[:len(c)-1]
	}
	return c
}

func (c comparisons) AfterNulls() comparisons { return c[len(c.UpToNulls()):] }

func (c comparisons) Lefts() []string { return mapped(c, func(c comparison) string { return c.Left }) }
func (c comparisons) Rights() []string {
	return mapped(c, func(c comparison) string { return c.Right })
}

func (r *Renderer) older(left, right []Term) (string, error) {
	terms := make(comparisons, len(left))
	for i := range left {
		terms[i] = comparison{left[i].Value, right[i].Value, left[i].Nullable}
	}
	return r.set.Include("older", terms)
}

type lookUp struct {
	Table, Alias, On string
	// First is the first column of the table's index.
	First *Column
}

func (r *Renderer) lookUp(table, alias string, key Columns, more string) (string, error) {
	on, err := r.same(key, alias, "w")
	if err != nil {
		return "", err
	}
	if more != "" {
		on += " AND " + more
	}
	return r.set.Include("look_up", lookUp{table, alias, on, key[0]})
}
