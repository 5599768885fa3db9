package reading

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines without zone files
)

const (
	day          = 24 * time.Hour
	offsetSyntax = `[Zz]|[+-]\d\d(?::?\d\d)?`
	clockSyntax  = `(?:[Tt ](?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d)(?:[.,](?P<f>\d+))?)?(?: ?(?P<z>UTC|` + offsetSyntax + `))?)?`
	dateSyntax   = `(?P<Y>\d{4})[-/](?P<m>\d\d?)[-/](?P<d>\d\d?)`
)

var (
	epochUnits = map[string]time.Duration{"epoch_s": time.Second, "epoch_ms": time.Millisecond, "epoch_us": time.Microsecond, "epoch_days": day}
	months     = strings.Fields("january february march april may june july august september october november december")
	formatCode = regexp.MustCompile(`%.`)
	codeSyntax = map[string]string{
		"%Y": `(?P<Y>\d{4})`, "%y": `(?P<y>\d\d)`, "%m": `(?P<m>1[0-2]|0?[1-9])`, "%d": `(?P<d>\d\d?)`,
		"%b": `(?P<B>(?i:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec))`, "%B": `(?P<B>(?i:` + strings.Join(months, "|") + `))`,
		"%H": `(?P<H>\d\d?)`, "%I": `(?P<I>\d\d?)`, "%p": `(?P<p>(?i:am|pm))`, "%M": `(?P<M>\d\d)`, "%S": `(?P<S>\d\d)`,
		"%f": `(?P<f>\d{1,9})`, "%z": `(?P<z>` + offsetSyntax + `)`, "%%": "%",
	}
)

// formatSyntax wants two digits of numbers that no separator sets apart.
func formatSyntax(format string) string {
	packed := regexp.MustCompile(`%[YymdHIMS]%[YymdHIMS]`).MatchString(format)
	return formatCode.ReplaceAllStringFunc(regexp.QuoteMeta(format), func(code string) string {
		if packed {
			return strings.NewReplacer(`\d\d?`, `\d\d`, `0?`, `0`).Replace(codeSyntax[code])
		}
		return codeSyntax[code]
	})
}

func (c Column) readTime(source Source, spelling string) (Value, bool) {
	t, ok := c.instant(source, spelling)
	if !ok {
		return Value{}, false
	}
	text, era := t.Format(time.DateTime+".999999"), ""
	// An offset can move the first hours of the year 1 into the year before.
	if t.Year() == 0 {
		text, era = "0001"+text[4:], " BC"
	}
	switch c.Type {
	case "date":
		return Value{Text: t.Format(time.DateOnly), Encoded: fmt.Sprint(t.UnixMicro() / day.Microseconds())}, t.UnixMicro()%day.Microseconds() == 0
	case "timestamptz":
		text += "+00"
	}
	return Value{Text: text + era, Encoded: fmt.Sprint(t.UnixMicro())}, true
}

// instant lets the first format that the spelling looks like decide. The standard spellings come last.
func (c Column) instant(source Source, spelling string) (time.Time, bool) {
	for _, format := range c.Formats {
		if unit, epoch := epochUnits[format]; epoch {
			if count, ok := (Source{}).number(spelling); ok {
				return sinceEpoch(count, unit)
			}
		} else if p := match(formatSyntax(format), spelling); p != nil {
			return c.assemble(source, p)
		}
	}
	if c.Type == "date" {
		return c.assemble(source, match(dateSyntax, spelling))
	}
	return c.assemble(source, match(dateSyntax+clockSyntax, spelling))
}

func sinceEpoch(count *big.Rat, unit time.Duration) (time.Time, bool) {
	count.Mul(count, big.NewRat(unit.Microseconds(), 1))
	micros := new(big.Int).Div(count.Num(), count.Denom())
	t := time.UnixMicro(micros.Int64()).UTC()
	return t, micros.IsInt64() && t.Year() >= 1 && t.Year() <= 9999
}

// parts holds what a spelling has for each format code.
type parts map[string]string

func match(syntax, spelling string) parts {
	re := whole(syntax)
	groups := re.FindStringSubmatch(spelling)
	if groups == nil {
		return nil
	}
	p := parts{}
	for i, name := range re.SubexpNames() {
		p[name] = groups[i]
	}
	return p
}

func (p parts) number(code string, absent int) int {
	n, err := strconv.Atoi(p[code])
	if err != nil {
		return absent
	}
	return n
}

// wallClock reads the parts as if they were in UTC.
func (p parts) wallClock() (time.Time, bool) {
	year, month, hour := p.number("Y", 0), p.number("m", 0), p.number("H", 0)
	if p["y"] != "" {
		year = 1969 + (p.number("y", 0)+31)%100
	}
	if name := strings.ToLower(p["B"]); name != "" {
		month = 1 + slices.IndexFunc(months, func(full string) bool { return strings.HasPrefix(full, name) })
	}
	twelve := p.number("I", 12)
	if hour += twelve % 12; strings.EqualFold(p["p"], "pm") {
		hour += 12
	}
	t, err := time.Parse(time.DateTime, fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d.%s",
		year, month, p.number("d", 1), hour, p.number("M", 0), p.number("S", 0), (p["f"] + "000000")[:6]))
	return t, err == nil && year > 0 && twelve >= 1 && twelve <= 12
}

func (c Column) assemble(source Source, p parts) (time.Time, bool) {
	wall, ok := p.wallClock()
	switch offset := strings.Replace(p["z"], ":", "", 1); {
	case !ok:
		return wall, false
	case c.Type == "date":
		return time.Date(wall.Year(), wall.Month(), wall.Day(), 0, 0, 0, 0, time.UTC), true
	case offset == "" && c.Type == "timestamptz":
		return source.local(wall), true
	case offset == "" || strings.EqualFold(offset, "Z") || offset == "UTC":
		return wall, true
	default:
		hours, minutes := offset[1:3], (offset + "00")[3:5]
		shift, err := time.ParseDuration(offset[:1] + hours + "h" + minutes + "m")
		return wall.Add(-shift), err == nil && hours <= "15" && minutes <= "59"
	}
}

// local takes the later of two instants with one wall clock, and in a gap the offset before it.
func (s Source) local(wall time.Time) time.Time {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil {
		panic(err)
	}
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	if after := offsetAt(wall.Add(day)); offsetAt(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-offsetAt(wall.Add(-day)))
}
