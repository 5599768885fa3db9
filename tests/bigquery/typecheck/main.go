// Command typecheck analyses the BigQuery SQL that onceload generates, without running it.
//
//	typecheck FOLDER...
//
// Each FOLDER is one project's generated BigQuery folder.
package main

import (
	"fmt"
	"io"
	"os"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: typecheck FOLDER...")
		os.Exit(2)
	}
	if !run(os.Args[1:], os.Stdout) {
		os.Exit(1)
	}
}

// run prints each failure and then the totals, and reports whether everything passed.
func run(folders []string, out io.Writer) bool {
	analyzer := newAnalyzer()
	results := &report{out: out}
	for _, folder := range folders {
		if err := checkFolder(analyzer, folder, results); err != nil {
			results.fail(folder, err)
		}
	}
	fmt.Fprintf(out, "%d statements checked, %d failures\n", results.statements, results.failures)
	return results.failures == 0
}
