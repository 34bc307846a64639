// Package openapi reads an API's description: OpenAPI 3.0 or 3.1, or Swagger 2.0, as JSON or YAML.
package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"tapfarm/internal/base/textfile"
)

const (
	maxBytes = 8 << 20
	// maxValues counts an alias each time that it is used.
	maxValues = 1_000_000
	maxDepth  = 100
	// maxHops ends a circle of references.
	maxHops = 20
)

// Document is one description.
type Document struct {
	// BasePath is the path of its first server, whose host is never used.
	BasePath string
	// Operations are ordered by path.
	Operations []*Operation
	replies    *replies
}

// Operation is one method on one path.
type Operation struct {
	Method, Path string
	// About is its summary and id.
	About      string
	Parameters []Parameter
	// BodyType is the media type of Body, or "" if it takes none.
	BodyType  string
	Body      Schema
	responses node
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Parameter is a value in the path, the query or a header.
type Parameter struct {
	Name, In string
	Required bool
	Schema   Schema
}

// node is a value of the document, with the JSON pointer that leads to it.
type node struct {
	root, value any
	pointer     string
}

var pointerEscapes, pointerUnescapes = strings.NewReplacer("~", "~0", "/", "~1"), strings.NewReplacer("~1", "/", "~0", "~")

func (n node) child(key string) node {
	next := node{root: n.root, pointer: n.pointer + "/" + url.PathEscape(pointerEscapes.Replace(key))}
	switch value := n.value.(type) {
	case map[string]any:
		next.value = value[key]
	case []any:
		var i int
		if _, err := fmt.Sscan(key, &i); err == nil && i >= 0 && i < len(value) {
			next.value = value[i]
		}
	}
	return next
}

// at is a child, or what it refers to within the document.
func (n node) at(key string) node {
	n = n.child(key)
	for range maxHops {
		ref, local := strings.CutPrefix(n.child("$ref").text(), "#/")
		if !local {
			break
		}
		n = node{root: n.root, value: n.root}
		for part := range strings.SplitSeq(ref, "/") {
			decoded, _ := url.PathUnescape(part)
			n = n.child(pointerUnescapes.Replace(cmp.Or(decoded, part)))
		}
	}
	return n
}

func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

func (n node) keys() []string {
	object, _ := n.value.(map[string]any)
	return slices.Sorted(maps.Keys(object))
}

func (n node) items() (all []node) {
	list, _ := n.value.([]any)
	for i := range list {
		all = append(all, n.at(fmt.Sprint(i)))
	}
	return all
}

// Load reads a file. It follows no reference to another file or host.
func Load(path string) (*Document, error) {
	data, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	d, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func parse(data []byte) (*Document, error) {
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
	root := node{root: value, value: value}
	if root.at("openapi").value == nil && root.at("swagger").value == nil {
		return nil, errors.New("it has no openapi or swagger key, so it is no OpenAPI document")
	}
	d := &Document{BasePath: basePath(root), replies: newReplies(root)}
	for _, path := range root.at("paths").keys() {
		item := root.at("paths").at(path)
		for _, method := range []string{"post", "get", "put", "patch", "delete"} {
			if op := item.at(method); op.value != nil && strings.HasPrefix(path, "/") {
				d.Operations = append(d.Operations, readOperation(strings.ToUpper(method), path, item, op))
			}
		}
	}
	if len(d.Operations) == 0 {
		return nil, errors.New("its paths have no operation")
	}
	return d, nil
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

func basePath(root node) string {
	server := root.at("servers").at("0")
	address := cmp.Or(server.at("url").text(), root.at("basePath").text())
	for _, name := range server.at("variables").keys() {
		address = strings.ReplaceAll(address, "{"+name+"}", fmt.Sprint(server.at("variables").at(name).at("default").value))
	}
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Path, "/") {
		return ""
	}
	return strings.TrimSuffix(parsed.EscapedPath(), "/")
}

func readOperation(method, path string, item, op node) *Operation {
	o := &Operation{Method: method, Path: path, About: op.at("summary").text() + " . " + op.at("operationId").text(), responses: op.at("responses")}
	for _, p := range slices.Concat(op.at("parameters").items(), item.at("parameters").items()) {
		next := Parameter{Name: p.at("name").text(), In: p.at("in").text(), Required: p.at("required").value == true, Schema: Schema{p.at("schema"), p}}
		if next.Schema.value == nil {
			next.Schema.node = p // Swagger has the type beside the name
		}
		switch {
		case next.In == "body":
			o.BodyType, o.Body = "application/json", next.Schema
		case !slices.ContainsFunc(o.Parameters, func(known Parameter) bool { return known.Name == next.Name && known.In == next.In }):
			o.Parameters = append(o.Parameters, next)
		}
	}
	content := op.at("requestBody").at("content")
	for _, media := range content.keys() {
		if !IsJSON(o.BodyType) {
			o.BodyType, o.Body = media, Schema{content.at(media).at("schema"), content.at(media)}
		}
	}
	return o
}

// IsJSON reports whether a media type is JSON or built on it.
func IsJSON(media string) bool {
	media, _, _ = strings.Cut(strings.ToLower(media), ";")
	return strings.HasSuffix(strings.TrimSpace(media), "json")
}
