package reading

import (
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

const deepestJSON = 200

var (
	jsonString = regexp.MustCompile(`"([^"\\]|\\.)*"`)
	hugeNumber = regexp.MustCompile(`[eE][+-]?\d{4}|\d{401}`)
	// What is left of \u escapes after the sound ones may be a NUL or half of a surrogate pair.
	soundEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\[^u]`)
	badEscape   = regexp.MustCompile(`(?i)\\u(0000|d[89a-f])`)
)

// storable reports whether text is JSON that every engine can hold.
func storable(text string) bool {
	bare := jsonString.ReplaceAllString(text, "")
	depth, deepest := 0, 0
	for _, char := range bare {
		switch char {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		deepest = max(deepest, depth)
	}
	return json.Valid([]byte(text)) && deepest <= deepestJSON && !hugeNumber.MatchString(bare) &&
		!badEscape.MatchString(soundEscape.ReplaceAllString(text, "_"))
}

// canonicalJSON lists the tokens with numbers as exact fractions. The spellings have their keys in every engine's order.
func canonicalJSON(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tokens strings.Builder
	for {
		token, err := decoder.Token()
		if err != nil {
			return tokens.String()
		}
		if number, ok := token.(json.Number); ok {
			token, _ = new(big.Rat).SetString(number.String())
		}
		fmt.Fprintf(&tokens, "%T(%v) ", token, token)
	}
}

func largeJSON() (spellings []string) {
	for _, n := range []int{deepestJSON, deepestJSON + 1, longestNumber, longestNumber + 1, 140000} {
		ones := strings.Repeat("1", n)
		spellings = append(spellings, ones, "0."+ones, `"`+strings.Repeat("[1", n)+`"`, strings.Repeat("[", n),
			strings.Repeat("[", n)+strings.Repeat("]", n), strings.Repeat(`{"a":`, n)+"1"+strings.Repeat("}", n))
	}
	return append(spellings, "["+strings.Repeat("[{}],", 2*deepestJSON)+"1]")
}
