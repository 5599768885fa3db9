package sqlcheck

import (
	"iter"
	"strings"
)

// linePairs holds the lines of some shapes, each with the one before it. Tables that differ in the number, order and types
// of their columns have shapes of their own, but few lines of their own. Unlike an equal shape, known lines prove nothing.
type linePairs map[[2]string]bool

func (known linePairs) add(shape string) {
	for pair := range pairsOf(shape) {
		known[pair] = true
	}
}

func (known linePairs) cover(shape string) bool {
	for pair := range pairsOf(shape) {
		if !known[pair] {
			return false
		}
	}
	return true
}

// pairsOf leaves out the digits, which number a shape's names. The first and last lines are paired with nothing.
func pairsOf(shape string) iter.Seq[[2]string] {
	shape = strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, shape)
	return func(yield func([2]string) bool) {
		before := ""
		for line := range strings.Lines(shape) {
			if !yield([2]string{before, line}) {
				return
			}
			before = line
		}
		yield([2]string{before, ""})
	}
}
