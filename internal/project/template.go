package project

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

// TemplateKind is the word before a template's colon.
type TemplateKind string

// The kinds of template.
const (
	Env     TemplateKind = "env"
	Secret  TemplateKind = "secret"
	TOTP    TemplateKind = "totp"
	RunHook TemplateKind = "runHook"
	RunJS   TemplateKind = "runJS"
	Random  TemplateKind = "random"
	Date    TemplateKind = "date"
	param   TemplateKind = "param" // filled in at load
)

// Template is one {{kind:name}} in a text.
type Template struct {
	Kind TemplateKind
	// Name is the variable, the secret, the hook's id, the script, or what to make up.
	Name    string
	Written string
}

// IsMadeUp reports whether it is a {{random:…}} or a {{date:…}}.
func (t Template) IsMadeUp() bool { return t.Kind == Random || t.Kind == Date }

var variableName = regexp.MustCompile(`^[\w.-]+$`)

var templatePattern = regexp.MustCompile(`(?s)\{\{\s*(?:` +
	`(env|secret|totp|param|runHook)\s*:\s*([\w.-]+)\s*\}\}|` +
	`(runHook|runJS)\s*:\s*(?:"(.*?)"\s*\}\}|'(.*?)'\s*\}\}|[“‘](.*?)[”’]\s*\}\})|` +
	`(random|date)\s*:\s*([^{}]*?)\s*\}\})`)

func templateOf(parts []string) Template {
	return Template{Kind: TemplateKind(parts[1] + parts[3] + parts[7]), Name: cmp.Or(parts[2], parts[4], parts[5], parts[6], parts[8]), Written: parts[0]}
}

// Templates lists those in text, in order.
func Templates(text string) []Template {
	var found []Template
	for _, parts := range templatePattern.FindAllStringSubmatch(text, -1) {
		found = append(found, templateOf(parts))
	}
	return found
}

// Replace puts with's answer in place of each template, in order, and stops at
// the first error. Answer Template.Written to keep one. Answers are not searched again.
func Replace(text string, with func(Template) (string, error)) (_ string, err error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	text = templatePattern.ReplaceAllStringFunc(text, func(written string) (value string) {
		if err == nil {
			value, err = with(templateOf(templatePattern.FindStringSubmatch(written)))
		}
		return value
	})
	return text, err
}

// Expand fills in {{env:NAME}} and leaves the other templates. An unset variable is an error.
func Expand(text string, variables map[string]string) (string, error) {
	return Replace(text, func(t Template) (string, error) {
		if t.Kind != Env {
			return t.Written, nil
		}
		value, set := variables[t.Name]
		if !set {
			return "", unsetVariable(t.Name, variables)
		}
		return value, nil
	})
}

func unsetVariable(name string, variables map[string]string) error {
	for _, other := range slices.Sorted(maps.Keys(variables)) {
		if strings.EqualFold(name, other) {
			return fault.Refused("variable %s is not set, but %s is", name, other).Remedy("Letter case counts in names: write {{env:%s}}.", other)
		}
	}
	return fault.Refused("variable %s is not set", name).Remedy("Add it to .env, or pass --var %s=VALUE.", name)
}
