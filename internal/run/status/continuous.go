package status

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
	"github.com/onceload/onceload/internal/run/database"
	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/privacy"
)

// Continuous is the state of a table's pipe and task. A task that fails undoes its own entry in the ledger, so only this shows it.
type Continuous struct {
	// Pipe is that of the markers, if only that one has stopped.
	Pipe string `json:"pipe"`
	// Task is empty for a table that the task of another in its feed loads.
	Task      string `json:"task,omitempty"`
	TaskError string `json:"task_error,omitempty"`
	// Waiting counts the rows in the inbox whose content the ledger does not have.
	Waiting int64 `json:"waiting_rows"`
}

const absent, running = "missing", "RUNNING"

// Halted reports whether new files would not load by themselves.
func (c *Continuous) Halted() bool {
	return c != nil && (c.Pipe != running || c.Task != "" && c.Task != "started" || c.TaskError != "")
}

func (c *Continuous) String() string {
	text := "the pipe is " + c.Pipe
	if c.Task != "" {
		text += ", the task is " + c.Task
	}
	if text += fmt.Sprintf(", and %d rows wait in the inbox", c.Waiting); c.TaskError != "" {
		text += "; the task last failed: " + c.TaskError
	}
	return text
}

// continuous is nil for a table without a pipe.
func (g gatherer) continuous(ctx context.Context, t *manifest.Table) (*Continuous, error) {
	scripts, s := g.runner.Bundle.Dialect.Scripts, g.session
	if scripts[t.Name+"/pipe.sql"] == "" || !s.HasQuery("show_pipe") {
		return nil, nil
	}
	c, pipes := &Continuous{Pipe: absent}, shown{name: "onceload_" + t.Name + "_pipe", column: "name"}
	if err := s.TextOf(ctx, database.Named("show_pipe").On(t.Name), &pipes); err != nil || pipes.value == "" {
		return c, err
	}
	if err := s.One(ctx, database.Named("read_pipe").On(t.Name), &c.Pipe, &c.Waiting); err != nil || scripts[t.Name+"/task.sql"] == "" {
		return c, err
	}
	if err := g.markerPipe(ctx, t, c); err != nil {
		return c, err
	}
	c.Task = absent
	tasks := shown{name: "onceload_" + t.Name + "_task", column: "state"}
	if err := s.TextOf(ctx, database.Named("show_task").On(t.Name), &tasks); err != nil || tasks.value == "" {
		return c, err
	}
	c.Task = tasks.value
	var failure string
	err := s.One(ctx, database.Named("read_task_error").On(t.Name), &failure)
	if failure != "" {
		c.TaskError = privacy.For(t).Message(s.Explain(errors.New(failure)).Message)
	}
	return c, err
}

// markerPipe takes a missing pipe for no fault, since task.sql makes it with the task, and an older task needs none.
func (g gatherer) markerPipe(ctx context.Context, t *manifest.Table, c *Continuous) error {
	if t.Source.Markers == "" || c.Pipe != running {
		return nil
	}
	pipes := shown{name: "onceload_" + t.Name + "_marker_logger", column: "name"}
	if err := g.session.TextOf(ctx, database.Named("show_marker_pipe").On(t.Name), &pipes); err != nil || pipes.value == "" {
		return err
	}
	err := g.session.One(ctx, database.Named("read_marker_pipe").On(t.Name), &c.Pipe)
	if c.Pipe != running {
		c.Pipe += " for markers"
	}
	return err
}

// shown reads one column of a SHOW, whose pattern can match other names too.
type shown struct {
	name, column string
	columns      []engine.Column
	// value is set if there was a row of that name.
	value string
}

func (s *shown) Columns(columns []engine.Column) error {
	s.columns = columns
	return nil
}

func (s *shown) Row(values []sql.NullString) error {
	cell := func(column string) string {
		if at := slices.IndexFunc(s.columns, func(c engine.Column) bool { return c.Name == column }); at >= 0 {
			return values[at].String
		}
		return ""
	}
	if strings.EqualFold(cell("name"), s.name) {
		s.value = cell(s.column)
	}
	return nil
}
