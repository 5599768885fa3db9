package reading

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"
	"sync"
)

const (
	longestNumber = 400
	leastFloat    = "1e-307"
)

var compiled sync.Map

// whole compiles, once, an expression that must match all of a text.
func whole(expression string) *regexp.Regexp {
	re, ok := compiled.Load(expression)
	if !ok {
		re, _ = compiled.LoadOrStore(expression, regexp.MustCompile(`^(?:`+expression+`)$`))
	}
	return re.(*regexp.Regexp)
}

func (s Source) point() string {
	if s.Decimal == "" {
		return "."
	}
	return s.Decimal
}

func (s Source) number(spelling string) (*big.Rat, bool) {
	point, digits := regexp.QuoteMeta(s.point()), `\d+`
	if s.Thousands != "" {
		digits = `(\d+|[1-9]\d{0,2}(` + regexp.QuoteMeta(s.Thousands) + `\d{3})+)`
	}
	notation := whole(`[+-]?(` + digits + `(` + point + `\d*)?|` + point + `\d+)([eE][+-]?\d{1,3})?`)
	if len(spelling) > longestNumber || !notation.MatchString(spelling) {
		return nil, false
	}
	if s.Thousands != "" {
		spelling = strings.ReplaceAll(spelling, s.Thousands, "")
	}
	return new(big.Rat).SetString(strings.Replace(spelling, s.point(), ".", 1))
}

// digits gives a decimal's precision and scale, or false for another type.
func (c Column) digits() (precision, scale int, ok bool) {
	_, err := fmt.Sscanf(c.Type, "decimal(%d,%d)", &precision, &scale)
	return precision, scale, err == nil
}

func (c Column) readNumber(source Source, spelling string) (Value, bool) {
	n, ok := source.number(spelling)
	if !ok {
		return Value{}, false
	}
	if precision, scale, ok := c.digits(); ok {
		return c.readDecimal(n, precision, scale)
	}
	if c.Type == "integer" {
		return Value{Text: n.RatString(), Encoded: n.RatString()}, n.IsInt() && n.Num().IsInt64()
	}
	f, _ := n.Float64()
	least, _ := new(big.Rat).SetString(leastFloat)
	return Value{Text: fmt.Sprint(f)}, n.Sign() == 0 || !math.IsInf(f, 0) && n.Abs(n).Cmp(least) >= 0
}

func (c Column) readDecimal(n *big.Rat, precision, scale int) (Value, bool) {
	// FloatString rounds half away from zero.
	rounded, _ := new(big.Rat).SetString(n.FloatString(scale))
	limit, _ := new(big.Rat).SetString(fmt.Sprint("1e", precision-scale))
	places, _ := rounded.FloatPrec()
	fits := new(big.Rat).Abs(rounded).Cmp(limit) < 0 && (c.Round || rounded.Cmp(n) == 0)
	return Value{Text: rounded.FloatString(scale), Encoded: rounded.FloatString(places)}, fits
}
