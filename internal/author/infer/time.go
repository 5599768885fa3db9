package infer

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	// standardTime takes no fraction that a column would cut.
	standardTime = regexp.MustCompile(`^([0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2})` +
		`([T ](?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6}0*)?)?( ?(?:Z|UTC|GMT|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?))?)?$`)
	standardClock = regexp.MustCompile(`^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6}0*)?)?$`)
	timeName      = regexp.MustCompile(`(^|_)(at|on|ts|dt|day|date|time|timestamp|created|updated|modified)(_|$)`)
	// forgiven is what time.Parse lets pass and a format does not.
	forgiven = regexp.MustCompile(`:[0-9]+[.,]|  |\b0000\b|\b0?0:[0-9:]+ [AP]M`)
	layouts  = strings.NewReplacer("%Y%m%d", "20060102", "%y", "06", "%Y", "2006", "%m", "1", "%d", "2", "%b", "Jan", "%B", "January",
		"%H", "15", "%I", "3", "%M", "04", "%S", "05", "%p", "PM")
)

// times is what a field's values need, if they are dates or times.
type times struct {
	started, notStandard, notClock bool
	// clock, zoned and local say what the values in the standard spelling have.
	clock, zoned, local bool
	// formats fit every value so far.
	formats []timeFormat
}

type timeFormat struct{ pattern, layout string }

func allFormats() (all []timeFormat) {
	for _, day := range []string{
		"%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m.%d.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y",
		"%d/%m/%y", "%m/%d/%y", "%d-%b-%y",
	} {
		for _, clock := range []string{"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"} {
			all = append(all, timeFormat{day + clock, layouts.Replace(day + clock)})
		}
	}
	for _, pattern := range []string{"%I:%M %p", "%I:%M:%S %p", compactDate} {
		all = append(all, timeFormat{pattern, layouts.Replace(pattern)})
	}
	return all
}

const compactDate = "%Y%m%d"

// countedTime takes numbers for times if the field's name says so, and all of them fall in recent decades.
func countedTime(name string, n numbers, t times) (column, bool) {
	const why = "its name, and values that are all in recent decades"
	within := func(least, most float64) bool {
		return timeName.MatchString(name) && n.least >= least && n.most <= most
	}
	switch {
	case within(1900_00_00, 2100_00_00) && slices.ContainsFunc(t.formats, func(f timeFormat) bool { return f.pattern == compactDate }):
		return column{Type: "date", Format: compactDate, Why: why}, true
	case within(36526, 55000) && n.scale == 0 && strings.Contains(name, "date"):
		return column{Type: "date", Format: "excel_days", Why: why}, true
	case within(36526, 55000) && strings.Contains(name, "date"):
		return column{Type: "timestamp", Format: "excel_days", Why: why}, true
	}
	for i, unit := range []string{"epoch_s", "epoch_ms", "epoch_us", "epoch_ns"} {
		if perSecond := math.Pow(1000, float64(i)); within(1e9*perSecond, 2.5e9*perSecond) {
			return column{Type: "timestamptz", Format: unit, Why: why}, true
		}
	}
	return column{}, false
}

func (t *times) see(text string) {
	if !t.started {
		t.started, t.formats = true, allFormats()
	}
	t.formats = slices.DeleteFunc(t.formats, func(f timeFormat) bool {
		_, err := time.Parse(f.layout, text)
		return err != nil || forgiven.MatchString(text)
	})
	if t.notClock = t.notClock || !standardClock.MatchString(text); t.notStandard {
		return
	}
	m := standardTime.FindStringSubmatch(text)
	if m == nil {
		t.notStandard = true
		return
	}
	day, err := time.Parse("2006-1-2", strings.ReplaceAll(m[1], "/", "-"))
	// An offset can carry the first or last day out of the calendar.
	t.notStandard = err != nil || day.Year() == 0 || m[3] != "" && (day.Year() == 1 || day.Year() == 9999)
	t.clock, t.zoned, t.local = t.clock || m[2] != "", t.zoned || m[3] != "", t.local || m[3] == ""
}

// column gives no type if the values are no times, or could be read in two ways.
func (t times) column() column {
	switch {
	case !t.notStandard && t.zoned && t.local:
		return column{Doubt: "only some of its times have an offset; for timestamptz, set source.timezone"}
	case !t.notStandard && t.zoned:
		return column{Type: "timestamptz"}
	case !t.notStandard && t.clock:
		return column{Type: "timestamp"}
	case !t.notStandard:
		return column{Type: "date"}
	case !t.notClock:
		return column{Type: "time"}
	case len(t.formats) == 0 || t.formats[0].pattern == compactDate:
		return column{}
	}
	c := column{Type: "date", Format: t.formats[0].pattern, Why: "this format fits every value"}
	if strings.HasPrefix(c.Format, "%I") {
		c.Type = "time"
	} else if strings.Contains(c.Format, ":") {
		c.Type = "timestamp"
	}
	if strings.Contains(c.Format, "%y") {
		c.because("years are taken from 1969 to 2068, unless you set first_year")
	}
	if len(t.formats) > 1 && strings.Contains(c.Format, "%m") {
		return column{Doubt: "day and month could be either way round; use " + c.Type + " with format " + quote(c.Format) + " or " + quote(t.formats[1].pattern)}
	}
	return c
}
