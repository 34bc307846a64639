// Package provider sends one prompt to one model, over HTTP or through a program.
package provider

import "context"

// Prompt is one request.
type Prompt struct {
	System string `json:"system"`
	User   string `json:"user"`
	// Image is a PNG, or nil.
	Image []byte `json:"image,omitempty"`
	// Schema is the JSON Schema of the wanted reply, for providers that can enforce one. Nil asks for prose.
	Schema map[string]any `json:"schema,omitempty"`
	// MaxTokens limits the reply, its reasoning included. The client sets it.
	MaxTokens int `json:"-"`
}

// Completion is a model's reply, with what it cost.
type Completion struct {
	Text         string `json:"text"`
	InputTokens  int    `json:"inputTokens"`
	OutputTokens int    `json:"outputTokens"`
}

// Provider is one configured model.
type Provider interface {
	Complete(ctx context.Context, prompt Prompt) (Completion, error)
}

// Settings are what a Provider is built from.
type Settings struct {
	Model, BaseURL, Key string
	Headers             map[string]string
	Command             []string
}

// object is a JSON object in a request.
type object = map[string]any
