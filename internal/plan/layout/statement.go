package layout

import (
	"strings"

	"github.com/onceload/onceload/internal/plan"
)

// Mark is what a template says of a statement, for the code that puts it in a plan.
type Mark string

// The marks.
const (
	// Check changes nothing, and may stop the script.
	Check Mark = "check"
	// Probe asks whether the statement after it has been done.
	Probe Mark = "probe"
	// Make can be repeated even after other such statements have run.
	Make Mark = "make"
)

// Spelled is the mark as it stands in a template's output.
func (m Mark) Spelled() string { return markEdge + string(m) + markEdge }

// Statement is one statement of a template's output.
type Statement struct {
	// Lead is the blank lines and comments before it. Comments that end a template have no SQL.
	Lead string
	// SQL has no semicolon.
	SQL  string
	Mark Mark
	// Scope is set by a mark that names one.
	Scope plan.Scope
}

// Statements runs a template, and gives the statements that it ended.
func (s *Set) Statements(name string, data any) ([]Statement, error) {
	text, err := s.run(name, data)
	for strings.Contains(text, "\n\n\n") {
		text = strings.ReplaceAll(text, "\n\n\n", "\n\n")
	}
	pieces := strings.Split(strings.Trim(text, "\n"), ";"+statementEnd)
	statements := make([]Statement, 0, len(pieces))
	for i, piece := range pieces {
		if i > 0 {
			piece = strings.TrimPrefix(piece, "\n")
		}
		statement := newStatement(strings.TrimRight(piece, " \n"))
		if s.Finish != nil {
			statement.SQL = s.Finish(statement.SQL)
		}
		if i == len(pieces)-1 {
			if statement = (Statement{Lead: statement.Lead + statement.SQL + "\n"}); statement.Lead == "\n" {
				break
			}
		}
		statements = append(statements, statement)
	}
	return statements, err
}

func newStatement(text string) (s Statement) {
	for {
		before, rest, marked := strings.Cut(text, markEdge)
		if !marked {
			break
		}
		mark, after, _ := strings.Cut(rest, markEdge)
		if scope, ok := plan.ScopeNamed(mark); ok {
			s.Scope = scope
		} else {
			s.Mark = Mark(mark)
		}
		text = before + after
	}
	lead := 0
	for line := range strings.Lines(text) {
		if line != "\n" && !strings.HasPrefix(line, "--") {
			break
		}
		lead += len(line)
	}
	s.Lead, s.SQL = text[:lead], text[lead:]
	return s
}

// Text gives statements as they stand in a file, each line with its line break.
func Text(statements []Statement) string {
	pieces := make([]string, 0, 3*len(statements))
	for _, s := range statements {
		if pieces = append(pieces, s.Lead); s.SQL != "" {
			pieces = append(pieces, s.SQL, ";\n")
		}
	}
	return strings.Join(pieces, "")
}

// Whole takes a template's text for one statement, whatever semicolons it has inside, as a procedure does.
func Whole(text string) Statement { return newStatement(strings.TrimSuffix(text, ";\n")) }
