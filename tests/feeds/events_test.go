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

const (
	absent      = ""
	null        = "null"
	placeholder = `"__debezium_unavailable_value"`
)

// event is a JSON record. Its fields are spelled as JSON, or absent.
type event struct {
	op        string
	id, seq   int
	a, b      string
	items     string
	elements  []element
	path      string
	row       int
	badValues bool
	// place is that of its source.
	place int
}

type element struct {
	quantity string
	tags     []string
}

func (s *scenario) event() event {
	e := event{
		op: pick(s, "u", "u", "u", "u", "u", "u", "u", "u", "d", "d", "t", "beat"), id: 1 + s.IntN(3), seq: 1 + s.IntN(8),
		a: pick(s, absent, absent, null, `"x"`, `"y"`, `"z"`, placeholder), b: pick(s, absent, absent, null, "1", "2", "3"),
		items: pick(s, absent, null, "[", "[", "["),
	}
	if e.items != "[" {
		return e
	}
	var spelled []string
	for range s.IntN(3) {
		item := element{quantity: pick(s, "1.5", "2.5", "12345678901234567890.5", null), tags: []string{"p", "[1]", "7"}[:s.IntN(4)]}
		if s.chance(8) {
			item.quantity, e.badValues = `"many"`, true
		}
		tags := strings.Join(item.tags, `","`)
		if tags != "" {
			tags = `"` + tags + `"`
		}
		e.elements, spelled = append(e.elements, item), append(spelled, fmt.Sprintf(`{"quantity":%s,"tags":[%s]}`, item.quantity, tags))
	}
	e.items = "[" + strings.Join(spelled, ",") + "]"
	return e
}

func (e event) String() string {
	text := fmt.Sprintf(`{"op":%q,"seq":%d`, e.op, e.seq)
	if e.op == "t" || e.op == "beat" {
		return text + "}\n"
	}
	text += fmt.Sprint(`,"id":`, e.id)
	for _, field := range [][2]string{{"a", e.a}, {"b", e.b}, {"items", e.items}} {
		if field[1] != absent {
			text += fmt.Sprintf(",%q:%s", field[0], field[1])
		}
	}
	return text + "}\n"
}

// feedTable is one way of loading the events.
type feedTable struct {
	name, updates                      string
	history, soft, truncates, children bool
	sources                            bool
	// identifies is the column that holds a subject's id, if any does, and erased that id once it is erased.
	identifies, erased string
}

// With two sources, the files that sort last come first in the order. They name two fields in another way, and their truncates are skipped.
const twoSources = `sources:
  - name: old
    path: "[345].jsonl"
    columns: {b: {from: count}}
    delete_when: {field: kind, in: [d]}
    skip_when: {field: kind, in: [beat, t]}
    truncate_when: null
  - {name: new, path: "[012].jsonl"}`

var inOldSource = strings.NewReplacer(`"op":`, `"kind":`, `"b":`, `"count":`)

func (t feedTable) spec() string {
	spec := "table: " + t.name + "\n" + map[bool]string{true: twoSources, false: `source: {path: "*.jsonl"}`}[t.sources] + `
columns: [{name: id, type: integer}, {name: seq, type: integer}, {name: a, type: string}, {name: b, type: integer, default: 0}]
business_key: [id]
order_by: [seq]
max_rejects: 100%
delete_when: {field: op, in: [d]}
`
	spec = strings.Replace(spec, "{name: "+t.identifies+",", "{identifies: by_"+t.identifies+", name: "+t.identifies+",", 1)
	spec += fmt.Sprintf("updates: %s\nhistory: %t\ndeletes: %s\n", t.updates, t.history, map[bool]string{true: "soft", false: "hard"}[t.soft])
	if t.truncates {
		spec += "truncate_when: {field: op, in: [t]}\nskip_when: {field: op, in: [beat]}\n"
	} else {
		spec += "skip_when: {field: op, in: [beat, t]}\n"
	}
	if t.children {
		spec += fmt.Sprintf(`children:
  - table: %s_items
    from: items
    index: line
    columns: [{name: quantity, type: "decimal(30,1)"}, {name: a, type: string, from: ../a}]
    children: [{table: %[1]s_tags, from: tags, columns: [{name: tag, type: string, from: .}]}]
`, t.name)
	}
	return spec
}

// after is a key's state after an event, and nil once it is deleted.
func (t feedTable) after(before *event, e event) *event {
	if e.op != "u" {
		return nil
	}
	silent := func(field string) bool {
		return t.updates != "full" && (field == absent || field == placeholder || field == null && t.updates == "ignore_nulls")
	}
	old := cmp.Or(before, &event{})
	if silent(e.a) {
		e.a = old.a
	}
	if silent(e.b) {
		e.b = old.b
	}
	if silent(e.items) {
		e.items, e.elements = old.items, old.elements
	}
	return &e
}

func (t feedTable) counts(e event, id int) bool {
	bad := e.op == "u" && (e.badValues && t.children || e.a == placeholder && t.updates == "full")
	if t.identifies == "id" && t.erased == strconv.Itoa(id) || t.identifies == "a" && e.op == "u" && e.a == strconv.Quote(t.erased) {
		return false
	}
	return e.op == "t" && t.truncates || (e.op == "u" || e.op == "d") && e.id == id && !bad
}

func value(field, otherwise string) string {
	if field == absent || field == null {
		return otherwise
	}
	return strings.Trim(field, `"`)
}

func (t feedTable) expect(events []event, into tables) {
	var rows, versions, items, tags []harness.Row
	for id := 1; id <= 3; id++ {
		key := strconv.Itoa(id)
		var state, shown *event
		var times []string
		var states []harness.Row
		for _, e := range slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !t.counts(e, id) }) {
			var row harness.Row
			if state = t.after(state, e); state != nil {
				shown, row = state, harness.Row{key, value(state.a, harness.Null), value(state.b, "0")}
				// The array takes part in the history, and is cut off again below.
				row = append(row, map[bool]string{true: value(state.items, "")}[t.children])
			}
			times, states = append(times, strconv.Itoa(e.seq)), append(states, row)
		}
		for _, row := range history(times, states) {
			versions = append(versions, slices.Delete(row, 3, 4))
		}
		if shown == nil || state == nil && !t.soft {
			continue
		}
		row := harness.Row{key, strconv.Itoa(shown.seq), value(shown.a, harness.Null), value(shown.b, "0")}
		if t.soft {
			row = append(row, strconv.FormatBool(state == nil))
		}
		rows = append(rows, row)
		for line, item := range shown.elements {
			items = append(items, harness.Row{key, strconv.Itoa(line + 1), value(item.quantity, harness.Null), value(shown.a, harness.Null)})
			for place, tag := range item.tags {
				tags = append(tags, harness.Row{key, strconv.Itoa(line + 1), strconv.Itoa(place + 1), tag})
			}
		}
	}
	into[t.name+" id seq a b"+map[bool]string{true: " _deleted"}[t.soft]] = rows
	if t.history {
		into[t.name+"_history id a b _valid_from _valid_to"] = versions
	}
	if t.children {
		into[t.name+"_items id line quantity a"], into[t.name+"_tags id line _index tag"] = items, tags
	}
}

// feed is the files that count, and the tables that read them.
type feed struct {
	*scenario
	tables []feedTable
	files  map[string][]event
}

func (f feed) check() {
	f.t.Helper()
	events := slices.Concat(slices.Collect(maps.Values(f.files))...)
	slices.SortFunc(events, func(a, b event) int {
		return cmp.Or(a.seq-b.seq, a.place-b.place, cmp.Compare(a.path, b.path), a.row-b.row)
	})
	expected := tables{}
	for _, t := range f.tables {
		t.expect(events, expected)
	}
	f.want(expected)
}

func (f feed) deliver(path string) {
	var text strings.Builder
	for row := range 2 + f.IntN(5) {
		e := f.event()
		e.path, e.row = path, row
		line := e.String()
		if f.tables[0].sources && path >= "3" {
			line, e.place, e.op = inOldSource.Replace(line), -1, strings.Replace(e.op, "t", "beat", 1)
		}
		f.files[path] = append(f.files[path], e)
		text.WriteString(line)
	}
	f.write("landing/"+path, text.String())
}

// undo withdraws a file from every table, and takes it back.
func (f feed) undo(path string) {
	events := f.files[path]
	for _, command := range []string{"unload", "reload"} {
		if f.files[path] = events; command == "unload" {
			delete(f.files, path)
		}
		for _, t := range f.tables {
			f.call(command, t.name, "--files", path)
		}
		f.check()
	}
}

func TestEventsInAnyOrder(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(s *scenario) { s.playEvents(false) })
}

func TestSourcesInAnyOrder(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(s *scenario) { s.playEvents(true) })
}

func (s *scenario) playEvents(sources bool) {
	f := feed{scenario: s, files: map[string][]event{}}
	for i, updates := range []string{"partial", pick(s, "partial", "ignore_nulls"), "full"} {
		t := feedTable{fmt.Sprint("t", i), updates, s.chance(50), s.chance(40), s.chance(60), s.chance(50) || i == 2, sources, "", ""}
		f.tables = append(f.tables, t)
		s.write("specs/"+t.name+".yaml", t.spec())
	}
	s.call("generate")
	var paths []string
	for _, n := range s.Perm(6) {
		paths = append(paths, fmt.Sprint(n, ".jsonl"))
	}
	purged := false
	for i, path := range paths {
		if f.deliver(path); i%2 == 0 && s.chance(50) {
			continue
		}
		s.run()
		f.check()
		switch {
		case i == 3 && !purged:
			f.undo(pick(s, paths[:i+1]...))
		case i < len(paths)-1 && s.chance(35):
			s.call("purge", "--older-than", "0s")
			for _, loaded := range paths[:i+1] {
				s.Write("landing/"+loaded, "")
				s.Remove("landing/" + loaded)
			}
			purged = true
		}
	}
	s.call("verify")
	s.call("replay", pick(s, f.tables...).name)
	// Only a table that keeps its versions can undo a file without those that were purged.
	if f.tables = slices.DeleteFunc(f.tables, func(t feedTable) bool { return purged && (t.history || t.updates == "full" && !t.truncates) }); len(f.tables) > 0 {
		f.undo(paths[len(paths)-1])
	}
}
