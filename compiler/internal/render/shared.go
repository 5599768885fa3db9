package render

import "github.com/onceload/onceload/internal/plan"

// Shared renders the scripts that belong to no one table.
func (r *Renderer) Shared() ([]File, plan.Steps, error) {
	name, err := r.set.Include("parameter", 1)
	if err != nil {
		return nil, nil, err
	}
	ledger := &script{r: r, path: "ledger.sql"}
	ledger.add(forClients, "ledger.sql", nil)
	ledger.add(plan.Interrupt, "note_interrupt", nil)
	ledger.add(plan.Landing, "note_landing", nil)
	ledger.add(plan.Refresh, "note_refresh", nil)
	ledger.add(plan.Forget, "note_forget", nil)
	ledger.add(plan.Reread, "note_reread", nil)
	ledger.add(plan.ChooseRelated, "note_choose_related", nil)
	ledger.add(plan.Finish, "note_finish", nil)
	ledger.add(plan.Fail, "note_fail", nil)
	if r.dialect.Commits == plan.Everything {
		ledger.add(plan.Presume, "note_presume", Books{Name: name})
		ledger.add(plan.Doubt, "note_doubt", Books{Name: name})
	}
	if r.dialect.Stepwise() {
		ledger.add(plan.OpenTrial, "note_trial", Books{Name: name}.opening("trial"))
		ledger.add(plan.Forgo, "note_forgo", nil)
		if len(r.feeds) > 0 {
			ledger.add(plan.TryMarkers, "note_try_markers", nil)
		}
	}
	scripts := []*script{ledger}
	for _, name := range r.dialect.Includes {
		scripts = append(scripts, r.wholeScript(name, name, nil))
	}
	if r.dialect.Stage != nil {
		scripts = append(scripts, r.wholeScript("setup.sql", "setup.sql", r.stage()))
	}
	if r.dialect.Inbox && r.settings.Databricks.Continuous {
		scripts = append(scripts, r.wholeScript("pipe.sql", "pipe.sql", nil))
	}
	w := writer{steps: plan.NewSteps(plan.SharedKinds)}
	files, err := w.writeAll(scripts)
	return files, w.steps, err
}

// wholeScript is a script that one template makes, and that the runner never runs.
func (r *Renderer) wholeScript(path, template string, view any) *script {
	s := &script{r: r, path: path}
	s.add(forClients, template, view)
	return s
}
