package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// server speaks OpenAI's and Anthropic's formats, and gives each of its replies in turn, then the last for ever.
type server struct {
	URL string

	mu       sync.Mutex
	requests []request
}

type request struct {
	path, body string
	header     http.Header
	at         time.Time
}

type reply func(w http.ResponseWriter, path string)

func says(text string) reply {
	quoted, _ := json.Marshal(text)
	return func(w http.ResponseWriter, path string) {
		if strings.HasSuffix(path, "/messages") {
			fmt.Fprintf(w, `{"type":"message","content":[{"type":"text","text":%s}],"usage":{"input_tokens":70,"output_tokens":30}}`, quoted)
		} else {
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}],"usage":{"prompt_tokens":70,"completion_tokens":30}}`, quoted)
		}
	}
}

func refuses(status int, retryAfter, body string) reply {
	return func(w http.ResponseWriter, _ string) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func serve(t *testing.T, replies ...reply) *server {
	s := &server{}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, request{r.URL.Path, string(body), r.Header, time.Now()})
		w.Header().Set("Content-Type", "application/json")
		replies[min(len(s.requests), len(replies))-1](w, r.URL.Path)
	}))
	t.Cleanup(listening.Close)
	s.URL = listening.URL
	return s
}

func (s *server) seen() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *server) endpoint() Endpoint {
	return Endpoint{Name: "local", Provider: "openai-compatible", Model: "m", BaseURL: s.URL + "/v1"}
}

func clientOf(servers ...*server) Options {
	var options Options
	for _, s := range servers {
		options.Endpoints = append(options.Endpoints, s.endpoint())
	}
	return options
}

func ask(t *testing.T, client *Client) string {
	t.Helper()
	completion, err := client.Complete(t.Context(), Prompt{System: "s", User: "u"})
	if err != nil {
		return "error: " + err.Error()
	}
	return completion.Text
}

func TestWire(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("ANTHROPIC_API_KEY", "")
	for provider, want := range map[string]struct{ path, header, value, image string }{
		"openai-compatible":    {"/v1/chat/completions", "Authorization", "Bearer k1", `"url":"data:image/png;base64,cG5n"`},
		"anthropic-compatible": {"/v1/messages", "Authorization", "Bearer k1", `"data":"cG5n"`},
	} {
		s := serve(t, says("hello"))
		endpoint := Endpoint{Provider: provider, Model: "m", BaseURL: s.URL + "/v1", Vision: true, Headers: map[string]string{"X-Team": "qa"}}
		client := New(Options{
			Endpoints: []Endpoint{endpoint}, Keys: map[string]string{s.URL: "k1"},
			Mask: func(text string) string { return strings.ReplaceAll(text, "hunter2", "[secret:PW]") },
		})
		got, err := client.Complete(t.Context(), Prompt{System: "rules", User: "type hunter2", Image: []byte("png")})
		if err != nil || got != (Completion{Text: "hello", InputTokens: 70, OutputTokens: 30}) {
			t.Fatalf("%s: %+v, %v", provider, got, err)
		}
		sent := s.seen()[0]
		if sent.path != want.path || sent.header.Get(want.header) != want.value || sent.header.Get("X-Team") != "qa" {
			t.Errorf("%s: %s %v", provider, sent.path, sent.header)
		}
		if provider == "anthropic-compatible" && sent.header.Get("Anthropic-Version") == "" {
			t.Error("Anthropic's API requires a version")
		}
		for _, part := range []string{want.image, `"model":"m"`, `"max_tokens":1024`, "rules", "type [secret:PW]"} {
			if !strings.Contains(sent.body, part) {
				t.Errorf("%s: no %s in %s", provider, part, sent.body)
			}
		}
	}
}

func TestKeyGoesOnlyToItsOwnServer(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "k")
	t.Setenv("GROQ_API_KEY", "g")
	t.Setenv("TEAM_KEY", "team")
	saved := map[string]string{"https://saved.example": "s"}
	for _, c := range []struct {
		Endpoint
		want string
	}{
		{Endpoint{Provider: "openai"}, "k"},
		{Endpoint{Provider: "openai-compatible", BaseURL: "https://api.groq.com/openai/v1"}, "g"},
		{Endpoint{Provider: "openai-compatible", BaseURL: "http://127.0.0.1:8080/v1"}, "k"},
		{Endpoint{Provider: "openai", BaseURL: "https://other.example/v1"}, ""},
		{Endpoint{Provider: "openai", BaseURL: "https://api.openai.com@other.example/v1"}, ""},
		{Endpoint{Provider: "openai-compatible", BaseURL: "https://other.example", KeyVariable: "TEAM_KEY"}, "team"},
		{Endpoint{Provider: "openai-compatible", BaseURL: "https://Saved.example/v1"}, "s"},
	} {
		if got, _ := c.Key(saved); got != c.want {
			t.Errorf("%s %s: key %q, want %q", c.Provider, c.BaseURL, got, c.want)
		}
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	s := serve(t, refuses(429, "1", `[{"error":{"message":"slow down"}}]`), says("ok"))
	if got := ask(t, New(clientOf(s))); got != "ok" {
		t.Fatal(got)
	}
	if sent := s.seen(); sent[1].at.Sub(sent[0].at) < time.Second {
		t.Error("asked again before Retry-After had passed")
	}
}

func TestFallbackTakesOverWhileTheFirstCools(t *testing.T) {
	first, second := serve(t, refuses(429, "3600", "{}")), serve(t, says("second"))
	client := New(clientOf(first, second))
	if got := ask(t, client) + ask(t, client); got != "secondsecond" || len(first.seen()) != 1 {
		t.Errorf("%s, after %d requests to the first", got, len(first.seen()))
	}
	if got := ask(t, New(clientOf(first))); !strings.Contains(got, "rate-limited for another 1h0m0s") {
		t.Error(got)
	}
}

func TestRoundRobinAndBudget(t *testing.T) {
	options := clientOf(serve(t, says("a")), serve(t, says("b")))
	options.RoundRobin, options.Budget = true, &Budget{Tokens: 250}
	client := New(options)
	if got := ask(t, client) + ask(t, client) + ask(t, client); got != "aba" {
		t.Error(got)
	}
	if got := ask(t, client); !strings.Contains(got, "budget of 250 tokens is spent") {
		t.Error(got)
	}
}

func TestLastingFailuresAreNotRetriedAndShowNoKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-private")
	for status, want := range map[int]string{401: "the key was refused", 404: "404"} {
		s := serve(t, refuses(status, "", `{"error":{"message":"bad sk-private"}}`))
		if got := ask(t, New(clientOf(s))); !strings.Contains(got, want) || strings.Contains(got, "sk-private") || len(s.seen()) != 1 {
			t.Errorf("%s, after %d requests", got, len(s.seen()))
		}
	}
}

func TestServerWithoutSchemasIsAskedWithout(t *testing.T) {
	s := serve(t, refuses(400, "", `{"error":{"message":"response_format"}}`), says("{}"))
	if _, err := New(clientOf(s)).Complete(t.Context(), Prompt{Schema: replySchema()}); err != nil {
		t.Fatal(err)
	}
	if sent := s.seen(); !strings.Contains(sent[0].body, "json_schema") || strings.Contains(sent[1].body, "response_format") {
		t.Errorf("%s\n%s", sent[0].body, sent[1].body)
	}
}

func TestModelThatStaysDownGivesItsLastFailure(t *testing.T) {
	s := serve(t, refuses(503, "0.001", "overloaded"))
	if got := ask(t, New(clientOf(s))); got != "error: local: 503 Service Unavailable: overloaded" || len(s.seen()) != triesEach {
		t.Errorf("%s, after %d requests", got, len(s.seen()))
	}
}

func TestPromptTooLargeForOneModelGoesToTheNext(t *testing.T) {
	small, large := serve(t, refuses(413, "", "too large"), says("small")), serve(t, says("large"))
	client := New(clientOf(small, large))
	if got := ask(t, client) + " " + ask(t, client); got != "large small" {
		t.Error(got)
	}
}

func TestModelThatReasonsFirstIsAllowedMoreTokens(t *testing.T) {
	cutOff := refuses(200, "", `{"choices":[{"finish_reason":"length","message":{"content":""}}],"usage":{"prompt_tokens":70,"completion_tokens":1024}}`)
	s := serve(t, cutOff, says("ok"))
	client := New(clientOf(s))
	if got, err := client.Complete(t.Context(), Prompt{}); err != nil || got != (Completion{Text: "ok", InputTokens: 140, OutputTokens: 1054}) {
		t.Fatalf("%+v, %v", got, err)
	}
	ask(t, client)
	for i, want := range []string{`"max_tokens":1024`, `"max_tokens":4096`, `"max_tokens":4096`} {
		if body := s.seen()[i].body; !strings.Contains(body, want) {
			t.Errorf("request %d: no %s in %s", i, want, body)
		}
	}
}

func TestOllamaIsForbiddenToCutAPrompt(t *testing.T) {
	ollama := func(s *server) *Client {
		return New(Options{Endpoints: []Endpoint{{Provider: "ollama", Model: "m", BaseURL: s.URL + "/v1"}}})
	}
	s := serve(t, refuses(200, "", `{"message":{"role":"assistant","content":"ok"},"done_reason":"stop","prompt_eval_count":70,"eval_count":30}`))
	got, err := ollama(s).Complete(t.Context(), Prompt{User: strings.Repeat("x", 16<<10)})
	if err != nil || got != (Completion{Text: "ok", InputTokens: 70, OutputTokens: 30}) {
		t.Fatalf("%+v, %v", got, err)
	}
	if sent := s.seen()[0]; sent.path != "/api/chat" || !strings.Contains(sent.body, `"truncate":false`) || !strings.Contains(sent.body, `"num_ctx":16384`) {
		t.Errorf("%s %s", sent.path, strings.ReplaceAll(sent.body, "xx", ""))
	}
	proxy := serve(t, refuses(404, "", "no such route"), says("proxied"))
	if got := ask(t, ollama(proxy)); got != "proxied" || proxy.seen()[1].path != "/v1/chat/completions" {
		t.Error(got)
	}
}

func TestRedirectToAnotherServerIsNotFollowed(t *testing.T) {
	other := serve(t, says("other"))
	s := serve(t, func(w http.ResponseWriter, path string) {
		w.Header().Set("Location", other.URL+path)
		w.WriteHeader(http.StatusTemporaryRedirect)
	})
	if got := ask(t, New(clientOf(s))); !strings.Contains(got, "307") || len(other.seen()) > 0 {
		t.Errorf("%s, after %d requests to the other", got, len(other.seen()))
	}
}
