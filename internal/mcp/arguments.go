package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"tapfarm/internal/base/textfile"
)

// aliases are the other names that a model is likely to give an argument. Case, _ and - never matter.
var aliases = map[string][]string{
	"path":        {"file"},
	"paths":       {"path", "file"},
	"content":     {"yaml"},
	"runId":       {"id", "run"},
	"step":        {"text"},
	"waitSeconds": {"wait"},
}

var choices = map[string][]any{"platform": {"android", "ios", "web"}}

func schemaFor[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // a type of this package that is not plain data
	}
	// Clients that check arguments would refuse an alias, and some refuse an object with no properties or a list of types.
	schema.AdditionalProperties = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for name, property := range schema.Properties {
		if property.Enum = choices[name]; len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	return schema
}

func argumentList(schema *jsonschema.Schema) string {
	return cmp.Or(strings.Join(schema.PropertyOrder, ", "), "no arguments")
}

// decodeArguments refuses an argument that it does not know: passing over a misspelt url would test the wrong site.
func decodeArguments(raw json.RawMessage, schema *jsonschema.Schema, into any) error {
	raw, err := textfile.Decode(raw)
	if err != nil {
		return err
	}
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &given); err != nil {
			return fmt.Errorf("the arguments must be one JSON object: %.80s", strings.SplitN(err.Error(), " into Go", 2)[0])
		}
	}
	named := map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := canonical(key, schema)
		switch {
		case name == "":
			return fmt.Errorf("there is no argument %.80q", key)
		case named[name] != nil:
			return fmt.Errorf("%s is given twice", name)
		case string(given[key]) != "null":
			named[name] = coerced(given[key], schema.Properties[name].Type)
		}
	}
	for _, name := range schema.Required {
		if named[name] == nil {
			return fmt.Errorf("%s is missing", name)
		}
	}
	err = json.Unmarshal(encode(named), into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold a JSON %s", mismatch.Field, mismatch.Value)
	}
	return err
}

func canonical(key string, schema *jsonschema.Schema) string {
	key = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key))
	for name := range schema.Properties {
		if key == strings.ToLower(name) || slices.Contains(aliases[name], key) {
			return name
		}
	}
	return ""
}

// coerced takes one string for a list of them, and a number for a string, such as a run's id.
func coerced(value json.RawMessage, wanted string) json.RawMessage {
	switch {
	case wanted == "array" && value[0] == '"':
		return fmt.Appendf(nil, "[%s]", value)
	case wanted == "string" && '0' <= value[0] && value[0] <= '9':
		return encode(string(value))
	}
	return value
}
