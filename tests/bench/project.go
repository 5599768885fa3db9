package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed orders.yaml
var ordersSpec string

// project is a folder in which the binary under test runs.
type project struct {
	binary, folder string
	// peak is the most memory that the last command held, in bytes, or 0 where that cannot be seen.
	peak int64
}

// newProject writes a spec for each table: its name and source, followed by a body.
func (b *bench) newProject(dialect, format string, body func() string, tables ...string) (*project, error) {
	folder, err := os.MkdirTemp(b.folder, "project-")
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(filepath.Join(folder, "specs"), 0o777); err != nil {
		return nil, err
	}
	for _, table := range tables {
		spec := fmt.Sprintf("table: %s\nsource: {path: '*.%s', format: %[2]s}\n%s", table, format, body())
		if err := os.WriteFile(filepath.Join(folder, "specs", table+".yaml"), []byte(spec), 0o666); err != nil {
			return nil, err
		}
	}
	return &project{binary: b.binary, folder: folder}, os.WriteFile(filepath.Join(folder, "onceload.yaml"), []byte("dialects: ["+dialect+"]\n"), 0o666)
}

// ordersProject is generated, with the table orders and any others like it.
func (b *bench) ordersProject(ctx context.Context, engine, format string, others ...string) (*project, error) {
	p, err := b.newProject(engine, format, func() string { return ordersSpec }, append(others, "orders")...)
	if err != nil {
		return nil, err
	}
	return p, p.command(ctx, "generate")
}

func (p *project) command(ctx context.Context, args ...string) error {
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, p.binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.folder, &said, &said
	if err := cmd.Start(); err != nil {
		return err
	}
	peak := watchMemory(cmd.Process.Pid)
	err := cmd.Wait()
	if p.peak = peak(); err != nil {
		return fmt.Errorf("onceload %s: %w\n%s", strings.Join(args, " "), err, &said)
	}
	return nil
}

// load times onceload run, from the start of the process to its end.
func (p *project) load(ctx context.Context, w *warehouse, took *sample, d delivery, flags ...string) error {
	return errors.Join(p.loadUnchecked(ctx, w, took, d, flags...), w.check(ctx, d.want))
}

func (p *project) loadUnchecked(ctx context.Context, w *warehouse, took *sample, d delivery, flags ...string) error {
	return w.timed(ctx, took, func() error {
		return p.command(ctx, append([]string{"run", "--db", w.address, "--landing", d.folder, "--files", d.glob}, flags...)...)
	})
}

// firstLoads times first loads, each into a new database.
func (b *bench) firstLoads(ctx context.Context, engine, format string, d delivery, others []string, flags ...string) (took sample, err error) {
	p, err := b.ordersProject(ctx, engine, format, others...)
	for i := 0; i < b.sideRepeats && err == nil; i++ {
		err = b.inWarehouse(ctx, engine, func(w *warehouse) error { return p.load(ctx, w, &took, d, flags...) })
	}
	return took, err
}
