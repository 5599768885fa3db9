package infer

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// longestName leaves a table room for its helper objects, and a column for a number.
const longestName = 50

var (
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	accents    = regexp.MustCompile(`\pM`)
	notName    = regexp.MustCompile(`[^a-z0-9]+`)
	takenName  = regexp.MustCompile(`^([0-9]|(ctid|[xc]m(in|ax)|tableoid)$)`)
	takenTable = regexp.MustCompile(`^(migrations|pg_.*|onceload_.*)$`)
	// varying is the part of a path that the next delivery changes, such as a date.
	varying  = regexp.MustCompile(`[0-9]+([-_.:T]?[0-9]+)*Z?`)
	randomID = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}`)
	month    = regexp.MustCompile(`(?i)(^|[^a-z])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)([^a-z]|$)`)
	// emptyWord is true of any delivery.
	emptyWord = regexp.MustCompile(`^(.?|parts?|data|page|batch|chunk|files?|exports?|extract|dump|full|snapshot|delta|daily|weekly|monthly|latest|` +
		`final|copy|new|out|output|in|inbox|incoming|landing|raw|samples?|snappy|zstd|gz|csv|json|parquet)$`)
)

// cleanName gives lower-case words parted by _, or "" for a name with no Latin letter or digit.
func cleanName(name string) string {
	name = accents.ReplaceAllString(norm.NFKD.String(strings.ReplaceAll(name, "ß", "ss")), "")
	name = strings.Trim(notName.ReplaceAllString(strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2")), "_"), "_")
	if takenName.MatchString(name) {
		name = "source_" + name
	}
	return strings.TrimRight(name[:min(len(name), longestName)], "_")
}

func uniqueName(field string, position int, taken map[string]bool) string {
	base := cmp.Or(cleanName(field), fmt.Sprintf("column_%d", position))
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	taken[name] = true
	return name
}

// wild puts a star for each part of a name that the next delivery changes.
func wild(name string) string {
	name = varying.ReplaceAllString(randomID.ReplaceAllString(plain(name), "*"), "*")
	return stars.ReplaceAllString(month.ReplaceAllString(name, "$1*${12}"), "*")
}

// words lists what a file's or a folder's name says of the rows in it.
func words(name string) []string {
	if strings.Contains(name, "=") {
		return nil
	}
	parts := strings.Split(cleanName("x "+wild(name)), "_")[1:]
	return slices.DeleteFunc(parts, emptyWord.MatchString)
}

func stem(file string) string {
	extension, _ := manifest.Extensions(file)
	name := path.Base(file)
	return name[:max(0, strings.LastIndex(strings.ToLower(name), "."+extension))]
}

// tableName takes the words that all the files' names start with, or else those of the nearest folder that has some and holds them all.
func tableName(paths []string) string {
	common := words(cmp.Or(stem(paths[0]), path.Base(paths[0])))
	folder := path.Dir(paths[0])
	for _, other := range paths[1:] {
		common = commonStart(common, words(cmp.Or(stem(other), path.Base(other))))
		for folder != "." && !strings.HasPrefix(other, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	for ; len(common) == 0 && folder != "."; folder = path.Dir(folder) {
		common = words(path.Base(folder))
	}
	if name := cleanName(strings.Join(common, "_")); name != "" && !takenTable.MatchString(name) {
		return name
	}
	return "my_table"
}

func commonStart[T comparable](a, b []T) []T {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}
