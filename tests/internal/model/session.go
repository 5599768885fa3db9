package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/onceload/onceload/tests/internal/harness"
)

// Session plays a scenario in a project, and holds the project to the model after every command.
type Session struct {
	Project *harness.Project

	log    *transcript
	tables []*table
	world  *world
	want   map[*table][]expectation
	stuck  bool
}

// transcript adds to each failure what was played, in the form of a case file.
type transcript struct {
	harness.T
	engine string
	text   strings.Builder
}

func (l *transcript) Fatalf(format string, args ...any) {
	l.Helper()
	l.T.Fatalf("on %s, after\n%s-- end --\n%s", l.engine, &l.text, fmt.Sprintf(format, args...))
}

func (l *transcript) section(name, body string) {
	name = strings.ReplaceAll(name, "'", `\'`)
	if !utf8.ValidString(body) {
		quoted := strconv.Quote(body)
		name, body = name+" escaped", strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)+"\n"
	}
	fmt.Fprintf(&l.text, "-- %s --\n%s", name, body)
}

// Start makes a project with the scenario's specs and their SQL. The database is still empty.
func Start(t harness.T, engine harness.Engine, scenario Scenario) *Session {
	t.Helper()
	log := &transcript{T: t, engine: engine.Name}
	s := &Session{Project: harness.NewProject(log, engine), log: log, tables: scenario.tables, world: newWorld()}
	for _, table := range s.tables {
		s.write("specs/"+table.name+".yaml", table.yaml())
	}
	s.Project.Call("generate")
	s.want = s.expectations()
	return s
}

// Play takes a step. It does nothing once the project is Stuck.
func (s *Session) Play(step Step) { s.play(step, true) }

// Retry is Play for a command that the caller has already started and cut short, so its counts are unknown.
func (s *Session) Retry(step Step) { s.play(step, false) }

// Stuck reports whether a command was rightly refused for good: it needs purged rows whose files are gone.
func (s *Session) Stuck() bool { return s.stuck }

// Finish checks that the project is at rest after its last run.
func (s *Session) Finish() {
	s.Project.Verify()
	if !s.stuck && len(s.failing()) == 0 {
		s.Project.CheckIdle()
	}
}

func (s *Session) write(name, content string) {
	s.log.section(name, content)
	s.Project.Write(name, content)
}

func (s *Session) try(args ...string) harness.Result {
	result := s.Project.Try(args...)
	status := ""
	if result.Exit != 0 {
		status = fmt.Sprintln("exit", result.Exit)
	}
	s.log.section("$ "+strings.Join(args, " "), status)
	return result
}

func (s *Session) play(step Step, counted bool) {
	if s.stuck {
		return
	}
	switch step.Action {
	case Deliver:
		s.world.apply(step)
		s.write("landing/"+step.file.path, step.file.content)
	case Remove:
		s.world.apply(step)
		s.log.section("rm landing/"+step.file.path, "")
		s.Project.Remove("landing/" + step.file.path)
	default:
		s.command(step, counted)
	}
}

func (s *Session) command(step Step, counted bool) {
	result := s.try(step.Args()...)
	if result.Exit == 1 && result.Says("--reread") {
		if s.stuck = !s.reread(step, result); s.stuck {
			return
		}
		result, counted = s.try(step.Args()...), false
	}
	before, loaded := s.want, s.world.apply(step)
	s.want = s.expectations()
	s.checkTables(result)

	var failing []string
	if step.Action == Run {
		failing = s.failing()
		summary := s.Project.Summary(result)
		for _, t := range s.tables {
			if want := s.world.counts(t, loaded, before[t][0].least, s.want[t][0].least, summary[t.name]); counted && want != summary[t.name] {
				s.log.Fatalf("want the counts %+v\n%s", want, result)
			}
		}
	}
	if result.Exit != min(len(failing), 1) || slices.ContainsFunc(failing, func(path string) bool { return !result.Says(path) }) {
		s.log.Fatalf("exit status %d, but what should fail and be named is %q\n%s", result.Exit, failing, result)
	}
}

// reread follows up a command that was refused for lack of purged rows. It reports whether they are back.
func (s *Session) reread(step Step, refusal harness.Result) bool {
	var suspects []*table
	for _, t := range s.tables {
		// Upserts and appends load and replay whatever was purged.
		needsRaw := step.Action == Unload || t.markers || t.write == overwrite
		addressed := step.Action == Run || step.file.table == t
		if needsRaw && addressed && slices.ContainsFunc(s.world.revisions(t), func(r *revision) bool { return r.purged }) {
			suspects = append(suspects, t)
		}
	}
	if len(suspects) == 0 {
		s.log.Fatalf("refused, though no purged row can matter\n%s", refusal)
	}
	// A run may have loaded some of several tables.
	if step.Action != Run || len(s.tables) == 1 {
		s.checkTables(refusal)
	}
	for _, t := range suspects {
		result := s.try("replay", t.name, "--reread")
		if result.Exit == 0 {
			continue
		}
		if !slices.ContainsFunc(s.world.revisions(t), func(r *revision) bool { return r.purged && !s.world.landed(r.file) }) {
			s.log.Fatalf("refused, though every purged file is there\n%s", result)
		}
		return false
	}
	return true
}

func (s *Session) expectations() map[*table][]expectation {
	want := map[*table][]expectation{}
	for _, t := range s.tables {
		want[t] = s.world.expect(t)
	}
	return want
}

func (s *Session) failing() (paths []string) {
	for _, t := range s.tables {
		paths = append(paths, s.world.failing(t)...)
	}
	return paths
}

func (s *Session) checkTables(after harness.Result) {
	var want []expectation
	var selections []harness.Selection
	for _, t := range s.tables {
		for _, e := range s.want[t] {
			want, selections = append(want, e), append(selections, e.Selection)
		}
	}
	report := ""
	for i, got := range s.Project.Select(selections...) {
		if diff := want[i].diff(got); diff != "" {
			report += fmt.Sprintf("%s (%s) differs from the model\n%s", want[i].Table, strings.Join(want[i].Columns, ", "), diff)
		}
	}
	if report != "" {
		s.log.Fatalf("%s%s", report, after)
	}
}
