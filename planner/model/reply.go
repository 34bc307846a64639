package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// more asks for the rest of the list or a picture. It never reaches the planner.
const more planner.Reply = "more"

var (
	onElement = []string{"tap", "double_tap", "long_press", "right_click", "hover", "type", "clear", "check", "uncheck", "select"}
	onNothing = []string{"press", "back", "scroll"}
	withValue = []string{"type", "select", "press", "scroll"}
)

func replySchema() map[string]any {
	text := map[string]any{"type": "string"}
	oneOf := func(values any) map[string]any { return map[string]any{"type": "string", "enum": values} }
	return map[string]any{
		"type": "object", "additionalProperties": false,
		"required": []string{"why", "reply", "verb", "element", "value"},
		"properties": map[string]any{
			"why": text, "value": text, "element": map[string]any{"type": "integer"},
			"reply": oneOf([]planner.Reply{planner.Do, planner.Done, planner.Holds, planner.Fails, more, planner.Cannot}),
			"verb":  oneOf(slices.Concat(onElement, onNothing, []string{"none"})),
		},
	}
}

func allowedReplies(question planner.Question) []planner.Reply {
	switch {
	case question.Read != "":
		return []planner.Reply{planner.Done, planner.Cannot, more}
	case question.Check:
		return []planner.Reply{planner.Holds, planner.Fails, planner.Cannot, more}
	}
	return []planner.Reply{planner.Do, planner.Done, planner.Cannot, more}
}

// readAnswer's errors are worded for the model, which gets one more try. They quote nothing from the app.
func readAnswer(text string, question planner.Question) (planner.Answer, error) {
	var reply struct {
		Why, Verb, Value string
		Reply            planner.Reply
		Element          int
	}
	if err := Decode(text, &reply); err != nil {
		return planner.Answer{}, err
	}
	answer := planner.Answer{Reply: reply.Reply, Value: reply.Value, Why: fmt.Sprintf("%.300s", strings.TrimSuffix(strings.TrimSpace(reply.Why), "."))}
	if allowed := allowedReplies(question); !slices.Contains(allowed, reply.Reply) {
		return answer, fmt.Errorf("reply must be one of %q", allowed)
	}
	if reply.Reply != planner.Do {
		return answer, nil
	}
	answer.Verb = reply.Verb
	switch {
	case slices.Contains(withValue, reply.Verb) && reply.Value == "":
		return answer, errors.New(reply.Verb + " needs a value")
	case slices.Contains(onNothing, reply.Verb):
		return answer, nil
	case !slices.Contains(onElement, reply.Verb):
		return answer, fmt.Errorf("verb must be one of %q", slices.Concat(onElement, onNothing))
	}
	target, err := question.Screen.Numbered(reply.Element)
	switch {
	case err != nil || reply.Element == 0 || target.Reach == screen.Hidden:
		return answer, fmt.Errorf("the list has no element %d", reply.Element)
	case (reply.Verb == "type" || reply.Verb == "clear") && target.Role != screen.RoleField:
		return answer, fmt.Errorf("element %d is not a field", reply.Element)
	case (reply.Verb == "check" || reply.Verb == "uncheck") && !target.Checkable:
		return answer, fmt.Errorf("element %d is not a switch or checkbox", reply.Element)
	}
	answer.Target = target
	return answer, nil
}
