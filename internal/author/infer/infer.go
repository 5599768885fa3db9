// Package infer proposes specs for sample files. It reads every row, with the reader that loads them, and keeps none.
package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/author/project"
	"github.com/onceload/onceload/internal/author/spectest"
	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	// maxColumns is the most that a spec may have.
	maxColumns = 500
	// mostTried is how many bytes of samples are loaded to try a spec.
	mostTried = 256 << 20
	// mostLeftOut is how many files that cannot be read are named.
	mostLeftOut = 5
)

// Options are what the user knows better. Each may be empty.
type Options struct {
	Table  string
	Format manifest.Format
	manifest.Layout
}

// Proposal is a spec, and the warnings that go with it.
type Proposal struct {
	Table    string
	Spec     []byte
	Warnings []string
}

// Propose gives one spec for the files that are named, and one for each kind of file in the folders that are.
func Propose(ctx context.Context, p *project.Project, names []string, options Options) (proposals []Proposal, err error) {
	kinds, leftOut, err := gather(ctx, p.Landing, names, options)
	if err != nil {
		return nil, err
	}
	if len(kinds) > 1 && options.Table != "" {
		return nil, fmt.Errorf("--table names one table, and there are %d kinds of file; name the files of one", len(kinds))
	}
	taken, globs := map[string]bool{}, map[string]bool{}
	for _, k := range kinds {
		s := newSurvey(options, k.format)
		place := k.place(ctx, p.Landing, options)
		if globs[place.glob] {
			place.notes = append(place.notes, "Files with other fields match this path too. Narrow it, or give each kind a folder.")
		}
		if globs[place.glob] = true; s.Table == "" {
			s.Table = uniqueName(place.table, 1, taken)
		}
		proposal, err := s.propose(ctx, p, k.samples, place)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, proposal)
	}
	for i, cause := range leftOut {
		if i == mostLeftOut {
			proposals[0].Warnings = append(proposals[0].Warnings, fmt.Sprintf("%d more files are left out", len(leftOut)-i))
			break
		}
		proposals[0].Warnings = append(proposals[0].Warnings, "left out "+cause.Error())
	}
	return proposals, nil
}

func (s *survey) propose(ctx context.Context, p *project.Project, samples []sample, place place) (Proposal, error) {
	s.notes = place.notes
	for i, f := range samples {
		if i > 0 && place.delivery(f) != place.delivery(samples[i-1]) {
			s.endDelivery()
		}
		if err := s.read(ctx, f); err != nil {
			return Proposal{}, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	s.endDelivery()
	d := s.draft(place, len(samples))
	switch {
	case len(s.root.children) == 0 && s.broken > 0:
		return Proposal{}, errors.New("no row can be read; the first is " + s.firstBroken)
	case !slices.ContainsFunc(d.Columns, func(c column) bool { return c.field != nil }):
		return Proposal{}, errors.New("the files are empty, or have no fields that a spec can name; give a file with a header or some rows")
	}
	if err := d.try(ctx, p, samples); err != nil {
		return Proposal{}, err
	}
	spec, err := d.render()
	return Proposal{s.Table, spec, d.warnings()}, err
}

// try compiles the draft, as a bad --table would not, and loads the samples with it.
func (d *draft) try(ctx context.Context, p *project.Project, samples []sample) error {
	spec, err := d.render()
	if err != nil {
		return err
	}
	b, diagnostics, err := p.With(compiler.File{Path: "spec", Content: spec}).InMemory("duckdb", spectest.ScratchSchema())
	for _, found := range diagnostics {
		if found.Severity == compiler.Error {
			return fmt.Errorf("the spec would not be valid: %s; %s", found.Message, found.Fix)
		}
	}
	if err != nil {
		return err
	}
	var tried []spectest.Sample
	var size int64
	for _, f := range samples {
		if size += f.size; size > mostTried {
			d.Notes = append(d.Notes, fmt.Sprintf("The spec was not tried on more than %s of the samples. onceload run --dry-run does that.", console.Size(mostTried)))
			break
		}
		tried = append(tried, spectest.Sample{File: f.absolute, Path: f.path})
	}
	findings, err := spectest.Try(ctx, b, tried)
	for _, finding := range findings {
		d.Notes = append(d.Notes, "With this spec, "+finding)
	}
	d.Loads = len(findings) == 0 && len(tried) == len(samples)
	return err
}
