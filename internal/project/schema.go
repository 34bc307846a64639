package project

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

var fileKinds = map[string]reflect.Type{
	"config": reflect.TypeFor[Config](),
	"test":   reflect.TypeFor[testFile](),
	"suite":  reflect.TypeFor[suiteFile](),
	"steps":  reflect.TypeFor[stepsFile](),
	"hooks":  reflect.TypeFor[hooksFile](),
}

// SchemaKinds lists the kinds of file that have a schema.
func SchemaKinds() []string { return slices.Sorted(maps.Keys(fileKinds)) }

// Schema is the JSON Schema of a kind of file, made from the types that read it.
func Schema(kind string) ([]byte, error) {
	fileType, known := fileKinds[kind]
	if !known {
		return nil, fault.Refused("there is no schema for %q", kind).Remedy("Choose one of %s.", strings.Join(SchemaKinds(), ", "))
	}
	deferred := map[string]reflect.Type{
		"Use": reflect.TypeFor[Use](), "Variables": reflect.TypeFor[map[string]string](), "Any": reflect.TypeFor[any](),
	}
	schema := yamltree.SchemaOf(fileType, deferred)
	if kind == "test" || kind == "steps" {
		schema["definitions"] = yamltree.Schema{"Step": yamltree.SchemaOf(reflect.TypeFor[stepKeys](), deferred)}
	}
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "tapfarm "+kind+" file"
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}
