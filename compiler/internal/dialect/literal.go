package dialect

import (
	"fmt"
	"strings"
	"unicode"
)

// opensTemplate reports whether r, before rest, starts what Flyway, schemachange, snow sql
// or an enclosing $$ body would take for its own.
func opensTemplate(r rune, rest string) bool {
	if rest == "" {
		return false
	}
	next := rune(rest[0])
	switch r {
	case '$':
		return next == '{' || next == '$'
	case '{':
		return next == '{' || next == '%' || next == '#'
	case '<':
		return next == '%'
	case '&':
		return next == '{' || next == '_' || next == '&' || unicode.IsLetter(next)
	}
	return false
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

// How an escape gives a character's code.
const inHex, inOctal = `\x%02x`, `\%03o`

// escapedLiteral uses backslash escapes, which prefix turns on where the engine needs it.
func escapedLiteral(prefix, code string) func(string, bool) string {
	return func(text string, _ bool) string {
		var out strings.Builder
		for i, r := range text {
			switch {
			case r == '\'':
				out.WriteString("''")
			case r == '\\':
				out.WriteString(`\\`)
			case r == '\n':
				out.WriteString(`\n`)
			case r == '\t':
				out.WriteString(`\t`)
			case isControl(r) || opensTemplate(r, text[i+1:]):
				fmt.Fprintf(&out, code, r)
			default:
				out.WriteRune(r)
			}
		}
		if strings.Contains(out.String(), `\`) {
			return prefix + "'" + out.String() + "'"
		}
		return "'" + out.String() + "'"
	}
}

// backslashLiteral does not double a quote, which BigQuery would refuse and Spark before 4.1 drop.
func backslashLiteral(text string, _ bool) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '\\':
			out.WriteString(`\\`)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\'':
			out.WriteString(`\'`)
		case isControl(r) || opensTemplate(r, text[i+1:]):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}

// splitLiteral is for an engine without escapes. Literals on consecutive lines are one literal.
func splitLiteral(text string, multiline bool) string {
	var out strings.Builder
	joined := false
	for i, r := range text {
		switch {
		case r == '\'':
			out.WriteString("''")
		case isControl(r) && (r != '\n' || !multiline):
			joined = true
			fmt.Fprintf(&out, "' || chr(%d) || '", r)
		case opensTemplate(r, text[i+1:]):
			out.WriteString(string(r) + "'\n'")
		default:
			out.WriteRune(r)
		}
	}
	if joined {
		return "('" + out.String() + "')"
	}
	return "'" + out.String() + "'"
}

// prose makes text one line without control characters.
func prose(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Remark makes text safe after -- in a script.
func Remark(text string) string {
	text = prose(text)
	var out strings.Builder
	for i, r := range text {
		out.WriteRune(r)
		if opensTemplate(r, text[i+1:]) {
			out.WriteByte(' ')
		}
	}
	return out.String()
}
