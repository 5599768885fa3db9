package spec

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/onceload/onceload/compiler/internal/diag"
)

// problem is a diagnostic that has no place yet.
type problem struct {
	code         code
	message, fix string
}

func problemf(c code, format string, args ...any) *problem {
	return &problem{code: c, message: fmt.Sprintf(format, args...)}
}

func (p *problem) fixf(format string, args ...any) *problem {
	p.fix = fmt.Sprintf(format, args...)
	return p
}

// reader collects the diagnostics of one file.
type reader struct {
	file  *source
	found []diag.Diagnostic
	// strays holds keys that were written in the wrong block, so that nothing calls them missing.
	strays map[string]bool
	// repaired holds the values that have been reported for lacking quotes.
	repaired []string
}

func newReader(path string) *reader {
	return &reader{file: &source{path: path}, strays: map[string]bool{}}
}

// fail reports an error. It returns false, which is what a shape returns for a value that it refuses.
func (r *reader) fail(at *node, p *problem) bool {
	r.report(diag.Error, at, p)
	return false
}

// full reports whether the file has had its share of diagnostics.
func (r *reader) full() bool { return len(r.found) > maxDiagnostics }

// longestShownLine keeps the search for secrets quick. A longer line is not shown.
const longestShownLine = 10_000

var secret = regexp.MustCompile(`(?i)(password|passphrase|secret|token|credentials|(private|access)_?key)\w*["']?\s*[:=]|://[^/\s]*@|[?&]sig=`)

func (r *reader) report(severity diag.Severity, at *node, p *problem) {
	if r.full() {
		return
	}
	if len(r.found) == maxDiagnostics && severity == diag.Error {
		p = problemf(codeLimit, "the file has more than %d mistakes", maxDiagnostics).fixf("mend these to see the rest")
	}
	place := at.place()
	if len(place.Text) > longestShownLine || secret.MatchString(place.Text) {
		place.Text = ""
	}
	r.found = append(r.found, diag.Diagnostic{Place: place, Severity: severity, Code: string(p.code), Message: p.message, Fix: p.fix})
}

func clipped(text string) string {
	const longest = 100
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

// quoted shows a user's text in a message, in quotes that YAML would take.
func quoted(text string) string {
	text = clipped(text)
	if strings.ContainsAny(text, `"\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}

// listed joins names for a message, and cuts a long list short.
func listed[T ~string](names []T) string {
	const longest = 30
	var parts []string
	for _, name := range names[:min(len(names), longest)] {
		parts = append(parts, string(name))
	}
	if len(names) > longest {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-longest))
	}
	return strings.Join(parts, ", ")
}
