package spec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/onceload/onceload/compiler/internal/table"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// folded makes orderBy, order-by and ORDER_BY one word.
func folded(word string) string { return separators.Replace(strings.ToLower(word)) }

// nearest returns the choice that word is most likely a slip for, or "".
func nearest[T ~string](word string, choices []T) T {
	var best T
	if len(word) > 2*table.MaxName {
		return best
	}
	word = folded(word)
	least := min(len(word)/3, 2) + 1
	for _, choice := range choices {
		other := folded(string(choice))
		distance := levenshtein.ComputeDistance(word, other)
		if distance == 2 && sameLetters(word, other) {
			distance = 1
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// suggestion is the fix for a word that is none of the choices.
func suggestion[T ~string](word string, choices []T) string {
	if near := nearest(word, choices); near != "" {
		return didYouMean(string(near))
	}
	return "use one of: " + listed(choices)
}

func didYouMean(word string) string { return "did you mean " + quoted(word) + "?" }

var (
	wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// asName proposes a valid name for any text.
func asName(text string) string {
	name := strings.ToLower(wordBreak.ReplaceAllString(text, "${1}_$2"))
	name = strings.Trim(notInName.ReplaceAllString(name, "_"), "_")
	if !identifier.MatchString(name) {
		name = strings.TrimSuffix("field_"+name, "_")
	}
	return name[:min(len(name), table.MaxTableName)]
}
