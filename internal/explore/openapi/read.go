package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

const (
	// maxValues counts an alias each time that it is used.
	maxValues = 1_000_000
	maxDepth  = 100
)

// read gives any version of a description as OpenAPI 3, with its references resolved.
func read(data []byte) (*openapi3.T, error) {
	root, err := decode(data)
	if err != nil {
		return nil, err
	}
	if root["openapi"] == nil && root["swagger"] == nil {
		return nil, errors.New("it has no openapi or swagger key, so it is no OpenAPI document")
	}
	if data, err = json.Marshal(tidy(root)); err != nil {
		return nil, err
	}
	if root["openapi"] == nil {
		var swagger openapi2.T
		if err := json.Unmarshal(data, &swagger); err != nil {
			return nil, err
		}
		return openapi2conv.ToV3(&swagger)
	}
	var spec openapi3.T
	if err := json.Unmarshal(data, &spec); err != nil {
		return nil, err
	}
	return &spec, openapi3.NewLoader().ResolveRefsIn(&spec, nil)
}

// decode reads JSON or YAML within the limits, of which kin-openapi has none.
func decode(data []byte) (map[string]any, error) {
	var value any
	if json.Unmarshal(data, &value) != nil {
		if nestsTooDeep(data) {
			return nil, fmt.Errorf("it has more than %d levels", maxDepth)
		}
		if err := yaml.Unmarshal(data, &value); err != nil {
			return nil, errors.New(yaml.FormatError(err, false, false))
		}
	}
	room := maxValues
	if !fits(value, &room, maxDepth) {
		return nil, fmt.Errorf("it has more than %d values, or %d levels", maxValues, maxDepth)
	}
	root, _ := value.(map[string]any)
	return root, nil
}

// nestsTooDeep spares the YAML parser the kinds of nesting that take little room in a file.
func nestsTooDeep(data []byte) bool {
	brackets, dashes := 0, 0
	for _, t := range lexer.Tokenize(string(data)) {
		if dashes++; t.Type != token.SequenceEntryType {
			dashes = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		}
		if brackets+dashes > maxDepth {
			return true
		}
	}
	return false
}

func fits(value any, room *int, depth int) bool {
	if *room--; *room < 0 || depth == 0 {
		return false
	}
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		inner = slices.Collect(maps.Values(object))
	}
	return !slices.ContainsFunc(inner, func(each any) bool { return !fits(each, room, depth-1) })
}
