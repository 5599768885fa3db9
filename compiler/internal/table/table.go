// Package table is the dialect-neutral model of a project: validated specs with every default filled in.
//
// The JSON form of these types is the lock file's, so a change to a tag is a change of stored format.
package table

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Project is the settings and every table, sorted by name.
type Project struct {
	Settings Settings
	Tables   []Table
}

// Settings is onceload.yaml, less the keys that each table has inherited.
type Settings struct {
	Dialects []string
	// Specs, Out and Landing are folders relative to the project, with forward slashes.
	// Landing may also be absolute or a URL.
	Specs, Out, Landing string
	StagingSchema       string
	Snowflake           Snowflake
	Databricks          Databricks
	// Ignore holds globs of the files in the landing place that no table is meant to read.
	Ignore []string
	At     diag.Place
}

// Databricks is the settings' databricks block.
type Databricks struct {
	// Continuous adds the streaming table that gathers files.
	Continuous bool
}

// Snowflake is the settings' snowflake block.
type Snowflake struct {
	// Stage names the stage that stands for the landing folder.
	Stage string
	// Continuous adds a pipe and a task. Without a Warehouse the task is serverless.
	Continuous bool
	Warehouse  string
	// Notifications names the integration that tells a pipe of new files on Google Cloud or Azure.
	Notifications string
	// PIIRole is the only role that sees personal data; empty means no masking.
	PIIRole string
}

// Write is a write pattern.
type Write string

// The write patterns.
const (
	Upsert    Write = "upsert"
	Append    Write = "append"
	Overwrite Write = "overwrite"
	// Derive is that of a table which is worked out from others.
	Derive Write = "derived"
)

// Table is one spec.
type Table struct {
	Name        string `json:"table"`
	Schema      string `json:"schema,omitempty"`
	Description string `json:"description,omitempty"`
	Write       Write  `json:"write"`
	Source      Source `json:"source"`
	// Sources is set if there are several. What depends on the source is then for the Readings to say.
	Sources  []Reading `json:"sources,omitempty"`
	Columns  []Column  `json:"columns"`
	Children []Child   `json:"children,omitempty"`
	Key      []string  `json:"business_key,omitempty"`
	// OrderBy names columns, or LoadID whatever the lineage calls it.
	OrderBy []string `json:"order_by,omitempty"`
	// Checksum names the compared columns, in the order of Columns. It holds no key column and not SnapshotAt.
	Checksum     []string   `json:"checksum_columns,omitempty"`
	Lineage      Lineage    `json:"lineage"`
	DeleteWhen   *Condition `json:"delete_when,omitempty"`
	SkipWhen     *Condition `json:"skip_when,omitempty"`
	TruncateWhen *Condition `json:"truncate_when,omitempty"`
	// Updates is empty if each version states every column.
	Updates     Updates `json:"updates,omitempty"`
	SoftDeletes bool    `json:"soft_deletes,omitempty"`
	History     bool    `json:"history,omitempty"`

	FolderSnapshots bool     `json:"folder_snapshots,omitempty"`
	SnapshotAt      string   `json:"snapshot_at,omitempty"`
	PartitionBy     []string `json:"partition_by,omitempty"`
	AllowEmpty      bool     `json:"allow_empty,omitempty"`
	// MaxShrink and MaxRejects are percentages, from 0 to 100. MaxShrink is 0 unless Write is Overwrite.
	MaxShrink  float64 `json:"max_shrink,omitempty"`
	MaxRejects float64 `json:"max_rejects"`

	FailOnNewField     bool `json:"fail_on_new_field,omitempty"`
	FailOnMissingField bool `json:"fail_on_missing_field,omitempty"`
	// StaleAfter and Retention are in seconds; nil means never.
	StaleAfter *int64   `json:"stale_after,omitempty"`
	Retention  *int64   `json:"retention,omitempty"`
	ClusterBy  []string `json:"cluster_by,omitempty"`
	// ShedsRaw is keep_raw: false.
	ShedsRaw bool `json:"sheds_raw,omitempty"`
	// FormerNames is renamed_from, oldest first, and then whatever the lock remembers.
	FormerNames []string `json:"former_names,omitempty"`
	// FormerReads is what the lock remembers of columns that have gone or changed, so that their values stay hidden.
	FormerReads []Read `json:"former_reads,omitempty"`

	// Erases is set once any column has identified a subject, since raw may lack rows from then on.
	Erases bool `json:"erases,omitempty"`

	Derived    *Derivation `json:"derived,omitempty"`
	Dependents []Dependent `json:"dependents,omitempty"`
	ChangeLog  bool        `json:"changes,omitempty"`
	// ReadsPII is set for a rollup that keeps personal values for its aggregates.
	ReadsPII bool `json:"reads_pii,omitempty"`

	// KeepsDisplaced is stored, since a table that an earlier release made lacks that helper.
	KeepsDisplaced bool `json:"keeps_displaced,omitempty"`

	// Adopt lets the first migration take over a table that already exists.
	Adopt bool            `json:"-"`
	Tests []manifest.Test `json:"-"`
	// Silenced lists the codes of warnings that the spec has switched off.
	Silenced []string   `json:"-"`
	At       diag.Place `json:"-"`
	whole    *Table
}

// Source says where a table's files are and how their values are spelled.
type Source struct {
	// Name is set for an entry of sources. The ledger knows its files by Tag, which the lock assigns and which is empty for a table's first source.
	Name string `json:"name,omitempty"`
	Tag  string `json:"tag,omitempty"`
	// FormerGlobs is what the lock remembers of the path of a source with a Tag.
	FormerGlobs []string `json:"former_globs,omitempty"`
	// Path is a glob in which {name} captures part of a path.
	Path   string          `json:"path"`
	Format manifest.Format `json:"format"`
	manifest.Layout
	NullIf []string `json:"null_if,omitempty"`
	// UnchangedIf spells a value that an update left out. Without any, Debezium's placeholder does.
	UnchangedIf []string `json:"unchanged_if,omitempty"`
	// Decimal is "." or ","; Thousands is one character or empty.
	Decimal   string `json:"decimal"`
	Thousands string `json:"thousands,omitempty"`
	// Timezone is "UTC" or an IANA Area/Location name.
	Timezone  string `json:"timezone"`
	Markers   string `json:"markers,omitempty"`
	ReadyFile string `json:"ready_file,omitempty"`
	// QuotedNumbers says that a change event's quoted digits are a number and not base64.
	QuotedNumbers bool `json:"quoted_numbers,omitempty"`
}

// Column is one declared column. At most one of From, Concat, FromPath, Value and Expr is set.
type Column struct {
	Name string `json:"name"`
	Type
	Required    bool     `json:"required,omitempty"`
	Description string   `json:"description,omitempty"`
	From        []string `json:"from,omitempty"`
	Concat      []string `json:"concat,omitempty"`
	FromPath    string   `json:"from_path,omitempty"`
	Expr        string   `json:"expr,omitempty"`
	// Reads names the columns that a loaded table's Expr goes back to. MayRound means that a derived one can have too many decimals.
	Reads    []string `json:"-"`
	MayRound bool     `json:"-"`
	// ProductScale is the most decimals of any product in the Expr.
	ProductScale int `json:"-"`
	// Surrogate is set for the column of surrogate_key, and Bytewise for one that holds a file's path.
	Surrogate bool `json:"surrogate,omitempty"`
	Bytewise  bool `json:"bytewise,omitempty"`
	// Value, Default, Accepted, Min and Max are valid values of Type in standard spelling: 1234.5, true,
	// 2025-01-31, and 2025-01-31 09:00:00.5 in UTC. The source's separators and formats do not apply.
	Value    *string  `json:"value,omitempty"`
	Default  *string  `json:"default,omitempty"`
	Accepted []string `json:"accepted,omitempty"`
	Min      string   `json:"min,omitempty"`
	Max      string   `json:"max,omitempty"`
	// Formats holds patterns that ParseTimeFormat takes, or one of the encodings.
	Formats []string `json:"format,omitempty"`
	// FirstYear is the first that %y reads, or 0 for the usual one.
	FirstYear int         `json:"first_year,omitempty"`
	Clean     []CleanStep `json:"clean,omitempty"`
	// NullIf replaces the source's list, unless it is nil.
	NullIf *[]string `json:"null_if,omitempty"`
	// Blanks means that a bad value becomes NULL, and its row loads.
	Blanks bool `json:"blanks,omitempty"`
	Round  bool `json:"round,omitempty"`
	PII    bool `json:"pii,omitempty"`
	// Identifies names the kind of subject whose id the column holds.
	Identifies string `json:"identifies,omitempty"`
	// Held is set for a column that the spec does not declare, and that keeps a field for a child.
	Held Holding `json:"held,omitempty"`
	// FormerNames is renamed_from, oldest first, and then whatever the lock remembers.
	FormerNames []string `json:"former_names,omitempty"`
	// Tag stands for the column in checksums and across renames. The lock assigns it.
	Tag string     `json:"tag"`
	At  diag.Place `json:"-"`
}

// Computed reports whether the column is worked out from others.
func (c Column) Computed() bool { return c.Expr != "" || c.Surrogate }

// Updates says when a version is silent on a column.
type Updates string

// The kinds of update that need not state every column.
const (
	Partial     Updates = "partial"
	IgnoreNulls Updates = "ignore_nulls"
)

// Condition marks a row as a delete, a truncate or one to skip.
type Condition struct {
	// Fields are source fields; the first that is not NULL counts.
	Fields []string `json:"field"`
	In     []string `json:"in"`
	// Present, if set, takes the place of In: whether it is a value or NULL that marks a row.
	Present *bool `json:"present,omitempty"`
}

// Lineage holds the names of the lineage fields.
type Lineage struct {
	File     string `json:"file"`
	Row      string `json:"row"`
	LoadID   string `json:"load_id"`
	LoadedAt string `json:"loaded_at"`
	Checksum string `json:"checksum"`
}

// LoadID is the name by which order_by opts in to arrival order.
const LoadID = "_load_id"

// DefaultLineage is the lineage of a spec that renames nothing.
var DefaultLineage = Lineage{File: "_file", Row: "_row", LoadID: LoadID, LoadedAt: "_loaded_at", Checksum: "_checksum"}

// Column returns the declared column of that name.
func (t *Table) Column(name string) (Column, bool) {
	i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
	if i < 0 {
		return Column{}, false
	}
	return t.Columns[i], true
}

// Keyed reports whether the table holds one row a key.
func (t *Table) Keyed() bool { return len(t.Key) > 0 }

// Planned reports whether only some of the loaded files count: snapshots, or files that a marker lists.
func (t *Table) Planned() bool { return t.Write == Overwrite || t.Source.Markers != "" }

// FullDumps reports whether a key that a snapshot lacks is a delete.
func (t *Table) FullDumps() bool { return t.Write == Overwrite && t.Keyed() }

// CarriesKeys reports whether a dump can have bad rows, whose keys then stand as the dumps before it left them.
func (t *Table) CarriesKeys() bool {
	return t.FullDumps() && t.MaxRejects > 0 && len(t.PartitionBy) == 0
}

// KeepsTimeline reports whether a key's row is worked out from all its versions, since the newest alone does not decide it.
func (t *Table) KeepsTimeline() bool { return t.Updates != "" || t.TruncateWhen != nil }

// HasPII reports whether any column holds personal data.
func (t *Table) HasPII() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.PII })
}

// OnAbsence reports whether there is a condition, and a row that lacks its field meets it.
func (c *Condition) OnAbsence() bool { return c != nil && c.Present != nil && !*c.Present }
