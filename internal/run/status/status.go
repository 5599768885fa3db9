// Package status gathers what an operator wants to know of a database: what is pending, what went wrong, and what looks odd.
package status

import (
	"context"
	"database/sql"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
	"github.com/onceload/onceload/internal/run/privacy"
	"github.com/onceload/onceload/internal/run/runner"
)

// Status is a database's state.
type Status struct {
	PendingMigrations []string `json:"pending_migrations"`
	// HeldMarkers holds the first incomplete marker of each feed.
	HeldMarkers []ledger.Marker `json:"held_markers"`
	Tables      []Table         `json:"tables"`
	// UnmatchedFiles are read by no table. Unlisted says why they could not be looked for.
	UnmatchedFiles []string `json:"unmatched_files"`
	Unlisted       string   `json:"unlisted,omitempty"`
}

// Table is one table's state.
type Table struct {
	Name string `json:"table"`
	// PendingFiles would load in the next run, and WaitingFiles lack their ready file.
	PendingFiles []string            `json:"pending_files"`
	WaitingFiles []string            `json:"waiting_files"`
	FailedFiles  []runner.FailedFile `json:"failed_files"`
	HeldFiles    []runner.FailedFile `json:"held_files"`
	// Loads is newest first.
	Loads      []ledger.Load   `json:"loads"`
	LastMerged *time.Time      `json:"last_merged_at"`
	Stale      bool            `json:"stale"`
	ReplayDue  bool            `json:"replay_due"`
	Bookmark   json.RawMessage `json:"bookmark,omitempty"`
	Drift      []Drift         `json:"drift"`
	Warnings   []string        `json:"warnings"`
	// Continuous is set for a table that has a pipe.
	Continuous *Continuous `json:"continuous,omitempty"`
	// Reads is set for a derived table, and starts with the one that gives its rows.
	Reads      []string `json:"reads,omitempty"`
	RefreshDue bool     `json:"refresh_due,omitempty"`
	Dynamic    bool     `json:"dynamic,omitempty"`

	// stopped means that the last run's load ended in an error, and lastRejected is of the last load that merged.
	stopped      bool
	lastRejected int64
}

// Gather looks at tables, each with up to loads recent loads. It changes nothing.
func Gather(ctx context.Context, r *runner.Runner, tables []*manifest.Table, loads int) (Status, error) {
	status := Status{PendingMigrations: []string{}, HeldMarkers: []ledger.Marker{}, Tables: []Table{}}
	s, err := r.DB.Session(ctx)
	if err != nil {
		return status, err
	}
	defer s.Close()
	if err := s.Lock(ctx, database.Loading); err != nil {
		return status, err
	}
	pending, err := r.Pending(ctx, s)
	if err != nil {
		return status, err
	}
	var views []string
	if len(pending) == 0 {
		if views, err = r.ViewsDue(ctx, s); err != nil {
			return status, err
		}
	}
	for _, name := range views {
		status.PendingMigrations = append(status.PendingMigrations, path.Base(manifest.RepeatablePath(name)))
	}
	g := gatherer{runner: r, session: s, migrated: len(pending)+len(views) == 0, loads: loads, replays: map[string]bool{}}
	if len(pending) == len(r.Bundle.Dialect.Migrations) {
		g.session = nil
	}
	for _, m := range pending {
		status.PendingMigrations = append(status.PendingMigrations, m.File)
		for _, name := range m.Replays {
			g.replays[name] = true
		}
	}
	feeds := map[string]bool{"": true}
	for _, t := range tables {
		table, err := g.table(ctx, t)
		if err != nil {
			return status, err
		}
		status.Tables = append(status.Tables, table)
		if feed := t.Source.Markers; !feeds[feed] && g.session != nil {
			feeds[feed] = true
			markers, err := ledger.Markers(ctx, s, feed)
			if err != nil {
				return status, err
			}
			if at := slices.IndexFunc(markers, ledger.Marker.Incomplete); at >= 0 {
				status.HeldMarkers = append(status.HeldMarkers, markers[at])
			}
		}
	}
	return status, nil
}

type gatherer struct {
	runner *runner.Runner
	// session is nil if the database has no ledger yet.
	session *database.Session
	// migrated means that the table's own objects are as the manifest says.
	migrated bool
	// replays holds the tables that a pending migration leaves due for one.
	replays map[string]bool
	loads   int
}

func (g gatherer) table(ctx context.Context, t *manifest.Table) (Table, error) {
	out := Table{
		Name: t.Name, PendingFiles: []string{}, WaitingFiles: []string{}, FailedFiles: []runner.FailedFile{},
		HeldFiles: []runner.FailedFile{}, Loads: []ledger.Load{}, Stale: t.StaleAfter != nil, Drift: []Drift{}, Warnings: []string{},
	}
	if t.Derived != nil {
		return out, g.addDerived(ctx, t, &out)
	}
	survey, err := g.runner.Survey(ctx, g.session, t, runner.Window{})
	if err != nil {
		return out, err
	}
	out.addFiles(survey, privacy.For(t))
	out.Drift, out.Warnings = drift(t, survey.Known), fileWarnings(t, survey.Known)
	out.Warnings = append(out.Warnings, runner.NeverSeen(t, survey.Known)...)
	if len(survey.Listed)+len(survey.Waiting) == 0 && g.runner.Landing != manifest.StagePlace {
		out.Warnings = append(out.Warnings, "no file in "+g.runner.Place()+" matches "+t.Globs())
	}
	if g.session == nil {
		return out, nil
	}
	entry, err := ledger.TableNamed(ctx, g.session, t.Name)
	if err != nil {
		return out, err
	}
	out.ReplayDue = entry.Due != "" || g.replays[t.Name] && len(survey.Known) > 0
	return out, g.addLoads(ctx, t, survey.Known, &out)
}

func (g gatherer) addDerived(ctx context.Context, t *manifest.Table, out *Table) error {
	if out.Reads, out.Dynamic = t.Derived.Reads(), g.runner.IsDynamic(t); g.session == nil {
		return nil
	}
	if g.migrated {
		lag, err := g.runner.Lag(ctx, g.session, t)
		if out.RefreshDue = lag.Any(); err != nil {
			return err
		}
	}
	return g.addLoads(ctx, t, nil, out)
}

func (t *Table) addFiles(survey *runner.Survey, filter privacy.Filter) {
	for _, f := range survey.New {
		t.PendingFiles = append(t.PendingFiles, f.Path)
	}
	for _, f := range survey.Waiting {
		t.WaitingFiles = append(t.WaitingFiles, f.Path)
	}
	for i, f := range survey.Known {
		if i+1 < len(survey.Known) && survey.Known[i+1].Path == f.Path {
			continue
		}
		switch note := (runner.FailedFile{Path: f.Path, Cause: filter.Message(f.Note)}); f.Status {
		case ledger.Failed, ledger.Refused:
			t.FailedFiles = append(t.FailedFiles, note)
		case ledger.Held:
			t.HeldFiles = append(t.HeldFiles, note)
		default:
		}
	}
}

func (g gatherer) addLoads(ctx context.Context, t *manifest.Table, files []ledger.File, out *Table) error {
	var last sql.NullTime
	if err := g.session.One(ctx, database.Named("last_merged", t.Name), &last); err != nil {
		return err
	}
	if last.Valid {
		out.LastMerged = new(last.Time.UTC())
		out.Stale = t.StaleAfter != nil && time.Since(last.Time) > time.Duration(*t.StaleAfter)*time.Second
	}
	loads, err := ledger.Loads(ctx, g.session, t.Name, max(g.loads, loadsSearched))
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(loads, func(l ledger.Load) bool { return l.Kind == "run" }); at >= 0 {
		out.stopped = loads[at].Status == ledger.LoadFailed
	}
	filter := privacy.For(t)
	for i := range loads {
		loads[i].Error = filter.Message(loads[i].Error)
	}
	ledger.Judge(loads, files)
	if at := slices.IndexFunc(loads, func(l ledger.Load) bool { return l.Status == ledger.LoadMerged }); at >= 0 {
		out.lastRejected = loads[at].Rejected
	}
	out.Loads = append(out.Loads, loads[:min(g.loads, len(loads))]...)
	for _, source := range t.AllSources() {
		out.Warnings = append(out.Warnings, volumeWarnings(shareOf(t, source, loads, files))...)
	}
	if !g.migrated {
		return nil
	}
	if out.Continuous, err = g.continuous(ctx, t); err != nil {
		return err
	}
	nulls, err := nullWarnings(ctx, g.session, t, deliveries(loads))
	if err != nil {
		return err
	}
	out.Warnings = append(out.Warnings, nulls...)
	if t.Has("_bookmark") && filter.ShowsAll(t.OrderBy) {
		out.Bookmark, err = Bookmark(ctx, g.session, t)
	}
	return err
}

// Drift is a field that came or went.
type Drift struct {
	Field string `json:"field"`
	// Kind is "new" for an undeclared field, and "missing" for a declared one.
	Kind string `json:"kind"`
	// FirstSeen is the first file, by path, that had or lacked it.
	FirstSeen string `json:"first_seen"`
	Files     int    `json:"files"`
}

func drift(t *manifest.Table, files []ledger.File) []Drift {
	found := []Drift{}
	index := map[Drift]int{}
	note := func(field, kind, path string) {
		key := Drift{Field: field, Kind: kind}
		at, seen := index[key]
		if !seen {
			at, index[key] = len(found), len(found)
			found = append(found, Drift{Field: field, Kind: kind, FirstSeen: path})
		}
		found[at].Files++
	}
	declared := func(source *manifest.Source, name string) bool {
		return slices.ContainsFunc(source.Fields, func(f manifest.Field) bool {
			return f.Name == name || strings.HasPrefix(f.Name, name+".") || strings.HasPrefix(name, f.Name+".")
		})
	}
	for _, f := range files {
		if f.Status == ledger.Withdrawn || len(f.Fields) == 0 {
			continue
		}
		source := t.SourceOf(f.Path)
		for _, field := range f.Fields {
			if !declared(source, field) {
				note(field, "new", f.Path)
			}
		}
		for _, need := range source.Needs {
			if !need.In(f.Fields) {
				note(need.Fields[0], "missing", f.Path)
			}
		}
	}
	return found
}
