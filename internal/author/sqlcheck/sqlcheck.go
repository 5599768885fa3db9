// Package sqlcheck parses generated SQL, with each engine's own parser where there is one.
package sqlcheck

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/onceload/onceload/internal/plan/script"
)

// errUnchecked is a parser's answer for a statement outside its grammar.
type errUnchecked struct{ kind string }

func (e errUnchecked) Error() string { return e.kind }

// errSkimmed is a parser's answer for a statement that it passed over.
var errSkimmed = errors.New("skimmed")

// parser checks statements, on one goroutine.
type parser interface {
	parse(script.Statement) error
	close()
}

var parsers = map[string]func() (parser, error){
	"duckdb":     func() (parser, error) { return newDuckDB(false) },
	"postgres":   func() (parser, error) { return postgres{}, nil },
	"snowflake":  func() (parser, error) { return snowflake{}, nil },
	"spark":      func() (parser, error) { return noParser{"Spark SQL"}, nil },
	"databricks": func() (parser, error) { return noParser{"Databricks SQL"}, nil },
	"bigquery":   func() (parser, error) { return noParser{"GoogleSQL"}, nil },
	"redshift":   func() (parser, error) { return noParser{"Redshift SQL"}, nil },
}

// noParser stands for a language that has no parser in Go.
type noParser struct{ language string }

func (p noParser) parse(script.Statement) error { return errUnchecked{p.language} }

func (noParser) close() {}

// Problem is a statement that does not parse.
type Problem struct {
	File    string
	Line    int
	Message string
}

// Result is what a check found.
type Result struct {
	Parsed, Skimmed int
	Problems        []Problem
	// Unchecked counts the statements that no parser could look at, by kind.
	Unchecked map[string]int
}

// Check parses a dialect's statements.
func Check(dialect string, statements script.Script) (Result, error) {
	open, ok := parsers[dialect]
	if !ok {
		return Result{}, fmt.Errorf("no parser for %s", dialect)
	}
	return parseAll(open, statements)
}

// Skim is Check for a great many statements. DuckDB's parser, the only slow one, passes over those that are made of lines it has seen parse.
func Skim(dialect string, statements script.Script) (Result, error) {
	if dialect != "duckdb" {
		return Check(dialect, statements)
	}
	return parseAll(func() (parser, error) { return newDuckDB(true) }, statements)
}

func parseAll(open func() (parser, error), statements script.Script) (Result, error) {
	verdicts := make([]error, len(statements))
	// Views stand in a migration and in dedup.sql, and many small statements in every table's scripts.
	var passed sync.Map
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			p, err := open()
			if err != nil {
				return err
			}
			defer p.close()
			for i := worker; i < len(statements); i += workers {
				if _, seen := passed.Load(statements[i].SQL); seen {
					continue
				}
				if verdicts[i] = p.parse(statements[i]); verdicts[i] == nil {
					passed.Store(statements[i].SQL, true)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return tally(statements, verdicts), err
}

func tally(statements script.Script, verdicts []error) Result {
	result := Result{Unchecked: map[string]int{}}
	for i, verdict := range verdicts {
		var unchecked errUnchecked
		switch {
		case verdict == nil:
			result.Parsed++
		case errors.Is(verdict, errSkimmed):
			result.Skimmed++
		case errors.As(verdict, &unchecked):
			result.Unchecked[unchecked.kind]++
		default:
			message, _, _ := strings.Cut(verdict.Error(), "\n")
			result.Problems = append(result.Problems, Problem{statements[i].File, statements[i].Line, message})
		}
	}
	return result
}
