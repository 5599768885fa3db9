package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// routines notes the functions and procedures that the SQL calls, so that a project gets only those.
type routines struct {
	sync.Mutex
	called map[string]bool
	// arguments numbers those of the function that is being defined.
	arguments map[string]string
}

// routine spells a function's name for a template that calls it.
func (r *Renderer) routine(name string) string {
	r.routines.Lock()
	defer r.routines.Unlock()
	if r.routines.called == nil {
		r.routines.called = map[string]bool{}
	}
	r.routines.called[name] = true
	return r.own(name)
}

// take returns the routines that were called since it last did.
func (r *routines) take() []string {
	r.Lock()
	defer r.Unlock()
	names := slices.Sorted(maps.Keys(r.called))
	r.called = nil
	return names
}

// newRoutines gives the definitions that known lacks, each after those that it calls, and adds them to known.
func (r *Renderer) newRoutines(known manifest.Checksums) (definitions []string, err error) {
	seen := map[string]bool{}
	var define func(names []string) error
	define = func(names []string) error {
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			sql, err := r.definition(name)
			if err == nil {
				err = define(r.routines.take())
			}
			if err != nil {
				return err
			}
			if sum := manifest.Checksum([]byte(sql)); known[name] != sum {
				known[name], definitions = sum, append(definitions, sql)
			}
		}
		return nil
	}
	err = define(r.routines.take())
	return definitions, err
}

func (r *Renderer) definition(name string) (string, error) {
	if r.dialect.Procedures && !r.set.Has("fn_"+name) {
		return r.set.Render("fn_on_table", name)
	}
	r.routines.arguments = nil
	sql, err := r.set.Render("fn_"+name, nil)
	if r.dialect.NumberedArguments {
		sql = respelled(sql, r.routines.arguments)
	}
	return sql, err
}

// Function is the head of a function that is written once for all dialects.
type Function struct {
	Name, Returns string
	Parameters    WorkColumns
}

// function takes each parameter as its name, or as its name and kind if it is not text.
func (r *Renderer) function(name string, returns table.Kind, parameters ...string) (string, error) {
	typeOf := func(kind table.Kind) string { return r.dialect.ValueType(table.Type{Kind: kind, Precision: 38}) }
	f := Function{Name: r.own(name), Returns: typeOf(returns)}
	r.routines.arguments = map[string]string{}
	for i, parameter := range parameters {
		name, kind, _ := strings.Cut(parameter, " ")
		f.Parameters = append(f.Parameters, WorkColumn{name, typeOf(cmp.Or(table.Kind(kind), table.String))})
		r.routines.arguments[name] = fmt.Sprint("$", i+1)
	}
	return r.set.Include("function", f)
}

// Definitions lists the parameters with their types.
func (f Function) Definitions() []string { return Work{Columns: f.Parameters}.Definitions() }

// Types lists those alone.
func (f Function) Types() []string {
	return mapped(f.Parameters, func(c WorkColumn) string { return c.Type })
}
