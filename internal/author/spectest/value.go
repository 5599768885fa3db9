package spectest

import (
	"encoding/hex"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var decimalNotation = regexp.MustCompile(`^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?$`)

// canonical spells equal values of a type alike. It reports whether the text is such a value.
func canonical(columnType, text string) (string, bool) {
	kind, _, _ := strings.Cut(columnType, "(")
	if kind == "string" {
		return text, true
	}
	switch text = strings.TrimSpace(text); kind {
	case "integer", "decimal":
		return canonicalNumber(text)
	case "float":
		n, err := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(n+0, 'g', -1, 64), err == nil
	case "boolean":
		at := slices.Index([]string{"false", "true", "f", "t", "no", "yes", "n", "y", "0", "1"}, strings.ToLower(text))
		return strconv.FormatBool(at%2 == 1), at >= 0
	case "json":
		return canonicalJSON(json.RawMessage(text)), json.Valid([]byte(text))
	case "time":
		return canonicalTime("1970-01-01 " + text)
	case "binary":
		bytes, err := hex.DecodeString(strings.TrimPrefix(strings.TrimPrefix(text, "0x"), `\x`))
		return string(bytes), err == nil
	default:
		return canonicalTime(text)
	}
}

func canonicalNumber(text string) (string, bool) {
	if !decimalNotation.MatchString(text) {
		return text, false
	}
	n, ok := new(big.Rat).SetString(text)
	if !ok {
		return text, false
	}
	return n.RatString(), true
}

func canonicalTime(text string) (string, bool) {
	text = strings.Replace(strings.ReplaceAll(text, "/", "-"), "T", " ", 1)
	for _, clock := range []string{"", " 15:04", " 15:04:05"} {
		for _, zone := range []string{"", "Z07", "Z07:00", "Z0700"} {
			if moment, err := time.Parse("2006-1-2"+clock+zone, text); err == nil {
				return moment.UTC().Format(time.RFC3339Nano), true
			}
		}
	}
	return "", false
}

// canonicalJSON ignores spacing, the order of keys and the spelling of numbers, which PostgreSQL does not keep.
func canonicalJSON(value json.RawMessage) string {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	var text string
	var parts []string
	switch {
	case string(value) == "null":
		return "null"
	case json.Unmarshal(value, &members) == nil:
		for key, member := range members {
			parts = append(parts, strconv.Quote(key)+":"+canonicalJSON(member))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			parts = append(parts, canonicalJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case json.Unmarshal(value, &text) == nil:
		return strconv.Quote(text)
	}
	number, _ := canonicalNumber(string(value)) // true and false stay as they are
	return number
}
