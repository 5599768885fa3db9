package commands

import "testing"

func TestInitGivesAWorkingProject(t *testing.T) {
	p := newProject(t)
	mustHave(t, p.Call("init", "new").Stdout, "Next, in new")
	for _, command := range []string{"generate", "check", "test"} {
		mustLack(t, p.Call("-C", "new", command).Stderr, "warning")
	}
	if counts := p.Summary(p.Call("-C", "new", "run", "--json"))["orders"]; counts.Inserted != 4 || counts.Rejected != 0 {
		t.Fatalf("the sample loaded as %+v", counts)
	}
	for _, name := range []string{"spec", "settings"} {
		if p.Call("export", "schema", name).Stdout != p.Read("new/schemas/"+name+".json") {
			t.Errorf("export schema %s differs from what init wrote", name)
		}
	}
	mustHave(t, p.Read("new/specs/orders.yaml"), "$schema=../schemas/spec.json")
	p.Exits(2, "export", "schema", "other")
}

func TestInitOverwritesNothing(t *testing.T) {
	p := newProject(t)
	p.Write(".gitignore", "mine\n")
	p.Write("specs/mine.yaml", "table: mine\n")
	said := p.Call("init").Stdout
	mustHave(t, said, "kept    .gitignore", "kept    onceload.yaml", "created schemas/spec.json")
	mustLack(t, said, "orders")
	if got := p.Read(".gitignore"); got != "mine\n" {
		t.Fatalf(".gitignore is now %q", got)
	}
}
