package manifest

import (
	"regexp"
	"strings"
)

// DeltaLog is the folder that makes a Delta table of the one above it.
const DeltaLog = "_delta_log"

// HiddenNames is a regular expression for the names that wildcards skip: dot files, the lock files of
// office programs, and what Spark, Hadoop and macOS leave beside the data.
const HiddenNames = `([.]|~[$]|_started_|_committed_)[^/]*|_temporary|_spark_metadata|` + DeltaLog + `|__MACOSX|_SUCCESS|[^/]*_[$]folder[$]`

var hiddenName = regexp.MustCompile(`^(` + HiddenNames + `)$`)

// IsHidden reports whether wildcards skip a file or folder of this name.
func IsHidden(name string) bool {
	return name != "" && (name[0] == '.' || name[0] == '~' || name[0] == '_' || name[len(name)-1] == '$') && hiddenName.MatchString(name)
}

// NamesHidden reports whether a part of a glob spells out a hidden name, so that it is not skipped.
func NamesHidden(part string) bool { return IsHidden(part) || IsHidden(strings.TrimRight(part, "*")) }
