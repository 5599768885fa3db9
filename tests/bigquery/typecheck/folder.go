package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// checkFolder checks one project's scripts, each against what those before it have made.
func checkFolder(a *analyzer, folder string, results *report) error {
	files, err := scriptFiles(folder)
	if err != nil {
		return err
	}
	before := results.statements
	state := newCatalog(a)
	scripts := map[string]*script{}
	for _, file := range files {
		if scripts[file], err = readScript(a, filepath.Join(folder, file), results); err != nil {
			return err
		}
		if phaseOf(file) <= repeatablePhase {
			addDatasets(state, scripts[file])
		}
	}
	for _, file := range files {
		c := &checker{script: scripts[file], catalog: state, options: a.plain, results: results}
		switch path.Base(file) {
		case "ddl.sql", "dedup.sql":
			c.catalog = state.clone()
		case "ledger.sql":
			c.options = a.ledger
		}
		c.checkScript()
		// Only finalizers free the trees that the library makes, and the collector cannot see their size.
		runtime.GC()
	}
	if results.statements == before {
		return errors.New("no statements found")
	}
	return nil
}

// addDatasets adds each dataset that a migration creates, or creates something in. The runner makes them all first.
func addDatasets(state *catalog, migration *script) {
	for _, schema := range findParsed[*gsql.ASTCreateSchemaStatement](migration.body, gsql.ASTNodeKindAstCreateSchemaStatement) {
		state.addDataset(pathOf(must(schema.GetDdlTarget()))[0])
	}
	for _, kind := range []gsql.ASTNodeKind{
		gsql.ASTNodeKindAstCreateTableStatement, gsql.ASTNodeKindAstCreateViewStatement, gsql.ASTNodeKindAstCreateFunctionStatement,
	} {
		for _, create := range findParsed[gsql.ASTDdlStatementNode](migration.body, kind) {
			if n := nameOf(pathOf(must(create.GetDdlTarget()))); !n.isTemporary() {
				state.addDataset(n.dataset)
			}
		}
	}
}

type phase int

const (
	versionedPhase phase = iota
	repeatablePhase
	tablePhase
	projectPhase
)

func phaseOf(file string) phase {
	switch {
	case strings.HasPrefix(file, "migrations/V"):
		return versionedPhase
	case strings.HasPrefix(file, "migrations/repeatable/R__"):
		return repeatablePhase
	case strings.Contains(file, "/"):
		return tablePhase
	}
	return projectPhase
}

// leadingScripts make the temporary tables that a table's other scripts read.
var leadingScripts = map[string]int{"stage.sql": -2, "copy.sql": -1}

// scriptFiles lists a folder's scripts in the order of checking. Each table's stay together, because tables use the
// same names for temporary tables of different shapes.
func scriptFiles(folder string) ([]string, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	}
	var files []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path.Ext(file) == ".sql" {
			files = append(files, file)
		}
		return err
	})
	slices.SortFunc(files, func(a, b string) int {
		return cmp.Or(
			cmp.Compare(phaseOf(a), phaseOf(b)),
			cmp.Compare(path.Dir(a), path.Dir(b)),
			cmp.Compare(leadingScripts[path.Base(a)], leadingScripts[path.Base(b)]),
			cmp.Compare(a, b),
		)
	})
	return files, err
}
