package table

import (
	"cmp"
	"slices"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// Reading is one of several sources, with all that it can have of its own.
type Reading struct {
	Source Source `json:"source"`
	// Columns are the table's, as this source reads them. Only the table's have what the lock assigns.
	Columns            []Column   `json:"columns"`
	DeleteWhen         *Condition `json:"delete_when,omitempty"`
	SkipWhen           *Condition `json:"skip_when,omitempty"`
	TruncateWhen       *Condition `json:"truncate_when,omitempty"`
	FailOnMissingField bool       `json:"fail_on_missing_field,omitempty"`
}

// Join makes one table of those that each source would give alone.
// It has a condition if any of them does, and a column is a constant only if it is one in all.
func Join(alone []*Table) Table {
	t := *alone[0]
	if len(alone) == 1 {
		return t
	}
	t.Columns = slices.Clone(t.Columns)
	for _, one := range slices.Backward(alone) {
		t.Sources = slices.Insert(t.Sources, 0, Reading{one.Source, one.Columns, one.DeleteWhen, one.SkipWhen, one.TruncateWhen, one.FailOnMissingField})
		t.DeleteWhen, t.SkipWhen, t.TruncateWhen = cmp.Or(one.DeleteWhen, t.DeleteWhen), cmp.Or(one.SkipWhen, t.SkipWhen), cmp.Or(one.TruncateWhen, t.TruncateWhen)
		for i, c := range one.Columns {
			if c.Value == nil {
				t.Columns[i] = c
			}
		}
	}
	if len(t.Children) > 0 {
		t.SpreadPII()
	}
	return t
}

// Readings gives the table as each of its sources reads it, in their order.
func (t *Table) Readings() []*Table {
	if len(t.Sources) == 0 {
		return []*Table{t}
	}
	all := make([]*Table, len(t.Sources))
	for n, r := range t.Sources {
		one := *t
		one.whole, one.Sources, one.Source, one.Columns = t, nil, r.Source, slices.Clone(r.Columns)
		one.DeleteWhen, one.SkipWhen, one.TruncateWhen, one.FailOnMissingField = r.DeleteWhen, r.SkipWhen, r.TruncateWhen, r.FailOnMissingField
		for i, c := range t.Columns {
			one.Columns[i].Tag, one.Columns[i].FormerNames, one.Columns[i].PII = c.Tag, c.FormerNames, c.PII
		}
		all[n] = &one
	}
	return all
}

// Whole is the table that this is one of the Readings of.
func (t *Table) Whole() *Table {
	if t.whole != nil {
		return t.whole
	}
	return t
}

// AllSources lists the sources in their order, so that they can be changed.
func (t *Table) AllSources() []*Source {
	if len(t.Sources) == 0 {
		return []*Source{&t.Source}
	}
	sources := make([]*Source, len(t.Sources))
	for i := range t.Sources {
		sources[i] = &t.Sources[i].Source
	}
	return sources
}

// Reads reports whether any source has the format.
func (t *Table) Reads(format manifest.Format) bool {
	return slices.ContainsFunc(t.Whole().AllSources(), func(s *Source) bool { return s.Format == format })
}

// ReadsOnly reports whether every source has the format.
func (t *Table) ReadsOnly(format manifest.Format) bool {
	return !slices.ContainsFunc(t.Whole().AllSources(), func(s *Source) bool { return s.Format != format })
}

// Claims finds a path's source: the first that matches counts. The last has no glob, and takes any other path.
// A loaded file keeps its place in the order when its source's path changes.
func (t *Table) Claims() []manifest.Claim {
	var today, former []manifest.Claim
	var rest manifest.Claim
	for place, s := range t.AllSources() {
		today = append(today, manifest.Claim{Glob: s.Glob(), Place: place})
		for _, glob := range s.FormerGlobs {
			former = append(former, manifest.Claim{Glob: glob, Place: place})
		}
		if s.Tag == "" {
			rest.Place = place
		}
	}
	return append(append(today, former...), rest)
}

// TruncateScope names the key columns in which a truncate must agree with a key: those that it has without a field.
func (t *Table) TruncateScope() []string {
	for _, r := range t.Readings() {
		if r.TruncateWhen != nil {
			return slices.DeleteFunc(slices.Clone(t.Key), func(name string) bool {
				c, _ := r.Column(name)
				return len(r.FieldsOf(c)) > 0
			})
		}
	}
	return nil
}
