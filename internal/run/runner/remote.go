package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
)

// An engine that can see the landing place reads the plain Parquet and JSON Lines files by itself. All others go through onceload's reader.

// byStamp starts the content hash of a file that never passed through here, and is known by its fingerprint.
const byStamp = "stamp:"

// plainPath has nothing that a glob or a URL would take for its own, and no name that Hadoop hides.
var plainPath = regexp.MustCompile(`^([A-Za-z0-9][\w.=-]*/)*[A-Za-z0-9][\w.=-]*$`)

// lookups is how many files are asked about at once.
const lookups = 16

// readsRemotely reports whether the engine may read some of a table's files.
func (r *Runner) readsRemotely(s *database.Session, t *manifest.Table) bool {
	reader, ok := s.Engine.(engine.Reader)
	return ok && reader.ReadsLanding() && r.Landing != manifest.InboxPlace && (t.Source.Format == manifest.Parquet && t.Source.Compression == "" || t.Source.HasPlainLines())
}

// remoteRead is some files on their way to raw.
type remoteRead struct {
	*Runner
	session *database.Session
	table   *manifest.Table
	store   *landing.Store
}

// read marks the files that the engine has read.
func (r remoteRead) read(ctx context.Context, files []delivery) error {
	byDepth := map[int][]*delivery{}
	for i := range files {
		f := &files[i]
		packed := slices.Contains([]string{".zst", ".xz", ".zip"}, strings.ToLower(path.Ext(f.source.Path)))
		if f.known.ID == 0 && f.source.Fingerprint != "" && plainPath.MatchString(f.source.Path) && !packed {
			depth := strings.Count(f.source.Path, "/")
			byDepth[depth] = append(byDepth[depth], f)
		}
	}
	for _, some := range byDepth {
		read := r.readLines
		if r.table.Source.Format == manifest.Parquet {
			read = r.readParquet
		}
		if err := read(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

func (r remoteRead) readParquet(ctx context.Context, files []*delivery) error {
	footers := make([]*records.PlainParquet, len(files))
	each(files, func(i int) {
		if content, err := r.store.Ends(ctx, files[i].source); err == nil {
			defer content.Close()
			if footer, ok := records.AsPlainParquet(ctx, r.table.Source, content); ok {
				footers[i] = &footer
			}
		}
	})
	bySchema := map[string][]int{}
	for i, footer := range footers {
		if footer != nil {
			bySchema[footer.Schema] = append(bySchema[footer.Schema], i)
		}
	}
	for _, places := range bySchema {
		schema := engine.RemoteSchema{Sources: footers[places[0]].Sources, BadText: records.ReasonBadText}
		for _, c := range footers[places[0]].Columns {
			schema.Columns = append(schema.Columns, engine.RemoteColumn(c))
		}
		var alike []*delivery
		for _, i := range places {
			files[i].sumUp(footers[i].Summary)
			alike = append(alike, files[i])
		}
		err := r.session.CopyColumns(ctx, r.rawOf(r.table), remote(alike), schema)
		if err = r.conclude(ctx, alike, err); err != nil {
			return err
		}
	}
	return nil
}

func (r remoteRead) readLines(ctx context.Context, files []*delivery) error {
	var plain []*delivery
	err := r.session.ViewLines(ctx, remote(files))
	if err == nil {
		err = r.ask(ctx, r.session, r.table, plan.SurveyLines, func(scan database.Scan) error {
			f, err := r.surveyed(scan, files)
			if f != nil {
				plain = append(plain, f)
			}
			return err
		})
	}
	switch {
	case err != nil:
		return r.conclude(ctx, files, err)
	case len(plain) == 0:
		return nil
	case len(plain) < len(files):
		err = r.session.ViewLines(ctx, remote(plain))
	}
	if err == nil {
		err = r.do(ctx, r.session, r.table, plan.CopyLines)
	}
	return r.conclude(ctx, plain, err)
}

// surveyed gives the file of a row, if it is plain. The files are in the order of their ids.
func (r remoteRead) surveyed(scan database.Scan, files []*delivery) (*delivery, error) {
	var id, rows int64
	var isPlain bool
	var list string
	var keys []string
	if err := scan(&id, &rows, &isPlain, &list); err != nil || !isPlain {
		return nil, err
	}
	if err := json.Unmarshal([]byte(list), &keys); err != nil {
		return nil, err
	}
	summary, ok := records.AsPlainLines(r.table.Source, keys)
	at, found := slices.BinarySearchFunc(files, id, func(f *delivery, id int64) int { return int(f.ID - id) })
	if !ok || !found {
		return nil, nil
	}
	summary.Rows = rows
	files[at].sumUp(summary)
	return files[at], nil
}

// conclude leaves to onceload's reader the files that the server has refused, since that one can tell which is at fault.
func (r remoteRead) conclude(ctx context.Context, files []*delivery, err error) error {
	if refusal, ok := database.Refused(err); ok {
		r.Report.Warn(fmt.Sprintf("%s: the server could not read %s, so onceload does: %s", r.table.Name, console.Count(len(files), "file"), refusal))
		return nil
	} else if err != nil {
		return err
	}
	r.Report.Note(fmt.Sprintf("%s: the server has read %s", r.table.Name, console.Count(len(files), "file")))
	each(files, func(i int) {
		f := files[i]
		f.isRead, f.Path, f.Size, f.Hash, f.Fingerprint = true, f.source.Path, f.source.Size, byStamp+f.source.Fingerprint, f.source.Fingerprint
		if content, err := r.store.Ends(ctx, f.source); err != nil {
			f.Note, f.Fingerprint = err.Error(), ""
		} else {
			_ = content.Close() // opened only to see that it has not changed
		}
	})
	return ctx.Err()
}

func each(files []*delivery, look func(i int)) {
	var group errgroup.Group
	group.SetLimit(lookups)
	for i := range files {
		group.Go(func() error { look(i); return nil })
	}
	_ = group.Wait() // none fails
}

func remote(files []*delivery) []engine.RemoteFile {
	out := make([]engine.RemoteFile, len(files))
	for i, f := range files {
		out[i] = engine.RemoteFile{ID: f.ID, Path: f.source.Path}
	}
	return out
}
