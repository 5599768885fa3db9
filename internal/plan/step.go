package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// Step is a step's statements, in order. It is stored as "copy.sql 7 9-14:faults 16?", where a scope follows the colon and ? marks a probe.
type Step []Span

// Span is the lines of one statement. They are counted from 1, so line endings do not matter.
type Span struct {
	// Script is a path in the dialect's folder.
	Script      string
	First, Last int
	Probe       bool
	Scope       Scope
}

// MarshalText implements encoding.TextMarshaler.
func (s Step) MarshalText() ([]byte, error) {
	var words []string
	for i, span := range s {
		if i == 0 || span.Script != s[i-1].Script {
			words = append(words, span.Script)
		}
		word := strconv.Itoa(span.First)
		if span.Last != span.First {
			word += "-" + strconv.Itoa(span.Last)
		}
		if span.Scope != Clean {
			word += ":" + span.Scope.String()
		}
		if span.Probe {
			word += "?"
		}
		words = append(words, word)
	}
	return []byte(strings.Join(words, " ")), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Step) UnmarshalText(text []byte) error {
	*s = nil
	var span Span
	for word := range strings.FieldsSeq(string(text)) {
		if strings.HasSuffix(word, ".sql") {
			span.Script = word
			continue
		}
		word, span.Probe = strings.CutSuffix(word, "?")
		word, scope, _ := strings.Cut(word, ":")
		first, last, ranged := strings.Cut(word, "-")
		if !ranged {
			last = first
		}
		span.First, _ = strconv.Atoi(first) // 0 on a mistake, which is refused below
		span.Last, _ = strconv.Atoi(last)
		var known bool
		if span.Scope, known = ScopeNamed(scope); !known || span.Script == "" || span.First < 1 || span.Last < span.First {
			return fmt.Errorf("%q is not a script's name and lines", text)
		}
		*s = append(*s, span)
	}
	return nil
}

// In takes the statement from its script's lines.
func (s Span) In(lines []string) (string, error) {
	if s.Last <= len(lines) {
		if sql, ended := strings.CutSuffix(strings.Join(lines[s.First-1:s.Last], "\n"), ";"); ended {
			return sql, nil
		}
	}
	return "", fmt.Errorf("no statement of %s ends on line %d", s.Script, s.Last)
}
