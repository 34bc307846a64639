package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/secrets"
)

// Reply is a tool's answer.
type Reply struct {
	// JSON is an object, masked.
	JSON json.RawMessage
	// PNG is a screenshot with secrets blacked out, or nil.
	PNG []byte
	// Code is the exit code that the same outcome has on the command line.
	Code int
	// failed means that the tool did not do what was asked.
	failed bool
}

// call is one call's setting, and what a tool adds to its answer.
type call struct {
	*Server
	*ops.Workspace
	reply Reply
}

// fail marks an answer that explains itself as a failure.
func (c *call) fail(code int) { c.reply.Code, c.reply.failed = code, true }

type effect int

const (
	reads effect = iota
	// adds changes something, and can lose nothing.
	adds
	// changes can replace a file, or do whatever the app can.
	changes
)

type tool struct {
	name, description string
	effect            effect
	schema            *jsonschema.Schema
	run               func(context.Context, *call, json.RawMessage) (any, error)
}

// define makes a tool whose schema is that of its arguments' type.
func define[In, Out any](name string, effect effect, run func(*call, context.Context, In) (Out, error), description string) tool {
	schema := schemaFor[In]()
	return tool{name, description, effect, schema, func(ctx context.Context, c *call, raw json.RawMessage) (any, error) {
		var in In
		if err := decodeArguments(raw, schema, &in); err != nil {
			return nil, fault.Refused("%s: %w", name, err).Remedy("It takes %s.", argumentList(schema))
		}
		out, err := run(c, ctx, in)
		return secrets.Masked(c.Secrets.Masker(), out), err
	}}
}

func (t tool) described() *sdk.Tool {
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == changes)}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: t.schema, Annotations: hints}
}

// Tools describes the tools, as tools/list does.
func Tools() (described []*sdk.Tool) {
	for _, t := range tools() {
		described = append(described, t.described())
	}
	return described
}

// Call runs a tool on the project as its files are now. Every answer, and every error, leaves through here.
func (s *Server) Call(ctx context.Context, name string, arguments json.RawMessage) Reply {
	at := slices.IndexFunc(tools(), func(t tool) bool { return t.name == name })
	if at < 0 {
		return refusal(nil, fault.Refused("there is no tool %q", name).Remedy("`tapfarm fn` lists them."))
	}
	workspace, err := s.service.Workspace()
	if err != nil {
		return refusal(nil, err)
	}
	c := &call{Server: s, Workspace: workspace}
	var out any
	err = fault.Guard(func() (err error) { out, err = tools()[at].run(ctx, c, arguments); return err })
	if err != nil {
		return refusal(workspace.Secrets.Masker(), err)
	}
	c.reply.JSON = encode(out)
	return c.reply
}

// CallWith is Call with the arguments in a stream.
func (s *Server) CallWith(ctx context.Context, name string, arguments io.Reader) Reply {
	data, err := io.ReadAll(io.LimitReader(arguments, maxMessageBytes+1))
	if err != nil || len(data) > maxMessageBytes {
		return refusal(nil, fault.Refused("the arguments cannot be read, or are over %d MB", maxMessageBytes>>20))
	}
	return s.Call(ctx, name, data)
}

func refusal(masker *secrets.Masker, err error) Reply {
	var hints []string
	for _, each := range fault.Split(err) {
		if hint := fault.Hint(each); hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return Reply{Code: fault.Code(err), failed: true, JSON: encode(struct {
		Error string `json:"error"`
		Hint  string `json:"hint,omitempty"`
	}{masker.Mask(err.Error()), masker.Mask(strings.Join(hints, "\n"))})}
}

func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // answers are plain data
	return bytes.TrimSpace(out.Bytes())
}

func (r Reply) result() *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: r.failed, StructuredContent: r.JSON, Content: []sdk.Content{&sdk.TextContent{Text: string(r.JSON)}}}
	if r.PNG != nil {
		result.Content = append(result.Content, &sdk.ImageContent{MIMEType: "image/png", Data: r.PNG})
	}
	return result
}
