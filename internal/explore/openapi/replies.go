package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
)

func (o *Operation) response(status int) *openapi3.ResponseRef {
	code := strconv.Itoa(status)
	return cmp.Or(o.responses.Value(code), o.responses.Value(code[:1]+"XX"), o.responses.Value(code[:1]+"xx"), o.responses.Value("default"))
}

// Documents reports whether the operation may answer with that status.
func (o *Operation) Documents(status int) bool { return o.response(status) != nil }

// replySchema is nil where the document describes no JSON.
func (o *Operation) replySchema(status int) *openapi3.SchemaRef {
	response := o.response(status)
	if response == nil || response.Value == nil {
		return nil
	}
	content := response.Value.Content
	for _, media := range slices.Sorted(maps.Keys(content)) {
		if IsJSON(media) && content[media].Schema != nil {
			return content[media].Schema
		}
	}
	return nil
}
