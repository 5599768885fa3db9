package diag

import (
	"strings"
	"testing"
)

func TestString(t *testing.T) {
	const head = "t.yaml:5:"
	long := strings.Repeat("a", 500) + "bad" + strings.Repeat("z", 500)
	for name, c := range map[string]struct {
		place Place
		want  string
	}{
		"span":       {Place{"t.yaml", 5, 4, 3, "a: bad"}, head + "4: error[code]: what\n    5 | a: bad\n      |    ^^^"},
		"whole file": {Place{File: "t.yaml"}, "t.yaml: error[code]: what"},
		"no file":    {Place{}, "error[code]: what"},
		"no text":    {Place{File: "t.yaml", Line: 5}, head + "1: error[code]: what"},
		"past end":   {Place{"t.yaml", 5, 9, 4, "a:"}, head + "9: error[code]: what\n    5 | a:\n      |   ^"},
		"wide":       {Place{"t.yaml", 5, 5, 1, "名前: 値"}, head + "5: error[code]: what\n    5 | 名前: 値\n      |       ^^"},
		"control":    {Place{"t.yaml", 5, 3, 1, "\t\x1bx\u202e"}, head + "3: error[code]: what\n    5 | \\t\\x1bx\\u202e\n      |       ^"},
		"long": {Place{"t.yaml", 5, 501, 3, long}, head + "501: error[code]: what\n    5 | ..." + long[460:580] + "...\n      | " +
			strings.Repeat(" ", 43) + "^^^"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := (Diagnostic{Place: c.place, Severity: Error, Code: "code", Message: "what"}).String(); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestStringEscapesEveryPart(t *testing.T) {
	d := Diagnostic{Place: Place{File: "a\nb"}, Severity: Warning, Code: "code", Message: "c\rd", Fix: "e\x1bf"}
	if got, want := d.String(), `a\nb: warning[code]: c\rd`+"\n"+`  fix: e\x1bf`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
