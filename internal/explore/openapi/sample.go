package openapi

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	// A schema may hold itself, so a sample stops at this depth, or after this many values.
	sampleDepth  = 6
	sampleValues = 500
	longestText  = 2000
)

// Schema describes a value.
type Schema struct {
	ref *openapi3.SchemaRef
	// example is that of the parameter or media type, which outranks the schema's own.
	example any
}

func newSchema(ref *openapi3.SchemaRef, example any, examples openapi3.Examples) Schema {
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		if named := examples[name].Value; example == nil && named != nil {
			example = named.Value
		}
	}
	return Schema{ref, example}
}

// schemaAt gives the empty schema for one that is left out.
func schemaAt(ref *openapi3.SchemaRef) *openapi3.Schema {
	if ref == nil || ref.Value == nil {
		return &openapi3.Schema{}
	}
	return ref.Value
}

// Sampler makes values that a schema accepts.
type Sampler struct {
	// Full asks for optional fields too, and numbers at their upper bound.
	Full bool
	// Text is a string for a field of that name and format. example is the document's, or "".
	Text func(name, format, example string) string
}

// Sample is a value for something of that name.
func (s Sampler) Sample(name string, schema Schema) any {
	room := sampleValues
	return s.sample(name, schemaAt(schema.ref), schema.example, sampleDepth, &room)
}

func (s Sampler) sample(name string, schema *openapi3.Schema, example any, depth int, room *int) any {
	if *room--; depth == 0 || *room < 0 {
		return nil
	}
	if fixed := firstGiven(append([]any{schema.Const}, schema.Enum...)); fixed != nil {
		return fixed
	}
	example = firstGiven(slices.Concat([]any{example, schema.Example}, schema.Examples, []any{schema.Default}))
	for _, choice := range slices.Concat(schema.OneOf, schema.AnyOf) {
		if typeOf(schemaAt(choice)) != "null" && schema.Properties == nil {
			return s.sample(name, schemaAt(choice), example, depth-1, room)
		}
	}
	if len(schema.AllOf) == 1 && schema.Properties == nil {
		return s.sample(name, schemaAt(schema.AllOf[0]), example, depth-1, room)
	}
	switch kind := typeOf(schema); {
	case kind == "object":
		return s.object(schema, example, depth, room)
	case kind == "string":
		given, _ := example.(string)
		return fitText(s.Text(name, schema.Format, given), schema)
	case example != nil && (!s.Full || schema.Max == nil):
		return example
	case kind == "array":
		list := []any{}
		for range min(max(schema.MinItems, 1), sampleValues) {
			if item := s.sample(name, schemaAt(schema.Items), nil, depth-1, room); item != nil {
				list = append(list, item)
			}
		}
		return list
	case kind == "boolean":
		return true
	}
	return s.number(schema)
}

func firstGiven(values []any) any {
	for _, value := range values {
		if number, ok := value.(float64); ok {
			return wholeIfItIs(number)
		}
		if value != nil {
			return value
		}
	}
	return nil
}

func (s Sampler) object(schema *openapi3.Schema, example any, depth int, room *int) any {
	object := map[string]any{}
	given, _ := example.(map[string]any)
	for _, part := range schema.AllOf {
		inner, _ := s.sample("", schemaAt(part), example, depth-1, room).(map[string]any)
		maps.Copy(object, inner)
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		field := schemaAt(schema.Properties[name])
		if field.ReadOnly || !s.Full && len(schema.Required) > 0 && !slices.Contains(schema.Required, name) {
			continue
		}
		if value := s.sample(name, field, given[name], depth-1, room); value != nil {
			object[name] = value
		}
	}
	return object
}

func typeOf(schema *openapi3.Schema) string {
	kinds := schema.Type.Slice()
	if at := slices.IndexFunc(kinds, func(kind string) bool { return kind != "null" }); at >= 0 {
		return kinds[at]
	}
	switch {
	case schema.Properties != nil || schema.AllOf != nil:
		return "object"
	case len(kinds) > 0:
		return "null"
	}
	return "string"
}

func (s Sampler) number(schema *openapi3.Schema) any {
	least, most := bound(schema.Min, schema.ExclusiveMin, 1), bound(schema.Max, schema.ExclusiveMax, -1)
	if s.Full && !math.IsInf(most, 0) {
		return wholeIfItIs(most)
	}
	return wholeIfItIs(min(max(least, 1), most))
}

// bound is the furthest value allowed. An exclusive bound is a number in 3.1, and a flag beside the bound before that.
func bound(limit *float64, exclusive openapi3.ExclusiveBound, inward float64) float64 {
	switch {
	case exclusive.Value != nil:
		return *exclusive.Value + inward
	case limit == nil:
		return math.Inf(-int(inward))
	case exclusive.IsTrue():
		return *limit + inward
	}
	return *limit
}

// wholeIfItIs keeps an id from being written as 1.234567e+06.
func wholeIfItIs(value float64) any {
	if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return int64(value)
	}
	return value
}

func fitText(text string, schema *openapi3.Schema) string {
	least, most := int(min(schema.MinLength, longestText)), int(min(*cmp.Or(schema.MaxLength, new(uint64(longestText))), longestText))
	runes := []rune(text + strings.Repeat("a", max(0, least-len([]rune(text)))))
	if strings.Contains(text, "{{") {
		return string(runes) // a template is not cut
	}
	return string(runes[:min(len(runes), most)])
}
