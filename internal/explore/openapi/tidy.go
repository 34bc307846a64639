package openapi

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// unresolved marks where a reference stood that leads to another file, or nowhere.
const unresolved = "x-tapfarm-unresolved"

var (
	// unused keys are left out, so that a slip in one does not refuse the document.
	unused = []string{
		"info", "host", "tags", "description", "title", "externalDocs", "deprecated", "xml", "links", "callbacks", "webhooks",
		"security", "securitySchemes", "securityDefinitions", "discriminator", "$schema", "$dynamicRef",
	}
	// textKeys hold text, which YAML reads as a number when it is not quoted.
	textKeys = []string{"openapi", "swagger", "summary", "operationId", "name", "pattern"}
	// dataKeys hold the API's own values.
	dataKeys = []string{"example", "default", "enum", "const", "value"}
	// nameKeys hold objects whose keys the author chose.
	nameKeys = []string{
		"properties", "patternProperties", "dependentSchemas", "dependentRequired", "$defs", "definitions", "schemas",
		"responses", "parameters", "requestBodies", "headers", "examples", "variables",
	}
)

// tidy is a copy without what makes kin-openapi refuse a whole document, though most of its operations could be explored.
func tidy(root map[string]any) any { return tidier{root}.copy(root, "") }

type tidier struct{ root map[string]any }

// copy takes the keyword that holds the value, which is "" under a name that the author chose.
func (t tidier) copy(value any, keyword string) any {
	switch value := value.(type) {
	case []any:
		if keyword == "examples" {
			return value
		}
		list := []any{}
		for _, item := range value {
			if item != nil {
				list = append(list, t.copy(item, ""))
			}
		}
		return list
	case map[string]any:
		if !slices.Contains(nameKeys, keyword) {
			return t.object(value)
		}
		named := map[string]any{}
		for name, item := range value {
			if item != nil {
				named[name] = t.copy(item, "")
			}
			if variable, ok := named[name].(map[string]any); ok && keyword == "variables" {
				named[name] = map[string]any{"default": fmt.Sprint(variable["default"])} // a port is often not quoted
			}
		}
		return named
	}
	return value
}

func (t tidier) object(given map[string]any) map[string]any {
	if ref, ok := given["$ref"].(string); ok && !t.holds(ref) {
		return map[string]any{unresolved: ref}
	}
	object := map[string]any{}
	for key, item := range given {
		_, isFlag := item.(bool)
		switch {
		case item == nil, slices.Contains(unused, key):
		case key == "required" && isFlag && given["in"] == nil: // a parameter's way to say it, often copied into a schema
		case slices.Contains(dataKeys, key):
			object[key] = item
		case slices.Contains(textKeys, key):
			object[key] = fmt.Sprint(item)
		default:
			object[key] = t.copy(item, key)
		}
	}
	return object
}

// holds reports whether a reference leads to something in the document.
func (t tidier) holds(ref string) bool {
	path, err := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	if err != nil || !strings.HasPrefix(ref, "#/") {
		return false
	}
	pointer, err := jsonpointer.New(path)
	if err != nil {
		return false
	}
	target, _, err := pointer.Get(t.root)
	return err == nil && target != nil
}
