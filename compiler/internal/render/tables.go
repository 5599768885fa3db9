package render

import (
	"fmt"
	"path"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Table is all that is generated for one spec, but for its part of a migration.
type Table struct {
	Files []File
	Steps plan.Steps
	Views []View
}

// pipeline holds a table's scripts while they are put together.
type pipeline struct {
	*model
	books  Books
	reader Reader

	stage, copy, markers, merge, purge *script
}

// Heading is what the comment at the top of a table's script says.
type Heading struct {
	File, Target, Raw string
	Source            table.Source
	Sources           []*table.Source
}

func (m *model) heading() Heading {
	return Heading{m.At.File, m.target, m.raw, m.Source, m.AllSources()}
}

func (m *model) script(name string) *script { return m.scriptAs(name, name) }

func (m *model) scriptAs(name, heading string) *script {
	s := &script{r: m.r, path: path.Join(m.Name, name)}
	s.add(forClients, heading, m.heading())
	return s
}

// Table renders a table's scripts and views.
func (r *Renderer) Table(spec *table.Table) (out Table, err error) {
	m := r.model(spec)
	var scripts []*script
	switch out.Views, err = m.views(); {
	case err != nil:
	case spec.Derived != nil:
		scripts, err = m.derivedScripts()
	default:
		scripts, err = m.loadScripts(out.Views)
	}
	if err == nil {
		w := writer{steps: plan.NewSteps(plan.TableKinds)}
		out.Files, err = w.writeAll(scripts)
		out.Steps = w.steps
	}
	if err != nil {
		return out, fmt.Errorf("table %s: %w", spec.Name, err)
	}
	return out, nil
}

func (m *model) loadScripts(views []View) ([]*script, error) {
	p, err := m.pipeline()
	if err != nil {
		return nil, err
	}
	scripts := []*script{p.ddlScript(), p.stage, p.copy, p.dedupScript(views), p.merge, p.replayScript(), p.unloadScript(), p.purge, p.verifyScript()}
	if p.markers != nil {
		scripts = append(scripts, p.markers)
	}
	if len(m.Identifying()) > 0 {
		scripts = append(scripts, p.eraseScript())
	}
	if m.r.dialect.Stepwise() {
		scripts = append(scripts, p.discardScript())
	}
	if m.r.dialect.ReadsLines && len(m.Sources) == 0 && m.Reader().HasPlainLines() {
		scripts = append(scripts, p.linesScript())
	}
	return append(scripts, p.stageScripts()...), nil
}

func (m *model) pipeline() (p *pipeline, err error) {
	p = &pipeline{model: m}
	if p.books, err = p.model.books(); err != nil {
		return nil, err
	}
	p.reader = p.newReader(p.books)
	p.stage, p.copy, p.merge, p.purge = p.stageScript(), p.copyScript(), p.mergeScript(), p.purgeScript()
	if m.Source.Markers != "" {
		p.markers = p.markersScript()
	}
	return p, nil
}

// begin starts a script's transaction. The runner does so itself, and takes the lock from copy.sql.
func (p *pipeline) begin(s *script, work ...Work) {
	s.prepare(work...)
	s.add(forClients, "begin", nil)
	kind := forClients
	if path.Base(s.path) == "copy.sql" {
		kind = plan.Lock
	}
	s.keep(kind, "lock", p.books)
}

func (m *model) ddlScript() *script {
	s := m.script("ddl.sql")
	for _, stored := range m.stored() {
		s.add(forClients, "create_table", stored)
	}
	return s
}

func (p *pipeline) dedupScript(views []View) *script {
	s := p.script("dedup.sql")
	for _, v := range views {
		if inPipeline(v.Role) && v.Role != workRole {
			s.addStatements(forClients, v.statements)
		}
	}
	return s
}

func (p *pipeline) stageScript() *script {
	s, stage := p.script("stage.sql"), p.books.Stage
	s.prepare(stage.Files, stage.Needs)
	s.keep(plan.Stage, "clear_stage", p.books)
	if len(p.reader.Needs) > 0 {
		s.add(plan.Stage, "needs", p.reader)
	}
	s.add(p.ifStaged(plan.Read), "read_files", p.reader)
	return s
}

// ifStaged gives the runner a reading step only where the engine reads for it. Elsewhere that is for the engine's client.
func (p *pipeline) ifStaged(kind plan.Kind) plan.Kind {
	if p.r.dialect.Stage == nil {
		return forClients
	}
	return kind
}

func (p *pipeline) copyScript() *script {
	s := p.script("copy.sql")
	p.begin(s, p.copyWork()...)
	s.keep(plan.OpenRun, "open_load", p.books.opening("run"))
	s.add(p.ifStaged(plan.Rows), "copy_rows", p.reader)
	if len(p.Sources) > 0 {
		s.add(plan.Draft, "draft_files", p.books) // a procedure knows no table's paths
	} else {
		s.keep(plan.Draft, "draft_files", p.books)
	}
	p.recordPaths(s, plan.Draft, "old_status IS NULL")
	if len(p.Identifying()) > 0 {
		s.add(plan.Check, "erase_arrivals", p.erasing(true))
	}
	s.add(plan.Check, "check", Check{p.books, p.typed, p.partitions, p.erased, p.partition, p.SkipWhen != nil || p.Erases})
	s.add(forClients, "commit", nil)
	return s
}

func (p *pipeline) linesScript() *script {
	s := p.script("lines.sql")
	s.add(plan.SurveyLines, "survey_lines", nil)
	s.add(plan.CopyLines, "copy_lines", p.reader)
	return s
}

func (p *pipeline) copyWork() []Work {
	work := append([]Work{p.books.Stage.Gaps}, p.checkWork()...)
	if p.reader.Staging != nil {
		work = append(work, p.reader.Staging.Work()...)
	}
	return work
}

func (p *pipeline) checkWork() []Work {
	if len(p.Identifying()) > 0 {
		return []Work{p.books.Stage.Bad, p.r.found()}
	}
	return []Work{p.books.Stage.Bad}
}

// Check finds a load's bad rows, and the partitions of its files.
type Check struct {
	Books                     Books
	Typed, Partitions, Erased string
	Partition                 Columns
	Skips                     bool
}

// Paths records what the paths of some Files say.
type Paths struct {
	Files, Name, Only string
	Sources           []SourcePaths
}

// SourcePaths is what the paths of one source say. Its Tag is recorded too, unless it is empty.
type SourcePaths struct {
	Tag     string
	Source  *OneSource
	Columns Columns
}

func (m *model) paths(files, only string) *Paths {
	p := &Paths{Files: m.r.own(files), Name: m.name, Only: only}
	for _, r := range m.readings() {
		if one := (SourcePaths{r.Source.Tag, r.oneSource(), r.fromPaths()}); one.Source != nil || one.Tag != "" || len(one.Columns) > 0 {
			p.Sources = append(p.Sources, one)
		}
	}
	if len(p.Sources) == 0 {
		return nil
	}
	return p
}

func (p *pipeline) recordPaths(s *script, kind plan.Kind, only string) {
	if paths := p.paths("drafts", only); paths != nil {
		s.add(kind, "record_paths", paths)
	}
}

func (p *pipeline) markersScript() *script {
	s, stage, markers := p.script("markers.sql"), p.books.Stage, p.model.markers()
	s.prepare(stage.Markers, stage.Listings)
	s.add(plan.StageMarkers, "clear", stage.Markers)
	s.add(p.ifStaged(plan.ReadMarkers), "read_markers", p.reader)
	s.add(forClients, "begin", nil)
	s.keep(forClients, "lock", p.books)
	s.add(plan.ListMarkers, "list_markers", markers)
	s.add(plan.CountMarkers, "count_markers", markers)
	s.add(forClients, "commit", nil)
	return s
}

// Repeatable renders the script that makes a table's views, as the migration of that version wants them.
func (r *Renderer) Repeatable(spec *table.Table, t *Table, version int) error {
	if r.isDynamic(spec) {
		return nil
	}
	m := r.model(spec)
	s := &script{r: r, path: manifest.RepeatablePath(spec.Name)}
	s.add(forClients, "repeatable", m.heading())
	for _, v := range t.Views {
		s.addStatements(plan.Views, v.statements)
	}
	s.add(plan.Views, "record_views", viewsRecord{m.name, version})
	file, err := (&writer{steps: t.Steps}).write(s)
	t.Files = append(t.Files, file)
	return err
}

type viewsRecord struct {
	Name    string
	Version int
}
