package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	// batchShare is how many next batches would make up a first load.
	batchShare = 100
	// variantShare makes the side measures smaller, and so the whole run shorter.
	variantShare = 4
	splitFiles   = 2000
)

// usualData is the workload at its usual size.
type usualData struct {
	// bare is the first load without deduplication.
	first, bare, next delivery
}

func (b *bench) usualData() (*usualData, error) {
	if b.data != nil {
		return b.data, nil
	}
	w, d := newWorkload(filepath.Join(b.folder, "usual")), &usualData{}
	var firstErr, nextErr error
	d.first, firstErr = w.first(b.rows, 1)
	d.bare = delivery{w.folder, d.first.glob, w.all}
	d.next, nextErr = w.batch(b.rows / batchShare)
	b.data = d
	defer age()
	return d, errors.Join(firstErr, nextErr)
}

// usualTimes are onceload's on the usual data, which most measures are held against.
type usualTimes struct{ first, next sample }

// usualTimes takes turns with a rival, if there is one, so that a slow spell of the machine falls on both.
func (b *bench) usualTimes(ctx context.Context, engine string, rival func(*usualData) error) (*usualTimes, error) {
	if t := b.usual[engine]; t != nil {
		return t, nil
	}
	d, err := b.usualData()
	if err != nil {
		return nil, err
	}
	p, err := b.ordersProject(ctx, engine, "csv")
	t := &usualTimes{}
	for i := 0; i < b.repeats && err == nil; i++ {
		err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
			return errors.Join(p.load(ctx, w, &t.first, d.first), p.load(ctx, w, &t.next, d.next))
		})
		if err == nil && rival != nil {
			err = rival(d)
		}
	}
	b.usual[engine] = t
	return t, err
}

func (b *bench) load(ctx context.Context, engine string) error {
	var bare, shedding sample
	withoutRaw, err := b.newProject(engine, "csv", func() string { return ordersSpec + "keep_raw: false\n" }, "orders")
	if err == nil {
		err = withoutRaw.command(ctx, "generate")
	}
	if err != nil {
		return err
	}
	peers := b.peers(engine)
	t, err := b.usualTimes(ctx, engine, func(d *usualData) error {
		err := b.inWarehouse(ctx, engine, func(w *warehouse) error {
			return errors.Join(w.timed(ctx, &bare, func() error { return w.run(ctx, d.bare.path(), "bare.sql") }), w.check(ctx, d.bare.want))
		})
		if engine != "spark" {
			err = errors.Join(err, b.inWarehouse(ctx, engine, func(w *warehouse) error { return withoutRaw.load(ctx, w, &shedding, d.first) }))
		}
		for _, p := range peers {
			err = errors.Join(err, b.play(ctx, engine, p, d))
		}
		return err
	})
	if err != nil {
		return err
	}
	first, next := fmt.Sprintf("First load of %s rows", count(b.rows)), fmt.Sprintf("Next batch of %s rows", count(b.rows/batchShare))
	for _, p := range peers {
		b.report(compared(first, engine, t.first, p.name, p.first))
	}
	b.report(compared(first, engine, t.first, "bare COPY", bare))
	if engine != "spark" {
		fastest := slices.MinFunc(peers, func(a, b *peer) int { return cmp.Compare(a.first.median(), b.first.median()) })
		b.report(compared(first+", with `keep_raw: false`", engine, shedding, fastest.name, fastest.first))
	}
	for _, p := range peers {
		b.report(compared(next, engine, t.next, p.name, p.next))
	}
	return nil
}

// variants loads the same rows as CSV, as CSV again under another name, and in the other formats.
func (b *bench) variants(ctx context.Context, engine string) error {
	rows := b.rows / variantShare
	_, d, err := b.split(rows, 1)
	if err != nil {
		return err
	}
	second := delivery{d.folder, "second.csv", d.want}
	lines, linesErr := convert(ctx, d, "json")
	parquet, parquetErr := convert(ctx, d, "parquet")
	p, err := b.ordersProject(ctx, engine, "csv")
	if err := errors.Join(err, linesErr, parquetErr, os.Link(d.path(), second.path())); err != nil {
		return err
	}
	age()
	var first, again sample
	for i := 0; i < b.sideRepeats && err == nil; i++ {
		err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
			return errors.Join(p.load(ctx, w, &first, d), p.load(ctx, w, &again, second))
		})
	}
	if err != nil {
		return err
	}
	const usual = "first load as CSV"
	b.report(compared(count(rows)+" rows delivered again, unchanged", engine, again, usual, first))
	in := func(name, format string, d delivery) error {
		took, err := b.firstLoads(ctx, engine, format, d, nil)
		if err == nil {
			b.report(compared(count(rows)+" rows of "+name, engine, took, usual, first))
		}
		return err
	}
	return errors.Join(in("JSON Lines", "json", lines), in("Parquet", "parquet", parquet))
}

// split makes a first load in a folder of its own.
func (b *bench) split(rows, files int) (*workload, delivery, error) {
	folder, err := os.MkdirTemp(b.folder, "landing-")
	if err != nil {
		return nil, delivery{}, err
	}
	defer age()
	w := newWorkload(folder)
	d, err := w.first(rows, files)
	return w, d, err
}

func (b *bench) manyFiles(ctx context.Context, engine string) error {
	t, err := b.usualTimes(ctx, engine, nil)
	if err != nil {
		return err
	}
	data, d, err := b.split(b.rows, splitFiles)
	if err != nil {
		return err
	}
	batch, batchErr := data.batch(b.rows / batchShare)
	p, err := b.ordersProject(ctx, engine, "csv")
	err = errors.Join(err, batchErr)
	var first, next sample
	for i := 0; i < b.sideRepeats && err == nil; i++ {
		err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
			return errors.Join(p.load(ctx, w, &first, d), p.load(ctx, w, &next, batch))
		})
	}
	if err == nil {
		b.report(
			compared(fmt.Sprintf("%s rows in %s files", count(b.rows), count(splitFiles)), engine, first, "one file", t.first),
			compared(fmt.Sprintf("Next batch after %s files", count(splitFiles)), engine, next, "after one file", t.next))
	}
	return err
}

func (b *bench) manyTables(ctx context.Context, engine string) error {
	others := []string{"orders_2", "orders_3", "orders_4"}
	rows := b.rows / variantShare / (1 + len(others))
	_, d, err := b.split(rows, 1)
	if err != nil {
		return err
	}
	together, togetherErr := b.firstLoads(ctx, engine, "csv", d, others)
	inTurn, err := b.firstLoads(ctx, engine, "csv", d, others, "--jobs", "1")
	if err = errors.Join(togetherErr, err); err == nil {
		b.report(compared(fmt.Sprintf("Four tables of %s rows", count(rows)), engine, together, "one at a time", inTurn))
	}
	return err
}
