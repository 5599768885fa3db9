// Package layout runs the SQL templates so that both they and their output can be laid out for reading.
//
// A line that holds only a control action leaves no line behind, nor does one whose only value is empty.
// A value of several lines is indented like the line that it starts on.
// A semicolon that ends a line of a template ends a statement, and alone on its line it joins the line before.
package layout

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"github.com/onceload/onceload/templates"
)

// Marks that values carry until their template has run. SQL literals never hold control characters.
const (
	softBreak = "\x1e"
	nothing   = "\x1f"
	// These two last until the whole text is there.
	statementEnd = "\x1d"
	markEdge     = "\x1c"
)

var word = regexp.MustCompile(`\w+`)

var lastSemicolon = regexp.MustCompile(`;(\n|\{\{(?:end|else)\b)`)

var controlLine = regexp.MustCompile(`(?m)^[ \t]*(\{\{(?:-? ?(?:if|else|end|range|with|define)\b|\$\w+ :?=)(?:[^}\n]|\}[^}\n])*\}\}|\{\{/\*(?s:.*?)\*/\}\})\n`)

// Set is a set of templates that can include each other.
type Set struct {
	root *template.Template
	// Finish, if set, rewrites each whole statement.
	Finish func(sql string) string
}

// Parse reads the templates that match the patterns. A later definition replaces an earlier one.
func Parse(functions template.FuncMap, patterns ...string) (*Set, error) {
	return ParseIn(nil, functions, patterns...)
}

// ParseIn is Parse for a dialect that has its own spelling of some words.
func ParseIn(words map[string]string, functions template.FuncMap, patterns ...string) (*Set, error) {
	s := &Set{root: template.New("").Option("missingkey=error")}
	s.root.Funcs(functions).Funcs(template.FuncMap{
		"include": s.Include,
		"nested":  s.nested,
		"mark":    Mark.Spelled,
		"lines":   joiner(softBreak),
		"list":    joiner("," + softBreak),
		"inline":  joiner(", "),
		"names":   func(names ...string) []string { return names },
		"last":    func(i, n int) bool { return i == n-1 },
		"when":    when,
		"says":    func(value string) bool { return value != nothing },
	})
	for _, pattern := range patterns {
		files, err := fs.Glob(templates.FS, pattern)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			text, err := templates.FS.ReadFile(file)
			if err != nil {
				return nil, err
			}
			source := controlLine.ReplaceAllString(lastSemicolon.ReplaceAllString(string(text), ";"+statementEnd+"$1"), "$1")
			if len(words) > 0 {
				source = word.ReplaceAllStringFunc(source, func(w string) string { return cmp.Or(words[w], w) })
			}
			if _, err := s.root.New(file).Parse(source); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// Has reports whether a template is defined.
func (s *Set) Has(name string) bool { return s.root.Lookup(name) != nil }

// Render runs a template. The result has no blank line at either end, and no run of them.
func (s *Set) Render(name string, data any) (string, error) {
	statements, err := s.Statements(name, data)
	return Text(statements), err
}

// nested is Include for statements that stand inside another, such as a procedure's.
func (s *Set) nested(name string, data any) (string, error) {
	text, err := s.Render(name, data)
	return Block(text), err
}

// Block makes a value of text, so that its lines are indented where it is printed.
func Block(text string) string {
	if text = strings.TrimRight(text, "\n"); text == "" {
		return nothing
	}
	return strings.ReplaceAll(text, "\n", softBreak)
}

// Memo spares running a template twice on a value that embeds it. That value must not change, and belongs to one goroutine.
type Memo struct{ printed map[string]string }

func (m *Memo) memo() *Memo { return m }

// Include runs a template to give a value for another.
func (s *Set) Include(name string, data ...any) (string, error) {
	var dot any
	if len(data) > 0 {
		dot = data[0]
	}
	holder, remembers := dot.(interface{ memo() *Memo })
	if !remembers {
		text, err := s.run(name, dot)
		return Block(text), err
	}
	m := holder.memo()
	if m.printed == nil {
		m.printed = map[string]string{}
	}
	if m.printed[name] == "" {
		text, err := s.run(name, dot)
		if err != nil {
			return "", err
		}
		m.printed[name] = Block(text)
	}
	return m.printed[name], nil
}

// withoutNothing also takes the space before an empty value that ends a clause.
var withoutNothing = strings.NewReplacer(" "+nothing+")", ")", " "+nothing+"\n", "\n", nothing, "")

func (s *Set) run(name string, data any) (string, error) {
	var raw strings.Builder
	if err := s.root.ExecuteTemplate(&raw, name, data); err != nil {
		return "", err
	}
	text := raw.String()
	if !strings.ContainsAny(text, softBreak+nothing) {
		return text, nil
	}
	var out strings.Builder
	out.Grow(len(text) + len(text)/4)
	for line := range strings.Lines(text) {
		if strings.Contains(line, nothing) {
			if line = withoutNothing.Replace(line); strings.TrimSpace(line) == "" {
				continue
			}
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		first := true
		for part := range strings.SplitSeq(line, softBreak) {
			if !first {
				out.WriteByte('\n')
				if part != "" {
					out.WriteString(indent)
				}
			}
			out.WriteString(part)
			first = false
		}
	}
	return out.String(), nil
}

// Lister is a list that templates print by name.
type Lister interface{ Names() []string }

// joiner puts each name of a list in the place of every %s in a pattern.
func joiner(separator string) func(items any, pattern string) (string, error) {
	return func(items any, pattern string) (string, error) {
		names, ok := items.([]string)
		if lister, isLister := items.(Lister); isLister {
			names = lister.Names()
		} else if !ok {
			return "", fmt.Errorf("%T is not a list of names", items)
		}
		if len(names) == 0 {
			return nothing, nil
		}
		printed := make([]string, len(names))
		for i, name := range names {
			printed[i] = strings.ReplaceAll(pattern, "%s", name)
		}
		return strings.Join(printed, separator), nil
	}
}

func when(condition any, text string) string {
	if holds, _ := template.IsTrue(condition); holds {
		return text
	}
	return ""
}
