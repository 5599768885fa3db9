package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onceload/onceload/internal/author/project"
)

func (a *app) checkCommand() *cobra.Command {
	var base string
	command := &cobra.Command{
		Use:   "check",
		Short: "Fail if a spec is invalid, the SQL is stale or does not parse, or a migration was edited",
		Example: `  onceload check
  onceload check --format github   # annotates a pull request
  onceload check --base origin/main`,
		Args: cobra.NoArgs,
	}
	command.Flags().StringVar(&base, "base", "", "also fail if a migration that git's `REF` has was edited or removed")
	format := addFormat(command, "how to print mistakes", "text", "github", "json")
	command.RunE = func(*cobra.Command, []string) error {
		p, build, err := buildProject(project.BuildOptions{})
		if err == nil && base != "" {
			err = p.CheckBase(build, base)
		}
		if err != nil {
			return err
		}
		build.ReportStale()
		if err := a.reportBuild(build, format.value); err != nil || format.value == "json" {
			return err
		}
		fmt.Fprintf(a.out, "%s is up to date\n", p.Out)
		return nil
	}
	return command
}
