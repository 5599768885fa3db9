package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	memoryLimit = "2GB"
	knownFiles  = 10_000
	specColumns = 20
)

// large loads several files of the usual size, once, and then next batches on top of them.
func (b *bench) large(ctx context.Context, engine string) error {
	t, err := b.usualTimes(ctx, engine, nil)
	if err != nil {
		return err
	}
	p, err := b.ordersProject(ctx, engine, "csv")
	if err != nil {
		return err
	}
	rows := b.rows * b.scale
	data, d, err := b.split(rows, b.scale)
	if err != nil {
		return err
	}
	defer os.RemoveAll(d.folder)
	var first, next sample
	var peak int64
	err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
		if engine == "duckdb" {
			w.address += "?memory_limit=" + memoryLimit
		}
		err := p.loadUnchecked(ctx, w, &first, d)
		peak = p.peak
		for i := 0; i < b.repeats && err == nil; i++ {
			if d, err = data.batch(b.rows / batchShare); err == nil {
				err = p.loadUnchecked(ctx, w, &next, d)
			}
		}
		return errors.Join(err, w.check(ctx, d.want))
	})
	if err != nil {
		return err
	}
	memory := line{measure: fmt.Sprintf("Memory at %s rows", count(rows)), engine: engineTitles[engine], figure: "not measured on this system"}
	if peak > 0 {
		memory.figure = fmt.Sprint(peak/1e6, " MB")
	}
	if engine == "duckdb" {
		memory.measure += ", with `memory_limit=" + memoryLimit + "`"
	}
	usual := count(b.rows) + " rows"
	b.report(
		compared(fmt.Sprintf("%s rows in %d files", count(rows), b.scale), engine, first, usual, t.first),
		compared(fmt.Sprintf("Next batch on %s rows", count(rows)), engine, next, "on "+usual, t.next),
		memory)
	return nil
}

// idle times a run that finds nothing new.
func (b *bench) idle(ctx context.Context, engine string) error {
	_, d, err := b.split(knownFiles, knownFiles)
	if err != nil {
		return err
	}
	p, err := b.ordersProject(ctx, engine, "csv")
	if err != nil {
		return err
	}
	return b.inWarehouse(ctx, engine, func(w *warehouse) error {
		var took, listing sample
		err := p.load(ctx, w, new(sample), d)
		for i := 0; i < b.repeats && err == nil; i++ {
			err = errors.Join(p.load(ctx, w, &took, d), listing.time(exec.CommandContext(ctx, "ls", "-ln", d.folder).Run))
		}
		if err != nil {
			return err
		}
		l := compared(fmt.Sprintf("Nothing new among %s files", count(knownFiles)), engine, took, "`ls -ln`", listing)
		switch opened, err := opensAFile(d.folder, func() error { return p.load(ctx, w, new(sample), d) }); {
		case errors.Is(err, errors.ErrUnsupported):
			l.measure += " (opened files not watched on this system)"
		case err != nil:
			return err
		case opened:
			return errors.New("a run with nothing new opened a file of the landing place")
		}
		b.report(l)
		return nil
	})
}

func (b *bench) generate(ctx context.Context, dialect string) error {
	few, _, err := b.generates(ctx, dialect, 100)
	if err != nil {
		return err
	}
	many, edited, err := b.generates(ctx, dialect, 1000)
	if err != nil {
		return err
	}
	b.report(compared(fmt.Sprintf("`generate`, 1,000 tables of %d columns", specColumns), dialect, many, "100 tables", few),
		compared("`generate` after an edit to one of them", dialect, edited, "the first", many))
	return nil
}

// wideSpec draws its columns' types, so that no two tables' SQL is alike.
func wideSpec() string {
	types := []string{"integer", "timestamp", "string", "decimal(18,2)", "string", "boolean", "date", "string", "float"}
	var body strings.Builder
	body.WriteString("business_key: [id]\norder_by: [changed_at]\ncolumns:\n")
	body.WriteString("  - {name: id, type: integer}\n  - {name: changed_at, type: timestamp}\n")
	for i := range specColumns - 2 {
		fmt.Fprintf(&body, "  - name: column_%d\n    type: %s\n", i, types[rand.IntN(len(types))])
	}
	return body.String()
}

// generates times the first generate of new projects, and the next one after a table has got another column.
func (b *bench) generates(ctx context.Context, dialect string, tables int) (took, edited sample, err error) {
	names := make([]string, tables)
	for i := range names {
		names[i] = fmt.Sprint("table_", i)
	}
	for i := 0; i < b.repeats && err == nil; i++ {
		var p *project
		if p, err = b.newProject(dialect, "csv", wideSpec, names...); err == nil {
			generate := func() error { return p.command(ctx, "generate") }
			err = errors.Join(took.time(generate), addColumn(filepath.Join(p.folder, "specs", names[0]+".yaml")), edited.time(generate))
		}
	}
	return took, edited, err
}

func addColumn(spec string) error {
	content, err := os.ReadFile(spec)
	return errors.Join(err, os.WriteFile(spec, append(content, "  - {name: added, type: string}\n"...), 0o666))
}
