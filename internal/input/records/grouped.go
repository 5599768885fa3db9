package records

import (
	"bytes"
	"regexp"
	"slices"
)

var twoWayNumber = regexp.MustCompile(`^ *[+-]?[1-9][0-9]{0,2}[.][0-9]{3} *$`)

// settle spells 1.234 so that the SQL can tell a stored number from text with a thousands mark. Neither ending changes its value.
func settle(value []byte, stored bool) []byte {
	switch {
	case !twoWayNumber.Match(value):
		return value
	case stored:
		return slices.Concat(value, []byte("0"))
	}
	return slices.Concat(bytes.TrimSpace(value), []byte("e0"))
}
