package compiler

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/dialect"
)

// IsReserved reports whether a spec's name needs quotes in the SQL of any of the dialects.
func IsReserved(name string, dialects ...string) bool {
	return slices.ContainsFunc(dialect.All, func(d *dialect.Dialect) bool { return slices.Contains(dialects, d.Name) && d.Quote(name) != name })
}
