package render

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/onceload/onceload/compiler/internal/expr"
	"github.com/onceload/onceload/compiler/internal/table"
)

// This file serves templates/shared/expressions.tmpl.

// Computation is an expression in SQL, and the column that it is for. Named means that the value has that name by itself.
type Computation struct {
	Name, Value string
	Named       bool
	Checks      []FailedCheck
	// Written is the expression as the spec has it, where the SQL is much longer.
	Written string
}

// FailedCheck is a condition under which there is no value, and the reason as a literal.
type FailedCheck struct{ When, Reason string }

// Operands is what the template of an operation takes. Inner is the First without its brackets.
type Operands struct {
	Of    *expr.Expr
	Args  []string
	Inner string
}

// First is the first of the Args.
func (o Operands) First() string { return o.Args[0] }

// Second is the second.
func (o Operands) Second() string { return o.Args[1] }

// printer spells trees. It keeps its errors.
type printer struct {
	r      *Renderer
	column func(expr.Ref) string
	// argument, if set, names the column that holds an aggregate's argument.
	argument func(*expr.Expr) string
	err      error
}

func (p *printer) computation(name string, result expr.Result) Computation {
	c := Computation{Name: p.r.dialect.Quote(name), Value: p.print(result.Value), Checks: p.checks(name, result.Checks)}
	c.Named = len(c.Checks) == 0 && result.Value.Form == expr.Column && (c.Value == c.Name || strings.HasSuffix(c.Value, "."+c.Name))
	return c
}

func (p *printer) checks(subject string, checks []expr.Check) (printed []FailedCheck) {
	for _, check := range checks {
		printed = append(printed, FailedCheck{p.print(check.When), p.r.dialect.Literal(subject + " " + check.Problem)})
	}
	return printed
}

func (p *printer) include(template string, view any) string {
	text, err := p.r.set.Include(template, view)
	p.err = errors.Join(p.err, err)
	return text
}

// binding says how tightly a node holds its operands.
func binding(e *expr.Expr) int {
	if e.Form == expr.Infix || e.Form == expr.Prefix && e.Text == "NOT" {
		if at := slices.IndexFunc([]string{"OR", "AND", "NOT", "", "||", "+ -", "* /"}, func(level string) bool {
			return slices.Contains(strings.Fields(level), e.Text)
		}); at >= 0 {
			return at
		}
	}
	const comparing, signed, whole = 3, 7, 8
	switch {
	case e.Form == expr.Prefix, e.Form == expr.Literal && e.Type.Kind != table.String && strings.HasPrefix(e.Text, "-"):
		return signed
	case e.Form == expr.Infix, e.Form == expr.Postfix, e.Form == expr.In, e.Form == expr.Between:
		return comparing
	}
	return whole
}

// operand has brackets unless it binds more tightly than its parent, or stands on the left of one that binds as tightly.
func (p *printer) operand(parent *expr.Expr, n int) string {
	e := parent.Args[n]
	own, outer := binding(e), binding(parent)
	switch compares := parent.Type.Kind == table.Boolean || parent.Text == "round_float"; {
	case e.Form == expr.Literal && e.Type.Kind == table.Float && compares, e.Form == expr.Literal && parent.Text == "round_float":
		return e.Text
	case parent.Form == expr.Operation && own == binding(&expr.Expr{}),
		parent.Form != expr.Operation && (own > outer || own == outer && n == 0 && parent.Form == expr.Infix && e.Type.Kind != table.Boolean),
		own == outer && e.Text == parent.Text && (e.Text == "AND" || e.Text == "OR"):
		return p.print(e)
	}
	return "(" + p.print(e) + ")"
}

func (p *printer) operands(e *expr.Expr) []string {
	args := make([]string, len(e.Args))
	for n := range args {
		args[n] = p.operand(e, n)
		if e.Type.Kind == table.Boolean && e.Form != expr.Postfix {
			args[n] = p.exactly(args[n], e.Args[n].Type)
		}
	}
	if e.Form == expr.Infix && p.outgrows(e.Type, e.Args...) {
		args[0] = p.cast(args[0], e.Type)
	}
	return args
}

// exactly keeps the spaces at the end of a text that is compared.
func (p *printer) exactly(value string, t expr.Type) string { return value + p.r.exact(t.Stored()) }

// outgrows reports whether a result needs the wide kind of decimal, in which the engine would not work it out by itself.
func (p *printer) outgrows(result expr.Type, args ...*expr.Expr) bool {
	d := p.r.dialect
	isWide := func(t expr.Type) bool { return d.ValueType(t.Stored()) == d.WideDecimals.Type }
	return d.WideDecimals != nil && isWide(result) && !slices.ContainsFunc(args, func(arg *expr.Expr) bool { return isWide(arg.Type) })
}

func (p *printer) call(e *expr.Expr) string {
	args := mapped(e.Args, p.print)
	if e.Text == "NULLIF" && e.Type.Kind == table.String && p.r.dialect.Exact != "" {
		return p.include("null_if", Operands{Args: []string{p.exactly(args[0], e.Type), p.exactly(args[1], e.Type)}, Inner: args[0]})
	}
	return p.r.dialect.Word(e.Text) + "(" + strings.Join(args, ", ") + ")"
}

func (p *printer) print(e *expr.Expr) string {
	switch e.Form {
	case expr.Column:
		return p.column(e.Ref)
	case expr.Literal:
		return p.literal(e)
	case expr.Infix:
		return strings.Join(p.operands(e), " "+e.Text+" ")
	case expr.Prefix:
		return strings.Replace(e.Text+" ", "- ", "-", 1) + p.operand(e, 0)
	case expr.Postfix:
		return p.operand(e, 0) + " " + e.Text
	case expr.In:
		args := p.operands(e)
		return args[0] + " " + e.Text + " (" + strings.Join(args[1:], ", ") + ")"
	case expr.Between:
		args := p.operands(e)
		return args[0] + " " + e.Text + " " + args[1] + " AND " + args[2]
	case expr.Case:
		return p.choice(e)
	case expr.Cast:
		return p.cast(p.print(e.Args[0]), e.Type)
	case expr.Call:
		return p.call(e)
	case expr.Aggregate:
		return p.aggregate(e)
	}
	return p.include("expr_"+e.Text, Operands{e, p.operands(e), p.print(e.Args[0])})
}

func (p *printer) cast(value string, to expr.Type) string {
	return "CAST(" + value + " AS " + p.r.dialect.ValueType(to.Stored()) + ")"
}

func (p *printer) literal(e *expr.Expr) string {
	quoted := p.r.dialect.Literal(e.Text)
	switch e.Type.Kind {
	case table.String:
		return quoted
	case table.Float, table.Date, table.Timestamp, table.Time:
		return p.cast(quoted, e.Type)
	case table.TimestampTZ:
		return p.cast(p.r.dialect.Literal(e.Text+"+00:00"), e.Type)
	}
	// An engine with two kinds of decimal has literals of neither.
	if e.IsLong() || e.Type.Kind == table.Decimal && p.r.dialect.WideDecimals != nil {
		return p.cast(quoted, e.Type)
	}
	return e.Text
}

func (p *printer) choice(e *expr.Expr) string {
	words, args := []string{"CASE"}, mapped(e.Args, p.print)
	for ; len(args) > 1; args = args[2:] {
		words = append(words, "WHEN", args[0], "THEN", args[1])
	}
	if len(args) == 1 {
		words = append(words, "ELSE", args[0])
	}
	return strings.Join(append(words, "END"), " ")
}

func (p *printer) aggregate(e *expr.Expr) string {
	if len(e.Args) == 0 {
		return e.Text + "(*)"
	}
	var arg string
	switch {
	case p.argument != nil:
		arg = p.argument(e.Args[0])
	case e.Type.Kind == table.String && binding(e.Args[0]) < binding(e):
		arg = "(" + p.print(e.Args[0]) + ")"
	default:
		arg = p.print(e.Args[0])
	}
	switch {
	case e.Text == expr.FloatSum:
		return p.include("expr_"+e.Text, Operands{Inner: arg})
	case e.Text == expr.CountDistinct:
		return "COUNT(DISTINCT " + p.exactly(arg, e.Args[0].Type) + ")"
	case e.Type.Kind == table.String:
		return p.include("extreme_text", Operands{Of: e, Inner: arg})
	case p.outgrows(e.Type, e.Args[0]):
		arg = p.cast(arg, e.Type)
	}
	return e.Text + "(" + arg + ")"
}

// Letters pairs each of some letters with its other case.
type Letters struct{ From, To string }

// letters covers the Latin, Greek, Cyrillic and Armenian alphabets, whose cases Unicode has long settled.
func letters(other func(rune) rune) func() Letters {
	return sync.OnceValue(func() (l Letters) {
		for _, block := range [][2]rune{{'A', 0x17f}, {0x1a0, 0x1b0}, {0x1cd, 0x233}, {0x386, 0x3ce}, {0x400, 0x586}, {0x1e00, 0x1eff}} {
			for r := block[0]; r <= block[1]; r++ {
				if other(r) != r {
					l.From, l.To = l.From+string(r), l.To+string(other(r))
				}
			}
		}
		return l
	})
}

var capitals, smallLetters = letters(unicode.ToLower), letters(unicode.ToUpper)
