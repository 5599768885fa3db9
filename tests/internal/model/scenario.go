package model

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"
)

// Scenario is a project and what happens to it. The last step is a run. It can be played many times, also at once.
type Scenario struct {
	Steps  []Step
	tables []*table
}

// GoString keeps rapid's log short. A failing Session prints what it played.
func (s Scenario) GoString() string {
	return fmt.Sprintf("%d tables, %d steps", len(s.tables), len(s.Steps))
}

// Scenarios generates projects with that many tables of a pattern. Marker tables share their markers.
func Scenarios(pattern Pattern, tables int) *rapid.Generator[Scenario] {
	return scenarios(pattern, tables, dice{})
}

// StagedScenarios keeps to JSON Lines that end in a whole line, and that are never rewritten, removed or purged.
func StagedScenarios(pattern Pattern, tables int) *rapid.Generator[Scenario] {
	return scenarios(pattern, tables, dice{staged: true})
}

// UnpaddedScenarios has no text that ends in a space, which Redshift quarantines in a key.
func UnpaddedScenarios(pattern Pattern, tables int) *rapid.Generator[Scenario] {
	return scenarios(pattern, tables, dice{unpadded: true})
}

// EvolvingScenarios takes every Action, and has more files that are bad, rewritten, removed or short of a field.
func EvolvingScenarios(pattern Pattern, tables int) *rapid.Generator[Scenario] {
	return scenarios(pattern, tables, dice{evolving: true})
}

func scenarios(pattern Pattern, tables int, options dice) *rapid.Generator[Scenario] {
	return rapid.Custom(func(t *rapid.T) Scenario {
		d := options
		d.T = t
		// Few scenarios have a run that needs purged rows, so some are drawn until one does.
		tries := 1
		if d.evolving && slices.Contains([]Pattern{Partitions, FullDumps, DumpHistory, Markers}, pattern) && d.oneIn(3) {
			tries = 100
		}
		s := d.scenario(pattern, tables)
		for ; tries > 1 && !s.anyLoad((*load).neededPurged); tries-- {
			s = d.scenario(pattern, tables)
		}
		return s
	})
}

func (d dice) scenario(pattern Pattern, tables int) (s Scenario) {
	for i := range tables {
		if s.tables = append(s.tables, d.table(pattern, i+1)); d.staged {
			last(s.tables).format = jsonLines
		}
	}
	p := &plot{dice: d, operator: imagine(s.tables), tables: tables}
	if files := d.deliveries(pattern, s.tables); d.evolving {
		p.evolve(files)
	} else {
		p.load(files)
	}
	s.Steps = p.steps
	return s
}

// anyLoad plays the scenario in the model alone, and reports whether a load is of some kind.
func (s Scenario) anyLoad(is func(*load) bool) bool {
	o := imagine(s.tables)
	for _, step := range s.Steps {
		if step.Action == Run && slices.ContainsFunc(slices.Collect(maps.Values(o.world.foresee(step).loads)), is) {
			return true
		}
		o.take(step)
	}
	return false
}
