// Command bench times onceload against hand-written SQL and prints a Markdown table. docs/performance.md explains it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/onceload/onceload/internal/testkit/testserver"
)

type measure struct {
	name string
	run  func(b *bench, ctx context.Context, engine string) error
}

var measures = []measure{
	{"load", (*bench).load},
	{"variants", (*bench).variants},
	{"feeds", (*bench).feeds},
	{"derived", (*bench).derived},
	{"erase", (*bench).erase},
	{"files", (*bench).manyFiles},
	{"tables", (*bench).manyTables},
	{"idle", (*bench).idle},
	{"scale", (*bench).large},
	{"ageing", (*bench).ageing},
	{"generate", (*bench).generate},
}

// bench is one run of the benchmark.
type bench struct {
	binary, dlt, dbt, folder, job     string
	rows, repeats, sideRepeats, scale int
	// Made when first needed.
	server *testserver.Postgres
	data   *usualData
	usual  map[string]*usualTimes
}

func main() {
	b := &bench{usual: map[string]*usualTimes{}}
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	chosen := listFlag("measures", names)
	engines := listFlag("engines", []string{"duckdb", "postgres", "spark"})
	flag.StringVar(&b.binary, "binary", "bin/onceload", "the onceload to time")
	flag.StringVar(&b.dlt, "dlt", ".tools/dlt/bin/python", "a Python that has dlt")
	flag.StringVar(&b.dbt, "dbt", ".tools/dbt/bin/dbt", "the dbt to time")
	flag.StringVar(&b.job, "job", "", "only the jobs of the measure ageing whose titles have this text")
	flag.IntVar(&b.rows, "rows", 2_000_000, "rows in a first load; a next batch has a hundredth as many")
	flag.IntVar(&b.repeats, "repeats", 3, "how many times to take the median of")
	flag.IntVar(&b.sideRepeats, "side-repeats", 1, "the same, for the measures variants, files and tables")
	flag.IntVar(&b.scale, "scale", 10, "how many times as many rows the measures scale and derived load")
	flag.Parse()
	if b.rows < splitFiles || min(b.repeats, b.sideRepeats, b.scale) < 1 || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "bench: -rows must be at least %d, the other numbers at least 1, and there are no arguments\n", splitFiles)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, *chosen, *engines)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func listFlag(name string, all []string) *[]string {
	chosen := all
	flag.Func(name, "some of "+strings.Join(all, ",")+" (default all)", func(value string) error {
		chosen = strings.Split(value, ",")
		if slices.ContainsFunc(chosen, func(item string) bool { return !slices.Contains(all, item) }) {
			return errors.New("choose from " + strings.Join(all, ","))
		}
		return nil
	})
	return &chosen
}

func (b *bench) run(ctx context.Context, chosen, engines []string) (err error) {
	for _, program := range []*string{&b.binary, &b.dlt, &b.dbt} {
		if *program, err = filepath.Abs(*program); err != nil {
			return err
		}
	}
	if b.folder, err = os.MkdirTemp("", "onceload-bench-"); err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, os.RemoveAll(b.folder)); b.server != nil {
			err = errors.Join(err, b.server.Close())
		}
	}()
	start := time.Now()
	printHeading(os.Stdout)
	for _, m := range measures {
		for _, engine := range engines {
			// The other measures would take hours on Spark.
			if !slices.Contains(chosen, m.name) || engine == "spark" && m.name != "load" {
				continue
			}
			if err := m.run(b, ctx, engine); err != nil {
				return fmt.Errorf("%s on %s: %w", m.name, engine, err)
			}
		}
	}
	fmt.Printf("\n%d cores (%s/%s), %s in all. Every table held what its files give.\n",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, time.Since(start).Round(time.Second))
	return nil
}

func (*bench) report(lines ...line) {
	for _, l := range lines {
		l.print(os.Stdout)
	}
}
