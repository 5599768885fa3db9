package spec

import (
	"fmt"
	"testing"
)

const refused = "refused"

func checkParser[T any](t *testing.T, parse func(string) (T, *problem), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		value, p := parse(text)
		got := fmt.Sprint(value)
		if p != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestTypes(t *testing.T) {
	checkParser(t, parseType, map[string]string{
		"VARCHAR(MAX)": "string", "character  varying (20)": "string", "int(11)": "integer", "Double Precision": "float",
		"numeric( 10 )": "decimal(10,0)", "number(38,38)": "decimal(38,38)", "TIMESTAMP_NTZ(9)": "timestamp",
		"timestamp(3) with time zone": "timestamptz", "decimal(0)": refused, "decimal(max)": refused, "decimal(5,-1)": refused, "": refused,
	})
}

func TestEncodings(t *testing.T) {
	checkParser(t, parseEncoding, map[string]string{
		"UTF8": "", "utf-8-sig": "", "latin-1": "windows-1252", "cp1252": "windows-1252", "ISO_8859_2": "iso-8859-2",
		"utf-16": "utf-16le", "utf_16_be": "utf-16be", "Shift-JIS": "shift_jis", "iso-2022-kr": refused, "utf-32": refused, "": refused,
	})
}

func TestTimezones(t *testing.T) {
	checkParser(t, parseTimezone, map[string]string{
		"utc": "UTC", "America/Argentina/Buenos_Aires": "America/Argentina/Buenos_Aires",
		"EST": refused, "+02:00": refused, "Local": refused, "Europe/../UTC": refused, "": refused,
	})
}

func TestPercentages(t *testing.T) {
	checkParser(t, parsePercentage, map[string]string{
		"0": "0", "100%": "100", ".5 %": "0.5", "1": refused, "-1%": refused, "NaN%": refused, "1e1%": refused, "0,5%": refused,
	})
}

func TestDurations(t *testing.T) {
	seconds := func(text string) (int64, *problem) {
		n, p := parseDuration(text)
		if n == nil {
			return -1, p
		}
		return *n, p
	}
	checkParser(t, seconds, map[string]string{
		"0d": "0", "36h": "129600", "2 weeks": "1209600", "1d 12h": "129600", "never": "-1",
		"5ms": refused, "6M": refused, "1.5h": refused, "-1d": refused, "999999999w": refused, "": refused,
	})
}

func TestStandardSpelling(t *testing.T) {
	for typeName, cases := range map[string]map[string]string{
		"string":       {" 007 ": " 007 "},
		"integer":      {"007": "7", "010": "10", "3.0": "3", "-0": "0", "1e3": "1000", "9223372036854775808": refused, "0x10": refused, "1_000": refused},
		"decimal(4,2)": {"1.500": "1.5", "+99.99": "99.99", "-.5": "-0.5", "1.": "1", "100": refused, "0.001": refused, "1,5": refused},
		"decimal(2,2)": {"0.25": "0.25", "0": "0", "1": refused},
		"float":        {"1e6": "1000000", "1E-7": "1e-07", "1e999": refused, ".inf": refused, "NaN": refused},
		"boolean":      {"N": "false", "1": "true", "on": refused},
		"date":         {"2025/01/31": "2025-01-31", "2025-02-30": refused, "0000-01-01": refused, "2025-01-31 09:00": refused},
		"timestamp":    {"2025-01-31": "2025-01-31 00:00:00", "2025-01-31T09:00:00.5000009+02": "2025-01-31 07:00:00.5", "2025-01-31 24:00": refused},
		"timestamptz": {
			"2025-01-31 09:00Z": "2025-01-31 09:00:00", "2025-01-31 09:00": "2025-01-31 08:00:00",
			"2025-10-26 02:30": "2025-10-26 01:30:00", "2025-03-30 02:30": "2025-03-30 01:30:00",
		},
		"json": {`{"a": 1}`: `{"a": 1}`, "text": refused},
	} {
		t.Run(typeName, func(t *testing.T) {
			typ, _ := parseType(typeName)
			checkParser(t, func(text string) (string, *problem) { return standardSpelling(text, typ, "Europe/Berlin") }, cases)
		})
	}
}
