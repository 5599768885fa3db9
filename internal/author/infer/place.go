package infer

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	dateName   = "file_date"
	folderName = "folder"
	// mostNeighbours is how many other files in the samples' folder are looked at.
	mostNeighbours = 50
)

var (
	globMark  = regexp.MustCompile(`[*?\[\]{},\\\p{Cc}]`)
	partition = regexp.MustCompile(`^([A-Za-z_][A-Za-z0-9_]*)=(.*)$`)
	pathDate  = regexp.MustCompile(`(^|[^0-9])((?:19|20)[0-9]{2}([-_.]?)[01][0-9][-_.]?[0-3][0-9])([^0-9]|$)`)
	// versioned is a folder's name whose digit does not count deliveries, as in s3 or v2.
	versioned = regexp.MustCompile(`^[^0-9]*[A-Za-z][0-9][^0-9]*$`)
	capture   = regexp.MustCompile(`\{[a-z_]+\}`)
	stars     = regexp.MustCompile(`[*]([-_. ]*[*])+`)
)

// place is where a table's files are, and what their paths say.
type place struct {
	glob, table string
	// columns are read from the path. dated names the one that is a date, if any.
	columns []column
	dated   string
	// folders means that a delivery is a folder of several files.
	folders bool
	notes   []string
}

// delivery is the same for files that arrive as one.
func (p place) delivery(f sample) string {
	if p.folders {
		return path.Dir(f.path)
	}
	return f.path
}

func (k *kind) place(ctx context.Context, landing string, options Options) place {
	var paths []string
	for _, f := range k.samples {
		paths = append(paths, f.path)
	}
	alike, others := k.neighbours(ctx, landing, options)
	var p place
	if k.samples[0].elsewhere {
		p.notes = append(p.notes, "The samples are not in the landing folder. Copy them there, and check source.path.")
	}
	all := slices.Concat(paths, alike)
	folder := p.folderGlob(all)
	p.folders = p.dated != "" && len(slices.Compact(mapped(paths, path.Dir))) < len(paths)
	around := strings.Join(words(path.Base(path.Dir(paths[0]))), "_")
	if p.table = tableName(all); k.samples[0].inNamed && len(others) == 0 && around != "" && wild(paths[0]) == paths[0] {
		p.table = cleanName(around)
	}
	p.glob = path.Join(folder, p.fileGlob(mapped(all, path.Base), mapped(others, path.Base), folder != "", p.table == around))
	if k.samples[0].elsewhere && folder == "" {
		p.glob = "**/" + p.glob
	}
	return p
}

func mapped(items []string, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// neighbours sorts the other files in the first sample's folder by whether they are of its kind.
func (k *kind) neighbours(ctx context.Context, landing string, options Options) (alike, others []string) {
	first := k.samples[0]
	entries, _ := os.ReadDir(filepath.Dir(first.name)) // without them the glob is only a worse guess
	if k.fields == nil {
		k.fields, _ = fieldsOf(ctx, first, k.format, options) // the survey reports the error
	}
	for _, entry := range entries {
		name := path.Join(path.Dir(first.path), entry.Name())
		info, err := entry.Info()
		if err != nil || first.elsewhere && !k.whole || info.IsDir() || info.Size() == 0 || manifest.IsHidden(entry.Name()) ||
			slices.ContainsFunc(k.samples, func(f sample) bool { return f.path == name }) {
			continue
		}
		f := newSample(filepath.Join(filepath.Dir(first.name), entry.Name()), landing, "", info.Size())
		if f.path = name; !k.whole && len(alike)+len(others) < mostNeighbours && formatOf(ctx, f, options) == k.format {
			if fields, err := fieldsOf(ctx, f, k.format, options); err == nil && len(fields) > 0 && k.takes(f, fields) {
				alike = append(alike, name)
				continue
			}
		}
		others = append(others, name)
	}
	return alike, others
}

// folderGlob gives "" for files at the top.
func (p *place) folderGlob(paths []string) string {
	var levels [][]string
	for i, file := range paths {
		folders := strings.Split(file, "/")
		if folders = folders[:len(folders)-1]; i > 0 && len(folders) != len(levels) {
			return commonFolder(paths) + "**"
		}
		for level, name := range folders {
			if i == 0 {
				levels = append(levels, nil)
			}
			levels[level] = append(levels[level], name)
		}
	}
	var parts []string
	for _, names := range levels {
		parts = append(parts, p.levelGlob(names))
	}
	return strings.Join(parts, "/")
}

func commonFolder(paths []string) string {
	common := strings.Split(path.Dir(paths[0]), "/")
	for _, file := range paths {
		common = commonStart(common, strings.Split(path.Dir(file), "/"))
	}
	return plain(strings.Join(append(common, ""), "/"))
}

func (p *place) levelGlob(names []string) string {
	if m := partition.FindStringSubmatch(names[0]); m != nil && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, m[1]+"=") }) {
		c := column{Name: cleanName(m[1]), FromPath: m[1], Type: "string", Why: "the folders are named " + m[1] + "="}
		values := mapped(names, func(name string) string { return strings.TrimPrefix(name, m[1]+"=") })
		values = slices.DeleteFunc(values, func(value string) bool { return value == "__HIVE_DEFAULT_PARTITION__" })
		if format, isDate := dateFormat(values); isDate {
			c.Type, c.Format, p.dated = "date", format, cmp.Or(p.dated, c.Name)
		}
		p.columns = append(p.columns, c)
		return m[1] + "=*"
	}
	if allEqual(names) && versioned.MatchString(names[0]) {
		return plain(names[0])
	} else if glob, ok := p.sameButForDigits(names); ok {
		return glob
	}
	if slices.ContainsFunc(p.columns, func(c column) bool { return c.FromPath == folderName }) {
		return "*"
	}
	p.columns = append(p.columns, column{Name: folderName, FromPath: folderName, Type: "string", Why: "the files are in several folders; give it a better name"})
	return "{" + folderName + "}"
}

// sameButForDigits gives a glob for names that differ only in numbers. It captures a date that they all have.
func (p *place) sameButForDigits(names []string) (glob string, ok bool) {
	var dates, dated []string
	for _, name := range names {
		if m := pathDate.FindStringSubmatchIndex(name); m != nil {
			dates, dated = append(dates, name[m[4]:m[5]]), append(dated, wild(name[:m[4]])+"{"+dateName+"}"+wild(name[m[5]:]))
		}
	}
	format, isDate := dateFormat(dates)
	if isDate && p.dated == "" && len(dates) == len(names) && allEqual(dated) && !strings.Contains(dated[0], "*") {
		p.columns = append(p.columns, column{Name: dateName, FromPath: dateName, Type: "date", Format: format, Why: "every path has a date there"})
		p.dated = dateName
		return dated[0], true
	}
	globs := mapped(names, wild)
	return globs[0], allEqual(globs)
}

// dateFormat gives "" for the standard spelling.
func dateFormat(values []string) (format string, ok bool) {
	for _, mark := range []string{"-", "", "_", "."} {
		if len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool {
			_, err := time.Parse(strings.Join([]string{"2006", "01", "02"}, mark), value)
			return err != nil
		}) {
			return strings.TrimPrefix(strings.Join([]string{"%Y", "%m", "%d"}, mark), "%Y-%m-%d"), true
		}
	}
	return "", false
}

// fileGlob takes the widest pattern that matches none of the other files. isTables means that the folder is the table's own.
func (p *place) fileGlob(names, others []string, inFolder, isTables bool) string {
	endings := slices.Compact(slices.Sorted(slices.Values(mapped(names, func(name string) string {
		return plain(name[len(cmp.Or(stem(name), name)):])
	}))))
	ending := alternatives(endings)
	stems := mapped(names, func(name string) string { return cmp.Or(stem(name), name) })
	start := []rune(wild(stems[0]))
	for _, other := range stems {
		start = commonStart(start, []rune(wild(other)))
	}
	prefix, _, _ := strings.Cut(string(start), "*")
	if !allEqual(mapped(stems, wild)) {
		prefix = strings.TrimRightFunc(prefix, unicode.IsLetter) // Two words can start alike by chance.
	}

	numbered := *p
	pattern, same := numbered.sameButForDigits(stems)
	var candidates []string
	if numbered.dated != p.dated {
		candidates = append(candidates, pattern)
	}
	if inFolder && len(words(prefix)) == 0 || isTables && !strings.Contains(wild(stems[0]), "*") {
		candidates = append(candidates, "*")
	}
	if candidates = append(candidates, prefix+"*"); same {
		candidates = append(candidates, capture.ReplaceAllString(pattern, "*"))
	}
	for _, candidate := range candidates {
		glob := capture.ReplaceAllString(candidate, "*") + ending
		if !slices.ContainsFunc(others, func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			if capture.MatchString(candidate) {
				*p = numbered
			}
			return candidate + ending
		}
	}
	p.notes = append(p.notes, "Other kinds of file have names like these, so source.path lists the samples. Widen it, or give each kind a folder.")
	return alternatives(slices.Compact(slices.Sorted(slices.Values(mapped(names, plain)))))
}

func alternatives(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return "{" + strings.Join(choices, ",") + "}"
}

func plain(name string) string { return globMark.ReplaceAllString(name, "?") }

func allEqual(items []string) bool { return len(slices.Compact(slices.Clone(items))) <= 1 }
