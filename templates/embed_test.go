package templates

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// A dialect's definition replaces the shared one by name, so one that a rename left behind would just stop counting.
func TestEveryDefinitionIsUsed(t *testing.T) {
	var all strings.Builder
	project := os.DirFS("..")
	for _, folder := range []string{"templates", "compiler", "internal"} {
		err := fs.WalkDir(project, folder, func(name string, _ fs.DirEntry, err error) error {
			if extension := path.Ext(name); err != nil || extension != ".go" && extension != ".tmpl" {
				return err
			}
			text, err := fs.ReadFile(project, name)
			all.Write(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	definition := regexp.MustCompile(`\{\{define "([^"]+)"`)
	composed := regexp.MustCompile(`^(fn|call|view|note|split|format)_|[.]sql$`)
	uses := definition.ReplaceAllString(all.String(), "")
	for _, m := range definition.FindAllStringSubmatch(all.String(), -1) {
		if !composed.MatchString(m[1]) && !strings.Contains(uses, `"`+m[1]+`"`) {
			t.Errorf("nothing uses the template %s", m[1])
		}
	}
}
