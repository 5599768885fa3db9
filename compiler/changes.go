package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/migration"
	"github.com/onceload/onceload/compiler/internal/table"
)

// TableChange is what an edit means for one table.
type TableChange struct {
	Table   string   `json:"table"`
	Changes []Change `json:"changes"`
	// RewritesRows means that the migration changes or removes stored rows.
	RewritesRows bool `json:"rewrites_rows"`
	// ReplayDue means that rows already loaded follow the edit only after onceload replay.
	ReplayDue bool `json:"replay_due"`
	// NeedsFiles means that they follow it only after onceload replay --reread.
	NeedsFiles bool `json:"needs_files,omitempty"`
}

// Change is one difference, in plain words.
type Change struct {
	Text string `json:"text"`
	// Hazard is empty unless the change can lose data. Then Risk says how, and Allow is the consent that it needs.
	Hazard string `json:"hazard,omitempty"`
	Risk   string `json:"risk,omitempty"`
	Allow  string `json:"allow,omitempty"`
}

// Hazards lists the names that Input.Allow takes.
func Hazards() []string {
	names := make([]string, len(migration.Hazards))
	for i, hazard := range migration.Hazards {
		names[i] = string(hazard)
	}
	return names
}

func describe(plans []migration.TablePlan) []TableChange {
	var tables []TableChange
	for _, plan := range plans {
		t := TableChange{Table: plan.Name()}
		for _, c := range plan.Changes {
			change := Change{Text: c.Text}
			if c.Hazard != "" {
				change.Hazard, change.Risk, change.Allow = string(c.Hazard), c.Hazard.Risk(), c.Consent()
			}
			t.Changes = append(t.Changes, change)
			t.RewritesRows = t.RewritesRows || c.Rewrites
			t.ReplayDue, t.NeedsFiles = t.ReplayDue || c.Replay, t.NeedsFiles || c.Reread
		}
		if len(t.Changes) > 0 {
			tables = append(tables, t)
		}
	}
	slices.SortStableFunc(tables, func(a, b TableChange) int { return strings.Compare(a.Table, b.Table) })
	return tables
}

func (o *Output) checkHazards(plans []migration.TablePlan, allow []string, lock diag.Place) {
	for _, plan := range plans {
		for _, c := range plan.Changes {
			if c.AllowedBy(allow) {
				continue
			}
			fix := "if that is meant, run generate --allow " + c.Consent()
			if c.Advice != "" {
				fix = c.Advice + "; otherwise run generate --allow " + c.Consent()
			}
			if c.At.File == "" {
				c.At = lock
			}
			o.fail(c.At, string(c.Hazard), fmt.Sprintf("%s: %s: %s", plan.Name(), c.Text, c.Hazard.Risk()), fix)
		}
		for i, c := range plan.Unerased {
			if slices.IndexFunc(plan.Unerased, func(other table.Column) bool { return other.Name == c.Name }) == i {
				o.report(Diagnostic{
					Place: c.At, Severity: Warning, Code: "erasure-lapses",
					Message: fmt.Sprintf("%s.%s may no longer recognise the people who were erased, whose rows would then load again", plan.Name(), c.Name),
					Fix:     "remove their files, or keep identifies and erase them again by their ids as the column now spells them",
				})
			}
		}
		if plan.Rebuild && (plan.Old.Retention != nil || plan.New.Retention != nil || plan.Old.ShedsRaw) {
			o.report(Diagnostic{
				Place: plan.New.At, Severity: Warning, Code: "rebuild-after-purge",
				Message: plan.Name() + " has a retention or keeps no raw rows, so the rebuild must read its purged files again",
				Fix:     "make sure that they are still in the landing place; migrate changes nothing if one is missing",
			})
		}
	}
}
