// Package testserver starts throwaway servers on loopback for tests.
package testserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
)

// Postgres is a throwaway PostgreSQL server on loopback.
type Postgres struct {
	cluster   *cluster
	port      int
	databases atomic.Int64
}

// StartPostgres makes and starts a server, whose programs come from $ONCELOAD_TEST_PGBIN or else
// pg_config. Each setting is a line of postgresql.conf. The server ends with Close or with this process.
func StartPostgres(settings ...string) (*Postgres, error) {
	c, err := newCluster()
	if err != nil {
		return nil, err
	}
	p := &Postgres{cluster: c}
	if err := p.initialize(settings); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Postgres) initialize(settings []string) error {
	if err := p.cluster.run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync"); err != nil {
		return err
	}
	probe, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	p.port = probe.Addr().(*net.TCPAddr).Port
	if err := probe.Close(); err != nil {
		return err
	}
	lines := append([]string{
		fmt.Sprint("port = ", p.port), "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''",
		"fsync = off", "full_page_writes = off", "wal_level = minimal", "max_wal_senders = 0",
	}, settings...)
	// initdb made this file, so it keeps its owner.
	if err := os.WriteFile(filepath.Join(p.cluster.data, "postgresql.auto.conf"), []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	return p.Start()
}

// Start starts a stopped server on the same port, and waits until it takes connections.
func (p *Postgres) Start() error {
	log := filepath.Join(p.cluster.data, "log")
	if err := p.cluster.run("pg_ctl", "--wait", "--log", log, "start"); err != nil {
		said, _ := os.ReadFile(log)
		return fmt.Errorf("%w\n%s", err, said)
	}
	return nil
}

// Stop ends the server as a crash would, and keeps its data.
func (p *Postgres) Stop() error {
	return p.cluster.run("pg_ctl", "--wait", "--mode", "immediate", "stop")
}

// Close ends the server and removes its data.
func (p *Postgres) Close() error { return p.cluster.remove() }

// Program is the path of one of the server's own programs, such as psql.
func (p *Postgres) Program(name string) string { return filepath.Join(p.cluster.bin, name) }

// NewDatabase makes an empty database whose collation, time zone and date style expose SQL that relies on them.
func (p *Postgres) NewDatabase(ctx context.Context) (url string, drop func() error, err error) {
	return p.newDatabase(ctx, "template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")
}

func (p *Postgres) newDatabase(ctx context.Context, template string) (url string, drop func() error, err error) {
	name := fmt.Sprint("scratch_", p.databases.Add(1))
	err = p.administer(ctx, "postgres",
		"CREATE DATABASE "+name+" TEMPLATE "+template,
		"ALTER DATABASE "+name+" SET timezone = 'Asia/Kolkata'",
		"ALTER DATABASE "+name+" SET datestyle = 'SQL, DMY'")
	drop = func() error {
		return p.administer(context.WithoutCancel(ctx), "postgres", "DROP DATABASE "+name+" WITH (FORCE)")
	}
	return p.url(name), drop, err
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s", p.port, database)
}

func (p *Postgres) administer(ctx context.Context, database string, statements ...string) error {
	conn, err := pgx.Connect(ctx, p.url(database)+"?sslmode=disable")
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, statement := range statements {
		if _, err := conn.PgConn().Exec(ctx, statement).ReadAll(); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
