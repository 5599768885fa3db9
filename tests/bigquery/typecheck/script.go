package main

import (
	"os"
	"regexp"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// A script is a parsed file, less any statements that do not parse.
type script struct {
	path string
	text string
	body *gsql.ASTStatementList
}

// readScript reports each syntax error, blanks its statement and parses again, since the parser stops at the first.
func readScript(a *analyzer, path string, results *report) (*script, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := string(content)
	for {
		parsed, err := gsql.ParseScript(text, a.parsing, &gsql.ErrorMessageOptions{
			Mode: gsql.ErrorMessageModeErrorMessageOneLine, Stability: gsql.ErrorMessageStabilityProduction,
			InputOriginalStartLine: 1, InputOriginalStartColumn: 1,
		})
		if err == nil {
			return &script{path: path, text: text, body: must(must(parsed.Script()).StatementListNode())}, nil
		}
		fault := locate(err)
		results.statements++
		results.failAt(path, 1, fault)
		if rest := blankStatement(text, fault.linesDown); rest != text {
			text = rest
		} else {
			text = ""
		}
	}
}

var (
	endsStatement = regexp.MustCompile(`;\s*$`)
	opensBlock    = regexp.MustCompile(`^\s*(BEGIN|(ELSE)?IF .* THEN)\s*$`)
)

// blankStatement empties the lines of the statement around a line. It guesses the bounds, which only affects what else
// is reported for a file that has already failed.
func blankStatement(text string, line int) string {
	lines := strings.Split(text, "\n")
	first := min(line, len(lines)-1)
	last := first
	for first > 0 && !endsStatement.MatchString(lines[first-1]) && !opensBlock.MatchString(lines[first-1]) {
		first--
	}
	for last < len(lines)-1 && !endsStatement.MatchString(lines[last]) {
		last++
	}
	clear(lines[first : last+1])
	return strings.Join(lines, "\n")
}

func (s *script) textOf(node gsql.ASTNode) string {
	start, end := span(node)
	return s.text[start:end]
}

func (s *script) lineOf(node gsql.ASTNode) int {
	start, _ := span(node)
	return 1 + strings.Count(s.text[:start], "\n")
}
