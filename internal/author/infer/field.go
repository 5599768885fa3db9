package infer

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
)

const (
	mostKeyFields = 6
	longestKey    = 255
	// spaces are what the step trim takes off.
	spaces     = " \t\r\n\u00a0\u2007\u202f"
	currencies = "$€£¥₹"
)

var (
	keyName   = regexp.MustCompile(`(^|_)(id|key|uuid|guid|code|sku|no|number|line)$`)
	hashSeed  = maphash.MakeSeed()
	nullWords = []string{"NA", "N/A", "n/a", "#N/A", "NULL", "null", `\N`, "None", "NaN", "-", "0000-00-00", "0000-00-00 00:00:00"}
	hexBytes  = regexp.MustCompile(`^(0x|\\x)([0-9a-fA-F]{2}){4,}$`)
	rounded   = regexp.MustCompile(`^-?[0-9]([.,][0-9]+)?E[+](1[1-9]|[2-9][0-9])$`)
	negative  = regexp.MustCompile(`^[(] *([0-9.,]+) *[)]$|^([0-9.,]+) *-$`)
)

// field is what one source field's values have shown.
type field struct {
	// label names the column, if name cannot.
	name, label string
	children    []*field
	index       map[string]*field
	leftOut     string
	// stored is a type that the format itself gives, once declared is set.
	stored   string
	declared bool
	// In JSON: it has been an object, must be kept whole, has been a string, and was last in this row.
	object, whole, quoted bool
	lastRow               int64
	// elements is what its arrays have held, unless that is mixed: not only objects.
	elements *survey
	mixed    bool

	// count is the values that are not NULL, and typed those that are neither spaces nor one of the nullWords.
	count, typed       int64
	nullWords          []string
	notBoolean, notHex bool
	point, comma       numbers
	times              times
	// padded values have spaces around them, and oddlyPadded ones others than the usual.
	padded, oddlyPadded bool
	// signs are the currency signs among the values, and accounting means that some are written as (5) or 5-.
	signs      string
	accounting bool
	// Some value looks rounded by a spreadsheet, or has a backslash as database dumps escape with.
	rounded, escaped bool

	// identities is set for a field that may be a key, and unfit once a value cannot be one.
	identities *identities
	unfit      bool
	// last is the hash of the newest value. varies means that it has changed within a delivery, and stale that this one has had a value.
	last          uint64
	varies, stale bool
}

func (f *field) child(key, name string) *field {
	if f.index == nil {
		f.index = map[string]*field{}
	}
	if f.index[key] == nil {
		f.index[key] = &field{name: name}
		f.children = append(f.children, f.index[key])
	}
	return f.index[key]
}

func (f *field) columnName() string { return cmp.Or(f.label, f.name) }

func (s *survey) see(f *field, value string) {
	if f.count++; f.count == 1 && len(s.keys) < mostKeyFields && keyName.MatchString(cleanName(f.columnName())) {
		f.identities, s.keys = &identities{}, append(s.keys, f)
	}
	text := strings.Trim(value, spaces)
	hash := maphash.String(hashSeed, text)
	f.last, f.varies, f.stale = hash, f.varies || f.stale && hash != f.last, true
	if maphash.WriteComparable(&s.row, hash); f.identities != nil {
		f.identities.see(hash)
	}
	f.unfit = f.unfit || text == "" || len(value) > longestKey
	f.padded, f.oddlyPadded = f.padded || text != value, f.oddlyPadded || text != strings.Trim(value, " ")
	switch {
	case text == "", slices.Contains(f.nullWords, text):
	case slices.Contains(nullWords, text):
		f.nullWords = append(f.nullWords, text)
	default:
		f.seeTyped(text)
	}
}

func (f *field) seeTyped(text string) {
	f.typed++
	f.rounded = f.rounded || strings.Contains(text, "E+") && rounded.MatchString(text)
	f.escaped = f.escaped || strings.Contains(text, `\`)
	f.notBoolean = f.notBoolean || !slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(text))
	f.notHex = f.notHex || !hexBytes.MatchString(text)
	if f.times.see(text); f.point.failed && f.comma.failed {
		return
	}
	for _, sign := range currencies {
		if before, after, found := strings.Cut(text, string(sign)); found {
			if text = strings.Trim(before+after, " "); !strings.ContainsRune(f.signs, sign) {
				f.signs += string(sign)
			}
		}
	}
	if m := negative.FindStringSubmatch(text); m != nil {
		text, f.accounting = "-"+m[1]+m[2], true
	}
	f.point.see(text, pointStyle)
	f.comma.see(text, commaStyle)
}
