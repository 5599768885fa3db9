package bundle

import (
	"fmt"
	"path"
	"strings"

	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/plan/script"
)

// HasPlan reports whether the manifest states the steps. Format 1 did not.
func (b *Bundle) HasPlan() bool { return b.Version > 1 }

func (b *Bundle) validate() error {
	if !b.HasPlan() {
		return nil
	}
	for _, t := range b.Tables {
		if err := b.Dialect.Tables[t.Name].Validate(plan.TableKinds); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return b.Dialect.Shared.Validate(plan.SharedKinds)
}

// Step returns the statements of one of a table's steps, or of a shared one.
func (b *Bundle) Step(t *manifest.Table, kind plan.Kind) ([]plan.Statement, error) {
	step, ok := b.Dialect.Tables[t.Name][kind]
	if !ok {
		if step, ok = b.Dialect.Shared[kind]; !ok {
			return nil, fmt.Errorf("the plan of %s has no step %q", t.Name, kind)
		}
	}
	return b.statements(step)
}

// Migration returns a migration's statements.
func (b *Bundle) Migration(m manifest.Migration) ([]plan.Statement, error) {
	if len(m.Statements) > 0 {
		return b.statements(m.Statements)
	}
	return b.Split(path.Join(manifest.MigrationsFolder, m.File)).Statements(), nil
}

func (b *Bundle) statements(step plan.Step) ([]plan.Statement, error) {
	statements := make([]plan.Statement, len(step))
	for i, span := range step {
		lines, split := b.lines.Load(span.Script)
		if !split {
			lines = strings.Split(b.text(span.Script), "\n")
			b.lines.Store(span.Script, lines)
		}
		sql, err := span.In(lines.([]string))
		if err != nil {
			return nil, fmt.Errorf("%w; run onceload generate", err)
		}
		statements[i] = plan.Statement{SQL: sql, File: path.Join(b.folder, span.Script), Line: span.First, Probe: span.Probe, Scope: span.Scope}
	}
	return statements, nil
}

// Split finds the statements of a file that format 1 wrote.
func (b *Bundle) Split(name string) script.Script {
	return script.Parse(path.Join(b.folder, name), b.text(name))
}

func (b *Bundle) text(name string) string {
	return strings.ReplaceAll(string(b.files[name]), "\r\n", "\n")
}
