package spec

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/onceload/onceload/compiler/internal/table"
)

var (
	// Counted repeats are slow to compile, and most commands never need this.
	numberSpelling = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[+-]?([0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})([eE][+-]?[0-9]{1,3})?$`)
	})
	timeSpelling = regexp.MustCompile(`^([0-9]{4}[-/][0-9]{2}[-/][0-9]{2})(?:[Tt ]([0-9]{2}:[0-9]{2})(:[0-9]{2}(?:\.[0-9]+)?)? ?(?:([Zz])|([+-](?:0[0-9]|1[0-5]))(?::?([0-5][0-9]))?)?)?$`)

	booleanSpellings = map[string]string{
		"true": "true", "t": "true", "yes": "true", "y": "true", "1": "true",
		"false": "false", "f": "false", "no": "false", "n": "false", "0": "false",
	}
	valueFixes = map[table.Kind]string{
		table.Integer:     "write a whole number that fits in 64 bits, without separators",
		table.Decimal:     "write a number that fits the type, with a point and no other separator",
		table.Float:       "write a finite number, with a point and no other separator",
		table.Boolean:     "write true or false",
		table.Date:        "write it as 2025-01-31, whatever the files' format",
		table.Timestamp:   "write it as 2025-01-31 09:00:00, whatever the files' format",
		table.TimestampTZ: "write it as 2025-01-31 09:00:00+01:00, whatever the files' format",
		table.Time:        "write it as 09:30:00, whatever the files' format",
		table.Binary:      `write it in hex and in quotes, as "ff00", whatever the files' format`,
		table.JSON:        `write JSON in single quotes, as '{"a": 1}' or '"text"'`,
	}
)

// standardSpelling rewrites a value from a spec as the model holds it. Zone applies to a timestamptz without an offset.
func standardSpelling(text string, t table.Type, zone string) (string, *problem) {
	spelled, ok := strings.TrimSpace(text), false
	switch {
	case t.Kind == table.String:
		return text, nil
	case t.Kind == table.JSON:
		ok = json.Valid([]byte(spelled))
	case t.Kind == table.Boolean:
		spelled, ok = booleanSpellings[strings.ToLower(spelled)]
	case t.Kind == table.Binary:
		bytes, err := hex.DecodeString(strings.TrimPrefix(strings.TrimPrefix(spelled, "0x"), `\x`))
		spelled, ok = `\x`+hex.EncodeToString(bytes), err == nil
	case t.Kind == table.Time:
		const day = "1970-01-01 "
		if spelled, ok = standardTime(day+spelled, t.Kind, utc); strings.ContainsAny(text, "Zz+-") {
			ok = false
		}
		spelled = strings.TrimPrefix(spelled, day)
	case t.IsTime():
		spelled, ok = standardTime(spelled, t.Kind, zone)
	case numberSpelling().MatchString(spelled):
		spelled, ok = standardNumber(spelled, t)
	}
	if !ok {
		return "", problemf(codeValue, "%s is not a valid %s", quoted(text), t).fixf("%s", valueFixes[t.Kind])
	}
	return spelled, nil
}

func standardNumber(text string, t table.Type) (string, bool) {
	if t.Kind == table.Float {
		f, err := strconv.ParseFloat(text, 64)
		switch size := math.Abs(f); {
		case size == 0:
			return "0", true
		case size < 1e-6 || size >= 1e21:
			return strconv.FormatFloat(f, 'e', -1, 64), err == nil
		}
		return strconv.FormatFloat(f, 'f', -1, 64), true
	}
	n, ok := new(big.Rat).SetString(text)
	if !ok {
		return "", false
	}
	scale, _ := n.FloatPrec()
	spelled := n.FloatString(scale)
	if t.Kind == table.Integer {
		return spelled, n.IsInt() && n.Num().IsInt64()
	}
	whole, _, _ := strings.Cut(strings.TrimLeft(spelled, "-0"), ".")
	return spelled, scale <= t.Scale && len(whole) <= t.Precision-t.Scale
}

func standardTime(text string, kind table.Kind, zone string) (string, bool) {
	m := timeSpelling.FindStringSubmatch(text)
	if m == nil || kind == table.Date && m[2] != "" {
		return "", false
	}
	day, clock, offset := strings.ReplaceAll(m[1], "/", "-"), m[2]+m[3], m[5]+m[6]
	at, err := time.Parse(time.DateTime+" -0700", day+" "+completed(clock, "00:00:00")+" "+completed(offset, "+0000"))
	if err != nil {
		return "", false
	}
	if kind == table.TimestampTZ && m[4]+offset == "" {
		location, err := time.LoadLocation(zone)
		if err != nil {
			return "", false
		}
		at = inZone(at, location)
	}
	layout := time.DateTime + ".999999"
	if kind == table.Date {
		layout = time.DateOnly
	}
	at = at.UTC()
	return at.Format(layout), at.Year() >= 1 && at.Year() <= 9999
}

// completed adds the end of zero that text lacks.
func completed(text, zero string) string { return text + zero[min(len(text), len(zero)):] }

// inZone reads a wall clock as the engines do: a time that occurs twice is the later one, and one that
// is skipped takes the offset from before the change. time.Date promises neither.
func inZone(wall time.Time, zone *time.Location) time.Time {
	offsetAt := func(at time.Time) time.Duration {
		_, seconds := at.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	const day = 24 * time.Hour
	if after := offsetAt(wall.Add(day)); offsetAt(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-offsetAt(wall.Add(-day)))
}

// exceeds compares two numbers or two times in standard spelling.
func exceeds(a, b string, t table.Type) bool {
	if t.TakesTimeFormats() {
		return a > b
	}
	x, okX := new(big.Rat).SetString(a)
	y, okY := new(big.Rat).SetString(b)
	return okX && okY && x.Cmp(y) > 0
}
