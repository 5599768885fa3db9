package feeds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
)

const unreadable = "x"

// dumpRow is bad if its id or its value is unreadable.
type dumpRow struct {
	id, value string
	deletes   bool
}

type dumpTable struct {
	name                   string
	history, soft, folders bool
}

func (t dumpTable) spec() string {
	return fmt.Sprintf(`table: %s
write: overwrite
source: {path: "{day}/*.csv"}
columns: [{name: id, type: integer}, {name: v, type: integer}, {name: day, type: integer, from_path: day}]
business_key: [id]
snapshot_at: day
delete_when: {field: op, in: [d]}
max_rejects: 100%%
history: %t
deletes: %s
snapshot: %s
`, t.name, t.history, map[bool]string{true: "soft", false: "hard"}[t.soft], map[bool]string{true: "folder", false: "file"}[t.folders])
}

type snapshot struct {
	day  string
	rows []dumpRow
}

// after gives a key's row once a snapshot has had its say, and nil if it is absent.
func (s snapshot) after(id string, before harness.Row) harness.Row {
	silent := false
	for _, row := range slices.Backward(s.rows) {
		switch {
		case row.id == id && row.deletes:
			return nil
		case row.id == id && row.value != unreadable:
			return harness.Row{id, row.value}
		}
		silent = silent || row.id == id || row.id == unreadable
	}
	if silent {
		return before
	}
	return nil
}

func (t dumpTable) expect(files map[string][]dumpRow, into tables) {
	var snapshots []snapshot
	for _, path := range slices.Sorted(maps.Keys(files)) {
		day, _, _ := strings.Cut(path, "/")
		if last := len(snapshots) - 1; t.folders && last >= 0 && snapshots[last].day == day {
			snapshots[last].rows = slices.Concat(snapshots[last].rows, files[path])
		} else {
			snapshots = append(snapshots, snapshot{day, files[path]})
		}
	}
	var rows, versions []harness.Row
	for _, id := range []string{"1", "2", "3", "4", "9"} {
		var state, shown harness.Row
		var times []string
		var states []harness.Row
		for _, s := range snapshots {
			state = s.after(id, state)
			times, states = append(times, s.day), append(states, state)
			for _, row := range s.rows {
				if row.id == id && !row.deletes && row.value != unreadable {
					shown = harness.Row{id, row.value}
				}
			}
		}
		if versions = append(versions, history(times, states)...); t.soft && shown != nil {
			rows = append(rows, append(shown, strconv.FormatBool(state == nil)))
		} else if state != nil {
			rows = append(rows, state)
		}
	}
	if into[t.name+" id v"+map[bool]string{true: " _deleted"}[t.soft]] = rows; t.history {
		into[t.name+"_history id v _valid_from _valid_to"] = versions
	}
}

// dump has the row 9, so that it is never empty.
func (s *scenario) dump(path string) []dumpRow {
	rows, flawed := []dumpRow{{"9", "1", false}}, s.chance(75)
	for range 1 + s.IntN(5) {
		row := dumpRow{strconv.Itoa(1 + s.IntN(4)), pick(s, "1", "2"), s.chance(8)}
		if flawed && s.chance(45) {
			row.value = unreadable
		} else if flawed && s.chance(12) {
			row.id = unreadable
		}
		rows = append(rows, row)
	}
	text := "id,v,op\n"
	for _, row := range rows {
		text += fmt.Sprintf("%s,%s,%s\n", row.id, row.value, map[bool]string{true: "d"}[row.deletes])
	}
	s.write("landing/"+path, text)
	return rows
}

func TestDumpsWithBadRows(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(s *scenario) {
		all := []dumpTable{{"t0", false, false, s.chance(50)}, {"t1", true, s.chance(30), s.chance(50)}, {"t2", false, true, s.chance(50)}}
		for _, t := range all {
			s.write("specs/"+t.name+".yaml", t.spec())
		}
		s.call("generate")
		files := map[string][]dumpRow{}
		check := func() {
			expected := tables{}
			for _, t := range all {
				t.expect(files, expected)
			}
			s.want(expected)
		}
		var paths []string
		for _, n := range s.Perm(8)[:6] {
			paths = append(paths, fmt.Sprintf("%d/%d.csv", 1+n*5/8, n))
		}
		// In order, a dump needs no earlier file. Otherwise a purged one may be read again.
		inOrder := s.chance(35)
		if inOrder {
			slices.SortFunc(paths, cmp.Compare)
			paths = slices.CompactFunc(paths, func(a, b string) bool { return a[0] == b[0] })
		}
		for i, path := range paths {
			if files[path] = s.dump(path); i < len(paths)-1 && s.chance(25) {
				continue
			}
			s.run()
			if check(); s.chance(35) {
				s.call("purge", "--older-than", "0s")
				for _, loaded := range paths[:i+1] {
					if inOrder {
						s.Write("landing/"+loaded, "")
						s.Remove("landing/" + loaded)
					}
				}
			}
		}
		if s.call("verify"); inOrder {
			return
		}
		wrong := pick(s, paths...)
		for _, t := range all {
			s.call("replay", t.name, "--reread")
			s.call("unload", t.name, "--files", wrong)
		}
		delete(files, wrong)
		check()
	})
}
