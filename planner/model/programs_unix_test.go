//go:build unix

package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// standIn puts a program on a PATH that holds nothing else, and returns the file that it records its call in.
func standIn(t *testing.T, name, output string) (record string) {
	dir := t.TempDir()
	record = filepath.Join(dir, "call")
	script := "#!/bin/sh\n{ printf '[%s]' \"$@\"; /bin/cat; } > '" + record + "'\n/bin/cat <<'END'\n" + output + "\nEND\n"
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return record
}

func TestPrograms(t *testing.T) {
	for _, c := range []struct {
		endpoint        Endpoint
		program, output string
		call            []string
	}{
		{
			Endpoint{Provider: "anthropic-subscription", Model: "m"}, "claude",
			`{"type":"result","is_error":false,"result":"hello","usage":{"input_tokens":7,"output_tokens":3}}`,
			[]string{"[--print]", "[--tools][]", "[--strict-mcp-config]", "[--model=m]the $(question)"},
		},
		{
			Endpoint{Provider: "openai-subscription"}, "codex",
			`{"type":"item.completed","item":{"type":"reasoning","text":"hm"}}` + "\n" +
				`{"type":"item.completed","item":{"type":"agent_message","text":"hello"}}` + "\n" +
				`{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":3}}`,
			[]string{"[exec]", "[--sandbox][read-only]", "[features.shell_tool=false]", "[-]rules\n\nthe $(question)"},
		},
		{
			Endpoint{Provider: "plugin", Model: "m", Command: []string{"mine", "--fast"}}, "mine",
			`{"text":"hello","inputTokens":7,"outputTokens":3}`,
			[]string{`[--fast]{"version":1,"model":"m","system":"rules","user":"the $(question)"}`},
		},
	} {
		t.Run(c.program, func(t *testing.T) {
			record := standIn(t, c.program, c.output)
			got, err := New(Options{Endpoints: []Endpoint{c.endpoint}}).Complete(t.Context(), Prompt{System: "rules", User: "the $(question)"})
			if err != nil || got != (Completion{Text: "hello", InputTokens: 7, OutputTokens: 3}) {
				t.Fatalf("%+v, %v", got, err)
			}
			call, _ := os.ReadFile(record)
			for _, part := range c.call {
				if !strings.Contains(string(call), part) {
					t.Errorf("no %q in %s", part, call)
				}
			}
		})
	}
}

func TestPluginSaysWhyItFailed(t *testing.T) {
	standIn(t, "mine", `{"error":"not signed in"}`)
	if got := ask(t, New(Options{Endpoints: []Endpoint{{Name: "own", Command: []string{"mine"}}}})); got != "error: own: not signed in" {
		t.Error(got)
	}
}
