package commands

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/onceload/onceload/tests/internal/harness"
)

func TestEveryCommandHasExamples(t *testing.T) {
	p := newProject(t)
	commands := regexp.MustCompile(`(?m)^([a-z]+)\t`).FindAllStringSubmatch(p.Call("__complete", "").Stdout, -1)
	if len(commands) < 10 {
		t.Fatalf("only found %v", commands)
	}
	for _, m := range commands {
		if m[1] != "help" && m[1] != "completion" {
			mustHave(t, p.Call(m[1], "--help").Stdout, "Examples:", "onceload "+m[1])
		}
	}
}

func TestCompletionKnowsTables(t *testing.T) {
	p := newProject(t)
	p.Call("init")
	p.Call("generate")
	for _, command := range []string{"run", "test", "rejects", "report", "export dbt"} {
		mustHave(t, p.Call(append(strings.Fields("__complete "+command), "or")...).Stdout, "orders\n")
	}
}

func TestNoColor(t *testing.T) {
	p := newProject(t)
	onTerminal := func(noColor string) string {
		p.Env = []string{"TERM=xterm", "NO_COLOR=" + noColor}
		command := p.Command(t.Context(), "run")
		terminal, err := pty.Start(command)
		harness.Must(t, err)
		defer terminal.Close()
		shown, _ := io.ReadAll(terminal) // Linux ends it with an error.
		if command.Wait() == nil {
			t.Fatal("run worked without specs")
		}
		return string(shown)
	}
	mustHave(t, onTerminal(""), "\x1b[", "error: ")
	plain := onTerminal("1")
	mustHave(t, plain, "error: ")
	mustLack(t, plain, "\x1b")
}
