package harness

import (
	"encoding/json"
)

// Counts is one table's part of what `run --json` prints.
type Counts struct {
	Table     string `json:"table"`
	Files     int    `json:"files"`
	Rows      int    `json:"rows"`
	Rejected  int    `json:"rejected"`
	Inserted  int    `json:"inserted"`
	Updated   int    `json:"updated"`
	Deleted   int    `json:"deleted"`
	Duplicate int    `json:"duplicate"`
	Late      int    `json:"late"`
	Unchanged int    `json:"unchanged"`
	Held      int    `json:"held"`
	Released  int    `json:"released"`
	Removed   int    `json:"removed"`
	Blanked   int    `json:"blanked"`
	Skipped   int    `json:"skipped"`
	Erased    int    `json:"erased"`
}

// Named gives each count by its name in the output.
func (c Counts) Named() map[string]int {
	return map[string]int{
		"files": c.Files, "rows": c.Rows, "rejected": c.Rejected, "inserted": c.Inserted, "updated": c.Updated,
		"deleted": c.Deleted, "duplicate": c.Duplicate, "late": c.Late, "unchanged": c.Unchanged, "held": c.Held,
		"released": c.Released, "removed": c.Removed, "blanked": c.Blanked, "skipped": c.Skipped, "erased": c.Erased,
	}
}

func (c Counts) addUp() bool {
	for _, count := range c.Named() {
		if count < 0 {
			return false
		}
	}
	return c.Removed <= c.Deleted &&
		c.Rows+c.Released == c.Rejected+c.Inserted+c.Updated+c.Deleted-c.Removed+c.Duplicate+c.Late+c.Unchanged+c.Held+c.Skipped+c.Erased
}

// Summary reads the output of `run --json` by table, and fails the test unless the counts add up.
func (p *Project) Summary(run Result) map[string]Counts {
	p.t.Helper()
	var summary struct {
		Tables []Counts `json:"tables"`
	}
	if err := json.Unmarshal([]byte(run.Stdout), &summary); err != nil || len(summary.Tables) == 0 {
		p.t.Fatalf("no summary of any table: %v\n%s", err, run)
	}
	byTable := map[string]Counts{}
	for _, counts := range summary.Tables {
		if !counts.addUp() {
			p.t.Fatalf("the counts of %s do not add up\n%s", counts.Table, run)
		}
		byTable[counts.Table] = counts
	}
	return byTable
}

// CheckIdle fails the test unless a run succeeds and finds nothing to do.
func (p *Project) CheckIdle() {
	p.t.Helper()
	run := p.Call("run", "--json")
	for _, counts := range p.Summary(run) {
		if counts.Files+counts.Inserted+counts.Updated+counts.Deleted > 0 {
			p.t.Fatalf("a repeated run did work\n%s", run)
		}
	}
}
