package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// TimeFormat is a date format as something that every engine reads alike. Their own
// strptime functions each forgive different mistakes, so none of them is used.
type TimeFormat struct {
	// Micros is the length of one unit of an epoch format, and 0 for a pattern.
	Micros int64
	// Pattern matches a whole value, in lower case, with one group for each part.
	Pattern string
	// Parts is the replacement that puts the groups in the order
	// year|month|day|hour|minute|second|fraction|half of the day|offset.
	Parts string
	// DayBeforeMonth is set for year-day-month, which the standard spelling would contradict.
	DayBeforeMonth bool
	// Function reads a format that is neither a pattern nor a whole number of microseconds.
	Function string
	// OnlyClock is set for a pattern without a date, ShortYear for one with %y, and SaysUTC for one that spells that zone out.
	OnlyClock, ShortYear, SaysUTC bool
}

// The formats that have a Function.
const (
	EpochNanos = "epoch_ns"
	ExcelDays  = "excel_days"
)

// UsualFirstYear is the first that %y reads unless the column says otherwise.
const UsualFirstYear = 1969

// literalUTC is a zone after the time, which no offset follows.
var literalUTC = regexp.MustCompile(`(?i)%-?[HIMSfp]([^%]*[^%a-z])?(z|utc|gmt)($|[^a-z0-9+-])`)

var epochUnits = map[string]int64{"epoch_us": 1, "epoch_ms": 1e3, "epoch_s": 1e6, "epoch_days": 86400e6}

type timePart int

const (
	year timePart = iota
	month
	day
	hour
	minute
	second
	fraction
	half
	offset
	timeParts
)

// directive is a % code. Tight is its pattern where no separator shows where the number ends.
type directive struct {
	part         timePart
	loose, tight string
}

var directives = map[byte]directive{
	'Y': {year, "[0-9]{4}", "[0-9]{4}"},
	'y': {year, "[0-9]{2}", "[0-9]{2}"},
	'm': {month, "1[0-2]|0?[1-9]", "1[0-2]|0[1-9]"},
	'b': {month, "jan|feb|mar|apr|may|jun|jul|aug|sept|sep|oct|nov|dec", ""},
	'B': {month, "january|february|march|april|may|june|july|august|september|october|november|december", ""},
	'd': {day, "[0-9]{1,2}", "[0-9]{2}"},
	'H': {hour, "[0-9]{1,2}", "[0-9]{2}"},
	'I': {hour, "1[0-2]|0?[1-9]", "1[0-2]|0[1-9]"},
	'M': {minute, "[0-9]{2}", "[0-9]{2}"},
	'S': {second, "[0-9]{2}", "[0-9]{2}"},
	'f': {fraction, "[0-9]{1,9}", "[0-9]{1,9}"},
	'p': {half, "am|pm", ""},
	'z': {offset, "z|[+-][0-9]{2}:[0-9]{2}|[+-][0-9]{4}|[+-][0-9]{2}", ""},
}

var formatToken = regexp.MustCompile(`(?s)%-?.?|.`)

// ParseTimeFormat reads an epoch format or a pattern such as %d/%m/%Y.
func ParseTimeFormat(format string) (TimeFormat, error) {
	if micros, ok := epochUnits[format]; ok {
		return TimeFormat{Micros: micros}, nil
	}
	if format == EpochNanos || format == ExcelDays {
		return TimeFormat{Function: "from_" + format}, nil
	}
	tokens := formatToken.FindAllString(format, -1)
	var pattern strings.Builder
	var groups [timeParts]int
	count := 0
	for i, token := range tokens {
		if token[0] != '%' || token == "%%" {
			pattern.WriteString(quoteRegexp(strings.ToLower(strings.Replace(token, "%%", "%", 1))))
			continue
		}
		d, ok := directives[token[len(token)-1]]
		if !ok {
			return TimeFormat{}, fmt.Errorf("%s is not one of %%Y %%y %%m %%b %%B %%d %%H %%I %%M %%S %%f %%p %%z", token)
		}
		if groups[d.part] != 0 {
			return TimeFormat{}, fmt.Errorf("%s gives a part of the date a second time", token)
		}
		count++
		groups[d.part] = count
		if d.tight != "" && (isNumberToken(tokens, i-1) || isNumberToken(tokens, i+1)) {
			pattern.WriteString("(" + d.tight + ")")
		} else {
			pattern.WriteString("(" + d.loose + ")")
		}
	}
	twelveHours := strings.Contains(format, "%I") || strings.Contains(format, "%-I")
	onlyClock := groups[year]+groups[month]+groups[day]+groups[offset] == 0 && groups[hour] != 0
	if err := checkParts(groups, twelveHours, onlyClock); err != nil {
		return TimeFormat{}, err
	}
	parts := make([]string, timeParts)
	for part, group := range groups {
		if group != 0 {
			parts[part] = `\` + strconv.Itoa(group)
		}
	}
	saysUTC := groups[offset] == 0 && !onlyClock && literalUTC.MatchString(format)
	if saysUTC {
		parts[offset] = "z"
	} else if onlyClock {
		parts[year], parts[month] = "1970", "1"
	}
	return TimeFormat{
		OnlyClock:      onlyClock,
		ShortYear:      slices.Contains(tokens, "%y") || slices.Contains(tokens, "%-y"),
		SaysUTC:        saysUTC,
		Pattern:        "^" + pattern.String() + "$",
		Parts:          strings.TrimRight(strings.Join(parts, "|"), "|"),
		DayBeforeMonth: groups[year] < groups[day] && groups[day] < groups[month],
	}, nil
}

func isNumberToken(tokens []string, i int) bool {
	return i >= 0 && i < len(tokens) && tokens[i][0] == '%' && directives[tokens[i][len(tokens[i])-1]].tight != ""
}

func checkParts(groups [timeParts]int, twelveHours, onlyClock bool) error {
	first := hour
	if onlyClock {
		first = minute
	} else if groups[year] == 0 || groups[month] == 0 {
		return errors.New("it needs at least a year (%Y) and a month (%m)")
	}
	for part := first; part <= fraction; part++ {
		if groups[part] != 0 && groups[part-1] == 0 {
			return errors.New("it skips a part between the month and its smallest unit; months are %m and minutes %M")
		}
	}
	if twelveHours != (groups[half] != 0) {
		return errors.New("%I and %p go together; a 24-hour clock is %H")
	}
	return nil
}
