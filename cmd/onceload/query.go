package main

import (
	"github.com/spf13/cobra"

	"github.com/onceload/onceload/internal/console"
)

func (a *app) queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "query SQL",
		Short: "Run one statement, in UTC with ISO dates",
		Example: `  onceload query "SELECT * FROM sales ORDER BY order_ts DESC LIMIT 10"
  onceload query --json "SELECT path, status FROM onceload_files"`,
		Args: cobra.ExactArgs(1),
	}
	c := a.withDatabase(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		db, err := c.open(command.Context(), currentManifest())
		if err != nil {
			return err
		}
		defer db.Close()
		s, err := db.Session(command.Context())
		if err != nil {
			return err
		}
		defer s.Close()
		result := console.NewResult(a.out, c.asJSON)
		if err := s.Text(command.Context(), args[0], result); err != nil {
			return err
		}
		return result.Flush()
	}
	return command
}
