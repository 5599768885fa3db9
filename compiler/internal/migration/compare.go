package migration

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

func compareTable(old, t *table.Table) TablePlan {
	p := TablePlan{Old: old, New: t}
	if old.Name != t.Name {
		p.add(Change{Text: "rename the table from " + old.Name, slug: "rename_" + old.Name + "_to_" + t.Name})
	}
	if old.Schema != t.Schema {
		p.add(Change{Text: fmt.Sprintf("move the table from schema %s to %s", orNone(old.Schema), orNone(t.Schema))})
	}
	if t.Derived != nil {
		p.compareDerived()
		return p
	}
	p.compareSources()
	for i := range p.Changes {
		// A rebuild reads every row afresh anyway.
		p.Changes[i].Replay = p.Changes[i].Replay && !p.Rebuild
	}
	return p
}

// compareReading compares two tables that have one source each.
func (p *TablePlan) compareReading() {
	p.comparePattern()
	p.compareColumns()
	p.compareChecksum()
	p.compareSource()
	p.compareSettings()
	p.compareChildren()
}

func (p *TablePlan) rebuild(text, advice string) {
	p.Rebuild = true
	p.add(Change{Text: text, Hazard: Rebuild, Advice: advice, Rewrites: true, slug: "rebuild_" + p.New.Name})
}

func (p *TablePlan) add(c Change) {
	if c.At.File == "" {
		c.At = p.New.At
	}
	if c.Subject == "" {
		c.Subject = p.New.Name
	}
	p.Changes = append(p.Changes, c)
}

// setting is a spec key with its old and new value, as a reader would say them.
type setting struct{ key, old, now string }

func (s setting) changed() bool { return s.old != s.now }

func (s setting) text() string {
	return fmt.Sprintf("change %s from %s to %s", s.key, orNone(s.old), orNone(s.now))
}

func orNone(value string) string {
	if value == "" {
		return "(none)"
	}
	return value
}

func list(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "[" + strings.Join(values, ", ") + "]"
}

func quoted(values ...string) string {
	if len(values) == 0 {
		return ""
	}
	return strings.ReplaceAll(fmt.Sprintf("%q", values), `" "`, `", "`)
}

func optional[T int | int64 | string](value *T, unit string) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value) + unit
}

func either(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}

func tags(t *table.Table, names []string) []string {
	found := slices.Clone(names)
	for i, name := range names {
		if c, ok := t.Column(name); ok {
			found[i] = c.Tag
		}
	}
	return found
}

// columnList compares lists of columns by identity, so a rename is no change.
func (p *TablePlan) columnList(key string, ordered bool, of func(*table.Table) []string) setting {
	before, after := tags(p.Old, of(p.Old)), tags(p.New, of(p.New))
	if !ordered {
		slices.Sort(before)
		slices.Sort(after)
	}
	if slices.Equal(before, after) {
		return setting{key: key}
	}
	s := setting{key, list(of(p.Old)), list(of(p.New))}
	if !s.changed() {
		s.now += ", which now names other columns"
	}
	return s
}

func (p *TablePlan) setting(key string, of func(*table.Table) string) setting {
	return setting{key, of(p.Old), of(p.New)}
}

func rule(when *table.Condition) string {
	switch {
	case when == nil:
		return ""
	case when.Present != nil:
		return strings.Join(when.Fields, " or ") + either(*when.Present, " present", " absent")
	}
	values := strings.Split(strings.ToLower(strings.Join(when.In, "\x00")), "\x00")
	slices.Sort(values)
	return strings.Join(when.Fields, " or ") + " in " + quoted(slices.Compact(values)...)
}

// condition passes over a column that it names being renamed.
func (p *TablePlan) condition(key string, old, now *table.Condition) setting {
	if old != nil && now != nil && slices.Equal(tags(p.Old, old.Fields), tags(p.New, now.Fields)) {
		old = &table.Condition{Fields: now.Fields, In: old.In, Present: old.Present}
	}
	return setting{key, rule(old), rule(now)}
}

// comparePattern finds the changes to which rows the table holds.
func (p *TablePlan) comparePattern() {
	for _, s := range []setting{
		p.setting("write", func(t *table.Table) string { return string(t.Write) }),
		p.columnList("business_key", false, func(t *table.Table) []string { return t.Key }),
		p.columnList("order_by", true, func(t *table.Table) []string { return t.OrderBy }),
		p.condition("delete_when", p.Old.DeleteWhen, p.New.DeleteWhen),
		p.condition("truncate_when", p.Old.TruncateWhen, p.New.TruncateWhen),
		p.condition("skip_when", p.Old.SkipWhen, p.New.SkipWhen),
		p.setting("updates", func(t *table.Table) string { return cmp.Or(string(t.Updates), "full") }),
		p.setting("deletes", func(t *table.Table) string { return either(t.SoftDeletes, "soft", "hard") }),
		p.setting("history", func(t *table.Table) string { return fmt.Sprint(t.History) }),
		p.setting("snapshot", func(t *table.Table) string { return either(t.FolderSnapshots, "folder", "file") }),
		p.columnList("snapshot_at", true, func(t *table.Table) []string { return strings.Fields(t.SnapshotAt) }),
		p.columnList("partition_by", false, func(t *table.Table) []string { return t.PartitionBy }),
		p.setting("source.markers", func(t *table.Table) string { return t.Source.Markers }),
	} {
		if s.changed() {
			p.rebuild(s.text(), "")
		}
	}
}

func (p *TablePlan) compareChecksum() {
	var joined, left []string
	for _, old := range p.Old.Columns {
		was := slices.Contains(p.Old.Checksum, old.Name)
		c, kept := byTag(p.New, old.Tag)
		is := kept && slices.Contains(p.New.Checksum, c.Name)
		p.Rechecksum = p.Rechecksum || was != is || is && slices.Contains(p.Converted, c.Tag)
		switch {
		case is && !was:
			joined = append(joined, c.Name)
		case kept && was && !is:
			left = append(left, c.Name)
		}
	}
	if p.Rebuild {
		return
	}
	if len(joined) > 0 {
		p.replay(Change{Text: "add " + strings.Join(joined, ", ") + " to the checksum", Rewrites: true})
	}
	if len(left) > 0 {
		p.replay(Change{Text: "take " + strings.Join(left, ", ") + " out of the checksum", Rewrites: true})
	}
}

func (p *TablePlan) replay(c Change) {
	c.Replay, p.Replay = true, true
	p.add(c)
}

func (p *TablePlan) compareSource() {
	old, now := p.Old.Source, p.New.Source
	for _, s := range []setting{
		{"source.null_if", quoted(old.NullIf...), quoted(now.NullIf...)},
		{"source.unchanged_if", quoted(old.UnchangedIf...), quoted(now.UnchangedIf...)},
		{"source.decimal", quoted(old.Decimal), quoted(now.Decimal)},
		{"source.thousands", quoted(strings.Split(old.Thousands, "")...), quoted(strings.Split(now.Thousands, "")...)},
		{"source.timezone", old.Timezone, now.Timezone},
		{"source.quoted_numbers", fmt.Sprint(old.QuotedNumbers), fmt.Sprint(now.QuotedNumbers)},
	} {
		if s.changed() {
			p.replay(Change{Text: s.text()})
		}
	}
	if s := (setting{"source.path", old.Path, now.Path}); s.changed() && (len(now.Captures()) > 0 || len(p.New.Whole().Sources) > 0) {
		p.replay(Change{Text: s.text()})
	} else if s.changed() {
		p.add(Change{Text: s.text() + "; files already loaded stay"})
	}
	for _, s := range []setting{
		{"source.format", string(old.Format), string(now.Format)},
		{"source.delimiter", old.Delimiter, now.Delimiter},
		{"source.quote", old.Quote, now.Quote},
		{"source.header", fmt.Sprint(!old.NoHeader), fmt.Sprint(!now.NoHeader)},
		{"source.skip_rows", optional(old.SkipRows, ""), optional(now.SkipRows, "")},
		{"source.encoding", old.Encoding, now.Encoding},
		{"source.records", old.Records, now.Records},
		{"source.sheet", old.Sheet, now.Sheet},
		{"source.compression", string(old.Compression), string(now.Compression)},
		{"source.escape", old.Escape, now.Escape},
		{"source.comment", old.Comment, now.Comment},
		{"source.trailing_delimiter", fmt.Sprint(old.TrailingDelimiter), fmt.Sprint(now.TrailingDelimiter)},
		{"source.skip_footer", fmt.Sprint(old.SkipFooter), fmt.Sprint(now.SkipFooter)},
		{"source.footer_starts", old.FooterStarts, now.FooterStarts},
		{"source.short_rows", either(old.PadShortRows, "pad", "quarantine"), either(now.PadShortRows, "pad", "quarantine")},
		{"the escaped spellings of NULL", quoted(old.EscapedNulls()...), quoted(now.EscapedNulls()...)},
		{"the fields that hold stored numbers or text with thousands marks", groupedFields(p.Old), groupedFields(p.New)},
	} {
		if s.changed() {
			p.add(Change{Text: s.text() + "; replay --reread applies it to files already loaded", Reread: true})
		}
	}
}

func groupedFields(t *table.Table) string {
	var names []string
	for _, f := range slices.DeleteFunc(t.Fields(), func(f manifest.Field) bool { return !f.Grouped }) {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return quoted(names...)
}

// compareSettings finds the changes that touch no stored value.
func (p *TablePlan) compareSettings() {
	if p.Old.Description != p.New.Description {
		p.add(Change{Text: "change the description", slug: "describe_" + p.New.Name})
	}
	if name := p.New.Source.Name; name != p.Old.Source.Name && name != "" {
		p.add(Change{Text: "name the source " + name})
	}
	if p.Old.Lineage != p.New.Lineage {
		old, now := p.Old.Lineage, p.New.Lineage
		for _, s := range []setting{
			{"file", old.File, now.File}, {"row", old.Row, now.Row}, {"load_id", old.LoadID, now.LoadID},
			{"loaded_at", old.LoadedAt, now.LoadedAt}, {"checksum", old.Checksum, now.Checksum},
		} {
			if s.changed() {
				p.add(Change{Text: fmt.Sprintf("rename the lineage field %s to %s", s.old, s.now)})
			}
		}
	}
	for _, s := range []setting{
		p.columnList("cluster_by", true, func(t *table.Table) []string { return t.ClusterBy }),
		p.setting("allow_empty", func(t *table.Table) string { return fmt.Sprint(t.AllowEmpty) }),
		p.setting("max_shrink", func(t *table.Table) string { return either(p.Rebuild, "", fmt.Sprint(t.MaxShrink, "%")) }),
		p.setting("max_rejects", func(t *table.Table) string { return fmt.Sprint(t.MaxRejects, "%") }),
		p.setting("on_new_field", func(t *table.Table) string { return either(t.FailOnNewField, "fail", "warn") }),
		p.setting("on_missing_field", func(t *table.Table) string { return either(t.FailOnMissingField, "fail", "warn") }),
		p.setting("stale_after", func(t *table.Table) string { return duration(t.StaleAfter) }),
		p.setting("retention", func(t *table.Table) string { return duration(t.Retention) }),
		p.setting("keep_raw", func(t *table.Table) string { return fmt.Sprint(!t.ShedsRaw) }),
		p.setting("source.ready_file", func(t *table.Table) string { return t.Source.ReadyFile }),
	} {
		if s.changed() {
			p.add(Change{Text: s.text()})
		}
	}
	switch log := p.New.NameOf(table.Changes); {
	case p.New.ChangeLog && !p.Old.ChangeLog:
		p.add(Change{Text: "add the change log " + log + ", which starts with an insert for each row", slug: "add_" + log})
	case p.Old.ChangeLog && !p.New.ChangeLog:
		p.add(Change{Text: "drop the change log " + log, Hazard: DropTable, Subject: log, Rewrites: true, slug: "drop_" + log})
	}
}

func duration(seconds *int64) string {
	const hour, day = 3600, 86400
	switch {
	case seconds == nil:
		return ""
	case *seconds%day == 0:
		return fmt.Sprint(*seconds/day, "d")
	case *seconds%hour == 0:
		return fmt.Sprint(*seconds/hour, "h")
	}
	return optional(seconds, "s")
}
