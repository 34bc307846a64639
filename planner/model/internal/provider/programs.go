package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"tapfarm/internal/base/proc"
)

// program is a provider that runs once for each prompt, in an empty folder, with the prompt on standard input.
type program struct {
	command func(Prompt) (argv []string, input []byte, err error)
	read    func(output []byte) (Completion, error)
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

type programUsage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

func newClaude(settings Settings) Provider {
	return program{
		command: func(prompt Prompt) ([]string, []byte, error) {
			argv := []string{
				"claude", "--print", "--output-format", "json", "--tools", "", "--strict-mcp-config",
				"--no-session-persistence", "--system-prompt", prompt.System,
			}
			return withModel(argv, settings.Model), []byte(prompt.User), nil
		},
		read: func(output []byte) (Completion, error) {
			var reply struct {
				Result  string
				IsError bool `json:"is_error"`
				Usage   programUsage
			}
			if err := json.Unmarshal(output, &reply); err != nil {
				return Completion{}, fmt.Errorf("claude did not print JSON: %w", err)
			}
			if reply.IsError {
				return Completion{}, &Unavailable{Err: errors.New("claude: " + reply.Result)}
			}
			return Completion{reply.Result, reply.Usage.InputTokens, reply.Usage.OutputTokens}, nil
		},
	}
}

func newCodex(settings Settings) Provider {
	return program{
		command: func(prompt Prompt) ([]string, []byte, error) {
			argv := []string{
				"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only",
				"--config", `web_search="disabled"`,
			}
			// codex has no one switch for its tools. The read-only sandbox stands behind this list.
			for _, tool := range []string{"shell_tool", "unified_exec", "view_image", "apps", "plugins", "browser_use", "computer_use", "multi_agent"} {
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
			Usage programUsage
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
				return Completion{}, &Unavailable{errors.New(cmp.Or(reply.Error, "rate limited")), time.Duration(reply.RetryAfter * float64(time.Second))}
			case reply.Error != "":
				return Completion{}, errors.New(reply.Error)
			}
			return reply.Completion, nil
		},
	}
}
