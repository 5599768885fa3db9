package harness

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
	"golang.org/x/tools/txtar"
)

// PlayCase plays a case file, as tests/README.md describes them, in a new project that it returns.
func PlayCase(t T, engine Engine, file string) *Project {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	Must(t, err)
	if len(archive.Files) == 0 {
		t.Fatalf("%s has no sections", file)
	}
	at := &located{T: t, place: file}
	player := player{Project: NewProject(at, engine)}
	// Parsing every dialect on every engine would double the time. Snowflake's is parsed beside PostgreSQL's.
	if bytes.Contains(txtar.Format(archive), []byte(" sql/")) {
		player.Write("onceload.yaml", player.withDialect("dialects: [duckdb, postgres, snowflake]\n"))
	} else if engine.Name == Postgres.Name {
		player.Write("onceload.yaml", "dialects: [postgres, snowflake]\n")
	}
	line := bytes.Count(archive.Comment, []byte("\n")) + 1
	for i, section := range archive.Files {
		// On Spark a verify costs as much as the load before it, so only a case's last run has one.
		player.verifies = engine.Name != Spark.Name || !slices.ContainsFunc(archive.Files[i+1:], func(later txtar.File) bool { return later.Name == "run" })
		at.place = fmt.Sprintf("%s:%d: %s", file, line, section.Name)
		words, err := shlex.Split(section.Name)
		Must(at, err)
		player.section(words[0], words[1:], string(section.Data))
		line += bytes.Count(section.Data, []byte("\n")) + 1
	}
	at.place = "after " + file
	return player.Project
}

// located starts each failure with the section being played.
type located struct {
	T
	place string
}

func (l *located) Fatalf(format string, args ...any) {
	l.Helper()
	l.T.Fatalf("%s: %s", l.place, fmt.Sprintf(format, args...))
}

type player struct {
	*Project
	specsChanged, verifies bool
}

func (p *player) section(name string, args []string, body string) {
	switch name {
	case "run":
		if p.specsChanged {
			p.command([]string{"generate"}, "")
		}
		if p.command(append([]string{"run", "--json"}, args...), body).Exit == 0 && len(args) == 0 {
			p.CheckIdle()
		}
	case "$":
		if i := slices.Index(args, "$DB"); i >= 0 {
			args[i] = p.DB
		}
		p.command(args, body)
	case "want":
		p.want(args[0], body)
	case "rm":
		p.Remove(p.first(args[0]))
	case "append":
		file := p.first(strings.Replace(args[0], "$DIALECT", p.Engine.Name, 1))
		p.Write(file, p.Read(file)+body)
	default:
		for _, filter := range args {
			body = p.filter(filter, body)
		}
		if name == "onceload.yaml" {
			body = p.withDialect(body)
		}
		p.Write(name, body)
		p.specsChanged = p.specsChanged || strings.HasPrefix(name, "specs/")
	}
}

// withDialect adds the engine's to settings that list only others.
func (p *player) withDialect(settings string) string {
	if strings.Contains(settings, p.Engine.Name) {
		return settings
	}
	return strings.Replace(settings, "dialects: [", "dialects: ["+p.Engine.Name+", ", 1)
}

func (p *player) glob(pattern string) []string {
	names, err := fs.Glob(os.DirFS(p.Root), pattern)
	Must(p.t, err)
	return names
}

func (p *player) first(pattern string) string {
	names := p.glob(pattern)
	if len(names) == 0 {
		p.t.Fatalf("no such file")
	}
	return names[0]
}

func (p *player) filter(name, content string) string {
	var out bytes.Buffer
	switch name {
	case "escaped":
		for rest := strings.ReplaceAll(content, "\n", ""); rest != ""; {
			char, multibyte, tail, err := strconv.UnquoteChar(rest, 0)
			Must(p.t, err)
			if rest = tail; multibyte {
				out.WriteRune(char)
			} else {
				out.WriteByte(byte(char))
			}
		}
	case "gzip":
		packer := gzip.NewWriter(&out)
		_, err := packer.Write([]byte(content))
		Must(p.t, err)
		Must(p.t, packer.Close())
	case "base64":
		decoded, err := base64.StdEncoding.DecodeString(content)
		Must(p.t, err)
		out.Write(decoded)
	case "thousandfold":
		header, rows, _ := strings.Cut(content, "\n")
		out.WriteString(header + "\n" + strings.Repeat(rows, 1000))
	case "cut":
		out.WriteString(content[:len(content)-12])
	default:
		p.t.Fatalf("unknown filter %q", name)
	}
	return out.String()
}

func (p *player) command(args []string, expectations string) Result {
	migrations := map[string]string{}
	for _, name := range p.glob("sql/*/migrations/V*") {
		migrations[name] = p.Read(name)
	}
	result := p.Try(args...)
	p.expect(result, expectations)
	for name, content := range migrations {
		if p.Read(name) != content {
			p.t.Fatalf("%s was rewritten", name)
		}
	}
	switch {
	case result.Exit != 0:
	case args[0] == "generate":
		p.specsChanged = false
	case args[0] == "run" && slices.Contains(args, "--json") && !slices.Contains(args, "--dry-run"):
		if p.Summary(result); p.verifies {
			p.Verify()
		}
	}
	return result
}

func (p *player) expect(result Result, expectations string) {
	status := "0"
	for line := range strings.Lines(expectations) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "exit":
			status = rest
		case "says":
			if !result.Says(rest) {
				p.t.Fatalf("the output does not mention %q\n%s", rest, result)
			}
		case "never":
			if result.Says(rest) {
				p.t.Fatalf("the output mentions %q\n%s", rest, result)
			}
		default:
			p.expectCounts(result, verb, strings.Fields(rest))
		}
	}
	if strconv.Itoa(result.Exit) != status {
		p.t.Fatalf("exit status %d, want %s\n%s", result.Exit, status, result)
	}
}

func (p *player) expectCounts(result Result, table string, pairs []string) {
	counts, ok := p.Summary(result)[table]
	if !ok {
		p.t.Fatalf("the summary has no table %q\n%s", table, result)
	}
	for _, pair := range pairs {
		name, want, _ := strings.Cut(pair, "=")
		if got, ok := counts.Named()[name]; !ok || strconv.Itoa(got) != want {
			p.t.Fatalf("%s does not have %s\n%s", table, pair, result)
		}
	}
}

func (p *player) want(table, body string) {
	lines, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	Must(p.t, err)
	var want []Row
	for _, line := range lines[1:] {
		for i, cell := range line {
			if cell == `\N` {
				line[i] = Null
			}
		}
		want = append(want, line)
	}
	if diff := Diff(want, p.Rows(table, lines[0]...)); diff != "" {
		p.t.Fatalf("the rows differ\n%s", diff)
	}
}
