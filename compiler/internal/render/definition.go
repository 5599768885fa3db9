package render

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/compiler/internal/expr"
	"github.com/onceload/onceload/compiler/internal/table"
)

// plainEnough is by how many characters SQL can outgrow its expression and still be read at a glance.
const plainEnough = 60

// Definition is a derived table as one SELECT.
type Definition struct {
	Columns []Computation
	From    Input
	Lookups []Lookup
	Where   *Computation
	// Places are those of the columns that it groups by.
	Places []string

	scope   expr.Scope
	results []expr.Result
}

// Input is a table that is read. Its spec notes changes in Touched, by the Unit.
type Input struct {
	Table, Alias, Touched string
	Unit                  Columns
	Soft                  bool
	// Parent is set for the child of a table with soft deletes.
	Parent    string
	ParentKey Columns
}

// Lookup finds a row of its Input. Touches pairs a row s with the note q that the row which it finds has changed.
type Lookup struct {
	Input          Input
	Match, Touches []Pair
	Interval       string
}

func (m *model) input(name, alias string) Input {
	in := m.r.inputs[name]
	input := Input{
		Table: m.r.nameOf(in.Spec, in.Role), Alias: m.r.dialect.Quote(alias), Touched: m.r.nameOf(in.Spec, table.Touched),
		Unit: m.allBare(in.Spec.Unit()), Soft: in.Spec.SoftDeletes,
	}
	if input.Soft && in.Role != table.Target {
		input.Parent, input.ParentKey = m.r.nameOf(in.Spec, table.Target), input.Unit
	}
	return input
}

func (m *model) lookup(join table.Joined) Lookup {
	quote, other := m.r.dialect.Quote, m.r.inputs[join.Table]
	l := Lookup{Input: m.input(join.Table, join.Name)}
	if join.AsOf != "" {
		l.Input.Table, l.Input.Soft = m.r.nameOf(other.Spec, table.History), false
	}
	for n, key := range other.Key {
		ours := quote(join.Match[slices.IndexFunc(join.Match, func(m table.Match) bool { return m.Theirs == key.Name })].Ours)
		exact := m.r.exact(key.Type)
		l.Match = append(l.Match, Pair{l.Input.Alias + "." + quote(key.Name) + exact, quote(m.Derived.From) + "." + ours + exact, key.Type, key.Required})
		if n < len(l.Input.Unit) {
			l.Touches = append(l.Touches, Pair{"q." + carried(n+1), "s." + ours, key.Type, key.Required})
		}
	}
	return l
}

// qualifying prints a column after its table's or its lookup's name.
func (r *Renderer) qualifying() *printer {
	return &printer{r: r, column: func(ref expr.Ref) string { return r.dialect.Quote(ref.From) + "." + r.dialect.Quote(ref.Name) }}
}

func (m *model) definition() (Definition, error) {
	d, p := Definition{From: m.input(m.Derived.From, m.Derived.From), scope: expr.ScopeOf(m.Derived, m.r.inputs)}, m.r.qualifying()
	// The spec's validation has found any mistake, so one here is onceload's own.
	var mistakes []error
	compiled := func(result expr.Result, err *expr.Error) expr.Result {
		if err != nil {
			mistakes = append(mistakes, err)
			return expr.Result{Value: &expr.Expr{}}
		}
		return result
	}
	for i, c := range m.Columns {
		d.results = append(d.results, compiled(d.scope.Derived(m.Table, c)))
		column := p.computation(c.Name, d.results[i])
		if len(column.Value) > len(c.Expr)+plainEnough {
			column.Written = strings.Join(strings.Fields(c.Expr), " ")
		}
		if d.Columns = append(d.Columns, column); m.Derived.Grouped && slices.Contains(m.Key, c.Name) {
			d.Places = append(d.Places, strconv.Itoa(i+1))
		}
	}
	for _, join := range m.Derived.Lookups {
		l := m.lookup(join)
		if join.AsOf != "" {
			l.Interval = p.print(compiled(d.scope.Interval(join)).Value)
		}
		d.Lookups = append(d.Lookups, l)
	}
	if m.Derived.Where != "" {
		d.Where = new(p.computation("where", compiled(expr.Condition(m.Derived.Where, d.scope))))
	}
	return d, errors.Join(append(mistakes, p.err)...)
}

// Dynamic is a table that the engine keeps up by itself.
type Dynamic struct {
	Target, Comment string
	Lag             int64
	Definition      Definition
}

func (r *Renderer) isDynamic(spec *table.Table) bool {
	return spec != nil && spec.Derived != nil && spec.Derived.TargetLag != nil && r.dialect.DynamicTables
}

func (m *model) dynamic() (Dynamic, error) {
	d, err := m.definition()
	return Dynamic{m.target, m.Description, *m.Derived.TargetLag, d}, err
}
