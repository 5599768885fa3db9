// Package manifest describes a generated folder. It is all that the runner knows of the compiler.
package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"

	"github.com/onceload/onceload/internal/plan"
)

const (
	// Version is the format of the manifest. Format 1 had no plan, and named steps in the scripts' comments.
	Version = 2
	// FileName is the manifest's name in the generated folder.
	FileName = "manifest.json"
	// LockName is the lock file's name in the generated folder.
	LockName = "onceload.lock"
	// MigrationsFolder is the folder of a dialect's migrations.
	MigrationsFolder = "migrations"
	// RepeatableFolder lies inside that, and holds a script for each table's views. A loop over migrations/*.sql passes it by.
	RepeatableFolder = "repeatable"
	// FilesPerLoad spaces the ledger's file ids: a load's nth file is load_id * FilesPerLoad + n.
	FilesPerLoad = 1_000_000
	// Gone is the fingerprint of a refused snapshot whose content has left the landing place.
	Gone = "gone"
	// FoundMark parts a quarantined row's rule from its value.
	FoundMark = "; found: "
)

// Manifest records what was generated, and from what.
type Manifest struct {
	Version int `json:"version"`
	// Inputs holds the checksum of the settings and of each spec, by path in the project.
	Inputs        Checksums `json:"inputs"`
	StagingSchema string    `json:"staging_schema,omitempty"`
	Dialects      []Dialect `json:"dialects"`
	Tables        []Table   `json:"tables"`
	// Ignore holds globs of the files that no table is meant to read.
	Ignore []string `json:"ignore,omitempty"`
}

// RepeatablePath is where a dialect's folder has the script that makes a table's views.
func RepeatablePath(table string) string {
	return path.Join(MigrationsFolder, RepeatableFolder, "R__"+table+".sql")
}

// TrialFeed is the name under which a dry run counts a feed's markers. No glob starts with a slash.
func TrialFeed(markers string) string { return "/trial/" + markers }

// StagePlace is the landing place that stands for the project's stage.
const StagePlace = "@stage"

// InboxPlace is the landing place that stands for the table which Auto Loader fills.
const InboxPlace = "@inbox"

// Checksums maps file paths to the Checksum of their content.
type Checksums map[string]string

// Dialect is one engine's part of the generated folder.
type Dialect struct {
	Name       string       `json:"name"`
	Commits    plan.Commits `json:"commits"`
	Migrations []Migration  `json:"migrations"`
	// Shared is the steps that are the same for all tables, and Tables each table's own.
	Shared plan.Steps            `json:"shared_steps"`
	Tables map[string]plan.Steps `json:"steps"`
	// Scripts is keyed by path in the dialect's folder.
	Scripts Checksums `json:"scripts"`
}

// Migration is one frozen migration.
type Migration struct {
	Version  int    `json:"version"`
	File     string `json:"file"`
	Checksum string `json:"checksum"`
	// ID is what the migration records in the database; a file cannot hold its own checksum.
	ID string `json:"id"`
	// Replays lists the tables that it leaves due for a replay.
	Replays []string `json:"replays,omitempty"`
	// Rebuilds lists the tables that it empties, by their names before it, on an engine that cannot roll it back.
	Rebuilds []string `json:"rebuilds,omitempty"`
	// Statements is empty for a migration that format 1 wrote.
	Statements plan.Step `json:"statements,omitempty"`
}

// Table is what commands need to know of one spec.
type Table struct {
	Name            string   `json:"table"`
	Schema          string   `json:"schema,omitempty"`
	Spec            string   `json:"spec"`
	Description     string   `json:"description,omitempty"`
	Write           string   `json:"write"`
	Key             []string `json:"business_key,omitempty"`
	OrderBy         []string `json:"order_by,omitempty"`
	Deletes         bool     `json:"deletes,omitempty"`
	SoftDeletes     bool     `json:"soft_deletes,omitempty"`
	FolderSnapshots bool     `json:"folder_snapshots,omitempty"`
	// CarriesKeys means that a dump with bad rows leaves their keys as they were.
	CarriesKeys bool `json:"carries_keys,omitempty"`
	// ErasesVersions means that erasing can leave some versions of a key, and ReplaysAfterErasing that it ends with a replay.
	ErasesVersions      bool `json:"erases_versions,omitempty"`
	ReplaysAfterErasing bool `json:"replays_after_erasing,omitempty"`
	// Objects holds the suffix of each helper object, as "_raw".
	Objects []string `json:"objects"`
	// LoadedAt is the name of the lineage field that dates a row.
	LoadedAt string `json:"loaded_at"`
	// StaleAfter and Retention are in seconds; nil means never.
	StaleAfter *int64 `json:"stale_after,omitempty"`
	Retention  *int64 `json:"retention,omitempty"`
	// ShedsRaw means that each load purges the raw rows that it can.
	ShedsRaw bool `json:"sheds_raw,omitempty"`
	// Source has only the Fields of raw if there are several Sources. Claims then says which a path belongs to.
	Source   Source   `json:"source"`
	Sources  []Source `json:"sources,omitempty"`
	Claims   []Claim  `json:"claims,omitempty"`
	Columns  []Column `json:"columns"`
	Children []Child  `json:"children,omitempty"`
	Tests    []Test   `json:"tests,omitempty"`
	// Derived is set for a table that has no source.
	Derived *Derived `json:"derived,omitempty"`
	// Withheld names the columns, past and present, whose values are or once were personal.
	Withheld []string `json:"withheld,omitempty"`
}

// Has reports whether the table has the helper object with that suffix.
func (t *Table) Has(suffix string) bool { return slices.Contains(t.Objects, suffix) }

// Identifying lists the columns that hold the ids of a kind of subject, or of any kind if that is empty.
func (t *Table) Identifying(kind string) []Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.Identifies == "" || kind != "" && c.Identifies != kind })
}

// Child is a table of the elements of an array. Its Columns start with those of its Key.
type Child struct {
	Name        string   `json:"table"`
	Description string   `json:"description,omitempty"`
	Key         []string `json:"key"`
	Columns     []Column `json:"columns"`
	// Within names the child that it is nested in, if any.
	Within string `json:"within,omitempty"`
}

// Column is a declared column.
type Column struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Required    bool   `json:"required,omitempty"`
	PII         bool   `json:"pii,omitempty"`
	Identifies  string `json:"identifies,omitempty"`
	Description string `json:"description,omitempty"`
	// Accepted holds the only values allowed, in the type's standard spelling. A timestamptz is in UTC.
	Accepted []string `json:"accepted,omitempty"`
}

// Test is an example in a spec: given these files, expect these rows.
type Test struct {
	Name  string     `json:"name"`
	Given []TestFile `json:"given"`
	// Expect is the target's rows as CSV with a header, in any order. A bare empty field is NULL.
	Expect   string     `json:"expect"`
	Children []TestRows `json:"children,omitempty"`
	// Rejects is the number of quarantined rows.
	Rejects int `json:"rejects,omitempty"`
}

// TestRows is what a test expects of a child.
type TestRows struct {
	Table  string `json:"table"`
	Expect string `json:"expect"`
}

// TestFile is one delivered file.
type TestFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Checksum identifies a text file's content, whichever line endings git checked it out with.
func Checksum(content []byte) string {
	if bytes.IndexByte(content, '\r') >= 0 { // or it would be copied for nothing
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}
