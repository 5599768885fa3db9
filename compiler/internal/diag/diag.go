// Package diag describes mistakes and risks that the compiler finds.
package diag

// Severity says whether a diagnostic stops the compile.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Place is a span of one line in a file. Line and Column count from 1; a zero Line means the whole file.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Length is how many characters to underline.
	Length int `json:"length,omitempty"`
	// Text is the source line.
	Text string `json:"-"`
}

// Diagnostic is one mistake or risk, with its place and likely fix.
type Diagnostic struct {
	Place
	Severity Severity `json:"severity"`
	// Code is stable between releases, as "unknown-key".
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// HasErrors reports whether any of the diagnostics stops the compile.
func HasErrors(found []Diagnostic) bool {
	for _, d := range found {
		if d.Severity == Error {
			return true
		}
	}
	return false
}
