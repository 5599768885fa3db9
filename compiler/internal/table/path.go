package table

import (
	"regexp"
	"slices"
	"strings"
)

var (
	capture   = regexp.MustCompile(`^\{([A-Za-z_][A-Za-z0-9_]*)\}$`)
	globToken = regexp.MustCompile(`(?s)\\.|/\*\*$|\*\*/|\*\*$|\{[A-Za-z_][A-Za-z0-9_]*\}|\[[!^]?(?:\\.|[^\\])(?:\\.|[^\]\\])*\]|.`)
)

// Captures lists the {name} parts of the source's path, in order.
func (s Source) Captures() []string {
	var names []string
	for _, token := range globToken.FindAllString(s.Path, -1) {
		if m := capture.FindStringSubmatch(token); m != nil {
			names = append(names, m[1])
		}
	}
	return names
}

// Glob is the source's path with each capture as a wildcard.
func (s Source) Glob() string {
	var glob strings.Builder
	wild := false
	for _, token := range globToken.FindAllString(s.Path, -1) {
		isWild := token == "*" || capture.MatchString(token)
		switch {
		case !isWild:
			glob.WriteString(token)
		case !wild: // two in a row would read as **
			glob.WriteString("*")
		}
		wild = isWild
	}
	return glob.String()
}

// BracesMakeDoubleStar reports whether some choice among a glob's alternatives leaves two single stars as a whole part,
// as {a,*}* does. The listing would take that for **.
func BracesMakeDoubleStar(glob string) bool {
	// Each bit is something that the part may be so far.
	const empty, oneStar, twoStars, other = 1, 2, 4, 8
	type alternatives struct{ before, after int }
	var open []alternatives
	may := empty
	for _, token := range globToken.FindAllString(glob, -1) {
		top := len(open) - 1
		switch {
		case token == "{":
			open = append(open, alternatives{before: may})
		case token == "," && top >= 0:
			open[top].after, may = open[top].after|may, open[top].before
		case token == "}" && top >= 0:
			open, may = open[:top], may|open[top].after
		case token == "*":
			may = may<<1&(oneStar|twoStars) | other
		case strings.HasPrefix(token, "/") && may&twoStars != 0:
			return true
		case strings.HasSuffix(token, "/"):
			may = empty
		default:
			may = other
		}
	}
	return may&twoStars != 0
}

// PathPattern finds a from_path value: Regexp matches a whole path and Group holds the value.
type PathPattern struct {
	Regexp string
	Group  int
}

// PathPatterns returns the ways to find name in a file's path; the first that matches counts.
func (s Source) PathPatterns(name string) []PathPattern {
	if slices.Contains(s.Captures(), name) {
		return []PathPattern{GlobPattern(s.Path, name)}
	}
	start := "^(.*/)?" + quoteRegexp(name) + "="
	return []PathPattern{{start + "([^/]*)/.*$", 2}, {start + "([^/.]*)[.][^/]*$", 2}}
}

// IsEncoded reports whether a path has the name's value after an equals sign, where writers percent-encode it.
func (s Source) IsEncoded(name string) bool {
	return !slices.Contains(s.Captures(), name) || strings.Contains(s.Path, "={"+name+"}")
}

// RecordedPattern finds the column's value among those that the ledger has recorded of a path.
func (c Column) RecordedPattern() string { return "/" + quoteRegexp(c.Tag) + "=([^/]*)" }

// GlobPattern turns a glob into a POSIX regular expression, with the group that holds the named capture.
func GlobPattern(glob, name string) PathPattern {
	var out strings.Builder
	groups, group, depth := 0, 0, 0
	for _, token := range globToken.FindAllString(glob, -1) {
		switch {
		case token == "{"+name+"}" && group == 0:
			groups++
			group = groups
			out.WriteString("([^/]*)")
		case token == "*" || capture.MatchString(token):
			out.WriteString("[^/]*")
		case token == "**/":
			groups++
			out.WriteString("(.*/)?")
		case token == "/**":
			out.WriteString("(/.*)?")
		case token == "**":
			out.WriteString(".*")
		case token == "?":
			out.WriteString("[^/]")
		case token == "{":
			groups++
			depth++
			out.WriteString("(")
		case token == "," && depth > 0:
			out.WriteString("|")
		case token == "}" && depth > 0:
			depth--
			out.WriteString(")")
		case len(token) > 2 && token[0] == '[':
			out.WriteString(classPattern(token))
		default:
			out.WriteString(quoteRegexp(strings.TrimPrefix(token, `\`)))
		}
	}
	return PathPattern{"^" + out.String() + "$", group}
}

var classItem = regexp.MustCompile(`(?s)\\?(.)(?:-\\?(.))?`)

// classPattern respells a glob's [...], in which a backslash only quotes and a reversed range is its first character.
func classPattern(class string) string {
	out, items := "[", class[1:len(class)-1]
	if len(items) > 1 && (items[0] == '!' || items[0] == '^') {
		out, items = "[^", items[1:]
	}
	if rest, ok := strings.CutPrefix(items, "]"); ok { // it starts no range
		out, items = out+`\]`, rest
	}
	quote := strings.NewReplacer(`\`, `\\`, "]", `\]`, "[", `\[`, "^", `\^`, "-", `\-`)
	for _, m := range classItem.FindAllStringSubmatch(items, -1) {
		if out += quote.Replace(m[1]); m[2] > m[1] {
			out += "-" + quote.Replace(m[2])
		}
	}
	return out + "]"
}

// quoteRegexp prefers brackets to backslashes, which each engine's literals treat differently.
func quoteRegexp(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case strings.ContainsRune(`\^[]`, r):
			out.WriteString(`\` + string(r))
		case strings.ContainsRune(`.+*?()|{}$`, r):
			out.WriteString("[" + string(r) + "]")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
