package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed peers
var peerFiles embed.FS

// peer is another way to load the usual data. Its folder lasts from the first load to the next batch.
type peer struct {
	name        string
	load        func(ctx context.Context, w *warehouse, folder string, d delivery, isFirst bool) error
	first, next sample
}

func (b *bench) peers(engine string) []*peer {
	peers := []*peer{{name: "hand-written", load: byHand}, {name: "dlt", load: b.withDlt}, {name: "dbt", load: b.withDbt}}
	if engine == "spark" {
		return peers[:1]
	}
	return peers
}

// play times both loads, and checks the table after each.
func (b *bench) play(ctx context.Context, engine string, p *peer, data *usualData) error {
	folder, err := os.MkdirTemp(b.folder, "peer-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, peerFiles); err != nil {
		return err
	}
	return b.inWarehouse(ctx, engine, func(w *warehouse) error {
		load := func(took *sample, d delivery) error {
			err := w.timed(ctx, took, func() error { return p.load(ctx, w, filepath.Join(folder, "peers"), d, took == &p.first) })
			if err = errors.Join(err, w.check(ctx, d.want)); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			return nil
		}
		return errors.Join(load(&p.first, data.first), load(&p.next, data.next))
	})
}

func byHand(ctx context.Context, w *warehouse, _ string, d delivery, isFirst bool) error {
	if isFirst {
		return w.run(ctx, d.path(), "create.sql", "load.sql")
	}
	return w.run(ctx, d.path(), "load.sql")
}

func (b *bench) withDlt(ctx context.Context, w *warehouse, folder string, d delivery, _ bool) error {
	return execute(ctx, folder, []string{"DLT_DATA_DIR=" + folder}, b.dlt, "dlt_orders.py", w.engine, w.source, d.path())
}

func (b *bench) withDbt(ctx context.Context, w *warehouse, folder string, d delivery, _ bool) error {
	env := []string{"DO_NOT_TRACK=1", "BENCH_FILE=" + d.path(), "BENCH_DATABASE=" + w.source}
	if w.engine == "postgres" {
		server, err := url.Parse(w.source)
		if err = errors.Join(err, w.run(ctx, d.path(), "arrivals.sql")); err != nil {
			return err
		}
		password, _ := server.User.Password()
		env = append(env, "BENCH_PORT="+server.Port(), "BENCH_USER="+server.User.Username(), "BENCH_PASSWORD="+password,
			"BENCH_DATABASE="+strings.TrimPrefix(server.Path, "/"))
	}
	return execute(ctx, filepath.Join(folder, "dbt"), env, b.dbt, "run", "--target", w.engine, "--quiet", "--no-write-json")
}

func execute(ctx context.Context, folder string, env []string, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w; make bench installs the peers\n%s", err, said)
	}
	return nil
}
