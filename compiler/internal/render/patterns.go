package render

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
)

// These are the views of templates/patterns.

// Comparison holds each key's winner against the table.
type Comparison struct {
	Name, Dedup, Target, Positions string
	Key, Values                    Columns
	Lineage                        Lineage
	// Winner, Remembered and Stored are the order of versions as w, p and t have it.
	Winner, Remembered, Stored       []Term
	Soft, SplitsDeletes, HardDeletes bool
	Changes, Verdicts                Work
	StoredFile, RememberedFile       FileOf
	LosesFiles                       string
	Carrying                         *Carrying
	// OwnPartitions is the partition, if each has keys of its own. Only the Slices that are read are then compared.
	OwnPartitions Columns
	Slices        *Work
}

// FileOf is the verdict, as Alias, on the file that Row came from. Unless Joined, it is looked up in a list.
type FileOf struct {
	Alias, Row string
	Lineage    Lineage
	Verdicts   Work
	Joined     bool
}

func (m *model) comparison() Comparison {
	// A planned table's order of versions takes each file's place from its verdict.
	joined := m.Planned() || !m.r.dialect.HashesLists
	var own Columns
	if m.KeysStayInPartitions() {
		own = m.partition
	}
	return Comparison{
		OwnPartitions: own, Slices: m.ifPartitioned(),
		Name: m.name, Dedup: m.dedup, Target: m.target, Positions: m.positions, Key: m.key, Values: m.values(), Lineage: m.lineage,
		Winner: m.position("w.", "w.", plain), Remembered: m.position("p.", "pf.", plain), Stored: m.position("t.", "tf.", m.lineage),
		Soft: m.SoftDeletes, SplitsDeletes: m.splitsDeletes(), HardDeletes: m.deletes() && !m.SoftDeletes,
		Changes: m.changes(), Verdicts: m.verdicts(), LosesFiles: m.losesFiles(), Carrying: m.carrying(),
		StoredFile: FileOf{"tf", "t", m.lineage, m.verdicts(), joined}, RememberedFile: FileOf{"pf", "p", plain, m.verdicts(), joined},
	}
}

// losesFiles names the narrowest scope in which a file that was merged can cease to count.
func (m *model) losesFiles() string {
	if m.weighsEarlierFiles() {
		return plan.Clean.String()
	}
	return plan.Repairs.String()
}

func (m *model) ifPartitioned() *Work {
	if len(m.partition) == 0 {
		return nil
	}
	return new(m.slices())
}

// Insertion adds rows to the target.
type Insertion struct {
	Target  string
	Columns Columns
	Lineage Lineage
	Soft    bool
}

func (m *model) insertion() Insertion {
	return Insertion{m.target, m.columns, m.lineage, m.SoftDeletes}
}

// Writing applies a keyed load's changes.
type Writing struct {
	Target      string
	Key, Values Columns
	Lineage     Lineage
	Insert      Insertion
	Changes     Work
	// SetsDeleted means that an update also sets _deleted.
	SetsDeleted bool
}

// Remembering keeps the positions. SameVersion pairs one with the change that replaces it.
type Remembering struct {
	Positions, SameVersion, LosesFiles string
	Columns                            Columns
	Deletes                            bool
	Changes, Verdicts                  Work
}

// Touching finds the keys that a load may have changed, with those whose rows in Helpers came from a lost file.
type Touching struct {
	Name, History              string
	Helpers                    []string
	Key                        Columns
	Touched, Changes, Verdicts Work
}

func (m *model) ifTouched() *Work {
	if !m.tracksTouched() {
		return nil
	}
	return new(m.touched())
}

// Flipping works out _deleted.
type Flipping struct {
	Target, Positions               string
	Key, Columns                    Columns
	Lineage                         Lineage
	Ranking                         Ranking
	Planned, Dumps, Deletes         bool
	Flips, Tally, Changes, Verdicts Work
	Touched                         *Work
	Carrying                        *Carrying
	Displacing                      *Displacing
}

func (m *model) flipping() Flipping {
	return Flipping{
		Target: m.target, Positions: m.positions, Key: m.key, Columns: m.remembered(), Lineage: m.lineage, Ranking: m.ranking("", ""),
		Planned: m.Planned(), Dumps: m.FullDumps(), Deletes: m.deletes(),
		Flips: m.flips(), Tally: m.tally(), Changes: m.changes(), Verdicts: m.verdicts(), Touched: m.ifTouched(), Carrying: m.carrying(),
		Displacing: m.displacing(),
	}
}

// Versioning gives the pieces of a history: from each key's versions, or for dumps from the history itself.
type Versioning struct {
	Name, Typed, Versions, History string
	Key, Columns                   Columns
	ValidFrom                      *Column
	Lineage                        Lineage
	Ranking                        Ranking
	Deletes, Folders               bool
	Candidates, Touched, Verdicts  Work
	Changes                        Work
	Horizons                       *Work
	Carrying                       *Carrying
}

func (m *model) versioning() Versioning {
	v := Versioning{
		Name: m.name, Typed: m.typed, Versions: m.versions, History: m.history, Key: m.key, Columns: m.columns, ValidFrom: m.validFrom(), Lineage: m.lineage,
		Ranking: m.ranking("placed", valid, "_place"), Deletes: m.deletes(), Folders: m.FolderSnapshots,
		Candidates: m.candidates(), Touched: m.touched(), Verdicts: m.verdicts(), Carrying: m.carrying(),
		Changes: m.changes(), Horizons: m.ifHorizons(),
	}
	if !m.FullDumps() {
		v.Ranking = m.ranking("", "", v.ValidFrom.Name, "_state = 'lost'")
	}
	return v
}

// hasHorizons reports whether a load leaves out the part of a key's history that it cannot change. That pays where rows are found one by one.
// Erasing some of a key's versions leaves gaps that must be worked out again, and MIN does not take every type.
func (m *model) hasHorizons() bool {
	return m.r.dialect.Indexes && m.History && m.tracksTouched() && !m.KeepsTimeline() && !m.ErasesVersions() &&
		!slices.Contains([]table.Kind{table.Boolean, table.JSON, table.Binary}, m.ValidFrom().Kind)
}

func (m *model) ifHorizons() *Work {
	if !m.hasHorizons() {
		return nil
	}
	return new(m.horizons())
}

// Intervals joins Pieces into the history. A change in State starts an interval.
type Intervals struct {
	History, Pieces             string
	Key, Columns, Values, State Columns
	ValidFrom                   *Column
	Lineage                     Lineage
	Intervals, Outdated         Work
	Touched, Horizons           *Work
}

func (m *model) intervalsOf() Intervals {
	from := m.validFrom()
	return Intervals{
		History: m.history, Key: m.key, Columns: m.columns, Values: m.values(), ValidFrom: from, Lineage: m.lineage,
		State:     m.checksum.without(func(c *Column) bool { return c == from }),
		Intervals: m.intervals(), Outdated: m.outdated(), Touched: m.ifTouched(), Horizons: m.ifHorizons(),
	}
}

// Files merges a table without a key.
type Files struct {
	Name, Dedup, Target            string
	Partition                      Columns
	Lineage                        Lineage
	Insert                         Insertion
	Changes, Gone, Tally, Verdicts Work
	Slices                         *Work
}

func (m *model) files() Files {
	return Files{
		Name: m.name, Dedup: m.dedup, Target: m.target, Partition: m.partition, Lineage: m.lineage, Insert: m.insertion(),
		Changes: m.changes(), Gone: m.gone(), Tally: m.tally(), Verdicts: m.verdicts(), Slices: m.ifPartitioned(),
	}
}

// Slicing finds and records which file holds each partition.
type Slicing struct {
	Query            SliceQuery
	Slices, Verdicts Work
}

func (m *model) slicing() Slicing {
	return Slicing{SliceQuery{m.partitions, m.verdicts().String(), m.partition}, m.slices(), m.verdicts()}
}
