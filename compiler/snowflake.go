package compiler

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/dialect"
	"github.com/onceload/onceload/compiler/internal/table"
)

// checkStages refuses, for a continuous load, what only onceload's own reader and session can do.
func (o *Output) checkStages(project table.Project) {
	staged := slices.ContainsFunc(dialect.All, func(d *dialect.Dialect) bool {
		return d.Stages && slices.Contains(project.Settings.Dialects, d.Name)
	})
	if !staged || !project.Settings.Snowflake.Continuous {
		return
	}
	for _, t := range project.Tables {
		if obstacle := t.CopyObstacle(); obstacle != "" {
			o.fail(t.At, "not-continuous", obstacle, "change that key, or turn snowflake.continuous off and load a folder or URL with onceload run")
		}
		if project.Settings.StagingSchema != "" && t.Schema == "" {
			o.fail(t.At, "not-continuous", "a task runs in staging_schema, where it would not find this table", "set schema")
		}
	}
}
