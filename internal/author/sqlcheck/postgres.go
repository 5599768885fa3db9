package sqlcheck

import (
	"regexp"
	"strings"

	pgparser "github.com/pganalyze/pg_query_go/v5/parser"

	"github.com/onceload/onceload/internal/plan/script"
)

var psqlCommand = regexp.MustCompile(`\\|[ (\[]:([a-z]|$)`)

// forPsql reports whether a statement is, or holds outside its strings, one of psql's own commands or variables.
func forPsql(sql string) bool {
	for i, part := range strings.Split(sql, "'") {
		// The pattern is slow, and few parts have either character.
		if i%2 == 0 && strings.ContainsAny(part, `\:`) && psqlCommand.MatchString(part) {
			return true
		}
	}
	return false
}

type postgres struct{}

func (postgres) parse(s script.Statement) error {
	if forPsql(s.SQL) {
		return errUnchecked{"psql commands"}
	}
	return parsePostgres(s.SQL)
}

func (postgres) close() {}

// parsePostgres asks only for the statements' bounds, which spares building a tree that nobody reads.
func parsePostgres(sql string) error {
	_, err := pgparser.SplitWithParser(sql, false)
	return err
}
