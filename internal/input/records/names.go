package records

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// namer finds the declared fields among the names of a header or a schema.
type namer struct {
	needs    []manifest.Need
	declared map[string]bool
	// alike has the declared fields by their loose spelling.
	alike map[string][]string
}

func newNamer(src manifest.Source) namer {
	n := namer{needs: src.Needs, declared: map[string]bool{}, alike: map[string][]string{}}
	for _, field := range src.Fields {
		if loose := manifest.Loose(field.Name); loose != "" && !n.declared[field.Name] {
			n.alike[loose] = append(n.alike[loose], field.Name)
		}
		n.declared[field.Name] = true
	}
	return n
}

// respell gives the declared spelling to each name that only nearly matches a field, unless another matches it exactly.
// The names that it returns with an error are good enough to tell a header by.
func (n namer) respell(names []string, place string) (respelled []string, err error) {
	respelled = slices.Clone(names)
	taken := map[string]string{}
	for i, name := range names {
		if n.declared[name] {
			continue
		}
		alike := n.alike[manifest.Loose(name)]
		open := slices.DeleteFunc(slices.Clone(alike), func(field string) bool { return slices.Contains(names, field) })
		if len(open) == 0 || len(open) < len(alike) && n.oneColumn(alike) {
			continue
		}
		if other, twice := taken[open[0]]; twice {
			err = fmt.Errorf("%s: both %.80q and %.80q could be the field %q; name one of them in the column's `from`", place, other, name, open[0])
		} else if !n.oneColumn(open) {
			err = fmt.Errorf("%s: %.80q could be the field %s; spell it as one of them", place, name, quoteNames(open, " or "))
		}
		respelled[i], taken[open[0]] = open[0], name
	}
	return respelled, err
}

// oneColumn reports whether the fields are only one column's alternatives.
func (n namer) oneColumn(fields []string) bool {
	return len(fields) == 1 || slices.ContainsFunc(n.needs, func(need manifest.Need) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return !slices.Contains(need.Fields, field) })
	})
}

// lookAlikes marks the names that have the loose spelling of another. Extra keeps their NULLs,
// so that a field which is declared later cannot take its neighbour's value.
func lookAlikes(names []string) []bool {
	marks, first := make([]bool, len(names)), map[string]int{}
	for i, name := range names {
		if at, seen := first[manifest.Loose(name)]; seen {
			marks[i], marks[at] = true, true
		}
		first[manifest.Loose(name)] = i
	}
	return marks
}

// uniqueNames gives columns that have no name, or an undeclared one used before, a name by position.
func uniqueNames(names []string, declared map[string]bool, place string) ([]string, error) {
	unique := make([]string, len(names))
	taken := make(map[string]bool, len(names))
	for i, name := range names {
		if declared[name] && taken[name] {
			return names, errNamedTwice(place, name)
		}
		for name == "" || taken[name] {
			name = strings.TrimSpace(fmt.Sprintf("%s (column %d)", name, i+1))
		}
		unique[i], taken[name] = name, true
	}
	return unique, nil
}

func errNamedTwice(place, name string) error {
	return fmt.Errorf("%s: the field %q is named twice; remove or rename one of them", place, name)
}

func fieldNames(src manifest.Source) (names []string) {
	for _, field := range src.Fields {
		names = append(names, field.Name)
	}
	return names
}
