package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRewritingChangesOnlyTheLabel(t *testing.T) {
	const head = "# Sign in first\nname: Sign in   # the name\nsteps:\n"
	for name, c := range map[string]struct{ steps, newClause, want string }{
		"plain":          {"  - Wait, then tap Sign in  # Sign in\n\n  - tap Sign in\n", `tap "Log on"`, "  - Wait, then tap \"Log on\"  # Sign in\n\n  - tap Sign in\n"},
		"double quoted":  {"  - \"tap Sign in\"\n", `tap "Log on"`, "  - \"tap \\\"Log on\\\"\"\n"},
		"single quoted":  {"  - 'tap Sign in'\n", `tap "Let's go"`, "  - 'tap \"Let''s go\"'\n"},
		"folded":         {"  - step: >\n      Check Sign in, tap Sign\n      in\n    timeout: 5s\n", `tap "Log on"`, "  - step: >\n      Check Sign in, tap \"Log on\"\n    timeout: 5s\n"},
		"CRLF":           {"  - tap Sign in\r\n  - Done\r\n", `tap "Log on"`, "  - tap \"Log on\"\r\n  - Done\r\n"},
		"would be a map": {"  - tap Sign in\n", `tap "Next: pay"`, ""},
		"edited since":   {"  - tap Help\n  - tap Sign in\n", `tap "Log on"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.yaml")
			if err := os.WriteFile(path, []byte(head+c.steps), 0o644); err != nil {
				t.Fatal(err)
			}
			done, err := rewriteStep(path, 4, "tap Sign in", c.newClause)
			if err != nil || done != (c.want != "") {
				t.Fatalf("got %v, %v", done, err)
			}
			if !done {
				c.want = c.steps
			}
			if got, _ := os.ReadFile(path); string(got) != head+c.want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}
