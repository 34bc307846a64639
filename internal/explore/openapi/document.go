// Package openapi reads an API's description: OpenAPI 3.0 or 3.1, or Swagger 2.0, as JSON or YAML.
package openapi

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"tapfarm/internal/base/textfile"
)

const maxBytes = 8 << 20

// Document is one description.
type Document struct {
	// BasePath is the path of its first server, whose host is never used.
	BasePath string
	// Operations are ordered by path.
	Operations []*Operation

	// root is the whole document as JSON Schema of that draft.
	root     map[string]any
	draft    *jsonschema.Draft
	compiled map[*openapi3.SchemaRef]*jsonschema.Schema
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
	responses *openapi3.Responses
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Parameter is a value in the path, the query or a header.
type Parameter struct {
	Name, In string
	Required bool
	Schema   Schema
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
	spec, err := read(data)
	if err != nil {
		return nil, err
	}
	d := &Document{BasePath: basePath(spec.Servers), draft: jsonschema.Draft4, compiled: map[*openapi3.SchemaRef]*jsonschema.Schema{}}
	if spec.IsOpenAPI31OrLater() {
		d.draft = jsonschema.Draft2020
	}
	if d.root, err = asJSONSchema(spec); err != nil {
		return nil, err
	}
	paths := spec.Paths.Map()
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if op := paths[path].GetOperation(method); op != nil && strings.HasPrefix(path, "/") {
				d.Operations = append(d.Operations, readOperation(method, path, op, paths[path].Parameters))
			}
		}
	}
	if len(d.Operations) == 0 {
		return nil, errors.New("its paths have no operation")
	}
	return d, nil
}

func basePath(servers openapi3.Servers) string {
	if len(servers) == 0 {
		return ""
	}
	address := servers[0].URL
	for name, variable := range servers[0].Variables {
		address = strings.ReplaceAll(address, "{"+name+"}", variable.Default)
	}
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Path, "/") {
		return ""
	}
	return strings.TrimSuffix(parsed.EscapedPath(), "/")
}

// readOperation takes the path's parameters too, which the operation's own override.
func readOperation(method, path string, op *openapi3.Operation, shared openapi3.Parameters) *Operation {
	o := &Operation{Method: method, Path: path, About: op.Summary + " . " + op.OperationID, responses: op.Responses}
	for _, ref := range slices.Concat(op.Parameters, shared) {
		p := ref.Value
		if p != nil && p.Name != "" && !slices.ContainsFunc(o.Parameters, func(known Parameter) bool { return known.Name == p.Name && known.In == p.In }) {
			o.Parameters = append(o.Parameters, Parameter{p.Name, p.In, p.Required, newSchema(p.Schema, p.Example, p.Examples)})
		}
	}
	if op.RequestBody == nil || op.RequestBody.Value == nil {
		return o
	}
	content := op.RequestBody.Value.Content
	for _, media := range slices.Sorted(maps.Keys(content)) {
		if body := content[media]; !IsJSON(o.BodyType) {
			o.BodyType, o.Body = media, newSchema(body.Schema, body.Example, body.Examples)
		}
	}
	if o.BodyType == "*/*" { // which is also what a Swagger document without `consumes` gives
		o.BodyType = "application/json"
	}
	return o
}

// IsJSON reports whether a media type is JSON or built on it.
func IsJSON(media string) bool {
	media, _, _ = strings.Cut(strings.ToLower(media), ";")
	return strings.HasSuffix(strings.TrimSpace(media), "json")
}
