package model

import "testing"

// A generator whose files mostly fail or wait would let any product pass.
func TestScenariosFillTablesAndTakeEveryAction(t *testing.T) {
	const scenarios = 40
	for _, pattern := range Patterns {
		filled, taken := 0, map[Action]int{}
		for seed := range scenarios {
			s, w := Scenarios(pattern, 1).Example(seed), newWorld()
			for _, step := range s.Steps {
				w.apply(step)
				taken[step.Action]++
			}
			if len(w.expect(s.tables[0])[0].least) > 0 {
				filled++
			}
		}
		t.Logf("%s: %d filled, actions %v", pattern, filled, taken)
		if filled < scenarios/2 || len(taken) != int(Unload)+1 {
			t.Errorf("%s: %d of %d scenarios end with rows, and the actions taken are %v", pattern, filled, scenarios, taken)
		}
	}
}
