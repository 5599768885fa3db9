package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/onceload/onceload/internal/author/infer"
	"github.com/onceload/onceload/internal/author/project"
	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan/manifest"
)

func (a *app) inferCommand() *cobra.Command {
	var options infer.Options
	var write bool
	command := &cobra.Command{
		Use:   "infer FILE|FOLDER...",
		Short: "Draft a commented spec from sample files",
		Long: "Read every row of the files, draft a spec, and try it on them. A column whose values could be read in two ways stays text.\n" +
			"The files in a folder are sorted into tables by their fields.",
		Example: `  onceload infer landing/sales --write
  onceload infer export.csv.gz --table customers --encoding windows-1252 > specs/customers.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	flags.BoolVar(&write, "write", false, "write each spec to the specs folder, where it replaces none")
	flags.StringVar(&options.Table, "table", "", "the table's `NAME` (default from the files' paths)")
	flags.StringVar(&options.Encoding, "encoding", "", "the `NAME` of the text's encoding (default UTF-8)")
	flags.StringVar(&options.Delimiter, "delimiter", "", "for CSV: the separating `CHARACTERS` (default from the first lines)")
	flags.StringVar(&options.Quote, "quote", "", "for CSV: the quoting `CHARACTER`, or none (default the double quote)")
	flags.StringVar(&options.Records, "records", "", "for JSON: the dotted `PATH` to the array of records")
	flags.StringVar(&options.Sheet, "sheet", "", "for Excel: the sheet's `NAME` (default the first that has data)")
	format := addFormat(command, "the files' format", "auto", "csv", "json", "parquet", "xlsx", "avro", "fixed")
	command.RunE = func(command *cobra.Command, names []string) error {
		p, err := project.Read()
		if err != nil {
			return err
		}
		if options.Format = manifest.Format(strings.TrimPrefix(format.value, "auto")); options.Delimiter == "tab" {
			options.Delimiter = "\t"
		}
		proposals, err := infer.Propose(command.Context(), p, names, options)
		switch {
		case err != nil:
			return err
		case write:
			return a.writeSpecs(p.Specs, proposals)
		case len(proposals) > 1:
			var tables []string
			for _, proposal := range proposals {
				tables = append(tables, proposal.Table)
			}
			return fmt.Errorf("the files are of %d tables (%s); add --write for a spec of each, or name the files of one", len(tables), console.Some(tables))
		}
		for _, warning := range proposals[0].Warnings {
			a.console.Warn(warning)
		}
		_, err = a.out.Write(proposals[0].Spec)
		return err
	}
	return command
}

// writeSpecs goes on past a spec that exists, so that a folder with one new kind of file can be given again.
func (a *app) writeSpecs(folder string, proposals []infer.Proposal) (failed error) {
	if err := os.MkdirAll(folder, 0o777); err != nil { //nolint:gosec // The umask decides, as for any source file.
		return err
	}
	for _, proposal := range proposals {
		name := filepath.Join(folder, proposal.Table+".yaml")
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) //nolint:gosec // As above.
		if errors.Is(err, fs.ErrExist) {
			a.console.Error(name + " exists, and stays as it is; remove it, or give another name with --table")
			failed = errReported
			continue
		} else if err != nil {
			return err
		}
		if _, err = file.Write(proposal.Spec); errors.Join(err, file.Close()) != nil {
			return fmt.Errorf("%s could not be written in full; remove it, and check the disk", name)
		}
		fmt.Fprintln(a.out, "wrote", name)
		for _, warning := range proposal.Warnings {
			a.console.Warn(proposal.Table + ": " + warning)
		}
	}
	return failed
}
