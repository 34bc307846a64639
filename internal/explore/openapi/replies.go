package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const documentURL = "tapfarm:///openapi"

// replies holds the compiled schemas of a document's responses.
type replies struct {
	compiler *jsonschema.Compiler
	err      error
}

func newReplies(root node) *replies {
	r := &replies{compiler: jsonschema.NewCompiler()}
	r.compiler.UseLoader(jsonschema.SchemeURLLoader{}) // with no loader, it opens no file and no URL
	if version := fmt.Sprint(root.at("openapi").value); !strings.HasPrefix(version, "3.") || strings.HasPrefix(version, "3.0") {
		r.compiler.DefaultDraft(jsonschema.Draft4)
	}
	r.err = r.compiler.AddResource(documentURL, standard(root.value))
	return r
}

// standard is a copy in which what OpenAPI adds to JSON Schema is said in JSON Schema's own words.
func standard(value any) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = standard(item)
		}
		return list
	case map[string]any:
		object, n := map[string]any{}, node{value: value}
		for key, item := range value {
			object[key] = standard(item)
		}
		if required, ok := object["required"].([]any); ok {
			required = slices.DeleteFunc(required, func(name any) bool {
				return n.child("properties").child(fmt.Sprint(name)).child("writeOnly").value == true
			})
			if object["required"] = required; len(required) == 0 {
				delete(object, "required")
			}
		}
		if value["nullable"] == true || value["x-nullable"] == true {
			return map[string]any{"anyOf": []any{object, map[string]any{"type": "null"}}}
		}
		return object
	}
	return value
}

func (o *Operation) response(status int) node {
	code := strconv.Itoa(status)
	for _, key := range []string{code, code[:1] + "XX", code[:1] + "xx", "default"} {
		if found := o.responses.at(key); found.value != nil {
			return found
		}
	}
	return node{}
}

// Documents reports whether the operation may answer with that status.
func (o *Operation) Documents(status int) bool { return o.response(status).value != nil }

// Breach is how a reply departs from its schema.
type Breach struct {
	// Field is a path such as items.0.name, or "" for the whole reply.
	Field, Problem string
}

// Check returns the first breach in a reply, or nil. An error means that the document's own schema cannot be used.
func (d *Document) Check(o *Operation, status int, body []byte) (*Breach, error) {
	response := o.response(status)
	described := response.child("schema")
	for _, media := range response.at("content").keys() {
		if IsJSON(media) && described.value == nil {
			described = response.at("content").at(media).child("schema")
		}
	}
	if described.value == nil || d.replies.err != nil {
		return nil, d.replies.err
	}
	schema, err := d.replies.compiler.Compile(documentURL + "#" + described.pointer)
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
