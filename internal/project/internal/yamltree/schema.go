package yamltree

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Schema is a JSON Schema.
type Schema = map[string]any

// SchemaOf describes what Decoder accepts for a type. A *Node field is
// described by the type that its `schema:"Name"` tag names in deferred.
func SchemaOf(t reflect.Type, deferred map[string]reflect.Type) Schema {
	return schemaOf(t, "", deferred)
}

func schemaOf(t reflect.Type, tag reflect.StructTag, deferred map[string]reflect.Type) Schema {
	switch t {
	case reflect.TypeFor[*Node]():
		if name := tag.Get("schema"); deferred[name] == nil {
			return Schema{"$ref": "#/definitions/" + name} // a type that holds itself
		}
		return schemaOf(deferred[tag.Get("schema")], "", deferred)
	case reflect.TypeFor[Unused]():
		return Schema{"deprecated": true, "description": "Accepted, and has no effect."}
	case reflect.TypeFor[time.Duration]():
		return Schema{"type": []string{"string", "integer"}, "maximum": 0, "pattern": `^(0|(\d*\.?\d+ *[A-Za-z]+ *)+)$`, "examples": []string{"500ms", "30s", "5m", "7d"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), tag, deferred)
	case reflect.Struct:
		return structSchema(t, deferred)
	case reflect.Map:
		return Schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), tag, deferred)}
	case reflect.Slice:
		item := schemaOf(t.Elem(), tag, deferred)
		list := Schema{"type": "array", "items": item}
		if t.Elem().Kind() == reflect.String || t.Elem().Kind() == reflect.Int {
			return Schema{"anyOf": []Schema{list, item}}
		}
		return list
	case reflect.Bool:
		return Schema{"type": "boolean"}
	case reflect.Int:
		return Schema{"type": "integer", "minimum": 0}
	case reflect.Float64:
		return Schema{"type": "number", "minimum": 0}
	case reflect.String:
		if allowed := tag.Get("enum"); allowed != "" {
			return Schema{"enum": strings.Split(allowed, ",")}
		}
		return Schema{"type": []string{"string", "number", "boolean"}}
	}
	return Schema{}
}

func structSchema(t reflect.Type, deferred map[string]reflect.Type) Schema {
	fields := Fields(t)
	properties := Schema{}
	_, open := fields["*"]
	delete(fields, "*")
	object := Schema{"type": "object", "properties": properties, "additionalProperties": open}
	whole := object
	var required []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		field := fields[key]
		property := schemaOf(field.Type, field.Tag, deferred)
		if doc := field.Tag.Get("doc"); doc != "" {
			property["description"] = doc
		}
		properties[key] = property
		if field.Tag.Get("required") != "" {
			required = append(required, key)
			object["required"] = required
		}
		if field.Tag.Get("short") != "" {
			whole = Schema{"anyOf": []Schema{{"type": "string"}, object}}
		}
	}
	return whole
}
