package render

import (
	"errors"
	"path"
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/layout"
)

// Task is the steps of a table's load, or of the tables that share its markers, for an engine to run by itself.
type Task struct {
	Reader
	Peers   []Reader
	Tables  []Work
	Expired Work
	// Work holds the load's statements, and Purge those of a second task, if any of the tables has a retention.
	Work, Purge []string
	// Wakers start the load, and PurgeWakers the purge.
	Wakers, PurgeWakers []Stream
	Retained            []Retained
}

// Stream shows that rows were added to a table.
type Stream struct{ Name, Table string }

// Retained is a table with a retention, and its change log if it has one.
type Retained struct {
	Name, Log string
	Seconds   int64
}

// retain adds a table's purge. An erasure writes to the change log without a load.
func (t *Task) retain(p *pipeline) {
	retained := Retained{Name: p.name, Seconds: *p.Retention}
	if p.ChangeLog {
		retained.Log = p.logging().Log
		t.PurgeWakers = append(t.PurgeWakers, Stream{p.reader.Staging.Stem + "_log_watch", retained.Log})
	}
	t.Retained = append(t.Retained, retained)
	t.Purge = append(t.Purge, blocks(p.purge.only(plan.Expire, plan.Purge))...)
}

// stageScripts gives the scripts that only an engine with a stage has.
func (p *pipeline) stageScripts() []*script {
	if p.reader.Staging == nil || p.reader.Staging.Obstacle != "" {
		return nil
	}
	whole := func(name string, view any) *script { return p.r.wholeScript(path.Join(p.Name, name), name, view) }
	scripts := []*script{whole("validate.sql", Validation{p.reader, p.typed})}
	if !p.r.settings.Snowflake.Continuous {
		return scripts
	}
	scripts = append(scripts, whole("pipe.sql", p.reader))
	peers := p.r.feeds[p.Source.Markers]
	if len(peers) == 0 {
		peers = []*table.Table{p.Table}
	}
	if peers[0].Name == p.Name {
		task, err := p.task(peers)
		s := whole("task.sql", task)
		s.err, scripts = errors.Join(s.err, err), append(scripts, s)
	}
	return scripts
}

// Validation tries a stage's files without loading them.
type Validation struct {
	Reader
	Typed string
}

func (p *pipeline) task(specs []*table.Table) (Task, error) {
	stage, stem := p.books.Stage, p.reader.Staging.Stem
	task := Task{Reader: p.reader, Tables: []Work{stage.Files, stage.Needs}, Expired: stage.Expired}
	task.PurgeWakers = []Stream{{stem + "_load_watch", p.r.own("loads")}, {stem + "_reminder_watch", stem + "_reminders"}}
	var copies, merges []part
	for _, spec := range specs {
		peer, err := p.r.model(spec).pipeline()
		if err != nil {
			return task, err
		}
		task.Peers = append(task.Peers, peer.reader)
		task.Wakers = append(task.Wakers, Stream{peer.reader.Staging.Stem + "_stream", peer.reader.Staging.Inbox})
		for _, w := range slices.Concat(peer.copyWork(), peer.mergeWork(), peer.shedWork()) {
			if !slices.Contains(Works(task.Tables).Names(), w.Name) {
				task.Tables = append(task.Tables, w)
			}
		}
		copies = slices.Concat(copies, peer.stage.only(plan.Stage), peer.copy.only(plan.OpenRun, plan.Rows, plan.Draft, plan.Check))
		merges = append(merges, peer.merge.only(plan.Decide, plan.Count, plan.Keep, plan.Apply, plan.Publish, plan.Shed)...)
		if peer.Retention != nil {
			task.retain(peer)
		}
	}
	if p.markers != nil {
		task.Tables = append(task.Tables, stage.Markers, stage.Listings)
		task.Wakers = append(task.Wakers, Stream{stem + "_marker_watch", stem + "_marker_log"})
		copies = append(copies, p.markers.only(plan.StageMarkers, plan.ReadMarkers, plan.ListMarkers, plan.CountMarkers)...)
	}
	task.Work = blocks(append(copies, merges...))
	return task, nil
}

// blocks leaves out the comments, which the scripts have.
func blocks(parts []part) (statements []string) {
	for _, p := range parts {
		for _, s := range p.statements {
			if s.SQL != "" {
				statements = append(statements, layout.Block(s.SQL+";"))
			}
		}
	}
	return statements
}
