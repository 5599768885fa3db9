package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zones are known on machines without a zone database
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

var (
	boolean       = scalar(jsonschema.Schema{Types: []string{"boolean", "string"}, Enum: []any{true, false, "yes", "no", "on", "off"}}, parseBoolean)
	count         = scalar(jsonschema.Schema{Type: "integer", Minimum: new(0.0)}, parseCount)
	percentage    = scalar(jsonschema.Schema{Types: []string{"string", "integer"}, Pattern: percentPattern.String(), Minimum: new(0.0), Maximum: new(0.0)}, parsePercentage)
	duration      = scalar(textSchema("36h", "60d", "never"), parseDuration)
	delimiter     = scalar(textSchema(",", ";", "|", "tab"), parseDelimiter)
	quote         = scalar(textSchema(`"`, "'", manifest.NoQuote), parseQuote).seeingNull()
	decimalMark   = scalar(jsonschema.Schema{Type: "string", Enum: []any{".", ","}}, parseDecimalMark)
	thousandsMark = scalar(textSchema(",", ".", " ", "'"), parseThousandsMark)
	encoding      = scalar(textSchema("utf-8", "windows-1252", "utf-16"), parseEncoding)
	timezone      = scalar(textSchema("UTC", "Europe/Berlin", "America/New_York"), parseTimezone)
	escape        = scalar(textSchema(`\`), parseEscape)
	firstYear     = scalar(jsonschema.Schema{Type: "integer", Minimum: new(1000.0), Maximum: new(9900.0)}, parseFirstYear)
	someText      = scalar(anyScalar, parseSomeText)
	valueFormat   = scalar(textSchema("%d/%m/%Y", "%m/%d/%Y", "epoch_s", "epoch_ms", "epoch_us", table.EpochNanos, "epoch_days", table.ExcelDays,
		table.Base64, table.UnscaledBase64), parseValueFormat)
	warningCode = scalar(*oneOf(warningCodes, nil).schema(), parseWarningCode)
	// literal is a value of a column, and is checked against the column's type later.
	literal = scalar(anyScalar, func(text string) (string, *problem) { return text, nil }).seeingNull()

	// nullSpelling takes an unquoted NULL as that text.
	nullSpelling = shape[string]{
		seesNull: true,
		schema:   func() *jsonschema.Schema { return orNull(literal.schema()) },
		read: func(r *reader, n *node, into *string) bool {
			if n.text == "\u0085" {
				return r.fail(n, problemf(codeValue, `between double quotes, YAML reads \N as a line break`).fixf(`write '\N' in single quotes`))
			}
			*into = n.text
			return n.kind == nullNode || literal.read(r, n, into)
		},
	}
	// fieldName refuses a header such as Order #, whose end YAML takes for a comment.
	fieldName = shape[string]{
		schema: literal.schema,
		read: func(r *reader, n *node, into *string) bool {
			switch {
			case n.kind == textNode && strings.TrimSpace(n.text) == "":
				return r.fail(n, problemf(codeMissingValue, "the field's name is empty").fixf("write it as the files spell it"))
			case n.plain && strings.HasSuffix(strings.TrimSpace(n.file.line(n.line)), n.text+" #"):
				return r.fail(n, problemf(codeUnquoted, "YAML reads the # as the start of a comment").fixf("write %s, or remove the #", quoted(n.text+" #")))
			}
			return literal.read(r, n, into)
		},
	}
	// prose may start with curly quotes.
	prose = shape[string]{
		mayBeBlank: true,
		schema:     literal.schema,
		read: func(r *reader, n *node, into *string) bool {
			*into = n.text
			return n.kind == textNode || literal.read(r, n, into)
		},
	}
)

func parseBoolean(text string) (bool, *problem) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, problemf(codeValue, "%s is neither true nor false", quoted(text)).fixf("write true or false")
}

func parseCount(text string) (int, *problem) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, problemf(codeValue, "%s is not a count", quoted(text)).fixf("write a whole number, 0 or more")
	}
	return int(n), nil
}

var percentPattern = regexp.MustCompile(`^([0-9]+\.?[0-9]*|\.[0-9]+) ?%$`)

func parsePercentage(text string) (float64, *problem) {
	share, err := strconv.ParseFloat(strings.TrimRight(text, " %"), 64)
	valid := err == nil && share >= 0 && share <= 100
	switch {
	case valid && share == 0:
		return 0, nil
	case valid && percentPattern.MatchString(text):
		return share, nil
	case valid && share <= 1 && !strings.Contains(text, "%"):
		return 0, problemf(codeValue, "%s could be a fraction or a percentage", quoted(text)).fixf("write %.6g%% or %g%%", share*100, share)
	case valid:
		return 0, problemf(codeValue, "%s could be a count or a percentage", quoted(text)).fixf("write a percentage, as %g%%", share)
	}
	return 0, problemf(codeValue, "%s is not a percentage", quoted(text)).fixf("write a share from 0%% to 100%%, as 0.5%%")
}

// parseDuration gives seconds, or nil for never.
func parseDuration(text string) (*int64, *problem) {
	if text == "never" || text == "forever" {
		return nil, nil
	}
	if seconds, ok := manifest.ParseDuration(text); ok {
		return &seconds, nil
	}
	return nil, problemf(codeValue, "%s is not a duration of up to 36500 days", quoted(text)).
		fixf("write a whole number and a unit (s, m, h, d or w), as 36h or 60d; give months and years in days")
}

func isMark(text string) bool {
	c, size := utf8.DecodeRuneInString(text)
	return size > 0 && size == len(text) && c != '\n' && c != '\r' && !unicode.IsDigit(c)
}

func parseDelimiter(text string) (string, *problem) {
	if text == `\t` || strings.EqualFold(text, "tab") {
		return "\t", nil
	}
	if !isMark(text) && !longDelimiter.MatchString(text) || namedDelimiter.MatchString(text) {
		return "", problemf(codeValue, "%s cannot be a delimiter", quoted(text)).
			fixf(`write its characters in double quotes, as "|", "||" or "\x01", or write tab`)
	}
	return text, nil
}

var (
	longDelimiter = regexp.MustCompile(`^[^\r\n]{2,16}$`)
	// namedDelimiter is a word or a code that stands for a character.
	namedDelimiter = regexp.MustCompile(`^([A-Za-z0-9]{2,}|\\[A-Za-z0-9].*)$`)
)

func parseEscape(text string) (string, *problem) {
	if !isMark(text) || strings.ContainsFunc(text, unicode.IsLetter) {
		return "", problemf(codeValue, "an escape is one character, not %s", quoted(text)).fixf(`write a backslash in single quotes, as '\'`)
	}
	return text, nil
}

func parseSomeText(text string) (string, *problem) {
	if text == "" || strings.ContainsRune(text, 0) {
		return "", problemf(codeMissingValue, "the text is empty, or holds a NUL").fixf(`write it in quotes, as "#"`)
	}
	return text, nil
}

func parseFirstYear(text string) (int, *problem) {
	if year, err := strconv.Atoi(text); err == nil && year >= 1000 && year <= 9900 {
		return year, nil
	}
	return 0, problemf(codeValue, "%s is not a year from 1000 to 9900", quoted(text)).fixf("write all four digits, as 1930")
}

func parseQuote(text string) (string, *problem) {
	switch {
	case strings.EqualFold(text, manifest.NoQuote):
		return manifest.NoQuote, nil
	case !isMark(text):
		return "", problemf(codeValue, "a quote is one character, not %s", quoted(text)).fixf(`write it as "'", or write none if nothing quotes`)
	}
	return text, nil
}

func parseDecimalMark(text string) (string, *problem) {
	if text != "." && text != "," {
		return "", problemf(codeValue, "%s is not a decimal mark", quoted(text)).fixf(`write "." or ","`)
	}
	return text, nil
}

func parseThousandsMark(text string) (string, *problem) {
	if text != "" && (!isMark(text) || strings.ContainsAny(text, "+-") || strings.ContainsFunc(text, unicode.IsLetter)) {
		return "", problemf(codeValue, "%s cannot stand between groups of digits", quoted(text)).fixf(`write one character in quotes, as ",", ".", " " or "'"`)
	}
	return text, nil
}

// encodingAliases holds usual names that WHATWG lacks, folded.
var encodingAliases = map[string]string{
	"utf8sig": "utf-8", "utf8bom": "utf-8", "utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be",
	"latin9": "iso-8859-15", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"macroman": "macintosh", "win1250": "windows-1250", "win1251": "windows-1251", "win1252": "windows-1252",
}

func parseEncoding(text string) (string, *problem) {
	for _, label := range []string{text, strings.ReplaceAll(text, "_", "-"), folded(text), encodingAliases[folded(text)]} {
		found, err := htmlindex.Get(label)
		if err != nil {
			continue
		}
		// WHATWG maps the encodings that it refuses to one called replacement.
		if name, err := htmlindex.Name(found); name == "utf-8" {
			return "", nil
		} else if err == nil && name != "replacement" {
			return name, nil
		}
	}
	return "", problemf(codeValue, "unknown encoding %s", quoted(text)).
		fixf("use a WHATWG name, as utf-8, windows-1252 (ANSI on Western Windows), utf-16 or shift_jis")
}

const utc = "UTC"

var areaLocation = regexp.MustCompile(`^[A-Z][A-Za-z]+(/[A-Z][A-Za-z0-9_+-]*){1,2}$`)

func parseTimezone(text string) (string, *problem) {
	if strings.EqualFold(text, utc) || text == "Etc/UTC" {
		return utc, nil
	}
	const fix = "write UTC or an IANA name in its own letter case, as Europe/Berlin or America/New_York"
	if !strings.Contains(text, "/") {
		return "", problemf(codeValue, "%s is not an Area/Location; engines read abbreviations and offsets differently", quoted(text)).fixf(fix)
	}
	if areaLocation.MatchString(text) {
		if _, err := time.LoadLocation(text); err == nil {
			return text, nil
		}
	}
	return "", problemf(codeValue, "unknown time zone %s", quoted(text)).fixf(fix)
}

// pictureCodes translates the date pictures of SQL and Java, for the fix.
var pictureCodes = strings.NewReplacer(
	"YYYY", "%Y", "yyyy", "%Y", "YY", "%y", "yy", "%y", "MMMM", "%B", "MMM", "%b", "MON", "%b", ":mm", ":%M", ":MM", ":%M", "MI", "%M",
	"MM", "%m", "mm", "%m", "DD", "%d", "dd", "%d", "HH24", "%H", "HH", "%H", "hh", "%H", "SSS", "%f", "SS", "%S", "ss", "%S", "'T'", "T",
	"%F", "%Y-%m-%d", "%T", "%H:%M:%S",
)

// hexFormat is how binary values are spelled anyway.
const hexFormat = "hex"

func parseValueFormat(text string) (string, *problem) {
	_, err := table.ParseTimeFormat(text)
	if err == nil || text == table.Base64 || text == table.UnscaledBase64 || text == hexFormat {
		return text, nil
	}
	p := problemf(codeFormat, "%s is not a date format: %v", quoted(text), err)
	if _, err := table.ParseTimeFormat(pictureCodes.Replace(text)); err == nil {
		return "", p.fixf("%s", didYouMean(pictureCodes.Replace(text)))
	}
	return "", p.fixf(`write a pattern such as "%%d/%%m/%%Y %%H:%%M:%%S", or epoch_s, epoch_ms, epoch_us, epoch_ns, epoch_days or excel_days; ISO dates need no format`)
}

func parseWarningCode(text string) (code, *problem) {
	switch c := code(text); {
	case slices.Contains(warningCodes, c):
		return c, nil
	case slices.Contains(errorCodes, c):
		return "", problemf(codeValue, "%s is an error, and only warnings can be silenced", text).fixf("remove it from silence")
	}
	return "", problemf(codeValue, "no warning has the code %s", quoted(text)).fixf("%s", suggestion(text, warningCodes))
}
