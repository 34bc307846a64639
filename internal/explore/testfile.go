package explore

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

const freshValue = `Set the variable UNIQUE to {{runJS:"Date.now().toString(36)"}}`

// testSteps is a whole test: the way, then what closes it.
func testSteps(way []string, s *oracle.Fault, platform screen.Platform) (steps []project.Step) {
	token := wording.Unique
	if platform != screen.Web {
		token = wording.NewToken() // a phone runs no script
	} else if slices.ContainsFunc(way, func(step string) bool { return wording.WithUnique(step, "") != step }) {
		steps = append(steps, project.Step{Text: freshValue})
	}
	for _, text := range way {
		steps = append(steps, project.Step{Text: wording.WithUnique(text, token)})
	}
	if s.Check == nil && s.Ending != "" {
		steps = append(steps, project.Step{Text: wording.WithUnique(s.Ending, token)})
	}
	for _, step := range s.Check {
		step.Text = wording.WithUnique(step.Text, token)
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		steps = append(steps, project.Step{Text: wording.Settle})
	}
	return steps
}

// testFile is a test as YAML, under a comment.
func testFile(name, comment, target string, steps []project.Step) ([]byte, error) {
	file := yaml.MapSlice{{Key: "name", Value: name}}
	if target != "" {
		file = append(file, yaml.MapItem{Key: "target", Value: target})
	}
	var items []any
	for _, step := range steps {
		switch c := step.Capture; {
		case step.Request != nil:
			items = append(items, map[string]any{"request": requestKeys(step.Request)})
		case c != nil:
			capture := yaml.MapSlice{{Key: "variable", Value: c.Variable}, {Key: "method", Value: c.Method}, {Key: "pattern", Value: c.Pattern}}
			items = append(items, yaml.MapSlice{{Key: "step", Value: step.Text}, {Key: "capture", Value: capture}})
		default:
			items = append(items, step.Text)
		}
	}
	file = append(file, yaml.MapItem{Key: "tags", Value: []string{"explored"}}, yaml.MapItem{Key: "steps", Value: items})
	body, err := yaml.MarshalWithOptions(file, yaml.IndentSequence(true), yaml.UseSingleQuote(true))
	return append([]byte("# "+strings.Join(strings.Fields(comment), " ")+"\n"), body...), err
}

func requestKeys(r *project.Request) yaml.MapSlice {
	keys := yaml.MapSlice{{Key: "method", Value: r.Method}, {Key: "url", Value: r.URL}}
	add := func(key string, value any, present bool) {
		if present {
			keys = append(keys, yaml.MapItem{Key: key, Value: value})
		}
	}
	add("headers", r.Headers, len(r.Headers) > 0)
	add("body", r.Body, r.Body != "")
	add("json", r.JSON, r.JSON != nil)
	add("expect", map[string]int{"status": r.Expect.Status}, r.Expect.Status != 0)
	add("capture", r.Capture, len(r.Capture) > 0)
	return keys
}
