package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"tapfarm/internal/base/proc"
)

// program is a provider that runs once for each prompt, in an empty folder, with the prompt on standard input.
type program struct {
	command func(Prompt) (argv []string, input []byte, err error)
	// env is added to the environment.
	env  []string
	read func(output []byte) (Completion, error)
}

func (p program) Complete(ctx context.Context, prompt Prompt) (Completion, error) {
	argv, input, err := p.command(prompt)
	if err != nil {
		return Completion{}, err
	}
	dir, err := os.MkdirTemp("", "tapfarm-model-")
	if err != nil {
		return Completion{}, err
	}
	defer os.RemoveAll(dir)
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(input)
	cmd.Env = append(cmd.Environ(), p.env...)
	output, failure := proc.Output(cmd)
	if failure != nil && len(bytes.TrimSpace(output)) == 0 {
		return Completion{}, failure
	}
	completion, err := p.read(output) // a program that fails says why in its output
	return completion, cmp.Or(err, failure)
}

func withModel(argv []string, model string) []string {
	if model == "" {
		return argv
	}
	return append(argv, "--model="+model)
}

func newClaude(settings Settings) Provider {
	return program{
		command: func(prompt Prompt) ([]string, []byte, error) {
			argv := []string{
				"claude", "--print", "--output-format", "json", "--tools", "", "--strict-mcp-config",
				"--settings", `{"disableAllHooks":true}`, "--no-session-persistence", "--system-prompt", prompt.System,
			}
			return withModel(argv, settings.Model), []byte(prompt.User), nil
		},
		env: []string{
			"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or "@path" in an app's text would attach that file, tools or no tools
			"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1",  // the user's notes on coding are no part of a test
			"ANTHROPIC_API_KEY=",                // with --print, a key is billed in place of the login
		},
		read: readClaudeResult,
	}
}

func readClaudeResult(output []byte) (Completion, error) {
	// With the user's verbose setting on, the result is the last of a list of messages.
	var messages []json.RawMessage
	if json.Unmarshal(output, &messages) == nil && len(messages) > 0 {
		output = messages[len(messages)-1]
	}
	var reply struct {
		Result  string
		Errors  []string
		IsError bool `json:"is_error"`
		Status  int  `json:"api_error_status"`
		Usage   anthropicUsage
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return Completion{}, fmt.Errorf("claude did not print JSON: %w", err)
	}
	said := "claude: " + cmp.Or(reply.Result, strings.Join(reply.Errors, "; "))
	switch {
	case !reply.IsError:
		return reply.Usage.completion(reply.Result), nil
	case reply.Status == 0:
		return Completion{}, &Unavailable{Err: errors.New(said)}
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return Completion{}, errors.New(said) // it says how to log in
	}
	return Completion{}, classify(statusError{reply.Status, said}, 0)
}

func newCodex(settings Settings) Provider {
	return program{
		command: func(prompt Prompt) ([]string, []byte, error) {
			argv := []string{
				"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only",
				"--config", `web_search="disabled"`,
			}
			// codex has no one switch for its tools. The read-only sandbox stands behind this list.
			for _, tool := range []string{"shell_tool", "unified_exec", "view_image", "apps", "plugins", "browser_use", "computer_use", "multi_agent", "hooks"} {
				argv = append(argv, "--config", "features."+tool+"=false")
			}
			return append(withModel(argv, settings.Model), "-"), []byte(prompt.System + "\n\n" + prompt.User), nil
		},
		read: readCodexEvents,
	}
}

func readCodexEvents(output []byte) (completion Completion, err error) {
	for line := range bytes.Lines(output) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct {
				InputTokens  int `json:"input_tokens"`
				OutputTokens int `json:"output_tokens"`
			}
		}
		switch _ = json.Unmarshal(line, &event); { // a line that is no event has no type
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			completion.Text = event.Item.Text
		case event.Type == "turn.completed":
			completion.InputTokens, completion.OutputTokens = event.Usage.InputTokens, event.Usage.OutputTokens
			return completion, nil
		case event.Type == "turn.failed":
			return completion, &Unavailable{Err: errors.New("codex: " + event.Error.Message)}
		}
	}
	return completion, errors.New("codex ended without an answer")
}

// pluginVersion is the format of a plugin's input and output.
const pluginVersion = 1

func newPlugin(settings Settings) Provider {
	return program{
		command: func(prompt Prompt) ([]string, []byte, error) {
			input, err := json.Marshal(struct {
				Version int    `json:"version"`
				Model   string `json:"model"`
				Prompt
			}{pluginVersion, settings.Model, prompt})
			return settings.Command, input, err
		},
		read: func(output []byte) (Completion, error) {
			var reply struct {
				Completion
				Error      string
				RetryAfter float64
			}
			switch err := json.Unmarshal(output, &reply); {
			case err != nil:
				return Completion{}, fmt.Errorf("%s did not print JSON: %w", strings.Join(settings.Command, " "), err)
			case reply.RetryAfter > 0:
				return Completion{}, &Unavailable{errors.New(cmp.Or(reply.Error, "rate limited")), inSeconds(reply.RetryAfter)}
			case reply.Error != "":
				return Completion{}, errors.New(reply.Error)
			}
			return reply.Completion, nil
		},
	}
}
