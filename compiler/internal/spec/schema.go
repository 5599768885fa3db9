package spec

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema returns the JSON Schemas of a spec and of onceload.yaml. They check each key alone, where Parse checks the whole.
func Schema() (spec, settings []byte) {
	return document("onceload table spec", specShape.schema()), document("onceload settings", orNull(settingsShape.schema()))
}

func document(title string, schema *jsonschema.Schema) []byte {
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", title
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		panic(err) // the schema is made of constants
	}
	return append(text, '\n')
}

func blockSchema(keys []key) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		PropertyOrder:        namesOf(keys),
		AdditionalProperties: nothing(),
	}
	for _, k := range keys {
		property := k.slot.schema(k.example == "")
		property.Description = k.doc
		schema.Properties[k.name] = property
		if k.example != "" {
			schema.Required = append(schema.Required, k.name)
		}
	}
	return schema
}

// nothing is the schema that no value fits.
func nothing() *jsonschema.Schema { return &jsonschema.Schema{Not: &jsonschema.Schema{}} }

func orNull(schema *jsonschema.Schema) *jsonschema.Schema {
	switch {
	case schema.AnyOf != nil:
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: "null"})
	case schema.Type != "":
		schema.Type, schema.Types = "", []string{schema.Type, "null"}
	case schema.Types != nil:
		schema.Types = append([]string{"null"}, schema.Types...)
	}
	if schema.Enum != nil {
		schema.Enum = append([]any{nil}, schema.Enum...)
	}
	return schema
}

// textSchema is a string with values that an editor offers.
func textSchema(examples ...string) jsonschema.Schema {
	schema := jsonschema.Schema{Type: "string"}
	for _, example := range examples {
		schema.Examples = append(schema.Examples, example)
	}
	return schema
}

// anyScalar is for text that YAML may take for a number or a boolean.
var anyScalar = jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
