package compiler

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/onceload/onceload/compiler/internal/dialect"
	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// earlier is the compile before this one. Its zero value knows no table.
type earlier struct {
	dialects []manifest.Dialect
	locked   table.Project
	// sameSpec holds, by table, the path of a spec that has not been edited.
	sameSpec map[string]string
}

// pendingManifest waits for the earlier manifest, which is empty if it is of no use.
type pendingManifest func() (manifest.Manifest, error)

// decodeManifest goes on beside the checks, which keep only one core busy.
func (in Input) decodeManifest() pendingManifest {
	decode := sync.OnceValues(func() (m manifest.Manifest, err error) {
		if in.Manifest != nil && len(in.Dialects) == 0 && in.Schema == "" {
			err = json.Unmarshal(in.Manifest, &m)
		}
		return m, err
	})
	go func() { _, _ = decode() }() // the caller gets the results
	return decode
}

func readEarlier(pending pendingManifest, inputs manifest.Checksums, lock migration.Lock) (earlier, error) {
	m, err := pending()
	if err != nil {
		return earlier{}, fmt.Errorf("the earlier manifest: %w", err)
	}
	if m.Inputs[SettingsName] != inputs[SettingsName] {
		return earlier{}, nil
	}
	e := earlier{m.Dialects, table.Project{Tables: lock.Tables}, map[string]string{}}
	for _, t := range m.Tables {
		if m.Inputs[t.Spec] == inputs[t.Spec] {
			e.sameSpec[t.Name] = t.Spec
		}
	}
	return e, nil
}

// untouched finds the tables whose scripts cannot have changed. Those of a derived table, or of one with markers, also follow other specs.
func (e earlier) untouched(d *dialect.Dialect, project table.Project, plans []migration.TablePlan) map[string]bool {
	if len(e.sameSpec) == 0 || !d.FinishesAlike(e.locked, project) {
		return nil
	}
	names := map[string]bool{}
	for _, p := range plans {
		if t := p.New; t != nil && p.Old != nil && e.sameSpec[t.Name] == t.At.File && t.Derived == nil && t.Source.Markers == "" && lockedAlike(p.Old, t) {
			names[t.Name] = true
		}
	}
	return names
}

// lockedAlike sees what other specs do to a table, such as reading it.
func lockedAlike(a, b *table.Table) bool {
	first, err := json.Marshal(a)
	second, otherErr := json.Marshal(b)
	return err == nil && otherErr == nil && bytes.Equal(first, second)
}

// carry copies some tables' steps, and their scripts' checksums, into a dialect's part of the new manifest.
func (e earlier) carry(part *manifest.Dialect, tables map[string]bool) {
	at := slices.IndexFunc(e.dialects, func(d manifest.Dialect) bool { return d.Name == part.Name })
	if at < 0 {
		return
	}
	was := e.dialects[at]
	for script, checksum := range was.Scripts {
		if tables[path.Dir(script)] {
			part.Scripts[script] = checksum
		}
	}
	for name := range tables {
		part.Tables[name] = was.Tables[name]
		if script := manifest.RepeatablePath(name); was.Scripts[script] != "" {
			part.Scripts[script] = was.Scripts[script]
		}
	}
}
