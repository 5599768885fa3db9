package model

import (
	"fmt"
	"path"
	"slices"
)

// These sort otherwise by bytes than by locale or by folder.
var (
	fileNames   = []string{"a", "B", "10", "9", "a-b", "a/b", "a_b", "it's", "é"}
	folderNames = []string{"a", "B", "c"}
	markerNames = []string{"1", "10", "2", "B", "a", "c"}
)

// deliveries draws the files of the tables, in order of arrival.
func (d dice) deliveries(pattern Pattern, tables []*table) (files []*file) {
	var moved []*file
	for _, t := range tables {
		n := 3 + d.below(5)
		if d.evolving && d.oneIn(3) {
			move, later := d.move(t), 1+d.below(2)
			own := d.files(t.edited(move), later)
			first := *own[0]
			first.move, own[0] = move, &first
			moved, n = append(moved, own...), n-later
		}
		files = append(files, d.files(t, n)...)
	}
	if pattern == Markers {
		files = append(files, d.markers(slices.Concat(files, moved))...)
	}
	return append(shuffled(d, files), moved...)
}

// files draws about n for one layout. Some rewrite or repeat earlier ones.
func (d dice) files(t *table, n int) (own []*file) {
	for range n {
		f, size := &file{table: t, path: d.place(t)}, -1
		switch {
		case len(own) > 0 && d.oneIn(8):
			own = append(own, pick(d, own...))
			continue
		case len(own) > 0 && (d.oneIn(8) || d.evolving && d.oneIn(5)):
			earlier := pick(d, own...)
			// Only then does it take the earlier one's place in a marker.
			if f.path = earlier.path; d.evolving && t.markers && !d.oneIn(4) {
				size = len(earlier.rows)
			}
		case len(own) > 0 && d.evolving && t.folder && d.oneIn(3):
			f.path = path.Join(path.Dir(pick(d, own...).path), path.Base(f.path))
		}
		if d.staged && slices.ContainsFunc(own, func(earlier *file) bool { return earlier.path == f.path }) {
			continue
		}
		if size < 0 {
			size = pick(d, 1, 2, 2, 3, 3, 4, 5, 6, 7, 0)
		}
		d.fill(f, size)
		own = append(own, f)
	}
	return own
}

// place chooses where a file lands.
func (d dice) place(t *table) string {
	folder, name, day := "", pick(d, fileNames...), ""
	if t.markers {
		name += fmt.Sprint(d.below(10))
	}
	if t.folder {
		folder, name = pick(d, folderNames...), pick(d, fileNames[:3]...)
	}
	if i := slices.IndexFunc(t.columns, (*column).fromPath); i >= 0 {
		// The date must not lead the path, or both would give one order.
		if day = t.dayFolder(pick(d, t.columns[i].values...)); !t.folder {
			folder = pick(d, folderNames...)
		}
	}
	return path.Join(t.root, folder, day, name+"."+t.format)
}

func (d dice) fill(f *file, size int) {
	t := f.table
	for range size {
		f.rows = append(f.rows, d.row(t))
	}
	if valid := keep(f.rows, t.accepts); t.large && len(valid) > 0 {
		size := pick(d, guardedSize/2-1, guardedSize/2, guardedSize-1, guardedSize, guardedSize, 2*guardedSize+1)
		f.rows = append(f.rows, slices.Repeat(valid[:1], size-len(valid))...)
	}
	fields := shuffled(d, slices.DeleteFunc(slices.Clone(t.columns), (*column).fromPath))
	f.damaged = !t.markers && d.oneIn(14) || d.oneIn(50)
	// Whether a damaged file's header is read is left open, so it must not be the one to show that the field exists.
	if f.lacks = t.droppable != nil && (f.damaged || d.oneIn(3)); f.lacks {
		fields = without(fields, t.droppable)
		for _, r := range f.rows {
			delete(r.cells, t.droppable)
		}
	}
	switch {
	case t.format != "csv":
		// A file with no readable record also lacks the key, which is another fault.
		if len(f.rows) > 0 {
			f.rows[0].malformed = false
			last(f.rows).malformed = last(f.rows).malformed && !d.staged
		}
		f.content = jsonText(t, fields, f.rows, d.flip())
	case f.damaged && d.flip():
		f.content = csvText(append(fields, fields[0]), f.rows)
		return
	default:
		f.content = csvText(fields, f.rows)
	}
	if f.damaged {
		f.content += notUTF8
	}
}

func (d dice) row(t *table) *row {
	// A table that allows no reject would otherwise load next to nothing.
	rarity := 25
	if t.allowedRejects() == 0 {
		rarity = 150
	}
	r := &row{op: pick(d, "u", "c", "u", "u", "u", "d", "D"), cells: map[*column]cell{}, malformed: d.oneIn(rarity)}
	for _, c := range t.columns {
		optional := !c.required || t.deletes(r) && !slices.Contains(t.key, c) && !slices.Contains(t.order, c)
		switch {
		case c.fromPath():
		case d.oneIn(rarity):
			r.cells[c] = cell{spelling: pick(d, c.kind.bad, "")}
		case !optional || !d.oneIn(4):
			v := pick(d, c.values...)
			r.cells[c] = cell{value: v, spelling: pick(d, v.spellings...)}
		}
	}
	return r
}

// markers lists most of the files, a few of them twice or wrongly, and some that never come.
func (d dice) markers(files []*file) (markers []*file) {
	names := some(d, 2+d.below(3), markerNames)
	slices.Sort(names)
	for i, name := range names {
		m := &marker{Kind: "changes", Files: []listing{}, name: name}
		if (i == 0) != d.oneIn(5) {
			m.Kind = "snapshot"
		}
		for _, f := range some(d, 1+d.below(2*len(files)/len(names)), files) {
			l := listing{Table: f.table.name, Path: f.path, Rows: len(f.rows)}
			switch {
			case d.oneIn(60):
				l.Rows++
			case d.oneIn(12):
				l.Path, l.Rows = f.table.name+"/empty."+f.table.format, 0
			case d.oneIn(15):
				l.Table, l.Path = foreignTable, foreignTable+"/a.csv"
			}
			if !slices.ContainsFunc(m.Files, func(other listing) bool { return other.Path == l.Path }) {
				m.Files = append(m.Files, l)
			}
		}
		markers = append(markers, &file{path: markerFolder + name + ".json", content: marshal(m) + "\n", marker: m})
	}
	return markers
}
