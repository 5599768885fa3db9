package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	// batchShare is how many next batches would make up a first load.
	batchShare = 100
	splitFiles = 2000
)

// usualData is the workload at its usual size.
type usualData struct {
	// bare is the first load without deduplication, and again is its file once more under a later name.
	first, bare, next, again delivery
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
	d.again = delivery{w.folder, "second.csv", d.first.want}
	b.data = d
	defer age()
	return d, errors.Join(firstErr, nextErr, os.Link(d.first.path(), d.again.path()))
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
	var bare, first, next sample
	t, err := b.usualTimes(ctx, engine, func(d *usualData) error {
		return errors.Join(
			b.inWarehouse(ctx, engine, func(w *warehouse) error { return w.byHand(ctx, &bare, d.bare, "bare.sql") }),
			b.inWarehouse(ctx, engine, func(w *warehouse) error {
				return errors.Join(w.byHand(ctx, &first, d.first, "create.sql", "load.sql"), w.byHand(ctx, &next, d.next, "load.sql"))
			}))
	})
	if err != nil {
		return err
	}
	title := fmt.Sprintf("First load of %s rows", count(b.rows))
	b.report(
		compared(title, engine, t.first, "hand-written", first, goal{1, 0.5}),
		compared(title, engine, t.first, "bare COPY", bare, goal{}),
		compared(fmt.Sprintf("Next batch of %s rows", count(b.rows/batchShare)), engine, t.next, "hand-written", next, goal{0.25, 0.1}))
	return nil
}

// againstUsual reports the time that a variant of the first load takes.
func (b *bench) againstUsual(
	ctx context.Context, title, engine, format string, g goal, variant func(*project, *usualData) (sample, error),
) error {
	t, err := b.usualTimes(ctx, engine, nil)
	if err != nil {
		return err
	}
	p, err := b.ordersProject(ctx, engine, format)
	if err != nil {
		return err
	}
	took, err := variant(p, b.data)
	if err == nil {
		b.report(compared(title, engine, took, "first load of one CSV file", t.first, g))
	}
	return err
}

func (b *bench) redelivery(ctx context.Context, engine string) error {
	title := fmt.Sprintf("The same %s rows delivered again", count(b.rows))
	return b.againstUsual(ctx, title, engine, "csv", goal{}, func(p *project, d *usualData) (took sample, err error) {
		for i := 0; i < b.repeats && err == nil; i++ {
			err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
				return errors.Join(p.load(ctx, w, new(sample), d.first), p.load(ctx, w, &took, d.again))
			})
		}
		return took, err
	})
}

func (b *bench) formats(ctx context.Context, engine string) error {
	in := func(name, format string) error {
		title := fmt.Sprintf("%s rows of %s", count(b.rows), name)
		return b.againstUsual(ctx, title, engine, format, goal{}, func(p *project, d *usualData) (sample, error) {
			converted, err := convert(ctx, d.first, format)
			if err != nil {
				return nil, err
			}
			age()
			return b.firstLoads(ctx, p, engine, converted)
		})
	}
	return errors.Join(in("JSON Lines", "json"), in("Parquet", "parquet"))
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
	title := fmt.Sprintf("%s rows in %s files", count(b.rows), count(splitFiles))
	return b.againstUsual(ctx, title, engine, "csv", goal{2, 1.2}, func(p *project, _ *usualData) (sample, error) {
		_, d, err := b.split(b.rows, splitFiles)
		if err != nil {
			return nil, err
		}
		return b.firstLoads(ctx, p, engine, d)
	})
}

func (b *bench) manyTables(ctx context.Context, engine string) error {
	rows := b.rows / 16
	_, d, err := b.split(rows, 1)
	if err != nil {
		return err
	}
	p, err := b.ordersProject(ctx, engine, "csv", "orders_2", "orders_3", "orders_4")
	if err != nil {
		return err
	}
	together, err := b.firstLoads(ctx, p, engine, d)
	if err != nil {
		return err
	}
	inTurn, err := b.firstLoads(ctx, p, engine, d, "--jobs", "1")
	if err == nil {
		b.report(compared(fmt.Sprintf("Four tables of %s rows", count(rows)), engine, together, "one at a time", inTurn, goal{}))
	}
	return err
}
