package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/format1"
)

// planner gives the statements of a step.
type planner interface {
	Step(t *manifest.Table, kind plan.Kind) ([]plan.Statement, error)
}

func (r *Runner) step(t *manifest.Table, kind plan.Kind) ([]plan.Statement, error) {
	r.planOnce.Do(func() {
		if r.plan = r.Bundle; !r.Bundle.HasPlan() {
			r.plan, r.planErr = format1.New(r.Bundle, r.DB)
		}
	})
	if r.planErr != nil {
		return nil, r.planErr
	}
	return r.plan.Step(t, kind)
}

func (r *Runner) runStep(ctx context.Context, s *database.Session, t *manifest.Table, kind plan.Kind, args ...any) error {
	statements, err := r.step(t, kind)
	if err != nil {
		return err
	}
	return s.Run(ctx, statements, args...)
}

// do runs some of a table's steps.
func (r *Runner) do(ctx context.Context, s *database.Session, t *manifest.Table, kinds ...plan.Kind) error {
	return r.doIn(ctx, s, t, plan.Repairs, kinds...)
}

// doIn leaves out the statements that a load of that scope does not need.
func (r *Runner) doIn(ctx context.Context, s *database.Session, t *manifest.Table, scope plan.Scope, kinds ...plan.Kind) error {
	if r.justMade != t {
		scope = max(scope, plan.Reuse)
	}
	for _, kind := range kinds {
		statements, err := r.step(t, kind)
		if err != nil {
			return err
		}
		if err := s.Run(ctx, slices.DeleteFunc(statements, func(statement plan.Statement) bool { return statement.Scope > scope })); err != nil {
			return err
		}
	}
	return nil
}

// enter runs a shared step on a table.
func (r *Runner) enter(ctx context.Context, s *database.Session, t *manifest.Table, kind plan.Kind, args ...any) error {
	return r.runStep(ctx, s, t, kind, append([]any{t.Name}, args...)...)
}

// ask runs a step that ends in a query, and calls row for each row.
func (r *Runner) ask(ctx context.Context, s *database.Session, t *manifest.Table, kind plan.Kind, row func(database.Scan) error) error {
	statements, err := r.step(t, kind)
	if err != nil {
		return err
	}
	last := len(statements) - 1
	if last < 0 {
		return fmt.Errorf("the step %q of %s has no query; run onceload generate", kind, t.Name)
	}
	if err := s.Run(ctx, statements[:last]); err != nil {
		return err
	}
	return s.Select(ctx, statements[last], row)
}
