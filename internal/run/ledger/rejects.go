package ledger

import (
	"context"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/privacy"
)

// Reason is one rule that rows broke.
type Reason struct {
	Rule     string    `json:"reason"`
	Rows     int64     `json:"rows"`
	Examples []Example `json:"examples"`
	// Blanked means that the rows loaded, with NULL for the value.
	Blanked bool `json:"blanked,omitempty"`
}

// Example is one quarantined row. Personal data is in neither Value nor Record.
type Example struct {
	File   string  `json:"file"`
	Row    int64   `json:"row"`
	Value  *string `json:"value,omitempty"`
	Record string  `json:"record,omitempty"`
}

// Rejects groups a table's quarantine by rule, the commonest first, and then its blanked values.
func Rejects(ctx context.Context, s *database.Session, t *manifest.Table, examples int) ([]Reason, error) {
	quarantined, err := group(ctx, s, t, examples, false)
	if err != nil || !t.Has("_blanked") {
		return quarantined, err
	}
	blanked, err := group(ctx, s, t, examples, true)
	return append(quarantined, blanked...), err
}

type rejectQuery struct {
	Table   string
	Blanked bool
}

func group(ctx context.Context, s *database.Session, t *manifest.Table, examples int, blanked bool) ([]Reason, error) {
	filter := privacy.For(t)
	var reasons []Reason
	query := database.Named("group_rejects", manifest.FoundMark, max(1, examples)).On(rejectQuery{t.Name, blanked})
	err := s.Each(ctx, query, func(scan database.Scan) error {
		reason := Reason{Examples: []Example{}, Blanked: blanked}
		var e Example
		var text string
		if err := scan(&reason.Rule, &reason.Rows, &e.File, &e.Row, &text, &e.Record); err != nil {
			return err
		}
		// A reason written before its column was marked as personal still has the value.
		column, _, _ := strings.Cut(text, " ")
		if _, value, found := strings.Cut(text, manifest.FoundMark); found && filter.Shows(column) {
			e.Value = &value
		}
		if filter.Personal() {
			e.Record = ""
		}
		if len(reasons) == 0 || reasons[len(reasons)-1].Rule != reason.Rule {
			reasons = append(reasons, reason)
		}
		if last := &reasons[len(reasons)-1]; examples > 0 {
			last.Examples = append(last.Examples, e)
		}
		return nil
	})
	return reasons, err
}
