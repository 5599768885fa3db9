package compiler

import (
	"fmt"
	"slices"

	"github.com/onceload/onceload/compiler/internal/dialect"
	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// checkDialects refuses what a spec may say, but one of the project's engines cannot honour.
func (o *Output) checkDialects(project table.Project) {
	for _, d := range dialect.All {
		if !slices.Contains(project.Settings.Dialects, d.Name) {
			continue
		}
		for i := range project.Tables {
			o.checkScales(d, &project.Tables[i])
			o.checkClusters(d, &project.Tables[i])
			o.checkProducts(d, &project.Tables[i])
			o.checkObstacles(d, project.Settings, &project.Tables[i])
			if t := &project.Tables[i]; t.Derived != nil && d.DynamicTables {
				o.checkDynamic(project, t)
			} else if t.Derived == nil && d.Stage != nil {
				o.checkStaged(d.Stage, project.Settings, &project.Tables[i])
			}
		}
	}
}

func (o *Output) checkObstacles(d *dialect.Dialect, settings table.Settings, t *table.Table) {
	if d.Obstacles == nil {
		return
	}
	for _, obstacle := range d.Obstacles(settings, t) {
		o.fail(obstacle.At, "engine-lacks", obstacle.Message, obstacle.Fix)
	}
}

func (o *Output) checkScales(d *dialect.Dialect, t *table.Table) {
	for _, c := range t.Columns {
		if d.MaxScale > 0 && c.Scale > d.MaxScale {
			o.fail(c.At, "scale-too-large", fmt.Sprintf("%s has no %s", d.Name, c.Type), fmt.Sprintf("use a scale of at most %d", d.MaxScale))
		}
	}
}

func (o *Output) checkClusters(d *dialect.Dialect, t *table.Table) {
	if d.ClusterKeys == nil {
		return
	}
	target := t.Stored()[0]
	for _, index := range target.Indexes {
		if index.Kind == table.Cluster && len(d.ClusterKeys(target.Columns, index.Columns)) < len(index.Columns) {
			o.report(Diagnostic{
				Place: t.At, Severity: Warning, Code: "cluster-keys", Message: d.Name + " leaves out some columns of cluster_by",
				Fix: d.ClusterAdvice,
			})
		}
	}
}

// checkStaged refuses, where the settings have COPY read the files, what only onceload's own reader and session can do.
func (o *Output) checkStaged(stage *dialect.Stage, settings table.Settings, t *table.Table) {
	obstacle := stage.Obstacle(t)
	switch {
	case obstacle == "":
	case settings.Snowflake.Continuous:
		o.fail(t.At, "not-continuous", obstacle, "change that key, or turn snowflake.continuous off and load a folder or URL with onceload run")
	case settings.Landing == manifest.StagePlace:
		o.fail(t.At, "not-staged", obstacle, "change that key, or set landing to a folder or URL")
	}
	if settings.Snowflake.Continuous && settings.StagingSchema != "" && t.Schema == "" {
		o.fail(t.At, "not-continuous", "a task runs in staging_schema, where it would not find this table", "set schema")
	}
}

func (o *Output) checkProducts(d *dialect.Dialect, t *table.Table) {
	for _, c := range t.Columns {
		if d.MaxProductScale > 0 && c.ProductScale > d.MaxProductScale {
			o.fail(c.At, "scale-too-large", fmt.Sprintf("the expr needs a product with %d decimals, and %s keeps %d", c.ProductScale, d.Name, d.MaxProductScale),
				"round() a part of it, give the column fewer decimals, or work in floats")
		}
	}
}

// checkDynamic refuses what a dynamic table cannot do, and what cannot be done with one.
func (o *Output) checkDynamic(project table.Project, t *table.Table) {
	refuse := func(message, fix string) { o.fail(t.At, "not-dynamic", message, fix) }
	lag, settings := t.Derived.TargetLag, project.Settings.Snowflake
	for _, other := range project.Tables {
		if slices.Contains(t.Derived.Specs, other.Name) && other.Derived != nil && other.Derived.TargetLag != nil && (lag == nil || *lag < *other.Derived.TargetLag) {
			refuse("the table reads the dynamic table "+other.Name+", and cannot be fresher than that", "give it a target_lag that is at least as long")
		}
	}
	switch {
	case lag == nil && settings.Continuous:
		o.report(Diagnostic{
			Place: t.At, Severity: Warning, Code: "not-refreshed", Message: "a task loads its own table, and refreshes no derived one",
			Fix: "set target_lag, or schedule onceload run " + t.Name,
		})
	case lag == nil:
	case settings.Warehouse == "":
		refuse("a dynamic table needs a warehouse", "set snowflake.warehouse in onceload.yaml")
	case t.HasPII() && settings.PIIRole != "":
		refuse("onceload does not mask the columns of a dynamic table", "remove target_lag, or the columns that read personal ones")
	case slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.MayRound }):
		refuse("a dynamic table would round a result that has too many decimals, and say nothing", "give such columns more decimals, or round: true")
	}
}
