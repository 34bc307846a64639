package provider

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"
)

type openAI struct {
	client   *openai.Client
	settings Settings
	// schemaRefused is set once the server has turned down response_format, which not every model has.
	schemaRefused atomic.Bool
}

func newOpenAI(settings Settings) Provider {
	config := openai.DefaultConfig("")
	config.HTTPClient = newServer(settings, "chat/completions", http.Header{}) // it sets the URL and the key
	return &openAI{client: openai.NewClientWithConfig(config), settings: settings}
}

func (o *openAI) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	if o.schemaRefused.Load() {
		prompt.Schema = nil
	}
	completion, err := o.complete(ctx, prompt)
	if prompt.Schema != nil && hasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity) {
		prompt.Schema = nil
		// The schema was the cause only if the same prompt is taken without it.
		if completion, err = o.complete(ctx, prompt); err == nil {
			o.schemaRefused.Store(true)
		}
	}
	return completion, err
}

func (o *openAI) complete(ctx context.Context, prompt Prompt) (Completion, error) {
	request, err := o.request(prompt)
	if err != nil {
		return Completion{}, err
	}
	reply, err := o.client.CreateChatCompletion(ctx, request)
	if err = readable(err); err != nil {
		return Completion{}, err
	}
	// OpenRouter reports an upstream failure with status 200, in either of these ways.
	if len(reply.Choices) == 0 || reply.Choices[0].FinishReason == "error" {
		return Completion{}, &Unavailable{Err: errors.New("the reply holds no answer")}
	}
	choice := reply.Choices[0]
	completion := Completion{choice.Message.Content, reply.Usage.PromptTokens, reply.Usage.CompletionTokens}
	for _, part := range choice.Message.MultiContent { // Mistral's reasoning models answer in parts
		completion.Text += part.Text
	}
	return completion, cutOff(choice.FinishReason == openai.FinishReasonLength)
}

// request sets no temperature: reasoning models refuse one.
func (o *openAI) request(prompt Prompt) (openai.ChatCompletionRequest, error) {
	user := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: prompt.User}
	if prompt.Image != nil {
		image := &openai.ChatMessageImageURL{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(prompt.Image)}
		user.Content, user.MultiContent = "", []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: prompt.User},
			{Type: openai.ChatMessagePartTypeImageURL, ImageURL: image},
		}
	}
	request := openai.ChatCompletionRequest{
		Model: o.settings.Model, MaxTokens: prompt.MaxTokens,
		Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: prompt.System}, user},
	}
	// OpenAI's newer models take only the new name of this limit, wherever they are served. Other servers all know the old one.
	if strings.HasPrefix(o.settings.BaseURL, openAIURL) || openai.NewReasoningValidator().Validate(request) != nil {
		request.MaxTokens, request.MaxCompletionTokens = 0, prompt.MaxTokens //nolint:staticcheck // other servers need the old name
	}
	if prompt.Schema == nil {
		return request, nil
	}
	schema, err := json.Marshal(prompt.Schema)
	request.ResponseFormat = &openai.ChatCompletionResponseFormat{
		Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
		JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: json.RawMessage(schema), Strict: true},
	}
	return request, err
}
