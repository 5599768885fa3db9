package migration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

// compareChildren comes last, since a child is filled afresh if anything changes that its rows follow from.
func (p *TablePlan) compareChildren() {
	oldLines, lines := p.Old.Lines(), p.New.Lines()
	find := func(lines []table.Line, role table.Role) int {
		return slices.IndexFunc(lines, func(l table.Line) bool { return l.Role() == role })
	}
	var added []string
	for _, line := range lines {
		child := line.Last()
		if at := find(oldLines, line.Role()); at >= 0 {
			p.compareChild(oldLines[at], line)
			continue
		}
		added, p.Refilled = append(added, child.Name), append(p.Refilled, line.Role())
		p.replay(Change{Text: fmt.Sprintf("add the child table %s, of the array %s", child.Name, child.From), At: child.At, slug: "add_" + child.Name})
	}
	for _, old := range oldLines {
		if name := old.Last().Name; find(lines, old.Role()) < 0 {
			p.Recovers = true
			p.add(Change{Text: "drop the child table " + name, Hazard: DropTable, Subject: name, Advice: renameAdvice(name, added), Rewrites: true, slug: "drop_" + name})
		}
	}
}

func (p *TablePlan) compareChild(oldLine, line table.Line) {
	old, child := oldLine.Last(), line.Last()
	own := TablePlan{Old: p.Old.Elements(old), New: p.New.Elements(child)}
	own.New.At = child.At
	if old.Name != child.Name {
		own.add(Change{Text: "rename the table from " + old.Name, slug: "rename_" + old.Name + "_to_" + child.Name})
	}
	if old.Description != child.Description {
		own.add(Change{Text: "change the description"})
	}
	if s := (setting{"the index", indexes(oldLine), indexes(line)}); s.changed() {
		own.add(Change{Text: s.text()})
	}
	if s := (setting{"the array", arrays(oldLine), arrays(line)}); s.changed() {
		own.replay(Change{Text: s.text()})
	}
	own.compareColumns()
	for _, change := range own.Changes {
		change.Text = "in " + child.Name + ", " + strings.TrimSuffix(change.Text, replayMayFill)
		p.add(change)
	}
	sameColumns := slices.EqualFunc(p.Old.ColumnsOf(oldLine), p.New.ColumnsOf(line), func(a, b table.Column) bool { return a.Tag == b.Tag && a.Type == b.Type })
	spelling := func(t *table.Table) string { return fmt.Sprint(t.Source) }
	if own.Replay || !sameColumns || spelling(own.Old) != spelling(own.New) {
		p.Refilled = append(p.Refilled, line.Role())
	}
	if len(own.Converted)+len(own.Required) > 0 {
		p.CheckedChildren = append(p.CheckedChildren, line.Role())
	}
	p.Recovers = p.Recovers || own.Recovers
	// Stored elements may be bad under the new columns, and only a replay can quarantine their records.
	if gains := slices.ContainsFunc(child.Columns, func(c table.Column) bool { _, had := byTag(own.Old, c.Tag); return !had }); (own.Replay || gains) && len(own.Changes) > 0 {
		p.Replay, p.Changes[len(p.Changes)-1].Replay = true, true
	}
}

func arrays(line table.Line) string {
	var fields []string
	for _, child := range line {
		fields = append(fields, child.From)
	}
	return strings.Join(fields, "[].")
}

func indexes(line table.Line) string {
	var names []string
	for _, child := range line {
		names = append(names, child.Index)
	}
	return strings.Join(names, ", ")
}
