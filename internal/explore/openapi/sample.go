package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// A schema may hold itself, so a sample stops at this depth, or after this many values.
	sampleDepth  = 6
	sampleValues = 500
	longestText  = 2000
)

// Schema describes a value.
type Schema struct {
	node
	// holder is the parameter or media type, which may have an example of its own.
	holder node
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
	given := schema.holder.child("example").value
	if examples := schema.holder.at("examples"); given == nil && len(examples.keys()) > 0 {
		given = examples.at(examples.keys()[0]).child("value").value
	}
	return s.sample(name, schema.node, given, sampleDepth, &room)
}

func (s Sampler) sample(name string, n node, example any, depth int, room *int) any {
	if *room--; depth == 0 || *room < 0 {
		return nil
	}
	for _, fixed := range []node{n.child("const"), n.child("enum").child("0")} {
		if fixed.value != nil {
			return fixed.value
		}
	}
	for _, given := range []node{n.child("example"), n.child("examples").child("0"), n.child("default")} {
		if example == nil {
			example = given.value
		}
	}
	for _, choice := range slices.Concat(n.at("oneOf").items(), n.at("anyOf").items()) {
		if typeOf(choice) != "null" && n.at("properties").value == nil {
			return s.sample(name, choice, example, depth-1, room)
		}
	}
	if parts := n.at("allOf").items(); len(parts) == 1 && n.at("properties").value == nil {
		return s.sample(name, parts[0], example, depth-1, room)
	}
	switch kind := typeOf(n); {
	case kind == "object":
		return s.object(n, example, depth, room)
	case kind == "string":
		given, _ := example.(string)
		return fitText(s.Text(name, n.at("format").text(), given), n)
	case example != nil && (!s.Full || n.at("maximum").value == nil):
		return example
	case kind == "array":
		list := []any{}
		for range int(min(max(number(n, "minItems", 1), 1), sampleValues)) {
			if item := s.sample(name, n.at("items"), nil, depth-1, room); item != nil {
				list = append(list, item)
			}
		}
		return list
	case kind == "boolean":
		return true
	}
	return s.number(n)
}

func (s Sampler) object(n node, example any, depth int, room *int) any {
	object := map[string]any{}
	given, _ := example.(map[string]any)
	for _, part := range n.at("allOf").items() {
		inner, _ := s.sample("", part, example, depth-1, room).(map[string]any)
		maps.Copy(object, inner)
	}
	required, _ := n.at("required").value.([]any)
	for _, name := range n.at("properties").keys() {
		field := n.at("properties").at(name)
		if field.at("readOnly").value == true || !s.Full && len(required) > 0 && !slices.Contains(required, any(name)) {
			continue
		}
		if value := s.sample(name, field, given[name], depth-1, room); value != nil {
			object[name] = value
		}
	}
	return object
}

func typeOf(n node) string {
	for _, kind := range n.at("type").items() {
		if kind.text() != "null" {
			return kind.text()
		}
	}
	if n.at("properties").value != nil || n.at("allOf").value != nil {
		return "object"
	}
	return cmp.Or(n.at("type").text(), "string")
}

func number(n node, key string, otherwise float64) float64 {
	if value, err := strconv.ParseFloat(fmt.Sprint(n.child(key).value), 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		return value
	}
	return otherwise
}

func (s Sampler) number(n node) any {
	// An exclusive bound is a number in 3.1, and a flag beside the bound before that.
	bound := func(key, exclusive string, inward float64) float64 {
		value := number(n, key, math.Inf(-int(inward)))
		if n.child(exclusive).value == true {
			value += inward
		}
		return number(n, exclusive, value-inward) + inward
	}
	least, most := bound("minimum", "exclusiveMinimum", 1), bound("maximum", "exclusiveMaximum", -1)
	value := min(max(least, 1), most)
	if s.Full && !math.IsInf(most, 0) {
		value = most
	}
	if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return int64(value)
	}
	return value
}

func fitText(text string, n node) string {
	least, most := int(min(number(n, "minLength", 0), longestText)), int(min(number(n, "maxLength", longestText), longestText))
	runes := []rune(text + strings.Repeat("a", max(0, least-len([]rune(text)))))
	if strings.Contains(text, "{{") {
		return string(runes) // a template is not cut
	}
	return string(runes[:max(0, min(len(runes), most))])
}
