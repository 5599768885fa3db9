package infer

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	usualDigits = 18
	mostDigits  = 38
	// floatDigits is how many any 64-bit float keeps.
	floatDigits = 15
)

// style is a way to write numbers. Its pattern takes no leading zero or plus, which mark a code or a telephone number.
type style struct {
	decimal, thousands string
	pattern            *regexp.Regexp
}

var pointStyle, commaStyle = newStyle(".", ","), newStyle(",", ".")

func newStyle(decimal, thousands string) style {
	return style{decimal, thousands, regexp.MustCompile(
		`^-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[` + thousands + `][0-9]{3})+)?(?:[` + decimal + `]([0-9]+))?([eE][+-]?[0-9]{1,3})?$`)}
}

// numbers is what a field's values need, if they are numbers in one style.
type numbers struct {
	failed            bool
	whole, scale      int
	grouped, exponent bool
	// overflows means that a value is no 64-bit integer, and blurs that a float would change one.
	overflows, blurs bool
	// least and most bound the values, once seen is set.
	least, most float64
	seen        bool
}

func (n *numbers) see(text string, s style) {
	if n.failed {
		return
	}
	m := s.pattern.FindStringSubmatch(text)
	// 12E3 is as likely a code as a number.
	if m == nil || m[1]+m[2] == "" || len(m[1])+len(m[2]) > 10*mostDigits || m[2] == "" && m[3] != "" && !strings.ContainsAny(m[3], "+-") {
		n.failed = true
		return
	}
	whole := strings.ReplaceAll(m[1], s.thousands, "")
	size, _ := strconv.ParseFloat(strings.Replace(text, s.decimal, ".", 1), 64) // 0 serves for one with separators
	if !n.seen {
		n.least, n.most, n.seen = size, size, true
	}
	n.least, n.most = min(n.least, size), max(n.most, size)
	n.whole, n.scale = max(n.whole, len(whole)), max(n.scale, len(m[2]))
	n.grouped, n.exponent = n.grouped || whole != m[1], n.exponent || m[3] != ""
	if len(whole) > usualDigits {
		_, err := strconv.ParseInt(strings.ReplaceAll(text, s.thousands, ""), 10, 64)
		n.overflows = n.overflows || err != nil
	}
	if digits := strings.Trim(whole+m[2], "0"); digits != "" && (len(digits) > floatDigits || m[3] != "" || len(text) > mostDigits) {
		value, err := strconv.ParseFloat("0"+whole+"."+m[2]+m[3], 64)
		kept, _, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		n.blurs = n.blurs || err != nil || math.Abs(value) < 1e-307 || strings.Replace(kept, ".", "", 1) != digits
	}
}

// marked reports whether any value has a decimal or thousands mark.
func (n numbers) marked() bool { return !n.failed && (n.grouped || n.scale > 0) }

// columnType is the type that holds every value exactly, or "".
func (n numbers) columnType() string {
	// Later files may have larger values.
	const headroom, cents = 3, 2
	switch digits := n.whole + n.scale; {
	case n.failed:
		return ""
	case n.exponent || digits > mostDigits:
		if n.blurs {
			return ""
		}
		return "float"
	case n.scale == 0 && !n.overflows:
		return "integer"
	case digits+headroom <= usualDigits:
		return fmt.Sprintf("decimal(%d,%d)", usualDigits, max(n.scale, cents))
	default:
		return fmt.Sprintf("decimal(%d,%d)", mostDigits, n.scale)
	}
}
