package faults

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
)

// TestKill plays scenarios in which commands are first killed, and then repeated and held to the model.
func TestKill(t *testing.T) {
	t.Parallel()
	kills := &tally{}
	for round, before := 0, -1; kills.inWork() > before && !t.Failed(); round++ {
		before = kills.inWork()
		t.Run(fmt.Sprint("round-", round), func(t *testing.T) {
			for i, pattern := range model.Patterns {
				for j, engine := range harness.Engines {
					t.Run(string(pattern)+"/"+engine.Name, func(t *testing.T) {
						t.Parallel()
						k := &killer{t: t, random: rand.New(rand.NewPCG(*seed, uint64(round*1000+i*10+j))), kills: kills, tables: 1}
						if *soak == 0 {
							k.playShort(engine, pattern, extras[(i+2*j)%len(extras)])
						} else if round == 0 || kills.inWork() < *soak {
							k.tables += (round + i + j) % 2
							k.playWhole(engine, pattern)
						}
					})
				}
			}
		})
		if kills.inWork() >= *soak {
			break
		}
	}
	kills.check(t)
}

// extras take turns at being killed beside the run, since every command on every pattern takes minutes.
var extras = []string{"migrate", "rebuild", "replay", "unload", "purge"}

func (k *killer) playShort(engine harness.Engine, pattern model.Pattern, extra string) {
	steps := k.begin(engine, pattern)
	k.migrate(extra == "migrate")
	for _, step := range steps {
		if step.Action == model.Deliver {
			k.play(step)
		}
	}
	k.play(model.Step{Action: model.Run})
	if extra == "rebuild" {
		k.rebuild()
		k.session.Retry(model.Step{Action: model.Run})
	}
	if at := slices.IndexFunc(steps, func(step model.Step) bool { return step.Args() != nil && step.Args()[0] == extra }); at >= 0 {
		k.play(steps[at])
	}
}

func (k *killer) playWhole(engine harness.Engine, pattern model.Pattern) {
	steps := k.begin(engine, pattern)
	k.migrate(true)
	firstPurge := slices.IndexFunc(steps, does(model.Purge))
	for i, step := range steps {
		// After a purge, a rebuild needs files that the scenario may have removed.
		if i == firstPurge {
			k.rebuild()
			k.session.Project.Call("migrate")
		}
		k.play(step)
	}
	k.session.Project.Verify()
	for _, load := range k.session.Project.Rows("onceload_loads", "status") {
		if load[0] != "merged" && load[0] != "failed" {
			k.t.Fatalf("a load was left %s", load[0])
		}
	}
}

// begin starts a session on a scenario, and gives steps that use every command.
func (k *killer) begin(engine harness.Engine, pattern model.Pattern) []model.Step {
	const mostCommands = 5
	for {
		scenario := model.Scenarios(pattern, k.tables).Example(int(k.random.Int32()))
		commands := slices.DeleteFunc(slices.Clone(scenario.Steps), func(step model.Step) bool { return step.Args() == nil })
		if at := slices.IndexFunc(commands, does(model.Unload)); at >= 0 && len(commands) <= mostCommands {
			k.session = model.Start(k.t, withPassword(engine), scenario)
			replay := commands[at]
			replay.Action = model.Replay
			return append(scenario.Steps, replay, model.Step{Action: model.Purge})
		}
	}
}

func does(action model.Action) func(model.Step) bool {
	return func(step model.Step) bool { return step.Action == action }
}

func (k *killer) migrate(killed bool) {
	if killed {
		k.kill("migrate", "migrate")
	}
	k.session.Project.Call("migrate")
}

func (k *killer) rebuild() {
	orderRebuild(k.t, k.session.Project)
	k.kill("rebuild", "migrate")
}

func (k *killer) play(step model.Step) {
	if args := step.Args(); args != nil && !k.session.Stuck() {
		k.kill(args[0], args...)
	}
	k.session.Retry(step)
}

// orderRebuild edits each table's write pattern and back again, so that the rebuilt tables must equal the model's.
func orderRebuild(t *testing.T, p *harness.Project) {
	t.Helper()
	files, err := filepath.Glob(p.Path("specs/*.yaml"))
	harness.Must(t, err)
	specs := map[string]string{}
	for _, file := range files {
		name := "specs/" + filepath.Base(file)
		specs[name] = p.Read(name)
		p.Write(name, otherPattern(specs[name]))
	}
	p.Call("generate", "--allow", "rebuild")
	for name, spec := range specs {
		p.Write(name, spec)
	}
	if result := p.Call("generate", "--allow", "rebuild", "--format", "json"); !result.Says(`"rebuild"`) {
		t.Fatalf("the edit rebuilds nothing\n%s", result)
	}
}

func otherPattern(spec string) string {
	for _, edit := range [][2]string{
		{"in: [d]", "in: [x]"},
		{"business_key:", "delete_when: {field: op, in: [x]}\nbusiness_key:"},
		{"*.json", "**/*.json"},
		{"write: append", "write: overwrite"},
		{"snapshot: folder", "snapshot: file"},
	} {
		if strings.Contains(spec, edit[0]) {
			return strings.Replace(spec, edit[0], edit[1], 1)
		}
	}
	return spec + "snapshot: folder\n"
}

// The rebuild is killed while it reads the purged file again.
func TestKillRebuildAfterPurge(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := plainProject(t, engine)
		p.Write("landing/a.csv", ids(1, 100))
		p.Call("run")
		p.Call("purge", "--older-than", "0d")
		orderRebuild(t, p)
		start(t, p, "migrate").holdAt("writing to t_raw").kill()
		wantIDs(t, p, 100)
		p.Call("run")
		wantIDs(t, p, 100)
	})
}

func TestKilledLoadIsMarkedByAnIdleRun(t *testing.T) {
	t.Parallel()
	harness.EachEngine(t, func(t *testing.T, engine harness.Engine) {
		p := plainProject(t, engine)
		p.Write("landing/a.csv", ids(1, 3))
		start(t, p, "run").holdAt("merge.sql").kill()
		p.Remove("landing/a.csv")
		p.CheckIdle()
		wantFailedLoads(t, p, "interrupted")
		wantIDs(t, p, 0)
	})
}
