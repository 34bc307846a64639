package provider

// Kind is a value of a model's `provider` key.
type Kind struct {
	// BaseURL is the maker's own, and KeyVariable the environment variable that holds a key for it.
	BaseURL, KeyVariable string
	// Program marks a provider that is run, not called.
	Program bool
	Build   func(Settings) Provider
}

// Kinds are the providers, by name. Gemini, Groq, Cerebras, Mistral and OpenRouter
// each document an endpoint for OpenAI's format.
var Kinds = map[string]Kind{
	"openai":     {BaseURL: openAIURL, KeyVariable: "OPENAI_API_KEY", Build: newOpenAI},
	"anthropic":  {BaseURL: "https://api.anthropic.com", KeyVariable: "ANTHROPIC_API_KEY", Build: newAnthropic},
	"gemini":     {BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyVariable: "GEMINI_API_KEY", Build: newOpenAI},
	"groq":       {BaseURL: "https://api.groq.com/openai/v1", KeyVariable: "GROQ_API_KEY", Build: newOpenAI},
	"cerebras":   {BaseURL: "https://api.cerebras.ai/v1", KeyVariable: "CEREBRAS_API_KEY", Build: newOpenAI},
	"mistral":    {BaseURL: "https://api.mistral.ai/v1", KeyVariable: "MISTRAL_API_KEY", Build: newOpenAI},
	"openrouter": {BaseURL: "https://openrouter.ai/api/v1", KeyVariable: "OPENROUTER_API_KEY", Build: newOpenAI},
	"ollama":     {BaseURL: "http://127.0.0.1:11434/v1", Build: newOllama},

	"openai-compatible":    {KeyVariable: "OPENAI_API_KEY", Build: newOpenAI},
	"anthropic-compatible": {KeyVariable: "ANTHROPIC_API_KEY", Build: newAnthropic},

	"openai-subscription":    {Program: true, Build: newCodex},
	"anthropic-subscription": {Program: true, Build: newClaude},
	"plugin":                 {Program: true, Build: newPlugin},
}

const openAIURL = "https://api.openai.com/v1"
