package plan

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestStepsSurviveTheManifest(t *testing.T) {
	want := Steps{
		Decide: {{"t/merge.sql", 7, 7, false, Clean}, {"t/merge.sql", 9, 14, true, Clean}, {"ledger.sql", 2, 3, false, Faults}},
		Tidy:   nil,
	}
	text, err := json.Marshal(want)
	if err != nil || string(text) != `{"decide":"t/merge.sql 7 9-14? ledger.sql 2-3:faults","tidy":""}` {
		t.Fatalf("%s, %v", text, err)
	}
	var got Steps
	if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v, %v", got, err)
	}
	for _, bad := range []string{"7", "a.sql 0", "a.sql 9-7", "a.sql seven"} {
		if err := new(Step).UnmarshalText([]byte(bad)); err == nil {
			t.Errorf("%q was taken for a step", bad)
		}
	}
}

func TestAMissingOrUnknownStepIsAnError(t *testing.T) {
	steps := NewSteps(TableKinds)
	if err := steps.Validate(TableKinds); err != nil {
		t.Fatal(err)
	}
	steps["aply"] = nil
	if err := steps.Validate(TableKinds); err == nil || !strings.Contains(err.Error(), `unknown step "aply"`) {
		t.Errorf("with an unknown step: %v", err)
	}
	delete(steps, Apply)
	if err := steps.Validate(TableKinds); err == nil || !strings.Contains(err.Error(), `lacks the step "apply"`) {
		t.Errorf("without a step: %v", err)
	}
}

func TestASpanMustEndAStatement(t *testing.T) {
	lines := []string{"-- why", "SELECT", "  1;"}
	if sql, err := (Span{First: 2, Last: 3}).In(lines); err != nil || sql != "SELECT\n  1" {
		t.Errorf("%q, %v", sql, err)
	}
	for _, last := range []int{2, 4} {
		if sql, err := (Span{First: 2, Last: last}).In(lines); err == nil {
			t.Errorf("up to line %d gave %q", last, sql)
		}
	}
}
