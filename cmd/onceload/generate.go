package main

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/author/project"
	"github.com/onceload/onceload/internal/author/review"
	"github.com/onceload/onceload/internal/console"
)

func (a *app) generateCommand() *cobra.Command {
	var base string
	var allow []string
	command := &cobra.Command{
		Use:   "generate",
		Short: "Compile the specs into scripts and, if anything stored changed, one new migration",
		Long:  "Compile the specs, parse the SQL, and write it to the generated folder. On any error nothing is written.",
		Example: `  onceload generate
  onceload generate --allow drop-column:orders.note
  onceload generate --base origin/main   # one migration for the whole branch`,
		Args: cobra.NoArgs,
	}
	command.Flags().StringVar(&base, "base", "", "replace the migrations that git's `REF` lacks with a single one")
	command.Flags().StringSliceVar(&allow, "allow", nil, "consent to a `HAZARD`, everywhere or as HAZARD:TABLE.COLUMN: "+strings.Join(compiler.Hazards(), ", "))
	_ = command.RegisterFlagCompletionFunc("allow", cobra.FixedCompletions(compiler.Hazards(), cobra.ShellCompDirectiveNoFileComp))
	format := addFormat(command, "how to print mistakes", "text", "github", "json")
	command.RunE = func(*cobra.Command, []string) error {
		for _, consent := range allow {
			if hazard, _, _ := strings.Cut(consent, ":"); !slices.Contains(compiler.Hazards(), hazard) {
				return usagef("--allow %s names no hazard; there are: %s", consent, strings.Join(compiler.Hazards(), ", "))
			}
		}
		// JSON counts the unchecked statements of the whole project.
		p, build, err := buildProject(project.BuildOptions{Base: base, Allow: allow, OnlyChanged: format.value != "json"})
		if err != nil {
			return err
		}
		if build.Failed() {
			build.Write, build.Remove, build.Migrations = nil, nil, nil
		} else if err := p.Apply(build); err != nil {
			return err
		}
		if err := a.reportBuild(build, format.value); err != nil || format.value == "json" {
			return err
		}
		a.summarize(p, build)
		return nil
	}
	return command
}

func buildProject(options project.BuildOptions) (*project.Project, *project.Build, error) {
	// A compile makes much garbage and keeps little.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	p, err := project.Read()
	if err != nil {
		return nil, nil, err
	}
	build, err := p.Build(options)
	return p, build, err
}

func (a *app) summarize(p *project.Project, build *project.Build) {
	for _, name := range build.Remove {
		fmt.Fprintln(a.out, "removed "+name)
	}
	for _, name := range build.Migrations {
		fmt.Fprintln(a.out, "new migration "+name)
	}
	if len(build.Write) == 0 {
		fmt.Fprintf(a.out, "%s is up to date\n", p.Out)
	} else {
		fmt.Fprintf(a.out, "wrote %s in %s\n", console.Count(len(build.Write), "file"), p.Out)
	}
	for _, t := range build.Changes {
		if t.NeedsFiles {
			a.console.Warn(fmt.Sprintf("%s: rows already loaded follow this edit once their files are read again: onceload replay %[1]s --reread", t.Table))
		} else if t.ReplayDue {
			a.console.Warn(fmt.Sprintf("%s: a replay is due, so that rows already loaded follow this edit: onceload replay %s", t.Table, t.Table))
		}
	}
}

// buildResult is the JSON of generate and check.
type buildResult struct {
	OK          bool                   `json:"ok"`
	Diagnostics []compiler.Diagnostic  `json:"diagnostics"`
	Tables      []compiler.TableChange `json:"tables"`
	Migrations  []string               `json:"migrations"`
	Unchecked   []uncheckedStatements  `json:"unchecked"`
}

type uncheckedStatements struct {
	Dialect string `json:"dialect"`
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
}

// reportBuild prints a build's diagnostics, and fails if any is an error.
func (a *app) reportBuild(build *project.Build, format string) error {
	result := buildResult{
		OK: !build.Failed(), Diagnostics: orEmpty(build.Diagnostics), Tables: orEmpty(build.Changes),
		Migrations: orEmpty(build.Migrations), Unchecked: []uncheckedStatements{},
	}
	var notes []string
	for _, dialect := range slices.Sorted(maps.Keys(build.Parsed)) {
		parsed := build.Parsed[dialect]
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(parsed.Unchecked)) {
			result.Unchecked = append(result.Unchecked, uncheckedStatements{dialect, kind, parsed.Unchecked[kind]})
			kinds = append(kinds, fmt.Sprintf("%d %s", parsed.Unchecked[kind], kind))
		}
		note := fmt.Sprintf("%s: parsed %s", dialect, console.Count(parsed.Parsed, "statement"))
		if parsed.Parsed == 0 && len(parsed.Problems) == 0 && len(kinds) > 0 {
			note = dialect + ": onceload has no parser for this SQL, so it is not checked here"
		} else if len(kinds) > 0 {
			note += "; could not parse " + strings.Join(kinds, ", ")
		}
		if parsed.Skimmed > 0 {
			note += fmt.Sprintf("; left %d more of the same kinds to onceload check", parsed.Skimmed)
		}
		if parsed.Parsed+len(kinds) > 0 {
			notes = append(notes, note)
		}
	}
	switch format {
	case "json":
		if err := console.JSON(a.out, result); err != nil {
			return err
		}
	case "github":
		review.Annotations(a.out, project.FolderInRepository(), build.Diagnostics)
	default:
		a.printDiagnostics(build.Diagnostics)
	}
	if !result.OK {
		return errReported
	}
	for _, note := range notes {
		a.console.Note(note)
	}
	return nil
}

func (a *app) printDiagnostics(found []compiler.Diagnostic) {
	for _, d := range found {
		fmt.Fprintln(a.errOut, d.String())
	}
}

// orEmpty makes a list print as [] rather than null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
