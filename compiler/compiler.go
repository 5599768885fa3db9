// Package compiler turns table specs into SQL. It reads no files and needs no database:
// specs and a lock file go in, and a folder's worth of files and diagnostics come out.
//
// The same input always gives the same bytes. The SQL is not parsed here; onceload generate does that.
package compiler

import (
	"fmt"
	"path"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/compiler/internal/spec"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	// SettingsName is the name of the settings file in a project's folder.
	SettingsName = "onceload.yaml"
	// LockName is the name of the lock file in the generated folder.
	LockName = manifest.LockName
)

// File is a file's path, with forward slashes, and its content.
type File struct {
	Path    string
	Content []byte
}

// Input is a project.
type Input struct {
	// Settings is the content of onceload.yaml, or nil.
	Settings []byte
	// Specs have paths relative to the project.
	Specs []File
	// Lock is the lock file that the last compile gave, or nil for a new project.
	Lock []byte
	// Allow consents to hazards: everywhere, as "drop-column", or in one place, as "drop-column:orders.note".
	Allow []string
	// Dialects, if given, replace those of the settings.
	Dialects []string
	// Schema, if given, takes every object, whatever the settings and specs say. It is for scratch copies.
	Schema string
	// Manifest, if given, is the one that this very build of the compiler gave with Lock, and with no Dialects or Schema.
	// The output may then leave out the scripts that are known to be as they were. The new manifest still lists them.
	Manifest []byte
}

// Output is the result of a compile.
type Output struct {
	// Files have paths relative to the generated folder: any new migrations, the scripts, the lock file and
	// last the manifest. Earlier migrations are not among them. There are none if any diagnostic is an error.
	Files       []File
	Diagnostics []Diagnostic
	// Changes says how the specs differ from the lock, even if a hazard was refused.
	Changes []TableChange
}

// Failed reports whether any diagnostic is an error.
func (o Output) Failed() bool { return diag.HasErrors(o.Diagnostics) }

type (
	// Diagnostic is one mistake or risk, with its place, a stable code and the likely fix.
	Diagnostic = diag.Diagnostic
	// Place is where a diagnostic points.
	Place = diag.Place
	// Severity is Error or Warning.
	Severity = diag.Severity
)

// The severities.
const (
	Error   = diag.Error
	Warning = diag.Warning
)

// Folders are where a project keeps its files.
type Folders struct {
	Specs, Out, Landing string
}

// ReadFolders finds a project's folders in its settings. Mistakes there give the defaults, and Compile reports them.
func ReadFolders(settings []byte) Folders {
	s, _ := spec.ParseSettings(spec.File{Path: SettingsName, Content: settings})
	return Folders{s.Specs, s.Out, s.Landing}
}

// Schemas returns the JSON Schemas of a spec and of the settings.
func Schemas() (specSchema, settingsSchema []byte) { return spec.Schema() }

// Compile compiles a project. Mistakes in the input are diagnostics; an error is a fault in onceload itself.
func Compile(in Input) (Output, error) {
	specs := make([]spec.File, len(in.Specs))
	for i, f := range in.Specs {
		specs[i] = spec.File(f)
	}
	project, found := spec.Parse(spec.File{Path: SettingsName, Content: in.Settings}, specs)
	out := Output{Diagnostics: found}

	lockPlace := diag.Place{File: path.Join(project.Settings.Out, LockName)}
	lock, err := migration.ParseLock(in.Lock)
	if err != nil {
		out.fail(lockPlace, "bad-lock", err.Error(),
			"after a git conflict run generate --base with the branch you merge into; otherwise restore the file or upgrade onceload")
	}
	if out.Failed() {
		return out, nil
	}
	pending := in.decodeManifest()
	defer func() { _, _ = pending() }() // so that nothing reads the input after the call
	in.override(&project)
	out.checkStagingSchema(project, lock)
	out.checkDialects(project)

	migration.Inherit(lock.Tables, project.Tables)
	plans := migration.Compare(lock.Tables, project.Tables)
	out.Changes = describe(plans)
	out.checkHazards(plans, in.Allow, lockPlace)
	tracks := map[string][]migration.TablePlan{}
	for _, name := range project.Settings.Dialects {
		track := lock.Track(name)
		tracks[name] = plans
		if len(track.Migrations) == 0 || track.LeftAt != nil {
			tracks[name] = migration.Compare(lock.TablesOf(track), project.Tables)
			out.checkHazards(tracks[name], in.Allow, lockPlace)
		}
	}
	if out.Failed() {
		return out, nil
	}
	out.Files, err = emit(in, pending, project, lock, tracks)
	return out, err
}

func (in Input) override(project *table.Project) {
	if len(in.Dialects) > 0 {
		project.Settings.Dialects = in.Dialects
	}
	if in.Schema != "" {
		project.Settings.StagingSchema = in.Schema
		for i := range project.Tables {
			project.Tables[i].Schema = in.Schema
		}
	}
}

func (o *Output) fail(at diag.Place, code, message, fix string) {
	o.report(Diagnostic{Place: at, Severity: Error, Code: code, Message: message, Fix: fix})
}

func (o *Output) report(d Diagnostic) {
	for _, earlier := range o.Diagnostics {
		if earlier == d {
			return
		}
	}
	o.Diagnostics = append(o.Diagnostics, d)
}

func (o *Output) checkStagingSchema(project table.Project, lock migration.Lock) {
	if len(lock.Dialects) > 0 && lock.StagingSchema != project.Settings.StagingSchema {
		o.fail(project.Settings.At, "staging-schema-changed",
			fmt.Sprintf("staging_schema was %q, and that is where each database keeps its record of migrations", lock.StagingSchema),
			"set it back; if nothing is deployed yet, delete the generated folder and generate afresh")
	}
}
