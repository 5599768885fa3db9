package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Staging is how COPY finds and splits a table's files.
type Staging struct {
	m *model
	// Stem starts the names of the table's inbox, file formats, pipe, stream and task.
	Stem                 string
	Encoding, Obstacle   string
	Stage, Inbox, Format string
	Files, Markers       Selection
	// Lines is set if COPY reads JSON Lines as text.
	Lines bool
	// The work tables that take files from the inbox to raw.
	Arrived, Reported, Names, Records Work
}

// Work lists the work tables. A load from the stage has the widest scope, and no other uses them.
func (s *Staging) Work() []Work {
	work := []Work{s.Arrived, s.Reported, s.Names, s.Records}
	for i := range work {
		work[i].Scope = plan.Repairs
	}
	return work
}

// Selection is the files of one glob.
type Selection struct {
	// Location is the stage and the glob's fixed folders, and Pattern matches at least the glob's files there.
	Location, Folders, Pattern string
	// Regexp matches a path under the stage exactly, and Except the markers among those.
	Regexp, Except string
	// Hidden matches the paths that wildcards skip, unless the glob names such a file itself.
	Hidden string
}

// stage is in the staging schema, unless the settings name another.
func (r *Renderer) stage() string {
	name := r.settings.Snowflake.Stage
	if strings.Contains(name, ".") {
		return name
	}
	return r.dialect.Qualify(r.settings.StagingSchema, strings.ToLower(name))
}

var (
	plainFolders = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9_=.]*(-[A-Za-z0-9_=.]+)*/)*`)
	jsonLines    = regexp.MustCompile(`(?i)[.](jsonl|ndjson|jsonlines)([.]gz|[.]zst|[*]|\{[,.gzst]*\})?$`)
)

func (r *Renderer) selection(glob string) Selection {
	folders := plainFolders.FindString(glob)
	hidden := "(^|/)(" + manifest.HiddenNames + ")(/|$)"
	if slices.ContainsFunc(strings.Split(glob, "/"), manifest.NamesHidden) {
		hidden = ""
	}
	return Selection{
		Location: "@" + r.stage() + "/" + folders,
		Folders:  folders,
		Pattern:  ".*" + strings.TrimSuffix(table.GlobPattern(glob[len(folders):], "").Regexp[1:], "$"),
		Regexp:   table.GlobPattern(glob, "").Regexp,
		Hidden:   hidden,
	}
}

func (m *model) staging() *Staging {
	r, stem := m.r, m.r.own(m.Name)
	s := &Staging{
		m: m, Stem: stem, Stage: r.stage(), Inbox: stem + "_inbox", Files: r.selection(m.Source.Glob()),
		Encoding: r.dialect.Stage.Encoding(m.Table), Obstacle: r.dialect.Stage.Obstacle(m.Table),
		Arrived:  m.work("arrived", r.texts("file_name", "content_key"), r.columns(table.Timestamp, "modified_at"), r.texts("path", "fingerprint", "fate", "error")),
		Reported: m.work("reported", r.texts("path"), r.integers("line_count"), WorkColumns{{"reported_at", r.dialect.Stage.Time}}, r.texts("error", "content_key")),
		Names:    m.work("names", r.texts("path"), r.integers("place"), r.texts("name")),
		Records:  m.work("records", r.texts("path"), r.integers("_row"), r.columns(table.JSON, "record"), r.texts("error")),
	}
	// Lines have a format of their own, since a pipe that expects records would misread them.
	if s.Format, s.Lines = stem+"_format", m.stagesLines(); s.Lines {
		s.Format = stem + "_lines"
	}
	if markers := m.Source.Markers; markers != "" {
		s.Markers = m.r.selection(markers)
		s.Files.Except = s.Markers.Regexp
	}
	return s
}

// stagesLines goes by the files' names, since COPY must know how to split a file before it sees it.
func (m *model) stagesLines() bool {
	source := m.Source
	return source.Format == manifest.JSON && source.Records == "" && jsonLines.MatchString(source.Glob())
}

const (
	// widthStep keeps a new column from changing the pipe, and leaves at least half as many places for undeclared fields.
	widthStep        = 100
	positionsPerLine = 20
)

// Width is how many fields of a CSV line COPY reads.
func (s *Staging) Width() int {
	return (len(s.m.fields) + widthStep/2 + widthStep) / widthStep * widthStep
}

// Positions lists those fields, a line's worth at a time.
func (s *Staging) Positions() []string {
	positions := make([]string, s.Width())
	for i := range positions {
		positions[i] = "$" + strconv.Itoa(i+1)
	}
	var lines []string
	for line := range slices.Chunk(positions, positionsPerLine) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return lines
}

// Delimiter is a literal, in bytes if it is not ASCII.
func (s *Staging) Delimiter() string {
	delimiter := cmp.Or(s.m.Source.Delimiter, ",")
	if len(delimiter) == 1 {
		return s.m.r.dialect.Literal(delimiter)
	}
	var spelled strings.Builder
	for _, b := range []byte(delimiter) {
		fmt.Fprintf(&spelled, `\x%02X`, b)
	}
	return "'" + spelled.String() + "'"
}

// FieldNames lists the declared fields as literals.
func (s *Staging) FieldNames() string {
	names := make([]string, len(s.m.fields))
	for i, f := range s.m.fields {
		names[i] = f.Path
	}
	return s.m.r.literals(names)
}

// LooseNames lists the declared fields as rows of their name and its loose spelling.
func (s *Staging) LooseNames() (rows []string) {
	for _, f := range s.m.fields {
		if f.Near {
			rows = append(rows, "("+s.m.r.literals([]string{f.Path, f.Loose()})+")")
		}
	}
	return rows
}

// walk is a function applied once for each step of a path.
type walk struct {
	Function, From string
	Steps          []string
}

// AtRecords is the value at source.records, null included.
func (s *Staging) AtRecords() (string, error) {
	return s.m.r.set.Include("walk", walk{"GET", "l.record", strings.Split(s.m.Source.Records, ".")})
}

// InboxField is a field and the way to find it in a record from the inbox.
type InboxField struct {
	Field
	Flat, Lines bool
	// Walk finds a nested field in any letter case.
	Walk string
}

// InboxField says how to find a field.
func (s *Staging) InboxField(f Field) (out InboxField, err error) {
	m := s.m
	out = InboxField{Field: f, Lines: m.stagesLines(), Flat: m.Source.Format == manifest.CSV || len(f.Steps()) == 1 && !f.AsJSON}
	if !out.Flat && m.Source.Format == manifest.Parquet {
		out.Walk, err = m.r.set.Include("walk", walk{"GET_IGNORE_CASE", "r.record", f.Steps()})
	}
	return out, err
}
