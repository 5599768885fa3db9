package model

import (
	"slices"

	"pgregory.net/rapid"
)

// dice draws evenly. rapid's own ranges favour their ends, which would waste the few scenarios that a run affords.
// Every draw shrinks towards false, zero or the first choice.
type dice struct {
	*rapid.T
	// staged keeps to what Snowflake's COPY reads as the other engines do.
	staged bool
	// unpadded leaves out text that ends in a space.
	unpadded bool
	// evolving adds spec edits, and more of what guards and purges have to cope with.
	evolving bool
}

func (d dice) flip() bool { return rapid.Bool().Draw(d.T, "") }

func (d dice) below(n int) (drawn int) {
	for span := 1; span < 8*n; span *= 2 {
		if d.flip() {
			drawn += span
		}
	}
	return drawn % n
}

func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

func pick[E any](d dice, choices ...E) E { return choices[d.below(len(choices))] }

// some picks up to n different choices, in any order.
func some[E any](d dice, n int, choices []E) (picked []E) {
	for rest := slices.Clone(choices); len(picked) < n && len(rest) > 0; {
		i := d.below(len(rest))
		picked = append(picked, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	return picked
}

func shuffled[E any](d dice, list []E) []E { return some(d, len(list), list) }
