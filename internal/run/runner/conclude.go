package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/console"
	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/ledger"
)

// conclude tells what an operator should know of a table after its loads.
func (l *loader) conclude(ctx context.Context, s *database.Session, window Window) (err error) {
	v := l.survey
	files := v.Known
	if l.eventful {
		if files, err = l.files(ctx, s, l.table, l.trial); err != nil {
			return err
		}
		if l.entry, err = ledger.TableNamed(ctx, s, l.table.Name); err != nil {
			return err
		}
	}
	l.reportFiles(files)
	l.warnOfSources(files)

	switch {
	case len(v.Waiting) > 0:
		l.note(warnWaiting, "%s waiting for %s, the first being %s", console.Count(len(v.Waiting), "file"), l.table.SourceOf(v.Waiting[0].Path).ReadyFile, v.Waiting[0].Path)
	case len(v.Listed) == 0:
		l.warn(warnNoFiles, "no file in %s matches %s", l.Place(), l.table.Globs())
	case window.Files != "" && !anyMatch(window.Files, v.Listed):
		l.warn(warnEmptyWindow, "none of its files matches --files %s", window.Files)
	}
	if len(v.Rewritten) > 0 {
		l.warn(warnRewritten, "rewritten in place, so taken as a new revision: %s; only the revisions that a run sees are loaded", console.Some(v.Rewritten))
	}
	if len(l.drift) > 0 && l.table.ShedsRaw {
		l.warn(warnNewField, "undeclared fields, which only the files keep: %s", console.Some(l.drift))
	} else if len(l.drift) > 0 {
		l.warn(warnNewField, "undeclared fields, kept in %s_raw: %s", l.table.Name, console.Some(l.drift))
	}
	for _, warning := range NeverSeen(l.table, files, l.fresh...) {
		l.warn(warnNeverSeen, "%s", warning)
	}
	if v.inDeltaTable != "" {
		l.warn(warnDeltaTable, "%s is in a Delta table's folder (it has %s), where files also hold rows that the table has removed; export the table instead",
			v.inDeltaTable, manifest.DeltaLog)
	}
	if l.summary.Blanked > 0 {
		l.warn(warnBlanked, "%s loaded with a bad value blanked; see onceload rejects %s", console.Count(l.summary.Blanked, "row"), l.table.Name)
	}
	if l.lostDeletes > 0 {
		l.warn(warnLostDelete, "%s without %s, and such a delete loses to any version that has one; have deletes sent with it, or order by a field that they have",
			console.Count(l.lostDeletes, "delete"), l.table.OrderBy[0])
	}
	if l.summary.Rejected > 0 {
		l.warn(warnRejects, "%s quarantined; see onceload rejects %s", console.Count(l.summary.Rejected, "row"), l.table.Name)
	}
	if !l.Bundle.HasPlan() && l.table.Has("_plan") {
		l.warn(warnOldSQL, "its SQL is from an older onceload, in which a late file or an edited path can take out a snapshot; run onceload generate")
	}
	if l.entry.Due != "" {
		l.warn(warnReplayDue, "a replay is due, so that rows loaded earlier follow today's spec: onceload replay %s", l.table.Name)
	}
	return nil
}

func anyMatch(glob string, listed map[string]landing.File) bool {
	for path := range listed {
		if matches(glob, path) {
			return true
		}
	}
	return false
}

func (l *loader) reportFiles(files []ledger.File) {
	var lost, held []string
	for i, f := range files {
		_, listed := l.survey.Listed[f.Path]
		newest := i == len(files)-1 || files[i+1].Path != f.Path
		mended := slices.ContainsFunc(l.survey.mended, func(m ledger.File) bool { return m.ID == f.ID })
		switch {
		case f.Status == ledger.Failed || f.Status == ledger.Refused:
			if listed && newest && !mended && l.survey.takes(f.Path) {
				l.summary.Failed = append(l.summary.Failed, FailedFile{f.Path, f.Note})
			}
		case f.Status == ledger.Superseded && l.firstLoad != 0 && f.LoadID >= l.firstLoad:
			lost = append(lost, f.Path)
		case f.Status == ledger.Held && newest:
			held = append(held, fmt.Sprintf("%s (%s)", f.Path, f.Note))
		}
	}
	if len(lost) > 0 && l.table.Has("_plan") {
		l.warn(warnSuperseded, "superseded by a snapshot that sorts later, so not in the table: %s", console.Some(lost))
	}
	if len(held) > 0 {
		l.note(warnHeld, "held: %s", console.Some(held))
	}
}
