package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/ledger"
)

// delivery is a file to read, and what came of reading it.
type delivery struct {
	source landing.File
	// File's Note says why the file failed.
	ledger.File
	undeclared []string
	// known is the ledger's entry, if the file has loaded before.
	known ledger.File
	// isRead is set once the engine has read it by itself.
	isRead bool
}

func (f *delivery) sumUp(summary records.Summary) {
	f.Fields, f.Rows, f.undeclared = summary.Fields, summary.Rows, summary.Undeclared
}

// stream reads files into a table's raw rows, under ids of the load.
// A file that fails says so in its Note; an error is the database's.
func (r *Runner) stream(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, files []delivery) error {
	land, err := r.send(ctx, s, t, loadID, files)
	if err != nil {
		return err
	}
	return land()
}

func nothingToLand() error { return nil }

// send is stream, as far as that needs no transaction. Its result does the rest.
func (r *Runner) send(ctx context.Context, s *database.Session, t *manifest.Table, loadID int64, files []delivery) (land func() error, err error) {
	if len(files) == 0 {
		return nothingToLand, nil
	}
	store, err := r.Store(ctx)
	if err != nil {
		return nil, err
	}
	for i := range files {
		files[i].ID = loadID*manifest.FilesPerLoad + int64(i+1)
	}
	if r.readsRemotely(s, t) {
		if err := (remoteRead{r, s, t, store}).read(ctx, files); err != nil {
			return nil, err
		}
	}
	var unread []*delivery
	var size int64
	for i := range files {
		if f := &files[i]; !f.isRead {
			unread, size = append(unread, f), size+f.source.Size
		}
	}
	if len(unread) == 0 {
		return nothingToLand, nil
	}
	r.Report.Reading(t.Name, len(unread), size)
	mostBytes := s.MostRowBytes()
	return s.Send(ctx, r.rawOf(t), func(emit func(*engine.Row) error) error {
		row := engine.Row{Integers: make([]int64, 2)}
		places, width := map[*manifest.Source][]int{}, len(t.Source.Fields)
		for _, source := range t.AllSources() {
			places[source] = placesInRaw(t, source)
		}
		var refused error
		for _, f := range unread {
			if f.Path, f.Size, f.Note = f.source.Path, f.source.Size, t.Contest(f.source.Path); f.Note != "" {
				continue
			}
			source := t.SourceOf(f.Path)
			places := places[source]
			row.Texts = make([][]byte, width+2)
			r.read(ctx, store, *source, f, func(record *records.Row) error {
				row.Integers[0], row.Integers[1] = f.ID, record.Number
				for i, value := range record.Values {
					row.Texts[places[i]] = value
				}
				row.Texts[width], row.Texts[width+1] = record.Extra, orNull(record.Error)
				refuseLongRow(row.Texts, mostBytes)
				refused = emit(&row)
				return refused
			})
			if refused != nil {
				return refused
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
}

// refuseLongRow quarantines a row that the engine cannot store, with its start for a record. It would otherwise fail every load of its table.
func refuseLongRow(texts [][]byte, mostBytes int) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size <= mostBytes {
		return
	}
	kept := min(1000, mostBytes/2/len(texts))
	var start []byte
	for _, text := range texts {
		start = append(append(start, text[:min(len(text), kept)]...), ' ')
	}
	clear(texts)
	texts[len(texts)-2] = bytes.ToValidUTF8(bytes.TrimSpace(start), nil)
	texts[len(texts)-1] = fmt.Appendf(nil, "has more than the %d bytes that this engine can store in a row; shorten it at the source", mostBytes)
}

func (r *Runner) rawOf(t *manifest.Table) engine.Destination {
	into := engine.Destination{Schema: r.Bundle.StagingSchema, Table: t.Name + "_raw", Columns: []string{"_file_id", "_row"}, Integers: 2}
	for _, field := range t.Source.Fields {
		into.Columns = append(into.Columns, field.Column)
	}
	into.Columns, into.Fleeting = append(into.Columns, "_extra", "_error"), t.ShedsRaw
	return into
}

// placesInRaw finds a source's fields among those of all sources.
func placesInRaw(t *manifest.Table, source *manifest.Source) []int {
	places := make([]int, len(source.Fields))
	for i, field := range source.Fields {
		places[i] = slices.IndexFunc(t.Source.Fields, func(f manifest.Field) bool { return f.Column == field.Column })
	}
	return places
}

func orNull(text string) []byte {
	if text == "" {
		return nil
	}
	return []byte(text)
}

func (r *Runner) read(ctx context.Context, store *landing.Store, source manifest.Source, f *delivery, emit func(*records.Row) error) {
	// What admits a file has no say once it has loaded.
	source.FailOnNewField = source.FailOnNewField && f.known.ID == 0
	progress := &meter{report: r.Report}
	defer func() { r.Report.Read(f.Size - progress.counted) }()
	var err error
	if progress.Content, err = store.Open(ctx, f.source); err != nil {
		f.Note = err.Error()
		return
	}
	defer progress.Close()
	summary, readErr := records.Read(ctx, source, f.Path, progress, emit)
	f.sumUp(records.Summary{Fields: summary.Fields})
	// A file that changed under the reader may only seem damaged, so that cause comes first.
	switch f.Hash, err = progress.Finish(); {
	case err != nil:
		f.Note = err.Error()
	case readErr != nil:
		f.Note = readErr.Error()
	default:
		f.Fingerprint = f.source.Fingerprint
		f.sumUp(summary)
	}
}

// meter reports the bytes that pass through it.
type meter struct {
	*landing.Content
	report  Reporter
	counted int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Content.Read(p)
	m.counted += int64(n)
	m.report.Read(int64(n))
	return n, err
}

// stage describes files in the temporary table that the plan's steps take them from.
func (r *Runner) stage(ctx context.Context, s *database.Session, t *manifest.Table, scope plan.Scope, files []delivery) error {
	if err := r.doIn(ctx, s, t, scope, plan.Stage); err != nil || len(files) == 0 && !s.Stepwise() {
		return err
	}
	into := engine.Destination{
		Table: "onceload_stage_files", Temporary: true, Integers: 4,
		Columns: []string{"_file_id", "known_id", "size_bytes", "row_count", "path", "content_hash", "fingerprint", "fields", "error"},
	}
	return s.Insert(ctx, into, func(emit func(*engine.Row) error) error {
		for _, f := range files {
			fields, err := json.Marshal(f.Fields)
			if err != nil {
				return err
			}
			err = emit(&engine.Row{
				Integers: []int64{f.ID, f.known.ID, f.Size, f.Rows},
				Texts:    [][]byte{[]byte(f.Path), orNull(f.Hash), orNull(f.Fingerprint), fields, orNull(f.Note)},
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
