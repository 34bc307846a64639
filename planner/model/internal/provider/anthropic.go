package provider

import (
	"context"
	"errors"
	"net/http"
)

// anthropicVersion is the version of the Messages API that the request and the reply follow.
const anthropicVersion = "2026-10-21"

type anthropicAPI struct {
	server server
	model  string
}

func newAnthropic(settings Settings) Provider {
	return anthropicAPI{newServer(settings, "/v1/messages", http.Header{"Anthropic-Version": {anthropicVersion}}), settings.Model}
}

// anthropicUsage counts the cached parts of a prompt apart from the rest.
type anthropicUsage struct {
	Input        int `json:"input_tokens"`
	CacheRead    int `json:"cache_read_input_tokens"`
	CacheWritten int `json:"cache_creation_input_tokens"`
	Output       int `json:"output_tokens"`
}

func (u anthropicUsage) completion(text string) Completion {
	return Completion{text, u.Input + u.CacheRead + u.CacheWritten, u.Output}
}

func (a anthropicAPI) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	var content []object
	if prompt.Image != nil {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": prompt.Image}})
	}
	request := object{
		"model": a.model, "max_tokens": prompt.MaxTokens,
		"system":   []object{{"type": "text", "text": prompt.System}},
		"messages": []object{{"role": "user", "content": append(content, object{"type": "text", "text": prompt.User})}},
	}
	var reply struct {
		Content    []struct{ Text string }
		StopReason string `json:"stop_reason"`
		Usage      anthropicUsage
	}
	if err := a.server.post(ctx, request, &reply); err != nil {
		return Completion{}, err
	}
	if reply.Content == nil {
		return Completion{}, &Unavailable{Err: errors.New("the reply has no content")}
	}
	completion := reply.Usage.completion("")
	for _, block := range reply.Content {
		completion.Text += block.Text
	}
	return completion, cutOff(reply.StopReason == "max_tokens")
}
