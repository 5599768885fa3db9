package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// job is a small piece of work whose cost should hardly follow the size of its project.
type job struct {
	title, unit string
	size        int
	// plan describes the job at a size.
	plan func(size int) jobPlan
}

type jobPlan struct {
	spec string
	// before is loaded first, and then each round's files before its command is timed.
	before files
	round  func(n int) (delivered files, command []string)
	// rows is how many the table t has after so many rounds.
	rows func(rounds int) int
}

// files holds contents by their paths.
type files map[string]string

func (f files) write(folder string) error {
	for path, content := range f {
		name := filepath.Join(folder, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

const growth = 10

// ageing holds each job at ten times its size against itself.
func (b *bench) ageing(ctx context.Context, engine string) error {
	for _, j := range jobs {
		if !strings.Contains(j.title, b.job) {
			continue
		}
		small, smallErr := b.timeJob(ctx, engine, j.plan(j.size))
		large, largeErr := b.timeJob(ctx, engine, j.plan(j.size*growth))
		if err := errors.Join(smallErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", j.title, err)
		}
		b.report(compared(fmt.Sprintf("%s, %s %s", j.title, count(j.size*growth), j.unit), engine, large, count(j.size)+" "+j.unit, small))
	}
	return nil
}

func (b *bench) timeJob(ctx context.Context, engine string, plan jobPlan) (took sample, err error) {
	p, err := b.newProject(engine, "csv", func() string { return "" }, "t")
	if err != nil {
		return nil, err
	}
	landing := filepath.Join(p.folder, "landing")
	if err := errors.Join(files{"specs/t.yaml": "table: t\n" + plan.spec}.write(p.folder), plan.before.write(landing), p.command(ctx, "generate")); err != nil {
		return nil, err
	}
	age()
	err = b.inWarehouse(ctx, engine, func(w *warehouse) error {
		err := p.command(ctx, "run", "--db", w.address)
		for n := 0; n < b.repeats && err == nil; n++ {
			delivered, command := plan.round(n)
			err = errors.Join(delivered.write(landing), w.timed(ctx, &took, func() error { return p.command(ctx, append(command, "--db", w.address)...) }))
		}
		return errors.Join(err, w.checkTotal(ctx, "SELECT COUNT(*) FROM t", plan.rows(b.repeats)))
	})
	return took, err
}
