package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Breach is how a reply departs from its schema.
type Breach struct {
	// Field is a path such as items.0.name, or "" for the whole reply.
	Field, Problem string
}

// Check returns the first breach in a reply, or nil. An error means that the document's own schema cannot be used.
//
// kin-openapi's own check would report sound replies: it refuses null where a schema allows any value,
// and in version 3.1 it ignores nullable and asks for writeOnly fields.
func (d *Document) Check(o *Operation, status int, body []byte) (*Breach, error) {
	described := o.replySchema(status)
	if described == nil {
		return nil, nil
	}
	schema, err := d.compile(described)
	if err != nil {
		return nil, err
	}
	value, notJSON := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	breach := &Breach{Problem: "it is not JSON"}
	if notJSON == nil {
		breach = nil
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
			breach = firstBreach(invalid)
		}
	}
	return breach, nil
}

// compile puts a reply's schema at the top of the document, where its references lead to the same places.
func (d *Document) compile(reply *openapi3.SchemaRef) (_ *jsonschema.Schema, err error) {
	const address, key = "tapfarm:///openapi", "x-tapfarm-reply"
	if known := d.compiled[reply]; known != nil {
		return known, nil
	}
	if reply.Value == nil {
		return nil, fmt.Errorf("%s leads in a circle", reply.Ref)
	}
	root := maps.Clone(d.root)
	if root[key], err = asJSONSchema(reply); err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // with no loader, it opens no file and no URL
	compiler.DefaultDraft(d.draft)
	if err := compiler.AddResource(address, root); err != nil {
		return nil, err
	}
	d.compiled[reply], err = compiler.Compile(address + "#/" + key)
	return d.compiled[reply], err
}

// asJSONSchema says what OpenAPI adds to JSON Schema in JSON Schema's own words.
func asJSONSchema(part any) (map[string]any, error) {
	data, err := json.Marshal(part)
	if err != nil {
		return nil, err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	object, _ := standard(value).(map[string]any)
	return object, err
}

// standard changes value in place.
func standard(value any) any {
	if list, ok := value.([]any); ok {
		for i, item := range list {
			list[i] = standard(item)
		}
	}
	object, ok := value.(map[string]any)
	if !ok {
		return value
	}
	if ref, found := object[unresolved]; found {
		return map[string]any{"$ref": ref} // fails to compile, where an empty schema would let any reply pass
	}
	if required, ok := object["required"].([]any); ok {
		properties, _ := object["properties"].(map[string]any)
		required = slices.DeleteFunc(required, func(name any) bool {
			property, _ := properties[fmt.Sprint(name)].(map[string]any)
			return property["writeOnly"] == true
		})
		if object["required"] = required; len(required) == 0 {
			delete(object, "required")
		}
	}
	for key, item := range object {
		object[key] = standard(item)
	}
	if object["nullable"] == true || object["x-nullable"] == true {
		return map[string]any{"anyOf": []any{object, map[string]any{"type": "null"}}}
	}
	return object
}

// firstBreach is the deepest cause, and the same one each time, though causes come in any order.
func firstBreach(invalid *jsonschema.ValidationError) *Breach {
	if len(invalid.Causes) == 0 {
		return &Breach{strings.Join(invalid.InstanceLocation, "."), invalid.BasicOutput().Error.String()}
	}
	var all []*Breach
	for _, cause := range invalid.Causes {
		all = append(all, firstBreach(cause))
	}
	return slices.MinFunc(all, func(a, b *Breach) int {
		onlyNotNull := func(b *Breach) int { return strings.Count(b.Problem, "want null") }
		return cmp.Or(onlyNotNull(a)-onlyNotNull(b), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Problem, b.Problem))
	})
}
