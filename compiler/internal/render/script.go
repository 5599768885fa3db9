package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/layout"
)

// File is a generated file, with its path in the dialect's folder.
type File struct{ Path, SQL string }

// forClients is the kind of the statements that only an engine's own client runs, such as BEGIN.
const forClients plan.Kind = ""

// part is a template's statements, and the step that they belong to.
type part struct {
	kind       plan.Kind
	statements []layout.Statement
}

// script is one file's parts, in order. It keeps its first error for writing to report.
type script struct {
	r     *Renderer
	path  string
	parts []part
	err   error
}

func (s *script) add(kind plan.Kind, template string, view any) {
	statements, err := s.r.set.Statements(template, view)
	s.err = errors.Join(s.err, err)
	s.addStatements(kind, statements)
}

func (s *script) addStatements(kind plan.Kind, statements []layout.Statement) {
	if len(statements) > 0 {
		s.parts = append(s.parts, part{kind, statements})
	}
}

// prepare adds what must come before a transaction.
func (s *script) prepare(work ...Work) {
	s.add(forClients, "set_session", nil)
	s.add(plan.Prepare, "prepare", work)
}

// keep adds a part of the bookkeeping.
func (s *script) keep(kind plan.Kind, part string, b Books) {
	s.add(kind, s.r.booksTemplate(part), b.of(part))
}

// repeat adds parts that stand in another script, which is where the plan has them.
func (s *script) repeat(parts []part) {
	for _, p := range parts {
		s.addStatements(forClients, p.statements)
	}
}

// only returns the parts that belong to these steps.
func (s *script) only(kinds ...plan.Kind) []part {
	return slices.DeleteFunc(slices.Clone(s.parts), func(p part) bool { return !slices.Contains(kinds, p.kind) })
}

// writer lays scripts out, and notes in a plan where each statement stands.
type writer struct {
	steps plan.Steps
	// prepared keeps what several scripts prepare from running twice.
	prepared []string
}

func (w *writer) write(s *script) (File, error) {
	if s.err != nil {
		return File{}, fmt.Errorf("%s: %w", s.path, s.err)
	}
	var texts []string
	lines := 0
	for i, p := range s.parts {
		if i == 1 || i > 1 && !p.follows(s.parts[i-1]) {
			texts = append(texts, "\n")
			lines++
		}
		texts = append(texts, layout.Text(p.statements))
		for _, statement := range p.statements {
			first := lines + strings.Count(statement.Lead, "\n") + 1
			if lines = first - 1; statement.SQL != "" {
				lines = first + strings.Count(statement.SQL, "\n")
				w.note(p.kind, statement, plan.Span{Script: s.path, First: first, Last: lines, Probe: statement.Mark == layout.Probe, Scope: statement.Scope})
			}
		}
	}
	return File{s.path, strings.Join(texts, "")}, nil
}

// follows reports whether a part needs no blank line before it: after a heading, or among statements of one line each.
func (p part) follows(before part) bool {
	return before.isHeading() || before.isTerse() && p.isTerse()
}

func (p part) isHeading() bool { return len(p.statements) == 1 && p.statements[0].SQL == "" }

func (p part) isTerse() bool {
	lines := 0
	for _, s := range p.statements {
		if lines += strings.Count(s.Lead, "\n"); s.SQL != "" {
			lines += 1 + strings.Count(s.SQL, "\n")
		}
	}
	return !p.isHeading() && lines == len(p.statements)
}

func (w *writer) note(kind plan.Kind, statement layout.Statement, span plan.Span) {
	if kind == forClients || kind == plan.Prepare && slices.Contains(w.prepared, statement.SQL) {
		return
	}
	if kind == plan.Prepare {
		w.prepared = append(w.prepared, statement.SQL)
	}
	w.steps[kind] = append(w.steps[kind], span)
}

func (w *writer) writeAll(scripts []*script) ([]File, error) {
	files := make([]File, len(scripts))
	for i, s := range scripts {
		var err error
		if files[i], err = w.write(s); err != nil {
			return nil, err
		}
	}
	return files, nil
}
