// Package dialect holds what differs between engines as data. Shared code asks for a capability, never a name.
package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// Dialect is one engine.
type Dialect struct {
	Name string
	// Base is the dialect whose templates this one starts from, if any.
	Base string

	// Commits is how much the engine can commit at once.
	Commits plan.Commits
	// JoinsInWrites means that DELETE takes USING and UPDATE takes FROM. Otherwise both are spelled as MERGE.
	JoinsInWrites bool
	// MergesAtOnce means that one MERGE can delete, update and insert, and is cheaper than a statement for each.
	MergesAtOnce bool
	// HashesLists means that IN (SELECT ...) is hashed once, where a join may hash the far larger side.
	HashesLists bool
	// Procedures hold the bookkeeping once, where other engines have it in each script.
	Procedures bool
	// Blocks means that one step of a migration can hold several statements.
	Blocks bool
	// Repeatables means that views stand in scripts of their own, and not in each migration that changes them.
	// That takes a migration tool which knows such scripts, or a client that can include them.
	Repeatables bool
	// Includes lists the scripts that the engine's client shares between tables. A client with none cannot include a file.
	Includes []string
	// Indexes are worth their cost on this engine.
	Indexes bool
	// Clusters means that a table has a clustering key.
	Clusters bool
	// ClusterKeys picks the columns that the engine can cluster by, if it has limits.
	ClusterKeys func(stored, wanted []table.StoredColumn) []table.StoredColumn
	// ClusterAdvice says what those are.
	ClusterAdvice string
	// ReadsLines means that the engine can be shown JSON Lines to read, and Inbox that it can gather files in a table.
	ReadsLines, Inbox bool
	// Stage is set if the engine can read the landing place by itself.
	Stage *Stage
	// SlowUpdates means that deleting and inserting a row beats updating it.
	SlowUpdates bool
	// BoundViews hold on to the columns they read, and must be dropped before those change.
	BoundViews bool
	// CopiesGrants means that a view which is replaced can keep its grants.
	CopiesGrants bool
	// ViewsLookAtHome means that a view looks for a name without a schema in its own, not in the session's.
	ViewsLookAtHome bool
	// DynamicTables means that the engine keeps up a derived table with a target_lag.
	DynamicTables bool
	// MaxProductScale is the most decimals that the engine keeps of a product, if it has such a limit.
	MaxProductScale int
	// MaxScale is the most decimals that a column can have, if that is fewer than a spec allows.
	MaxScale int
	// SafeCast is the cast that gives NULL for a checked number that overflows.
	SafeCast string
	// Bytewise follows a text expression to compare it by bytes.
	Bytewise string
	// Exact follows a text expression that is compared, on an engine that would overlook its trailing spaces.
	Exact string
	// NeedsRunner means that the scripts cannot read files without onceload.
	NeedsRunner bool
	// FixedNulls means that a column cannot become NOT NULL, or cease to be, so none of a spec's is.
	FixedNulls bool
	// KeepsTables means that a rebuild empties a table, since one that is made anew would lose its grants or its readers' views.
	KeepsTables bool
	// WidensViews means that a bound view can gain columns in place.
	WidensViews bool
	// ClustersRaw means that rows do not stay in the order of their loads by themselves.
	ClustersRaw bool
	// CastsCut means that a cast to a decimal does not round to its scale.
	CastsCut bool
	// WideDecimals is set if decimals come in two types, neither of which has a size in a cast.
	WideDecimals *WideDecimals
	// NumberedArguments means that a function's body knows its arguments only as $1, $2 and so on.
	NumberedArguments bool
	// Words respells some words of the shared templates.
	Words map[string]string
	// Finish, if it is set, gives the function that rewrites each whole statement of a project.
	Finish func(table.Project) func(sql string) string
	// Obstacles lists what the engine lacks for a table, if it has limits of its own.
	Obstacles func(table.Settings, *table.Table) []Obstacle

	// holds gives the type that stores another, if that is not always itself.
	holds    func(table.Type) table.Type
	types    map[table.Kind]string
	reserved map[string]bool
	// quote encloses a name, if that is not the double quote.
	quote string
	// foldsUp engines read a bare name as upper case.
	foldsUp bool
	// literal may leave line breaks as they are if multiline is set.
	literal func(text string, multiline bool) string
}

// Stage is what an engine's own reader makes of a spec.
type Stage struct {
	// Encoding is the source's encoding as the engine names it.
	Encoding func(*table.Table) string
	// Time is the type of the times that the engine reports.
	Time string
	// Obstacle names a spec key that the reader cannot honour, if there is one.
	Obstacle func(*table.Table) string
}

// WideDecimals is the Type of the decimals that have more than so many Digits before the point, or a greater Scale.
type WideDecimals struct {
	Type          string
	Digits, Scale int
}

// Obstacle is something that a spec asks for and an engine lacks.
type Obstacle struct {
	At           diag.Place
	Message, Fix string
}

// TransactionalDDL reports whether tables can be made and altered inside a transaction.
func (d *Dialect) TransactionalDDL() bool { return d.Commits == plan.Everything }

// Stepwise reports whether each statement commits alone.
func (d *Dialect) Stepwise() bool { return d.Commits == plan.EachStatement }

// All lists the dialects.
var All = []*Dialect{duckDB, postgres, snowflake, spark, databricks, bigQuery, redshift}

// Named returns the dialect of that name.
func Named(name string) (*Dialect, bool) {
	for _, d := range All {
		if d.Name == name {
			return d, true
		}
	}
	return nil, false
}

// Type spells a column type.
func (d *Dialect) Type(t table.Type) string {
	if d.holds != nil {
		t = d.holds(t)
	}
	if t.Kind == table.Decimal {
		return fmt.Sprintf("%s(%d, %d)", d.decimal(t), t.Precision, t.Scale)
	}
	return d.types[t.Kind]
}

// ValueType spells the type of a cast or of a function's argument.
func (d *Dialect) ValueType(t table.Type) string {
	if t.Kind == table.Decimal && d.WideDecimals != nil {
		return d.decimal(t)
	}
	return d.Type(t)
}

func (d *Dialect) decimal(t table.Type) string {
	if wide := d.WideDecimals; wide != nil && (t.Precision-t.Scale > wide.Digits || t.Scale > wide.Scale) {
		return wide.Type
	}
	return d.types[table.Decimal]
}

// Word spells a word of the shared templates.
func (d *Dialect) Word(word string) string { return cmp.Or(d.Words[word], word) }

// Fold gives a validated name as the engine's catalog holds it.
func (d *Dialect) Fold(name string) string {
	if d.foldsUp {
		return strings.ToUpper(name)
	}
	return name
}

// Quote spells a validated name, with quotes only where it needs them.
func (d *Dialect) Quote(name string) string {
	if d.reserved[name] {
		quote := cmp.Or(d.quote, `"`)
		return quote + d.Fold(name) + quote
	}
	return d.Word(name)
}

// Qualify spells a name in a schema; an empty schema is the connection's.
func (d *Dialect) Qualify(schema, name string) string {
	if schema == "" {
		return d.Quote(name)
	}
	return d.Quote(schema) + "." + d.Quote(name)
}

// Literal spells text so that it stays text: for the engine under any session setting, for git's
// line-ending conversion, and for the tools that treat a script as a template.
func (d *Dialect) Literal(text string) string { return d.literal(text, false) }

// Description spells text for COMMENT ON, which takes one plain literal.
func (d *Dialect) Description(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = prose(line)
	}
	return d.literal(strings.Join(lines, "\n"), true)
}
