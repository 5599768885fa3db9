package database

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/onceload/onceload/internal/run/engine"
)

// heartbeat is well inside the five minutes after which a lease lapses.
const heartbeat = time.Minute

// lease is a row that names the one process that may change the project.
type lease struct {
	sync.Mutex
	// session is outside any transaction, and lasts until EndLease.
	session *Session
	name    string
	// stop ends the heartbeat, and is set while the lease is held. lost is set once its loss has been reported.
	stop context.CancelFunc
	lost bool
}

// claim is the view of the lease's statements.
type claim struct{ Holder, Stamp string }

// Holder is this process's name in the fences, or empty if it has none.
func (d *DB) Holder() string {
	d.lease.Lock()
	defer d.lease.Unlock()
	if d.lease.stop == nil || !d.Stepwise() {
		return ""
	}
	return d.lease.name
}

// holder names who has the lease, unless this process does.
func (s *Session) holder(ctx context.Context) (holder string, err error) {
	if err = s.One(ctx, Named("read_lease"), &holder); holder == s.lease.name {
		holder = ""
	}
	return holder, err
}

// changeLease runs one of the lease's statements, and names who has the lease if that was not this process.
func (s *Session) changeLease(ctx context.Context, statement, stamp string) (string, error) {
	changed, err := s.change(ctx, Named(statement).On(claim{s.lease.name, stamp}))
	if changed || err != nil {
		return "", err
	}
	return s.holder(ctx)
}

// takeLease takes the project for this process until EndLease, or else names who has it.
func (s *Session) takeLease(ctx context.Context, stamp string) (string, error) {
	l := &s.lease
	l.Lock()
	defer l.Unlock()
	if l.stop != nil {
		return "", nil
	}
	if err := s.openLease(ctx); err != nil {
		return "", err
	}
	holder, err := l.session.changeLease(ctx, "take_lease", stamp)
	if err != nil {
		// Another process may have made the table meanwhile, and then creating it can fail.
		creating := l.session.createLease(ctx)
		if holder, err = l.session.changeLease(ctx, "take_lease", stamp); err != nil {
			err = cmp.Or(creating, err)
		}
	}
	if holder != "" || err != nil {
		return holder, err
	}
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	l.stop = stop
	go s.keepLease(beating, l.name)
	if lasting, ok := s.Engine.(engine.Holder); ok {
		return "", s.failed(ctx, "stopping the statements of earlier runs", "", lasting.Hold(ctx, l.name))
	}
	return "", nil
}

// ResumeLease takes the lease if nobody has had it since its stamp was read, and reports whether all that was read with it still stands.
// Where scripts write without the lease, a load must make sure of that under its lock.
func (s *Session) ResumeLease(ctx context.Context, stamp string) (bool, error) {
	if !s.CommitsOnDDL() || s.Holder() != "" {
		return false, nil
	}
	holder, err := s.takeLease(ctx, stamp)
	return holder == "" && err == nil, err
}

func (s *Session) openLease(ctx context.Context) (err error) {
	l := &s.lease
	if l.session != nil {
		return nil
	}
	host, _ := os.Hostname() // only for people to read
	l.name = fmt.Sprintf("onceload process %d on %s (%.8s)", os.Getpid(), host, rand.Text())
	// A rollback must not take the lease with it, and a transaction that sees one snapshot cannot renew it after a heartbeat.
	if l.session = s; s.InTransaction() || !s.CommitsOnDDL() {
		l.session, err = s.Session(ctx)
	}
	if err == nil {
		l.session.kept = true
	}
	return err
}

func (s *Session) createLease(ctx context.Context) error {
	// Only a new project needs the privilege to create its schema.
	err := s.Exec(ctx, Named("create_lease"))
	if err != nil && s.options.Manifest.StagingSchema != "" && s.createStagingSchema(ctx) == nil {
		err = s.Exec(ctx, Named("create_lease"))
	}
	return err
}

// createStagingSchema has a session of its own, since Snowflake moves the session to a schema that it creates.
func (d *DB) createStagingSchema(ctx context.Context) error {
	s, err := d.Session(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Exec(ctx, Named("create_lease_schema"))
}

// keepLease has a session of its own, which no long statement holds up. The next commit finds out if it has failed.
func (d *DB) keepLease(ctx context.Context, name string) {
	var s *Session
	for {
		select {
		case <-ctx.Done():
			if s != nil {
				s.Close()
			}
			return
		case <-time.After(heartbeat):
		}
		if s == nil {
			s, _ = d.Session(ctx)
		}
		if s != nil && s.Exec(ctx, Named("renew_lease").On(claim{Holder: name})) != nil {
			s.Close()
			s = nil
		}
	}
}

// CheckLease fails if this process took the lease and another has taken it since.
// Where no fence guards the writes, it also renews the lease, so that it lasts through the commit that follows.
func (s *Session) CheckLease(ctx context.Context) error {
	l := &s.lease
	l.Lock()
	defer l.Unlock()
	switch {
	case l.stop == nil:
		return nil
	case s.Stepwise():
		return l.judge(s.holder(ctx))
	}
	return l.judge(s.changeLease(ctx, "renew_lease", ""))
}

func (l *lease) judge(holder string, err error) error {
	if holder != "" {
		l.lost = true
		return fmt.Errorf("this run's lease lapsed and is now held by %s; nothing more was committed", holder)
	}
	return err
}

// EndLease lets go of the lease, which the next command takes anew. It fails if a fence may have stopped writes that nobody has noticed.
func (d *DB) EndLease() (err error) {
	l := &d.lease
	l.Lock()
	defer l.Unlock()
	if l.stop != nil {
		l.stop()
		l.stop = nil
		ctx, cancel := context.WithTimeout(context.Background(), heartbeat)
		defer cancel()
		if d.Stepwise() && !l.lost {
			err = l.judge(l.session.changeLease(ctx, "end_lease", ""))
		} else {
			err = l.session.Exec(ctx, Named("end_lease").On(claim{Holder: l.name}))
		}
	}
	if l.session != nil {
		l.session.kept = false
		l.session.Close()
	}
	l.session, l.lost = nil, false
	return err
}
