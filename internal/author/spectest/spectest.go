// Package spectest plays the tests in a spec through the generated SQL, in a schema of their own.
package spectest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/runner"
)

// InMemory is the address of a database that keeps nothing.
const InMemory = "duckdb::memory:"

const scratchPrefix = "onceload_test_"

// Options say where and how often tests are played.
type Options struct {
	Address  string
	Shuffles uint
	Seed     uint64
}

// ScratchSchema makes up the name of a schema that nothing else uses.
func ScratchSchema() string { return scratchPrefix + strings.ToLower(rand.Text()[:16]) }

// Run plays the tests of a table, which must be compiled into a ScratchSchema with only those that it reads.
// It reports each test with the lines that say why it failed, or none.
func Run(ctx context.Context, b *bundle.Bundle, t *manifest.Table, options Options, report func(test manifest.Test, findings []string)) error {
	if !strings.HasPrefix(b.StagingSchema, scratchPrefix) || t.Schema != b.StagingSchema {
		return errors.New("tests run only in a scratch schema")
	}
	db, err := database.Open(ctx, options.Address, database.Options{Manifest: b.Manifest, Scratch: true, LeaveAbsent: true})
	if err != nil {
		return err
	}
	defer db.Close()
	p := player{bundle: b, table: t, db: db}
	p.loaded = slices.DeleteFunc(b.WithInputs(t), func(t *manifest.Table) bool { return t.Derived != nil })
	// A test gives its files as text, whatever their names say, and a sheet as CSV.
	for _, loaded := range p.loaded {
		for _, source := range loaded.AllSources() {
			if source.Compression = manifest.Unpacked; source.Format == manifest.XLSX {
				source.Format = manifest.CSV
			}
		}
	}
	for _, test := range t.Tests {
		findings, err := p.test(ctx, test, options)
		if err != nil {
			return err
		}
		report(test, findings)
	}
	return nil
}

type player struct {
	bundle *bundle.Bundle
	table  *manifest.Table
	// loaded is the table itself, or those that it goes back to.
	loaded []*manifest.Table
	db     *database.DB
}

func (p player) test(ctx context.Context, test manifest.Test, options Options) ([]string, error) {
	var want []*rows
	for _, expected := range append([]manifest.TestRows{{Table: p.table.Name, Expect: test.Expect}}, test.Children...) {
		read, err := readExpected(p.table, expected)
		if err != nil {
			return []string{err.Error()}, nil //nolint:nilerr // A fault in the test is a finding.
		}
		want = append(want, read)
	}
	for i, delivery := range deliveries(p.loaded, test.Given, options) {
		findings, err := p.play(ctx, delivery, want, test.Rejects)
		if len(findings) > 0 && i > 0 {
			findings = append(findings, fmt.Sprintf("It passed with all files at once, but not with --seed %d as: %s", options.Seed, delivery))
		}
		if len(findings) > 0 || err != nil {
			return findings, err
		}
	}
	return nil, nil
}

func (p player) play(ctx context.Context, d delivery, want []*rows, rejects int) (findings []string, err error) {
	landing, err := os.MkdirTemp("", "onceload-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(landing)
	// Ctrl-C must not keep the schema from being dropped.
	settled := context.WithoutCancel(ctx)
	s, err := p.db.Session(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	defer func() {
		// The lease is a row in the schema, so it cannot outlast it.
		err = errors.Join(err, p.db.EndLease(), s.Exec(settled, database.Named("drop_scratch_schema").On(p.bundle.StagingSchema)))
	}()

	r := &runner.Runner{Bundle: p.bundle, DB: p.db, Landing: landing, Report: runner.Silence{}}
	var summaries []runner.Summary
	for _, batch := range d {
		if err := Deliver(landing, batch); err != nil {
			return nil, err
		}
		if summaries, err = r.Run(ctx, p.loaded, runner.RunOptions{}); err != nil {
			return nil, err
		}
		for _, load := range summaries[:len(p.loaded)] {
			if load.Error != "" {
				return nil, errors.New(load.Error)
			}
		}
	}
	for _, summary := range summaries {
		for _, f := range summary.Failed {
			findings = append(findings, fmt.Sprintf("%s failed: %s", f.Path, f.Cause))
		}
		if summary.Error != "" {
			findings = append(findings, fmt.Sprintf("the refresh of %s failed: %s", summary.Table, summary.Error))
		}
	}
	differences, err := p.compare(ctx, s, want, rejects)
	return append(findings, differences...), err
}

// Deliver writes files under a landing folder.
func Deliver(landing string, files []manifest.TestFile) error {
	for _, f := range files {
		name := filepath.Join(landing, filepath.FromSlash(f.Path))
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if err == nil {
			err = os.WriteFile(name, []byte(f.Content), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p player) compare(ctx context.Context, s *database.Session, want []*rows, rejects int) (findings []string, err error) {
	for _, want := range want {
		differences, err := want.compare(ctx, s)
		if err != nil {
			return nil, err
		}
		if len(differences) > 0 && want.table != p.table.Name {
			findings = append(findings, "In "+want.table+":")
		}
		findings = append(findings, differences...)
	}
	var quarantined []string
	for _, t := range p.loaded {
		err = errors.Join(err, s.Each(ctx, database.Named("test_rejects").On(t.Name), func(scan database.Scan) error {
			var file, reason string
			var row int64
			err := scan(&file, &row, &reason)
			quarantined = append(quarantined, fmt.Sprintf("  %s, row %d: %s", file, row, reason))
			return err
		}))
	}
	if len(quarantined) != rejects {
		findings = append(findings, fmt.Sprintf("rejects: expected %d, found %d", rejects, len(quarantined)))
		findings = append(findings, quarantined...)
	}
	return findings, err
}
