package doctor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/author/project"
	"github.com/onceload/onceload/internal/author/spectest"
	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/runner"
)

// scratch is the cases as one project, so that a warehouse makes the ledger and the functions only once.
type scratch struct {
	*visit
	bundle   *bundle.Bundle
	settings string
	landing  string
}

func (v *visit) newScratch(settings string) *scratch {
	return &scratch{visit: v, settings: settings, landing: filepath.Join(v.folder, "landing")}
}

// migrate makes the project's next version out of the cases, and applies it.
func (p *scratch) migrate(ctx context.Context, cases ...testCase) error {
	in := compiler.Input{Settings: []byte(p.settings), Dialects: []string{p.dialect}, Schema: p.Schema, Allow: []string{"change-type"}}
	for _, c := range cases {
		in.Specs = append(in.Specs, c.specs...)
	}
	next, diagnostics, err := project.NextInMemory(p.bundle, in)
	if errors.Is(err, project.ErrInvalid) {
		return errors.New(diagnostics[slices.IndexFunc(diagnostics, func(d compiler.Diagnostic) bool { return d.Severity == compiler.Error })].Message)
	} else if err != nil {
		return err
	}
	p.bundle = next
	return p.command(ctx, func(r *runner.Runner) error {
		_, err := r.Migrate(ctx, false)
		return err
	})
}

func (p *scratch) command(ctx context.Context, work func(*runner.Runner) error) error {
	return p.commandWith(ctx, database.Options{Patience: p.Patience}, work)
}

func (p *scratch) commandWith(ctx context.Context, options database.Options, work func(*runner.Runner) error) error {
	options.Manifest, options.Scratch = p.bundle.Manifest, true
	return p.open(ctx, options, func(db *database.DB) error {
		return work(&runner.Runner{Bundle: p.bundle, DB: db, Landing: p.landing, Report: runner.Silence{}})
	})
}

// load takes a failed file for an error.
func (c testCase) load(ctx context.Context, r *runner.Runner) error {
	summaries, err := r.Run(ctx, []*manifest.Table{r.Bundle.Table(c.table())}, runner.RunOptions{})
	for _, s := range summaries {
		for _, f := range s.Failed {
			err = errors.Join(err, fmt.Errorf("%s failed: %s", f.Path, f.Cause))
		}
		if s.Error != "" {
			err = errors.Join(err, errors.New(s.Error))
		}
	}
	return err
}

// play delivers each lot and loads it.
func (p *scratch) play(ctx context.Context, r *runner.Runner, c testCase) error {
	for _, lot := range c.lots {
		if len(lot) == 0 {
			continue
		}
		if err := spectest.Deliver(p.landing, lot); err != nil {
			return err
		}
		if err := c.load(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// errWrongRows starts the error of a case whose tables are not as they should be.
var errWrongRows = errors.New("the result is wrong")

func (c testCase) compare(ctx context.Context, r *runner.Runner) error {
	return inSession(ctx, r.DB, func(s *database.Session) error {
		for _, want := range c.want {
			t := r.Bundle.Table(want.Table)
			if t == nil {
				t = r.Bundle.Table(c.table())
			}
			differences, err := spectest.Differences(ctx, s, t, want)
			if len(differences) > 0 {
				err = fmt.Errorf("%w in %s: %s", errWrongRows, want.Table, strings.Join(differences, "\n"))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// checkCase compares the tables after work has had a process to itself.
func (p *scratch) checkCase(ctx context.Context, c testCase, work func(*runner.Runner) error) bool {
	return p.must(ctx, c.name, func() error {
		return p.command(ctx, func(r *runner.Runner) error {
			if err := work(r); err != nil {
				return err
			}
			return c.compare(ctx, r)
		})
	})
}

func (v *visit) checkLoads(ctx context.Context) {
	p, cases := v.newScratch(""), readCases("cases/*")
	interrupted, overlap, repair, migration := trial("interrupted"), trial("overlap"), trial("repair"), trial("migration")
	unchanged := slices.Concat(cases, []testCase{interrupted, overlap})
	if !v.must(ctx, "a first migration", func() error { return p.migrate(ctx, append(slices.Clone(unchanged), repair)...) }) {
		return
	}
	for _, c := range cases {
		p.checkCase(ctx, c, func(r *runner.Runner) error { return p.play(ctx, r, c) })
	}
	v.must(ctx, interrupted.name, func() error { return p.interrupt(ctx, interrupted) })
	v.must(ctx, overlap.name, func() error { return p.overlap(ctx, overlap) })
	repaired := p.checkCase(ctx, repair, func(r *runner.Runner) error {
		if err := p.play(ctx, r, repair); err != nil {
			return err
		}
		_, err := r.Unload(ctx, r.Bundle.Table(repair.table()), runner.Choice{Glob: "repair/wrong.csv"}, false)
		return err
	})
	v.must(ctx, migration.name, func() error {
		if !repaired {
			return skip("it needs the table of the check before")
		}
		if err := p.migrate(ctx, append(unchanged, migration)...); err != nil {
			return err
		}
		return p.command(ctx, func(r *runner.Runner) error {
			if _, err := r.Replay(ctx, r.Bundle.Table(migration.table()), false, false); err != nil {
				return err
			}
			return migration.compare(ctx, r)
		})
	})
}
