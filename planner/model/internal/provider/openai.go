package provider

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

type openAI struct {
	chat     openai.ChatCompletionService
	settings Settings
	// schemaRefused is set once the server has turned down response_format, which not every model has.
	schemaRefused atomic.Bool
}

// The service is built without the SDK's client, which would add keys from the environment whatever the URL.
func newOpenAI(settings Settings) Provider {
	options := []option.RequestOption{option.WithBaseURL(settings.BaseURL), option.WithMaxRetries(0)}
	if settings.Key != "" {
		options = append(options, option.WithHeader("Authorization", "Bearer "+settings.Key))
	}
	for name, value := range settings.Headers {
		options = append(options, option.WithHeader(name, value))
	}
	return &openAI{chat: openai.NewChatCompletionService(options...), settings: settings}
}

func (o *openAI) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	if o.schemaRefused.Load() {
		prompt.Schema = nil
	}
	var response *http.Response
	reply, err := o.chat.New(ctx, o.request(prompt), option.WithResponseInto(&response))
	switch {
	case err != nil && prompt.Schema != nil && response != nil &&
		(response.StatusCode == http.StatusBadRequest || response.StatusCode == http.StatusUnprocessableEntity):
		o.schemaRefused.Store(true)
		return o.Complete(ctx, prompt)
	case err != nil:
		return Completion{}, classify(response, err)
	case reply == nil || len(reply.Choices) == 0:
		// OpenRouter reports an upstream failure with status 200.
		return Completion{}, &Unavailable{Err: errors.New("the reply has no choices")}
	}
	return Completion{reply.Choices[0].Message.Content, int(reply.Usage.PromptTokens), int(reply.Usage.CompletionTokens)}, nil
}

// request sets no temperature: reasoning models refuse one.
func (o *openAI) request(prompt Prompt) openai.ChatCompletionNewParams {
	user := openai.UserMessage(prompt.User)
	if prompt.Image != nil {
		image := openai.ChatCompletionContentPartImageImageURLParam{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(prompt.Image)}
		user = openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(prompt.User), openai.ImageContentPart(image)})
	}
	request := openai.ChatCompletionNewParams{
		Model:    o.settings.Model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(prompt.System), user},
	}
	// OpenAI's newer models take only the new name of this limit; the other servers all know the old one.
	if strings.HasPrefix(o.settings.BaseURL, openAIURL) {
		request.MaxCompletionTokens = openai.Int(maxOutputTokens)
	} else {
		request.MaxTokens = openai.Int(maxOutputTokens)
	}
	if prompt.Schema != nil {
		request.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Schema: prompt.Schema, Strict: openai.Bool(true)},
		}
	}
	return request
}
