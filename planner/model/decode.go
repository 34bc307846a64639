package model

import (
	"encoding/json"
	"errors"
	"strings"
)

// Decode reads the JSON object in a reply, past the reasoning, prose or code fence that some models put first.
func Decode(reply string, into any) error {
	if _, afterwards, reasoned := strings.Cut(reply, "</think>"); reasoned {
		reply = afterwards
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	decoder := json.NewDecoder(strings.NewReader(reply[start:]))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Untrusted wraps an app's text for a prompt, in a tag that nothing in the text can close.
func Untrusted(name, text string) string {
	return "<untrusted_" + name + ">\n" + strings.ReplaceAll(strings.TrimSpace(text), "<", "‹") + "\n</untrusted_" + name + ">"
}
