// Package ledger reads what the generated SQL has recorded of migrations, tables, files, loads and markers.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
)

func list[T any](ctx context.Context, s *database.Session, q database.Query, read func(database.Scan, *T) error) ([]T, error) {
	var all []T
	err := s.Each(ctx, q, func(scan database.Scan) error {
		var item T
		err := read(scan, &item)
		all = append(all, item)
		return err
	})
	return all, err
}

// Migrations lists those applied, without their checksums. A new database has none.
func Migrations(ctx context.Context, s *database.Session) ([]manifest.Migration, error) {
	// An engine without transactions need not look first, since a failure spoils nothing.
	exists := true
	if err := s.One(ctx, database.Named("find_ledger"), &exists); err != nil || !exists {
		return nil, err
	}
	applied, err := list(ctx, s, database.Named("list_migrations"), func(scan database.Scan, m *manifest.Migration) error {
		return scan(&m.Version, &m.File, &m.ID)
	})
	if failure, ok := errors.AsType[*database.Error](err); ok && failure.Cause == engine.NoSuchTable {
		return nil, nil
	}
	return applied, err
}

// Due is work that a migration has left for a table.
type Due string

// What can be due.
const (
	Replay  Due = "replay"
	Rebuild Due = "rebuild"
)

// Table is a table's entry.
type Table struct {
	Name    string
	Landing string
	Due     Due
	// LastLoad is read only by a glance.
	LastLoad int64
}

func scanTable(scan database.Scan, t *Table) error { return scan(&t.Name, &t.Landing, &t.Due) }

// Tables lists every table's entry.
func Tables(ctx context.Context, s *database.Session) ([]Table, error) {
	return list(ctx, s, database.Named("list_tables"), scanTable)
}

// TableNamed reads one table's entry.
func TableNamed(ctx context.Context, s *database.Session, name string) (t Table, err error) {
	err = s.Each(ctx, database.Named("read_table", name), func(scan database.Scan) error { return scanTable(scan, &t) })
	return t, err
}

// Status is where a file stands.
type Status string

// The statuses of a file.
const (
	Pending    Status = "pending"
	Merged     Status = "merged"
	Held       Status = "held"
	Superseded Status = "superseded"
	Refused    Status = "refused"
	Failed     Status = "failed"
	Withdrawn  Status = "withdrawn"
)

// File is one revision of a file.
type File struct {
	ID          int64
	Path        string
	Revision    int64
	LoadID      int64
	Status      Status
	Note        string
	Hash        string
	Size        int64
	Fingerprint string
	// Fields is nil if the file's header was never read.
	Fields         []string
	Rows, Rejected int64
	Purged         bool
}

// Live reports whether the file's rows were loaded and not withdrawn.
func (f File) Live() bool { return f.Status != Failed && f.Status != Withdrawn }

// Files lists a table's files, by path and revision.
func Files(ctx context.Context, s *database.Session, table string) ([]File, error) {
	return files(ctx, s, table, fileQuery{From: "files"}, new(bool))
}

// FilesWithDrafts is Files as they will stand when the table's open load ends.
func FilesWithDrafts(ctx context.Context, s *database.Session, table string) ([]File, error) {
	return files(ctx, s, table, fileQuery{From: "known"}, new(bool))
}

// FilesAndPlan is Files, and also reports whether the table's plan has work left for them.
func FilesAndPlan(ctx context.Context, s *database.Session, table string) (all []File, changed bool, err error) {
	all, err = files(ctx, s, table, fileQuery{From: "files", Plan: table}, &changed)
	return all, changed, err
}

type fileQuery struct{ From, Plan string }

func files(ctx context.Context, s *database.Session, table string, query fileQuery, planChanged *bool) ([]File, error) {
	headers := map[string][]string{}
	return list(ctx, s, database.Named("list_files", table).On(query), func(scan database.Scan, f *File) error {
		var fields string
		err := scan(&f.ID, &f.Path, &f.Revision, &f.LoadID, &f.Status, &f.Note, &f.Hash, &f.Size,
			&f.Fingerprint, &fields, &f.Rows, &f.Rejected, &f.Purged, planChanged)
		var known bool
		if f.Fields, known = headers[fields]; !known && err == nil {
			err = json.Unmarshal([]byte(fields), &f.Fields)
			headers[fields] = f.Fields
		}
		return err
	})
}

// Counts say what became of the rows of a load:
//
//	Rows + Released = Rejected + Inserted + Updated + (Deleted - Removed) + Duplicate + Late + Unchanged + Held + Skipped
type Counts struct {
	Files    int64 `json:"files"`
	Rows     int64 `json:"rows"`
	Rejected int64 `json:"rejected"`
	Inserted int64 `json:"inserted"`
	Updated  int64 `json:"updated"`
	Deleted  int64 `json:"deleted"`
	// Duplicate rows lost to another row of the load, and Late ones to what was loaded before.
	Duplicate int64 `json:"duplicate"`
	Late      int64 `json:"late"`
	Unchanged int64 `json:"unchanged"`
	// Held rows wait for a marker or a part, and Released ones are of an earlier load.
	Held     int64 `json:"held"`
	Released int64 `json:"released"`
	// Removed is the part of Deleted that no row asked for.
	Removed int64 `json:"removed"`
	// Skipped is not stored. It is the rows that met no other fate, which the SQL has checked to be those of skip_when.
	Skipped int64 `json:"skipped"`
}

func (c *Counts) fields() []*int64 {
	return []*int64{
		&c.Files, &c.Rows, &c.Released, &c.Rejected, &c.Inserted, &c.Updated,
		&c.Deleted, &c.Removed, &c.Duplicate, &c.Late, &c.Unchanged, &c.Held,
	}
}

// Add adds another load's counts.
func (c *Counts) Add(other Counts) {
	for i, n := range other.fields() {
		*c.fields()[i] += *n
	}
	c.Skipped += other.Skipped
}

// Load is one load's record.
type Load struct {
	ID       int64      `json:"load_id"`
	Kind     string     `json:"kind"`
	Status   string     `json:"status"`
	Error    string     `json:"error,omitempty"`
	Started  time.Time  `json:"started_at"`
	Finished *time.Time `json:"finished_at"`
	Counts
}

// Loads lists a table's newest loads, newest first.
func Loads(ctx context.Context, s *database.Session, table string, most int) ([]Load, error) {
	return loads(ctx, s, table, loadQuery{Most: most})
}

// LastLoad reads the load that this process has opened or taken over. It fails if the lease was lost, since the last may then be another's.
func LastLoad(ctx context.Context, s *database.Session, table string) (Load, error) {
	last, err := loads(ctx, s, table, loadQuery{1, s.Holder()})
	switch {
	case err != nil:
		return Load{}, err
	case len(last) == 0:
		return Load{}, cmp.Or(s.CheckLease(ctx), errors.New("the load is gone from the ledger"))
	}
	return last[0], nil
}

type loadQuery struct {
	Most   int
	Holder string
}

func loads(ctx context.Context, s *database.Session, table string, query loadQuery) ([]Load, error) {
	return list(ctx, s, database.Named("list_loads", table).On(query), func(scan database.Scan, l *Load) error {
		var finished sql.NullTime
		into := []any{&l.ID, &l.Kind, &l.Status, &l.Error, &l.Started, &finished}
		for _, n := range l.fields() {
			into = append(into, n)
		}
		err := scan(into...)
		l.Skipped = l.Rows + l.Released - l.Rejected - l.Inserted - l.Updated - l.Deleted + l.Removed - l.Duplicate - l.Late - l.Unchanged - l.Held
		if l.Started = l.Started.UTC(); finished.Valid {
			l.Finished = new(finished.Time.UTC())
		}
		return err
	})
}

// OpenLoads is how far the loads have got that have not ended.
type OpenLoads struct{ Running, Copied, Decided bool }

// Open finds a table's open loads.
func Open(ctx context.Context, s *database.Session, table string) (open OpenLoads, err error) {
	err = s.Each(ctx, database.Named("list_open_loads", table), func(scan database.Scan) error {
		var status string
		err := scan(&status)
		open = OpenLoads{open.Running || status == "running", open.Copied || status == "copied", open.Decided || status == "decided"}
		return err
	})
	return open, err
}

// ViewsDue lists the tables whose repeatable script has not run since a migration changed their views.
func ViewsDue(ctx context.Context, s *database.Session) ([]string, error) {
	return list(ctx, s, database.Named("list_views_due"), func(scan database.Scan, name *string) error { return scan(name) })
}

// Marker is a marker, and what it still waits for.
type Marker struct {
	Path       string    `json:"marker"`
	Counted    bool      `json:"-"`
	Unreadable bool      `json:"unreadable,omitempty"`
	WaitsFor   []Listing `json:"waits_for"`
}

// Incomplete reports whether the marker holds back those after it.
func (m Marker) Incomplete() bool { return m.Unreadable || len(m.WaitsFor) > 0 }

// Listing is a file as a marker lists it.
type Listing struct {
	Table string `json:"table"`
	Path  string `json:"path"`
	Rows  int64  `json:"rows"`
}

// Markers lists a feed's markers in name order.
func Markers(ctx context.Context, s *database.Session, feed string) ([]Marker, error) {
	var markers []Marker
	err := s.Each(ctx, database.Named("list_markers", feed), func(scan database.Scan) error {
		var m Marker
		var place int64
		var l Listing
		err := scan(&m.Path, &place, &m.Counted, &m.Unreadable, &l.Table, &l.Path, &l.Rows)
		if place == 0 {
			markers = append(markers, m)
		} else {
			last := &markers[len(markers)-1]
			last.WaitsFor = append(last.WaitsFor, l)
		}
		return err
	})
	return markers, err
}
