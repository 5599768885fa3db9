package spec

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

var (
	glob         = scalar(textSchema("orders/**/*.csv"), parseGlob)
	folder       = scalar(textSchema(), parseFolder)
	landingPlace = scalar(textSchema("landing", "s3://bucket/prefix"), parseLanding)
	fileName     = scalar(textSchema("_SUCCESS"), parseFileName)
	pathPart     = scalar(textSchema(), parsePathPart)

	absolutePath = regexp.MustCompile(`^(/|~/|[A-Za-z]:[/\\]|[A-Za-z0-9]+://)`)
	// windowsSlash is a backslash that escapes no bracket.
	windowsSlash = regexp.MustCompile(`\\([^\[\]{}]|$)`)
)

var formatHints = func() map[string]manifest.Format {
	hints := maps.Clone(manifest.FormatsByExtension)
	hints["excel"], hints["fixedwidth"], hints["fwf"] = manifest.XLSX, manifest.Fixed, manifest.Fixed
	return hints
}()

// formatOf is the format that a glob's extension shows, or "".
func formatOf(pattern string) manifest.Format {
	extension, _ := manifest.Extensions(strings.TrimRight(pattern, "*."))
	return manifest.FormatsByExtension[extension]
}

// underLanding checks a path or glob, and drops a leading ./ from it.
func underLanding(text string) (string, *problem) {
	text = strings.TrimPrefix(text, "./")
	parts := strings.Split(text, "/")
	switch {
	case absolutePath.MatchString(text) || slices.Contains(parts, ".."):
		return "", problemf(codePath, "the path leaves the landing folder").
			fixf("write it relative to that folder, and set the folder with landing in onceload.yaml or with --landing")
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", problemf(codePath, "the path holds a control character, as a backslash makes between double quotes").fixf("separate folders with /")
	case windowsSlash.MatchString(text):
		return "", problemf(codePath, "folders are separated by / on every system").fixf("write %s", quoted(strings.ReplaceAll(text, `\`, "/")))
	case strings.HasSuffix(text, "/") || text == "" || text == ".":
		return "", problemf(codePath, "the path names a folder and not its files").fixf("write it as %s", quoted(path.Join(text, "*.csv")))
	case path.Clean(text) != text:
		return "", problemf(codePath, "the path has an empty folder name").fixf("write %s", quoted(path.Clean(text)))
	}
	return text, nil
}

func parseGlob(text string) (string, *problem) {
	// Matching takes time that doubles with each pair of braces.
	const mostBraces = 8
	text, p := underLanding(text)
	if p != nil {
		return "", p
	}
	pattern := table.Source{Path: text}.Glob()
	switch {
	case len(text) > maxKeyLength || strings.Count(pattern, "{") > mostBraces:
		return "", problemf(codeLimit, "a glob has at most %d bytes and %d lists of alternatives", maxKeyLength, mostBraces).fixf("use * for the parts that vary")
	case !doublestar.ValidatePattern(pattern):
		return "", problemf(codePath, "%s is not a valid glob", quoted(text)).fixf(`close each [ and {, or put \ before one that is part of a name`)
	case table.BracesMakeDoubleStar(pattern), slices.ContainsFunc(strings.Split(text, "/"), func(part string) bool { return part != "**" && strings.Contains(part, "**") }):
		return "", problemf(codePath, "** stands for whole folders").fixf(`put it between slashes, as in "orders/**/*.csv"`)
	}
	return text, nil
}

func parseFolder(text string) (string, *problem) {
	clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
	if text == "" || absolutePath.MatchString(text) || path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") {
		return "", problemf(codePath, "%s is not a folder inside the project", quoted(text)).fixf("write it relative to onceload.yaml")
	}
	return clean, nil
}

func parseLanding(text string) (string, *problem) {
	scheme, rest, isURL := strings.Cut(text, "://")
	host, _, _ := strings.Cut(rest, "/")
	switch {
	case text == "":
		return "", problemf(codeMissingValue, "the landing place is empty").fixf("name a folder or a URL")
	case !isURL:
		return path.Clean(strings.ReplaceAll(text, `\`, "/")), nil
	case !slices.Contains([]string{"s3", "gs", "azblob", "file"}, scheme):
		return "", problemf(codePath, "onceload cannot list this kind of URL").fixf("use a folder, s3://, gs:// or azblob://")
	case strings.Contains(host, "@"):
		return "", problemf(codePath, "the URL holds credentials, and this file is committed").fixf("give them in the store's usual environment variables")
	}
	return text, nil
}

func parseFileName(text string) (string, *problem) {
	if strings.Trim(text, ".") == "" || strings.ContainsAny(text, `/\*?`) {
		return "", problemf(codePath, "%s is not a file's name", quoted(text)).fixf("write one name without folders or wildcards, as _SUCCESS")
	}
	return text, nil
}

func parsePathPart(text string) (string, *problem) {
	if text == "" || strings.ContainsAny(text, `/\{}=*`) {
		return "", problemf(codePath, "%s is not the name of a part of the path", quoted(text)).
			fixf("write the bare name: dt reads dt=2025-01-31, or what {dt} matched in source.path")
	}
	return text, nil
}
