// Package plan names the steps that loads and repairs are made of, and says where each stands in the generated scripts.
// The compiler states it, so that the runner never has to work out from SQL what a statement is for.
package plan

import (
	"fmt"
	"slices"
)

// Commits is how much an engine can commit at once.
type Commits string

// The ways of committing.
const (
	// Everything includes DDL and temporary tables.
	Everything Commits = "everything"
	// Data means that DDL ends a transaction, so work tables are made before it and migrations go in steps.
	Data Commits = "data"
	// EachStatement means that there are no transactions. A load that has decided is finished by the next run.
	EachStatement Commits = "each statement"
)

// Kind is what a step is for.
type Kind string

// A table's steps, in the order in which a command takes those that it needs.
// Up to Count they write only raw rows under new ids, drafts, markers and work tables.
const (
	// Prepare makes the work tables that cannot be made in a transaction.
	Prepare Kind = "prepare"
	// StopWriters makes the statements fail that a load which was cut off still has under way.
	StopWriters Kind = "stop writers"
	// Discard takes back what loads wrote before they were given up.
	Discard Kind = "discard"
	// Lock starts each transaction.
	Lock Kind = "lock"
	// OpenRun and OpenReplay record that a load has begun.
	OpenRun    Kind = "open run"
	OpenReplay Kind = "open replay"
	// Stage empties the table in which files are described.
	Stage Kind = "stage"
	// Read and Rows have the engine itself read files into raw. The runner otherwise streams the rows.
	Read Kind = "read"
	Rows Kind = "rows"
	// SurveyLines and CopyLines do so for JSON Lines that the runner has shown the engine. The first is a query that sums up each file.
	SurveyLines Kind = "survey lines"
	CopyLines   Kind = "copy lines"
	// Draft enters the staged files.
	Draft Kind = "draft"
	// Withdraw unloads the staged paths.
	Withdraw Kind = "withdraw"
	// ChooseRetained chooses every retained file for a replay, and Reopen takes the chosen ones as if they had just arrived.
	ChooseRetained Kind = "choose retained"
	Reopen         Kind = "reopen"
	// Check finds the bad rows of the files that were entered or chosen.
	Check Kind = "check"
	// Recheck refuses a replay whose newly bad rows would take more than themselves out of the table.
	Recheck Kind = "recheck"

	// StageMarkers, ReadMarkers, ListMarkers and CountMarkers are empty for a table without markers.
	StageMarkers Kind = "stage markers"
	ReadMarkers  Kind = "read markers"
	ListMarkers  Kind = "list markers"
	CountMarkers Kind = "count markers"

	// Decide works out every change.
	Decide Kind = "decide"
	// Count ends the deciding with the load's counts. A dry run stops after it.
	Count Kind = "count"
	// Keep saves the purged versions that Apply is about to overwrite. It has nothing to do until a file has been purged.
	Keep Kind = "keep"
	// Apply writes the table and its helpers. It can be repeated.
	Apply Kind = "apply"
	// Consume takes out the notes that a derived table has followed. A refresh that another run finishes leaves them, since there may be new ones.
	Consume Kind = "consume"
	// Publish moves the drafts to the ledger, and ends the load.
	Publish Kind = "publish"
	// Shed ends a run's load, for a table that keeps no raw rows.
	Shed Kind = "shed"
	// Tidy frees the work tables.
	Tidy Kind = "tidy"

	// Behind asks whether a derived table has changes to follow, and whether it is to be worked out afresh, which its Reopen asks for.
	Behind Kind = "behind"

	// Inspect and Findings each end in a query for a problem and its subject. Findings comes after a replay's Decide.
	Inspect  Kind = "inspect"
	Findings Kind = "findings"

	// Expire takes the variable older_than, and ends in a query for the raw and quarantined rows that Purge removes.
	Expire Kind = "expire"
	Purge  Kind = "purge"

	// These four are empty for a table that identifies nobody. StageErased empties the table of new hashes, and FindErased ends in a query
	// for what Erase would remove. NoteErased keeps the hashes.
	StageErased Kind = "stage erased"
	FindErased  Kind = "find erased"
	NoteErased  Kind = "note erased"
	Erase       Kind = "erase"

	// Views makes the table's views, where migrations leave that to a repeatable script.
	Views Kind = "views"
)

// The steps that all tables share. Each takes the table's name, and then the parameters named here.
const (
	// Interrupt marks the loads that died.
	Interrupt Kind = "interrupt"
	// Landing takes the landing place.
	Landing Kind = "landing"
	// Refresh stores the staged files' fingerprints.
	Refresh Kind = "refresh"
	// Forget takes the id of a failed file.
	Forget Kind = "forget"
	// Reread enters the staged files as known ones that were read again.
	Reread Kind = "reread"
	// ChooseRelated is ChooseRetained for only the paths that are drafts already.
	ChooseRelated Kind = "choose related"
	// Finish takes a load's id.
	Finish Kind = "finish"
	// Fail takes a load's id and the cause.
	Fail Kind = "fail"

	// Presume stands in for Check until Decide shows whether there are bad rows, and Doubt takes it back.
	// They are empty on an engine that does not commit everything at once, where Count tells.
	Presume Kind = "presume"
	Doubt   Kind = "doubt"

	// These three let a dry run do without a rollback, and are empty on an engine that has one.

	// OpenTrial is OpenRun for a load that will be given up.
	OpenTrial Kind = "open trial"
	// TryMarkers is CountMarkers. It takes the trial's feed in place of the table.
	TryMarkers Kind = "try markers"
	// Forgo takes the id of the dry run's first load.
	Forgo Kind = "forgo"
)

// TableKinds and SharedKinds are the closed sets of kinds. A plan has every one, though some may have no statements.
var (
	TableKinds = []Kind{
		Prepare, StopWriters, Discard, Lock, OpenRun, OpenReplay, Stage, Read, Rows, SurveyLines, CopyLines, Draft, Withdraw, ChooseRetained, Reopen, Check, Recheck,
		StageMarkers, ReadMarkers, ListMarkers, CountMarkers, Decide, Count, Keep, Apply, Consume, Publish, Tidy, Shed, Behind, Inspect, Findings, Expire, Purge,
		StageErased, FindErased, NoteErased, Erase, Views,
	}
	SharedKinds = []Kind{Interrupt, OpenTrial, Landing, Refresh, Forget, Reread, ChooseRelated, Presume, Doubt, TryMarkers, Finish, Fail, Forgo}
)

// Steps is a table's plan, or the shared one.
type Steps map[Kind]Step

// NewSteps has each kind, with no statements yet.
func NewSteps(kinds []Kind) Steps {
	steps := make(Steps, len(kinds))
	for _, kind := range kinds {
		steps[kind] = nil
	}
	return steps
}

// Validate refuses steps that are not exactly these kinds, so that a missing one can never pass for nothing to do.
func (s Steps) Validate(kinds []Kind) error {
	for _, kind := range kinds {
		if _, ok := s[kind]; !ok {
			return fmt.Errorf("it lacks the step %q", kind)
		}
	}
	for kind := range s {
		if !slices.Contains(kinds, kind) {
			return fmt.Errorf("it has the unknown step %q", kind)
		}
	}
	return nil
}

// Statement is one statement as it runs, and where it stands.
type Statement struct {
	SQL  string
	File string
	Line int
	// Probe is a query. If it gives true, the next statement that is not a probe has been done, and is skipped.
	Probe bool
	Scope Scope
}

// Place is its file and line.
func (s Statement) Place() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }
