package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/runner"
)

func (a *app) reloadCommand() *cobra.Command {
	var choice runner.Choice
	command := &cobra.Command{
		Use:               "reload TABLE --files GLOB",
		Short:             "Undo an unload",
		Long:              "Make withdrawn files count again. Their rows come from raw, or from the landing place if they were purged.",
		Example:           `  onceload reload sales --files 'sales/dt=2025-11-20/*'`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeTables(1),
	}
	c := a.withDatabase(command).withChanges(command)
	addChoice(command, &choice, "take back")
	command.RunE = func(command *cobra.Command, names []string) error {
		return c.use(command.Context(), names, func(r *runner.Runner, tables []*manifest.Table) error {
			result, err := r.Reload(command.Context(), tables[0], choice, c.dryRun)
			if err != nil {
				return database.Undone(err, "nothing was reloaded")
			}
			return show(c, byTable[runner.Reloaded]{[]runner.Reloaded{result}}, func() error {
				for _, path := range result.Files {
					fmt.Fprintln(a.out, "reloaded: "+console.Printable(path))
				}
				_, err := fmt.Fprintf(a.out, "%s: %d inserted, %d updated, %d deleted\n", result.Table, result.Inserted, result.Updated, result.Deleted)
				return err
			})
		})
	}
	return command
}
