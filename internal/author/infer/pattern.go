package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	// mostIdentities bounds the memory that the search for a key takes.
	mostIdentities = 1_000_000
	// dumpShare is how much of a delivery must come again in the next, for both to pass for full dumps.
	dumpShare = 0.6
)

var (
	orderName  = regexp.MustCompile(`updat|modif|chang|edited`)
	lineName   = regexp.MustCompile(`line|item|seq|position|_no$|_number$`)
	deleteName = regexp.MustCompile(`^(op|(sdc_)?deleted(_at)?|is_deleted)$`)
	dumpPath   = regexp.MustCompile(`(?i)(^|[^a-z])(full|dumps?|snapshots?)([^a-z]|$)`)
	changePath = regexp.MustCompile(`(?i)delta|change|incr|cdc|update`)
)

// identities follows values, by their hashes, from one delivery to the next.
type identities struct {
	now, before map[uint64]struct{}
	// repeats means that a value came twice in one delivery.
	repeats bool
	// shares has, for each delivery but the last, how much of it the next one had.
	shares []float64
}

func (ids *identities) see(hash uint64) {
	if ids.now == nil {
		ids.now = map[uint64]struct{}{}
	}
	_, again := ids.now[hash]
	if ids.repeats = ids.repeats || again; len(ids.now) < mostIdentities {
		ids.now[hash] = struct{}{}
	}
}

func (ids *identities) endDelivery() {
	if len(ids.now) == 0 {
		return
	}
	again := 0
	for hash := range ids.before {
		if _, has := ids.now[hash]; has {
			again++
		}
	}
	if ids.before != nil {
		ids.shares = append(ids.shares, float64(again)/float64(len(ids.before)))
	}
	ids.before, ids.now = ids.now, nil
}

func (ids *identities) mostlyRecur() bool {
	return len(ids.shares) > 0 && slices.Min(ids.shares) >= dumpShare
}
func (ids *identities) everRecur() bool { return len(ids.shares) > 0 && slices.Max(ids.shares) > 0 }

func (s *survey) endRow() {
	s.whole.see(s.row.Sum64())
	if s.row.Reset(); len(s.keys) > 1 {
		s.pair.see(31*s.keys[0].last + s.keys[1].last)
	}
}

func (s *survey) endDelivery() {
	s.whole.endDelivery()
	s.pair.endDelivery()
	for _, key := range s.keys {
		key.identities.endDelivery()
	}
	for _, f := range s.root.children {
		f.stale = false
	}
}

// pattern is how the rows are written, with the reason for each choice.
type pattern struct {
	Key              []string
	KeyWhy           string
	Order, OrderWhy  string
	OverwriteWhy     string
	SnapshotAt, Hint string
	Folders          bool
}

// proposePattern is wary, since a wrong key drops rows, and so does taking changes for a dump.
func (s *survey) proposePattern(d *draft, at place) {
	complete := func(c column) bool {
		return c.field != nil && s.rows > 0 && c.field.count == s.rows && !c.field.unfit && c.NullIf == nil
	}
	isTime := func(c column) bool {
		return complete(c) && (c.Type == "date" || strings.HasPrefix(c.Type, "timestamp"))
	}
	order := d.find(func(c column) bool { return isTime(c) && orderName.MatchString(c.Name) })
	stamp := d.find(func(c column) bool { return isTime(c) && !c.field.varies && c.Name != order })
	ids := s.proposeKey(d, complete, order != "")

	keysRecur, rowsRecur := ids != nil && !ids.repeats && ids.mostlyRecur(), s.whole.everRecur()
	byFolder := d.find(func(c column) bool { return c.FromPath != "" && c.Type == "string" })
	switch {
	case byFolder != "":
		if ids != nil && ids.everRecur() {
			d.Key, d.KeyWhy = append([]string{byFolder}, d.Key...), d.KeyWhy+"; it comes again in other files, so the folder is part of the key"
		}
	case changePath.MatchString(at.glob):
	case keysRecur && !rowsRecur && stamp != "" && order == "":
		d.Key = append([]string{stamp}, d.Key...)
		d.KeyWhy = "each file has the same keys and one " + stamp + "; if only the newest counts, take that out and set write: overwrite"
	case keysRecur && (rowsRecur || order == ""), ids == nil && s.whole.mostlyRecur():
		d.OverwriteWhy = "each delivery has most rows of the one before, so they look like full dumps"
	case dumpPath.MatchString(at.glob) && len(s.whole.shares) == 0 && (ids == nil || !ids.repeats):
		d.OverwriteWhy = "the path says that each delivery is a full dump"
	}
	switch {
	case d.OverwriteWhy != "":
		d.SnapshotAt, d.Folders = at.dated, at.folders
	case len(d.Key) == 0:
	case order != "":
		d.Order, d.OrderWhy = order, "guessed from its name; the greatest wins"
	case at.dated != "":
		d.Order, d.OrderWhy = at.dated, "no field seems to date a change, so the newest file wins"
	}
	if marker := d.find(func(c column) bool { return deleteName.MatchString(c.Name) }); marker != "" && len(d.Key) > 0 {
		d.Hint = "If " + marker + " marks deletes, add delete_when."
	}
}

// proposeKey gives the values of the key that it has chosen, or nil.
func (s *survey) proposeKey(d *draft, complete func(column) bool, ordered bool) *identities {
	ownName := func(c column) bool {
		return slices.Contains([]string{"id", manifest.Loose(strings.TrimSuffix(s.Table, "s")) + "id", manifest.Loose(s.Table) + "id"}, manifest.Loose(c.Name))
	}
	candidates := slices.DeleteFunc(slices.Clone(d.Columns), func(c column) bool {
		return !complete(c) || c.field.identities == nil || c.Type != "integer" && c.Type != "string"
	})
	if len(candidates) == 0 {
		return nil
	}
	// Later names such as customer_id more often point to another table.
	key := candidates[max(0, slices.IndexFunc(candidates, ownName))]
	isPair := len(candidates) > 1 && candidates[0].field == s.keys[0] && candidates[1].field == s.keys[1] && lineName.MatchString(candidates[1].Name)
	ids := key.field.identities
	switch d.Key = []string{key.Name}; {
	case !ids.repeats:
		d.KeyWhy = "guessed from its name: it is never empty, and no delivery repeats a value"
	case isPair && !s.pair.repeats:
		ids, d.Key = &s.pair, []string{candidates[0].Name, candidates[1].Name}
		d.KeyWhy = "guessed from their names: they are never empty, and no delivery repeats a pair"
	case ordered && ownName(key):
		d.KeyWhy = "guessed from its name: it repeats within a file, which is taken for versions of a row"
	default:
		d.Key = nil
		return nil
	}
	if s.rows > mostIdentities && !ids.repeats {
		d.KeyWhy += " among its first million"
	}
	return ids
}
