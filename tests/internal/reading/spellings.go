package reading

import (
	"cmp"
	"embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed chosen/*.txt
var chosenFiles embed.FS

// chosen reads a list of spellings set apart by | or line breaks, with Go's escapes.
func chosen(name string) (spellings []string) {
	list, err := chosenFiles.ReadFile("chosen/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	for _, item := range strings.FieldsFunc(string(list), func(r rune) bool { return r == '|' || r == '\n' }) {
		spelling, err := strconv.Unquote(`"` + strings.ReplaceAll(item, `"`, `\"`) + `"`)
		if err != nil {
			panic(fmt.Errorf("%s: %w", item, err))
		}
		spellings = append(spellings, spelling)
	}
	return spellings
}

// Spellings gives the chosen spellings for the column's type and n drawn ones, many of them nearly right.
func (c Column) Spellings(source Source, random *rand.Rand, n int) []string {
	s := speller{Rand: random, Column: c, source: source}
	var spellings []string
	var draw func() string
	switch c.Type {
	case "string", "boolean", "json":
		own := chosen(c.Type)
		spellings, draw = own, func() string { return s.mutate(s.pick(own...)) }
		if c.Type == "json" {
			spellings = append(spellings, largeJSON()...)
		}
	case "date", "timestamp", "timestamptz":
		if spellings, draw = chosen("time"), s.time; c.Formats != nil {
			spellings = chosen("formatted")
		}
	default:
		spellings, draw = append(chosen("number"), longNumbers()...), s.number
	}
	spellings = slices.Concat(spellings, chosen("any"), []string{""})
	for range n {
		spelling := draw()
		if s.IntN(5) == 0 {
			spelling = s.mutate(spelling)
		}
		spellings = append(spellings, spelling)
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func longNumbers() (spellings []string) {
	for _, n := range []int{37, 38, 39, 308, 309, longestNumber - 2, longestNumber - 1, longestNumber, 20000} {
		zeros := strings.Repeat("0", n)
		spellings = append(spellings, zeros+"1", "1"+zeros, "1."+zeros, "."+zeros+"1", strings.Repeat("9", n), fmt.Sprint("1", zeros, "e-", n))
	}
	return spellings
}

type speller struct {
	*rand.Rand
	Column
	source Source
}

func (s speller) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// mutate drops, adds or replaces one character.
func (s speller) mutate(spelling string) string {
	chars := []rune(spelling)
	at := s.IntN(len(chars) + 1)
	added := s.pick("", "", "0", "1", "9", " ", "-", "+", ".", ",", ":", "/", "e", "E", "T", "Z", "_", `"`, `\`, "]", "\t", "\n", "٣")
	return string(chars[:at]) + added + string(chars[min(at+s.IntN(2), len(chars)):])
}

// run draws n digits, often all nines or zeros, which carry and trim.
func (s speller) run(n int) string {
	alphabet := strings.Split(s.pick("0123456789", "0123456789", "9", "0", "09", "05", "459"), "")
	var digits strings.Builder
	for range n {
		digits.WriteString(s.pick(alphabet...))
	}
	return digits.String()
}

// number draws one with about as many digits as the type holds, or fewer.
func (s speller) number() string {
	precision, scale, ok := s.digits()
	if !ok {
		precision = 19
	}
	near := func(n int) int {
		if s.IntN(2) == 0 {
			return s.IntN(n + 1)
		}
		return max(0, n-1+s.IntN(3))
	}
	number := s.run(near(precision - scale))
	if s.source.Thousands != "" && s.IntN(3) > 0 {
		for at := len(number) - 3; at > 0; at -= 3 {
			number = number[:at] + s.source.Thousands + number[at:]
		}
	}
	if s.IntN(3) > 0 {
		number += s.source.point() + s.run(near(scale)) + s.pick("", "", "", "000", "5", "49")
	}
	if s.IntN(4) == 0 {
		number += s.pick("e", "E") + s.pick("", "+", "-", "-") + s.pick("0", "1", "2", "03", "18", "37", strconv.Itoa(280+s.IntN(50)))
	}
	return s.pick("", "", "", "-", "-", "+", " ") + number
}

// moment draws a wall clock time, often near a change of the zone's offset or an end of the range.
func (s speller) moment() time.Time {
	within := func(from, to int) time.Time {
		start, end := time.Date(from, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(to, 1, 1, 0, 0, 0, 0, time.UTC)
		return time.Unix(start.Unix()+s.Int64N(end.Unix()-start.Unix()), s.Int64N(1e9)).UTC()
	}
	t := within(1972, 2025)
	if s.source.Timezone != "" {
		zone, _ := time.LoadLocation(s.source.Timezone)
		if change, _ := t.In(zone).ZoneBounds(); !change.IsZero() && change.Year() > 1971 && s.IntN(3) > 0 {
			_, offset := change.Zone()
			return change.UTC().Add(time.Duration(offset)*time.Second + time.Duration(s.IntN(13)-6)*15*time.Minute)
		}
		return t
	}
	switch s.IntN(6) {
	case 0:
		return within(1, 10000)
	case 1:
		return time.Date([]int{1, 1970, 10000}[s.IntN(3)], 1, 1, s.IntN(40)-20, 0, 0, s.IntN(1e9), time.UTC)
	default:
		return t
	}
}

func (s speller) time() string {
	t := s.moment()
	format := s.pick("%Y-%m-%d", "%Y-%m-%d", "%Y/%m/%d")
	if s.Type != "date" && s.IntN(8) > 0 {
		format += s.pick("T", " ") + s.pick("%H:%M", "%H:%M:%S", "%H:%M:%S.%f") + s.pick("", "", "", "%z", "%z", " %z")
	}
	if s.Formats != nil && s.IntN(8) > 0 {
		format = s.pick(s.Formats...)
	}
	if unit, ok := epochUnits[format]; ok {
		if s.Type == "date" && s.IntN(4) > 0 {
			t = t.Truncate(day)
		}
		return fmt.Sprint(t.UnixMicro()/unit.Microseconds()) + s.pick("", "", "", "", "", ".0", "."+s.run(1+s.IntN(8)))
	}
	return formatCode.ReplaceAllStringFunc(format, func(code string) string {
		switch code {
		case "%f":
			return s.run(1 + s.IntN(10))
		case "%z":
			return s.pick("Z", "UTC", s.pick("+", "-")+fmt.Sprintf("%02d", s.IntN(17))+s.pick("", "00", ":00", ":30", "45", ":59"))
		case "%H":
			return fmt.Sprintf(s.pick("%02d", "%02d", "%02d", "%d"), t.Hour())
		}
		return t.Format(cmp.Or(map[string]string{
			"%Y": "2006", "%y": "06", "%m": s.pick("01", "01", "01", "1"), "%d": s.pick("02", "02", "02", "2"), "%b": "Jan", "%B": "January",
			"%I": s.pick("03", "3"), "%p": s.pick("PM", "pm"), "%M": "04", "%S": "05",
		}[code], "%"))
	})
}
