package provider

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

type anthropicAPI struct {
	messages anthropic.MessageService
	model    string
}

func newAnthropic(settings Settings) Provider {
	// The SDK adds /v1 itself, and configs are written both ways.
	base := strings.TrimSuffix(strings.TrimSuffix(settings.BaseURL, "/"), "/v1")
	options := []option.RequestOption{option.WithBaseURL(base), option.WithMaxRetries(0)}
	if settings.Key != "" {
		options = append(options, option.WithAPIKey(settings.Key))
	}
	for name, value := range settings.Headers {
		options = append(options, option.WithHeader(name, value))
	}
	return &anthropicAPI{anthropic.NewMessageService(options...), settings.Model}
}

func (a *anthropicAPI) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	var blocks []anthropic.ContentBlockParamUnion
	if prompt.Image != nil {
		blocks = append(blocks, anthropic.NewImageBlockBase64("image/png", base64.StdEncoding.EncodeToString(prompt.Image)))
	}
	var response *http.Response
	reply, err := a.messages.New(ctx, anthropic.MessageNewParams{
		Model: a.model, MaxTokens: maxOutputTokens,
		System:   []anthropic.TextBlockParam{{Text: prompt.System}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(append(blocks, anthropic.NewTextBlock(prompt.User))...)},
	}, option.WithResponseInto(&response))
	if err != nil {
		return Completion{}, classify(response, err)
	}
	if reply == nil {
		return Completion{}, &Unavailable{Err: errors.New("the reply is empty")}
	}
	used := reply.Usage
	completion := Completion{InputTokens: int(used.InputTokens + used.CacheReadInputTokens + used.CacheCreationInputTokens), OutputTokens: int(used.OutputTokens)}
	for _, block := range reply.Content {
		completion.Text += block.Text
	}
	return completion, nil
}
