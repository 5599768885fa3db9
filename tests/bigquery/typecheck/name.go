package main

import (
	"fmt"
	"strings"
)

// session is the dataset in which BigQuery keeps what is temporary.
const session = "_SESSION"

// A name identifies a table, view or function.
type name struct{ dataset, object string }

// nameOf reads a path, whose parts may share one pair of backticks. A bare name is a temporary one.
func nameOf(path []string) name {
	dataset, object, qualified := strings.Cut(strings.Join(path, "."), ".")
	if !qualified {
		return name{session, dataset}
	}
	return name{dataset, object}
}

func (n name) isTemporary() bool { return n.dataset == session }

func (n name) String() string {
	if n.isTemporary() {
		return n.object
	}
	return fmt.Sprintf("%s.%s", n.dataset, n.object)
}

// checkLetterCase is needed because the library ignores the case of names, and BigQuery does not.
func checkLetterCase[T any](written name, known map[name]T) error {
	for n := range known {
		if n != written && strings.EqualFold(n.String(), written.String()) {
			return fmt.Errorf("%s differs from %s only in letter case", written, n)
		}
	}
	return nil
}
