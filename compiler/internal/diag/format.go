package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

const (
	// window is how many characters of a long line are shown, and lead how many of them come before the span.
	window = 120
	lead   = 40
)

// String prints the place and the message, then the underlined source line and the fix. It ends without a line break.
func (d Diagnostic) String() string {
	var out strings.Builder
	if d.File != "" {
		out.WriteString(visible(d.File))
		if d.Line > 0 {
			fmt.Fprintf(&out, ":%d:%d", d.Line, max(d.Column, 1))
		}
		out.WriteString(": ")
	}
	fmt.Fprintf(&out, "%s[%s]: %s", d.Severity, d.Code, visible(d.Message))
	if d.Line > 0 && d.Text != "" {
		before, span, after := d.excerpt()
		fmt.Fprintf(&out, "\n%5d | %s", d.Line, before+span+after)
		fmt.Fprintf(&out, "\n%5s | %s%s", "",
			strings.Repeat(" ", uniseg.StringWidth(before)), strings.Repeat("^", max(uniseg.StringWidth(span), 1)))
	}
	if d.Fix != "" {
		out.WriteString("\n  fix: " + visible(d.Fix))
	}
	return out.String()
}

// excerpt cuts the source line around the span.
func (p Place) excerpt() (before, span, after string) {
	line := []rune(p.Text)
	start := min(max(p.Column-1, 0), len(line))
	from := max(min(start-lead, len(line)-window), 0)
	to := min(from+window, len(line))
	end := min(start+max(p.Length, 1), to)
	before, span, after = visible(string(line[from:start])), visible(string(line[start:end])), visible(string(line[end:to]))
	if from > 0 {
		before = "..." + before
	}
	if to < len(line) {
		after += "..."
	}
	return before, span, after
}

// visible escapes the characters that a terminal would obey or hide.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
