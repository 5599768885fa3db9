// Package model says in plain Go what tables must hold after any deliveries and repairs, generates such
// scenarios, and plays them against the product. It shares no code with the product.
package model

import (
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/onceload/onceload/tests/internal/harness"
)

// value is a typed value. A nil *value is NULL.
type value struct {
	rank      int      // its place among the values of its type
	text      string   // as the engines print it
	encoded   string   // as the checksum takes it
	spellings []string // as files may have it
}

func (v *value) String() string {
	if v == nil {
		return harness.Null
	}
	return v.text
}

// compare puts NULL first.
func compare(a, b *value) int {
	rank := func(v *value) int {
		if v == nil {
			return -1
		}
		return v.rank
	}
	return cmp.Compare(rank(a), rank(b))
}

// kind is a column type with a few values, few enough for versions to collide.
type kind struct {
	name   string
	bad    string // a spelling that it refuses, if there is one
	values []*value
}

func newKind(name, bad string, ascending ...*value) *kind {
	for i, v := range ascending {
		v.rank = i
	}
	return &kind{name: name, bad: bad, values: ascending}
}

func plain(text string, others ...string) *value {
	return &value{text: text, encoded: text, spellings: append(others, text)}
}

func decimal(text, encoded string, others ...string) *value {
	return &value{text: text, encoded: encoded, spellings: append(others, text, encoded)}
}

func text(s string) *value {
	return &value{text: s, encoded: EncodeText(s), spellings: []string{s}}
}

// moment is a date or a time in UTC, which the checksum counts in units since 1970.
func moment(layout string, unit time.Duration) func(string, ...string) *value {
	return func(text string, others ...string) *value {
		t, err := time.Parse(layout, text)
		if err != nil {
			panic(err)
		}
		v := plain(text, others...)
		v.encoded = fmt.Sprint(t.UnixMicro() / unit.Microseconds())
		return v
	}
}

var (
	day     = moment(time.DateOnly, 24*time.Hour)
	clock   = moment(time.DateTime, time.Microsecond)
	instant = moment(time.DateTime+"-07", time.Microsecond)
)

// The values include those that SQL might use in place of NULL, and texts that sort otherwise by bytes than by locale.
var (
	integers = newKind("integer", "1.5",
		plain("-9223372036854775808"), plain("-10", "-1e1"), plain("-9"), plain("0", "-0", "0.0"), plain("1", "01", "+1"),
		plain("9", " 9 "), plain("10", "1e1"), plain("9223372036854775807"))
	decimals = newKind("decimal(6,2)", "0.001",
		decimal("-10.00", "-10"), decimal("-0.50", "-0.5", "-.5"), decimal("0.00", "0", "-0.000"), decimal("0.50", "0.5", "5e-1"),
		decimal("9.99", "9.99"), decimal("100.00", "100", "1E2"))
	texts = newKind("string", "",
		text(""), text(" a"), text("10"), text("9"), text("B"), text("NULL"), text(`\N`), text("a"), text("a "),
		text("a\"b,\nc"), text("a;b=1:c"), text("b"), text("é"), text("😀"))
	booleans = newKind("boolean", "maybe", plain("false", "N", "0"), plain("true", "Yes", "t"))
	dates    = newKind("date", "2025-02-30",
		day("0001-01-01"), day("1969-12-31"), day("1970-01-01", "1970/01/01"), day("2025-01-09", "2025-1-9"),
		day("2025-01-10", "2025/1/10"), day("9999-12-31"))
	timestamps = newKind("timestamp", "today",
		clock("1969-12-31 23:59:59.999999"), clock("1970-01-01 00:00:00", "1970-01-01"),
		clock("2025-03-09 02:30:00", "2025-03-09T04:30+02:00"), clock("2025-03-09 02:30:00.000001", "2025-03-09T02:30:00.0000019Z"),
		clock("9999-12-31 23:59:59.999999"))
	instants = newKind("timestamptz", "infinity",
		instant("1900-01-01 00:00:00+00"), instant("1970-01-01 00:00:00+00", "1970-01-01"),
		instant("2025-11-02 05:30:00+00", "2025-11-02T01:30:00-04:00"), instant("2025-11-02 06:30:00+00", "2025-11-02T01:30:00-05:00"),
		instant("2025-11-02 06:30:00.5+00", "2025-11-02 06:30:00.500"))

	kinds = []*kind{integers, texts, integers, texts, decimals, booleans, dates, timestamps, instants}
)

// EncodeText is how the checksum takes a string or a JSON value.
func EncodeText(s string) string { return fmt.Sprintf("%d:%s", len(s), s) }

// Checksum is the documented checksum of a row, given the encoding of each non-NULL checksum column by name.
func Checksum(encoded map[string]string) string {
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(encoded)) {
		text = fmt.Appendf(text, "%s=%s;", name, encoded[name])
	}
	sum := md5.Sum(text)
	return hex.EncodeToString(sum[:])
}
