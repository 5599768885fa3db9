package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// decimalMark is the mark that some field can only be read with, or "" if none shows it or two disagree.
func (s *survey) decimalMark(fields []*field) string {
	point := slices.ContainsFunc(fields, func(f *field) bool { return f.point.marked() && f.comma.failed })
	comma := slices.ContainsFunc(fields, func(f *field) bool { return f.comma.marked() && f.point.failed })
	switch {
	case s.Format != manifest.CSV && s.Format != manifest.Fixed || point && !comma:
		return pointStyle.decimal
	case comma && !point:
		return commaStyle.decimal
	}
	return ""
}

func (d *draft) describe(f *field, mark string) column {
	var precision int
	if _, err := fmt.Sscanf(f.stored, "decimal(%d", &precision); err == nil && precision > mostDigits {
		f.stored = ""
	}
	switch {
	case f.stored == "float" && (f.nullWords != nil || f.typed > 0 && f.point.failed || f.point.blurs):
		return column{Type: "string", Doubt: "it holds NaN, an infinity or a value too small for float"}
	case f.stored != "":
		return column{Type: f.stored}
	case f.typed == 0:
		return column{Type: "string", Doubt: "it has no values to judge by"}
	case f.rounded && d.Format == manifest.CSV && keyName.MatchString(cleanName(f.columnName())):
		return column{Type: "string", Doubt: "some values look rounded by a spreadsheet, as 1.23457E+15; have them exported as text"}
	}
	c := f.times.column()
	switch {
	case f.quoted:
	case !f.notBoolean:
		c = column{Type: "boolean"}
	case !f.notHex:
		c = column{Type: "binary", Why: "every value is hex after 0x or \\x"}
	case !f.point.failed || !f.comma.failed:
		c = d.describeNumber(f, mark)
	}
	if c.Type == "" || d.Format == manifest.JSON && f.quoted && f.unfit {
		return d.describeText(f, c.Doubt)
	}
	if f.oddlyPadded {
		c.Clean = append([]string{"trim"}, c.Clean...)
		c.because("some values have tabs or no-break spaces around them")
	}
	d.takeForNull(&c, f.nullWords)
	return c
}

func (c *column) because(why string) { c.Why = strings.TrimPrefix(c.Why+"; "+why, "; ") }

func (d *draft) takeForNull(c *column, words []string) {
	if len(words) == 0 {
		return
	}
	if c.NullIf = words; !d.Format.Nests() {
		c.NullIf = append([]string{""}, words...)
	}
	c.because(list(words) + " is taken for NULL")
}

// describeText takes only the words of database dumps for NULL, since NA is also a country.
func (d *draft) describeText(f *field, doubt string) column {
	c := column{Type: "string", Doubt: doubt}
	if d.Format.Nests() {
		return c
	}
	if f.padded {
		c.Clean, c.Why = []string{"trim"}, "some values have spaces around them"
	}
	d.takeForNull(&c, slices.DeleteFunc(slices.Clone(f.nullWords), func(word string) bool { return word != "NULL" && word != `\N` }))
	return c
}

func (d *draft) describeNumber(f *field, mark string) column {
	n, s := f.point, pointStyle
	if mark == commaStyle.decimal {
		n, s = f.comma, commaStyle
	}
	switch {
	case n.failed || mark == "" && n.marked() && !f.comma.failed:
		return column{Doubt: "the files do not settle what . and , mean in it; for a number, set source.decimal and source.thousands"}
	case n.columnType() == "":
		return column{Doubt: "no numeric type holds all its digits"}
	case len([]rune(f.signs)) > 1:
		return column{Doubt: "its amounts are in several currencies; to drop the signs all the same, use clean with strip"}
	case n.grouped:
		d.Thousands = s.thousands
	}
	c := column{Type: n.columnType()}
	if f.signs != "" {
		c.Clean, c.Why = append(c.Clean, "{strip: "+quote(f.signs)+"}"), "amounts have a currency sign"
	}
	if f.accounting {
		c.Clean = append(c.Clean, "accounting")
		c.because("(5) and 5- are taken for -5")
	}
	if len(c.Clean) > 0 || n.grouped || n.exponent || mark == commaStyle.decimal && n.marked() {
		return c
	}
	if counted, ok := countedTime(cleanName(f.columnName()), n, f.times); ok {
		return counted
	}
	return c
}
