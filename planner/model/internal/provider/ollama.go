package provider

import (
	"context"
	"errors"
	"net/http"
)

const (
	// leastContext holds a usual prompt and its reply. Ollama loads the model again whenever the size changes.
	leastContext = 8192
	// A token is about four bytes of English, and nearer two of a numbered list or another script.
	bytesPerToken = 2
	// imageTokens is about the most that a vision model makes of a phone's screenshot.
	imageTokens = 4096
)

// ollama uses Ollama's own API. Its route for OpenAI's format can neither size the context nor forbid
// truncation: it drops part of a long prompt and answers 200, so a check would be judged on half a screen.
type ollama struct {
	server server
	model  string
	// gateway is asked when the server has no such route, as behind a proxy that passes only /v1.
	gateway Provider
}

func newOllama(settings Settings) Provider {
	return ollama{newServer(settings, "/api/chat", http.Header{}), settings.Model, newOpenAI(settings)}
}

func (o ollama) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	user := object{"role": "user", "content": prompt.User}
	if prompt.Image != nil {
		user["images"] = [][]byte{prompt.Image}
	}
	request := object{
		"model": o.model, "messages": []object{{"role": "system", "content": prompt.System}, user},
		"stream": false, "truncate": false, "shift": false,
		"options": object{"num_ctx": contextFor(prompt), "num_predict": prompt.MaxTokens},
	}
	if prompt.Schema != nil {
		request["format"] = prompt.Schema
	}
	var reply struct {
		Message      *struct{ Content string }
		DoneReason   string `json:"done_reason"`
		InputTokens  int    `json:"prompt_eval_count"`
		OutputTokens int    `json:"eval_count"`
	}
	switch err := o.server.post(ctx, request, &reply); {
	case hasStatus(err, http.StatusNotFound, http.StatusMethodNotAllowed):
		return o.gateway.Complete(ctx, prompt)
	case err != nil:
		return Completion{}, err
	case reply.Message == nil:
		return Completion{}, errors.New("the reply is not Ollama's; for another server use the provider openai-compatible")
	}
	return Completion{reply.Message.Content, reply.InputTokens, reply.OutputTokens}, cutOff(reply.DoneReason == "length")
}

// contextFor is a context, in tokens, with room for the prompt and its reply.
func contextFor(prompt Prompt) int {
	needed := (len(prompt.System)+len(prompt.User))/bytesPerToken + prompt.MaxTokens
	if prompt.Image != nil {
		needed += imageTokens
	}
	size := leastContext
	for size < needed {
		size *= 2
	}
	return size
}
