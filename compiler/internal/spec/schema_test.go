package spec

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
)

// validate checks YAML as an editor would, against a schema as it is published.
func validate(t *testing.T, published, content []byte) error {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal(published, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	var document any
	if err := yaml.Unmarshal(content, &document); err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(document)
}

func TestSchemaAcceptsValidFiles(t *testing.T) {
	specSchema, settingsSchema := Schema()
	for _, c := range readCases(t) {
		if !c.valid() && c.name != "warnings" {
			continue
		}
		if err := validate(t, settingsSchema, c.settings.Content); err != nil {
			t.Errorf("%s: settings: %v", c.name, err)
		}
		for _, f := range c.specs {
			if err := validate(t, specSchema, f.Content); err != nil {
				t.Errorf("%s: %s: %v", c.name, f.Path, err)
			}
		}
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	specSchema, settingsSchema := Schema()
	for _, text := range []string{
		plainSpec + "oder_by: [at]",
		plainSpec + "write: merge",
		plainSpec + "max_rejects: 0.5",
		plainSpec + "history: maybe",
		plainSpec + "silence: [unknown-key]",
		plainSpec + "delete_when: {field: op, in: []}",
		plainSpec + "tests: [{name: a, expect: id}]",
		strings.Replace(plainSpec, "name: id", "name: Order ID", 1),
		strings.Replace(plainSpec, "    type: integer\n", "", 1),
		"table: t\ncolumns: {id: integer}",
	} {
		if _, found := parseOne(text); len(found) == 0 || validate(t, specSchema, []byte(text)) == nil {
			t.Errorf("Parse or the schema accepts:\n%s", text)
		}
	}
	for _, text := range []string{"version: 2", "dialects: [oracle]", "defaults: {table: t}", "snowflake: {stage: a b}"} {
		if _, found := ParseSettings(File{Content: []byte(text)}); len(found) == 0 || validate(t, settingsSchema, []byte(text)) == nil {
			t.Errorf("ParseSettings or the schema accepts %s", text)
		}
	}
}
