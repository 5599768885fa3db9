package infer

import (
	"bytes"
	"cmp"
	_ "embed" // for the template
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/onceload/onceload/internal/console"
)

//go:embed spec.yaml.tmpl
var specText string

var (
	specTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote, "comment": comment, "list": list, "join": strings.Join}).Parse(specText))
	bareWord     = regexp.MustCompile(`^[A-Za-z_]([A-Za-z0-9_. ]*[A-Za-z0-9_])?$`)
	yamlWord     = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// quote keeps text from being read as YAML. Go's escapes are all YAML's too.
func quote(text string) string {
	if bareWord.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// comment keeps text on its line.
func comment(text string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}

// list spells a YAML list, or its only item.
func list(items []string) string {
	if len(items) == 1 {
		return quote(items[0])
	}
	return "[" + strings.Join(mapped(items, quote), ", ") + "]"
}

// draft is a spec, ready to print.
type draft struct {
	Options
	pattern
	Guesses            map[string]string
	Read, Glob         string
	Decimal, Thousands string
	Uneven, Loads      bool
	Columns            []column
	Children           []child
	Notes              []string
	// tables has the names that a child cannot take.
	tables map[string]bool
}

// Why gives the comment on a key of the source, if it was guessed.
func (d *draft) Why(key string) string {
	if why := d.Guesses[key]; why != "" {
		return " # guessed: " + comment(why)
	}
	return ""
}

type column struct {
	Name, Type, From, FromPath, Format string
	Clean, NullIf                      []string
	// Why is the reason for a guess, and Doubt why the column is text where another type is likely.
	Why, Doubt string
	field      *field
}

func (s *survey) draft(at place, files int) *draft {
	var fields []*field
	named := map[string]bool{}
	s.noteEscapes()
	for _, f := range s.root.leaves() {
		switch {
		case f.leftOut != "":
			s.note("The field %q has no column, since %s. It is kept in raw.", f.name, f.leftOut)
		case len(fields) == maxColumns-len(at.columns):
			s.note("A spec has at most %d columns. Further fields are kept in raw.", maxColumns)
		case !named[f.name]:
			fields, named[f.name] = append(fields, f), true
		default:
			// Both a dotted key and a nested one give this path, and only text is sure to hold both.
			fields[slices.IndexFunc(fields, func(other *field) bool { return other.name == f.name })].stored = "string"
		}
	}
	d := &draft{Options: s.Options, Guesses: s.guesses, Glob: at.glob, Uneven: s.uneven, Read: console.Count(s.rows, "row") + " in " + console.Count(files, "file")}
	mark := s.decimalMark(fields)
	if mark == commaStyle.decimal {
		d.Decimal = mark
	}
	taken := map[string]bool{}
	fields, arrays := partArrays(fields)
	d.Columns = d.columnsOf(fields, mark, taken)
	for _, c := range at.columns {
		name := c.Name
		if c.Name = uniqueName(name, 0, taken); name == at.dated {
			at.dated = c.Name
		}
		d.Columns = append(d.Columns, c)
	}
	s.proposePattern(d, at)
	d.Notes, d.tables = s.notes, map[string]bool{}
	for _, suffix := range []string{"", "_raw", "_rejects", "_typed", "_dedup", "_positions", "_history", "_versions", "_plan", "_bookmark"} {
		d.tables[d.Table+suffix] = true
	}
	d.Children = d.childrenOf(arrays, d.Table, d.Key, "")
	return d
}

func (d *draft) columnsOf(fields []*field, mark string, taken map[string]bool) (columns []column) {
	for i, f := range fields {
		c := d.describe(f, mark)
		if c.Name, c.field = uniqueName(f.columnName(), i+1, taken), f; c.Name != d.Format.Fold(f.name) {
			c.From = f.name
		}
		columns = append(columns, c)
	}
	return columns
}

func (d *draft) find(wanted func(column) bool) (name string) {
	if at := slices.IndexFunc(d.Columns, wanted); at >= 0 {
		return d.Columns[at].Name
	}
	return ""
}

func (d *draft) render() ([]byte, error) {
	var out bytes.Buffer
	err := specTemplate.Execute(&out, d)
	return out.Bytes(), err
}

// warnings repeats what needs a decision, for a user who sends the spec straight to a file.
func (d *draft) warnings() []string {
	warnings := slices.Clone(d.Notes)
	for _, c := range d.Columns {
		if c.Doubt != "" {
			warnings = append(warnings, c.Name+" stays text: "+c.Doubt)
		}
	}
	if d.SkipFooter > 0 {
		warnings = append(warnings, fmt.Sprintf("check the guessed footer, which leaves out %s at the end of each file", console.Count(d.SkipFooter, "line")))
	}
	if d.OverwriteWhy != "" {
		return append(warnings, "check the guessed pattern: overwrite, so a row that the newest delivery lacks leaves the table")
	}
	return append(warnings, "check the guessed key: "+cmp.Or(strings.Join(d.Key, ", "), "none, so every row is appended"))
}
