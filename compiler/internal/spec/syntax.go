package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRepairs bounds how often one file is parsed again after a missing pair of quotes.
const maxRepairs = 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// load returns the file's tree: nil if it holds nothing, and a broken node if it cannot be read.
func (r *reader) load(content []byte) *node {
	if !r.decode(content) {
		return r.file.at(1, 1, "")
	}
	lines := slices.Clone(r.file.lines)
	for i, line := range lines {
		// YAML allows tabs on a line that holds nothing, but the lexer does not.
		if rest := strings.TrimLeft(line, " \t"); rest == "" && strings.Contains(line, "\t") || strings.HasPrefix(rest, "#") && line[0] == '\t' {
			lines[i] = ""
		}
	}
	for repairs := 0; ; repairs++ {
		tokens := lexer.Tokenize(strings.Join(lines, "\n") + "\n")
		if t, p := refusedToken(tokens); p != nil {
			return r.broken(r.file.atToken(t), p)
		}
		file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
		if err == nil {
			return r.tree(body(file))
		}
		at, message := r.file.at(1, 1, ""), err.Error()
		if syntax, ok := errors.AsType[yaml.Error](err); ok {
			at, message = r.file.atToken(syntax.GetToken()), syntax.GetMessage()
		}
		if repairs == maxRepairs || !r.addQuotes(lines, at.line) {
			return r.broken(explain(at, message))
		}
	}
}

func (r *reader) broken(at *node, p *problem) *node {
	r.fail(at, p)
	at.kind = brokenNode
	return at
}

func body(file *ast.File) ast.Node {
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return doc.Body
		}
	}
	return nil
}

func (r *reader) decode(content []byte) bool {
	if len(content) > maxFileSize {
		return r.fail(r.file.at(1, 1, ""), problemf(codeLimit, "the file is larger than %d MiB", maxFileSize>>20).
			fixf("keep data files out of the specs folder, and test data short"))
	}
	const fix = "save the file as UTF-8, without control characters"
	text, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return r.fail(r.file.at(1, 1, ""), problemf(codeEncoding, "the file cannot be decoded: %v", err).fixf(fix))
	}
	r.file.lines = strings.Split(strings.TrimSuffix(lineEnds.Replace(string(text)), "\n"), "\n")
	for i, line := range r.file.lines {
		for offset, c := range line {
			invalid := c == utf8.RuneError && !strings.HasPrefix(line[offset:], string(utf8.RuneError))
			if invalid || c != '\t' && unicode.IsControl(c) {
				return r.fail(r.file.atByte(i+1, offset, ""), problemf(codeEncoding, "byte 0x%02X is not UTF-8 text", line[offset]).fixf(fix))
			}
		}
	}
	return true
}

// refusedToken finds what the parser would be slow on, or would drop without a word.
func refusedToken(tokens token.Tokens) (*token.Token, *problem) {
	if t, p := pastLimits(tokens); p != nil {
		return t, p
	}
	var divider *token.Token
	started := false
	for _, t := range tokens {
		switch {
		case t.Type == token.DoubleQuoteType && strings.Contains(strings.TrimSuffix(t.Value, "\t"), "\t") &&
			strings.Contains(strings.TrimSpace(t.Origin), "\t"):
			// The lexer loses a character after such a value.
			return t, problemf(codeTab, "there is a tab between double quotes").fixf(`write it as \t`)
		case t.NextType() == token.MappingValueType && strings.HasPrefix(t.Value, "\u00a0"):
			return t, &noBreakSpace
		case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
			if started && divider == nil {
				divider = t
			}
		case t.Type == token.CommentType:
		case divider != nil:
			return divider, problemf(codeDocuments, "a second YAML document starts here").fixf("give each table a file of its own")
		case t.Type == token.MappingValueType:
			started = true
		}
	}
	return nil, nil
}

// needQuotes finds values that YAML reads as syntax, each as the first group. The first pattern that matches counts.
var needQuotes = []*regexp.Regexp{
	regexp.MustCompile(`\b(?:delimiter|quote|thousands|decimal):\s+([^\s\w])\s*(?:$|[,}]|\s#)`),
	regexp.MustCompile(`^\s*(?:- +|(?:- +)?\w+:\s+)([*%@` + "`" + `].*?)\s*(?:\s#.*)?$`),
	regexp.MustCompile(`^\s*(?:- +)?description:\s+([^\s"'|>].*:(?:\s.*?)?|\[.*?|"[^"]*"\s*[^\s#].*?)\s*$`),
	regexp.MustCompile(`\b(?:path|markers):\s+((?:[^\s"',{}]*\{[\w,.]+\})+[^\s,{}]*)`),
	regexp.MustCompile(`(?:[\[,]\s*|:\s+)([*%@][^,\]{}]*?)\s*[,\]}]`),
	regexp.MustCompile(`\bfrom:\s+((?:[\w.]+\[[\d*]+\])+[\w.]*)\s*[,}]`),
}

// addQuotes reports a value that lacks quotes and adds them, so that the rest of the file is still checked.
func (r *reader) addQuotes(lines []string, number int) bool {
	if number > len(lines) || fence.MatchString(lines[number-1]) {
		return false
	}
	line := lines[number-1]
	for _, pattern := range needQuotes {
		m := pattern.FindStringSubmatchIndex(line)
		if m == nil {
			continue
		}
		value := line[m[2]:m[3]]
		r.fail(r.file.atByte(number, m[2], value), unquoted(value))
		r.repaired = append(r.repaired, value)
		lines[number-1] = line[:m[2]] + "'" + strings.ReplaceAll(value, "'", "''") + "'" + line[m[3]:]
		return true
	}
	return false
}

func unquoted(value string) *problem {
	return problemf(codeUnquoted, "without quotes, YAML does not read this as text").fixf("write %s", quoted(value))
}

var (
	tabIndent   = regexp.MustCompile(`^ *(\t)`)
	hardSpace   = regexp.MustCompile(`(?:^[ -]*|:)(\x{A0})`)
	fence       = regexp.MustCompile("^\\s*(```)")
	tightColon  = regexp.MustCompile(`^\s*(?:- +)?[a-z_]+(:)[^\s/]`)
	tightDash   = regexp.MustCompile(`^\s*(-)[a-z{]`)
	absentColon = regexp.MustCompile(`^\s*([a-z_]+)(?:\s*=.*| [^:]*)?$`)
)

var noBreakSpace = problem{codeSyntax, "this is a no-break space", "replace it with a plain space, throughout the file"}

// slips are causes that the parser only notices a little later, each with its place as the first group.
var slips = []struct {
	pattern *regexp.Regexp
	problem
}{
	{tabIndent, problem{codeTab, "the line is indented with a tab", "indent with spaces, throughout the file"}},
	{hardSpace, noBreakSpace},
	{fence, problem{codeSyntax, "this is a Markdown fence", "remove it, and the one that closes it"}},
	{tightColon, problem{codeSyntax, "there is no space after the colon", "write key: value"}},
	{tightDash, problem{codeSyntax, "there is no space after the dash", "start a list item with a dash and a space"}},
	{absentColon, problem{codeSyntax, "there is no colon after the key", "write key: value"}},
}

// explain turns the parser's complaint into a cause and a fix.
func explain(at *node, message string) (*node, *problem) {
	for _, slip := range slips {
		if m := slip.pattern.FindStringSubmatchIndex(at.file.line(at.line)); m != nil {
			return at.file.atByte(at.line, m[2], at.file.line(at.line)[m[2]:m[3]]), &slip.problem
		}
	}
	p := problemf(codeSyntax, "this is not valid YAML: %s", message)
	next := at.file.line(at.line + 1)
	switch {
	case strings.HasPrefix(message, "mapping value") && !strings.Contains(at.file.line(at.line), at.text) && strings.Contains(next, ":"):
		// The value has run on into the next line.
		name, _, _ := strings.Cut(strings.TrimSpace(next), ":")
		return at.file.atByte(at.line+1, strings.Index(next, name), name),
			problemf(codeSyntax, "the line is indented further than the key above it").fixf("line up the keys of a block under each other")
	case strings.Contains(message, "escape"):
		return at, p.fixf("use single quotes, in which a backslash is plain text")
	case strings.Contains(message, "quoted text"):
		return at, p.fixf("close the quotes")
	case strings.ContainsAny(message, "]}"):
		return at, p.fixf("close each bracket and quote, here or just above, and put commas between items")
	}
	return at, p.fixf("line up the keys of a block under each other, and quote a value that holds a colon or brackets")
}
