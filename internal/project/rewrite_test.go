package project_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestRewritingChangesOnlyTheLabel(t *testing.T) {
	const head = "# Sign in first\nname: Sign in: now   # the name\nsteps:\n"
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for name, c := range map[string]struct{ steps, newClause, want string }{
		"plain":         {"  - Wait, then tap Sign in  # Sign in\n\n  - tap Sign in\n", `tap "Log on"`, "  - Wait, then tap \"Log on\"  # Sign in\n\n  - tap Sign in\n"},
		"double quoted": {"  - \"tap Sign in\"\n", `tap "Log on"`, "  - \"tap \\\"Log on\\\"\"\n"},
		"single quoted": {"  - 'tap Sign in'\n", `tap "Let's go"`, "  - 'tap \"Let''s go\"'\n"},
		"folded":        {"  - step: >\n      Check Sign in, tap Sign\n      in\n    timeout: 5s\n", `tap "Log on"`, "  - step: >\n      Check Sign in, tap \"Log on\"\n    timeout: 5s\n"},
		"a colon":       {"  - tap Sign in\n  - Verify Total: 5: due\n", `tap "Next: pay"`, "  - tap \"Next: pay\"\n  - Verify Total: 5: due\n"},
	} {
		for _, save := range []func(string) string{strings.Clone, utf16, strings.NewReplacer("\n", "\r\n").Replace, func(text string) string { return "\uFEFF" + text }} {
			p := files{"a.yaml": save(head + c.steps)}.load(t)
			tests, err := p.LoadTest("a.yaml")
			check(t, err)
			err = p.RewriteStep(tests[0].Steps[0], "tap Sign in", c.newClause)
			if got, _ := os.ReadFile(tests[0].Path); err != nil || string(got) != save(head+c.want) {
				t.Errorf("%s: %v\n%q", name, err, got)
			}
		}
	}
}
