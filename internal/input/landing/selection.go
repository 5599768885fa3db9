package landing

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// selection decides which folders a listing enters and which files it keeps.
type selection struct {
	glob      string
	segments  []string
	readyFile string
	// base is the folder that holds every match, or "." for the whole place.
	base string
	// deltaTables are the folders in which the listing has seen a Delta log, between slashes.
	deltaTables []string
}

var globEscape = regexp.MustCompile(`(?s)\\(.)`)

func newSelection(glob, readyFile string) (*selection, error) {
	clean := path.Clean(glob)
	if !doublestar.ValidatePattern(clean) {
		return nil, fmt.Errorf("%q is not a valid glob; close its brackets and braces", glob)
	}
	// SplitPattern's own base keeps an escaped backslash doubled, and would name a folder that is not there.
	_, rest := doublestar.SplitPattern(clean)
	base := path.Clean(globEscape.ReplaceAllString(strings.TrimSuffix(clean, rest), "$1"))
	if !fs.ValidPath(clean) || !fs.ValidPath(base) {
		return nil, fmt.Errorf("the glob %q leaves the landing place; write it as a path under it", glob)
	}
	return &selection{glob: clean, segments: strings.Split(clean, "/"), readyFile: readyFile, base: base}, nil
}

// prefix is what every match starts with.
func (s *selection) prefix() string {
	if s.base == "." {
		return ""
	}
	return s.base + "/"
}

// isFlat reports whether every match lies directly in base.
func (s *selection) isFlat() bool {
	return path.Dir(s.glob) == s.base && !strings.Contains(s.glob, "**")
}

func (s *selection) isReadyFile(file string) bool {
	return s.readyFile != "" && path.Base(file) == s.readyFile
}

func (s *selection) readyFolders(files []File) map[string]bool {
	folders := map[string]bool{}
	for _, f := range files {
		if s.isReadyFile(f.Path) {
			folders[path.Dir(f.Path)] = true
		}
	}
	return folders
}

func (s *selection) wants(file string) bool {
	return s.isReadyFile(file) || doublestar.MatchUnvalidated(s.glob, file) && !s.hides(file)
}

// enters reports whether a match could lie under the folder.
func (s *selection) enters(dir string) bool {
	if s.hides(dir) {
		return false
	}
	for i, name := range strings.Split(dir, "/") {
		segment := s.segments[i]
		// A segment is not valid alone when braces span a slash.
		if strings.Contains(segment, "**") || !doublestar.ValidatePattern(segment) {
			return true
		}
		if i == len(s.segments)-1 || !doublestar.MatchUnvalidated(segment, name) {
			return false
		}
	}
	return true
}

// hides reports whether the path has a hidden name that only a wildcard would match.
func (s *selection) hides(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		names := func(segment string) bool {
			return manifest.NamesHidden(segment) && doublestar.MatchUnvalidated(segment, name)
		}
		if manifest.IsHidden(name) && !slices.ContainsFunc(s.segments, names) {
			return true
		}
	}
	return false
}

// notice remembers the Delta table, if any, whose log the path is in.
func (s *selection) notice(file string) {
	if table, _, inLog := strings.Cut("/"+file+"/", "/"+manifest.DeltaLog+"/"); inLog && !slices.Contains(s.deltaTables, table+"/") {
		s.deltaTables = append(s.deltaTables, table+"/")
	}
}

func (s *selection) inDeltaTable(file string) bool {
	return slices.ContainsFunc(s.deltaTables, func(table string) bool { return strings.HasPrefix("/"+file, table) })
}
