package project

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/internal/secrets"
)

// What is left of a template that is misspelled or not closed.
var brokenTemplate = regexp.MustCompile(`\{\{\s*(\w+)\s*:[^}]*\}*`)

// Check finds, before any device is touched, the templates in a task that could
// not be filled in. flags are --var's. sets lists the variables that a sentence
// sets, and may be nil. After a hook, any variable may be set.
func (p *Project) Check(task Task, flags map[string]string, store *secrets.Store, sets func(text string) []string) error {
	var failures []error
	for _, test := range task.Tests {
		c := checker{project: p, store: store, variables: p.Variables(test, flags)}
		c.afterHook = len(test.Setup) > 0 || task.Suite != nil && len(task.Suite.Setup) > 0
		for _, account := range p.Config.Registry.Accounts[test.Use.Account] {
			maps.Copy(c.variables, account)
		}
		for _, step := range test.Steps {
			if sets != nil && step.Request == nil {
				c.set(sets(step.Text)...) // a later clause may read what an earlier one set
			}
			if err := c.step(step); err != nil {
				failures = append(failures, fault.Refused("%s: %w", step.Place(), err))
			}
		}
	}
	for _, hook := range task.listedHooks() {
		if err := hook.checkFiles(); err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(slices.CompactFunc(failures, func(a, b error) bool { return a.Error() == b.Error() })...)
}

// UsesHooks reports whether running the task needs a sandbox.
func (u Task) UsesHooks() bool {
	inline := func(s Step) bool {
		return slices.ContainsFunc(Templates(s.Text), func(t Template) bool { return t.Kind == RunHook })
	}
	return len(u.listedHooks()) > 0 || slices.ContainsFunc(u.Tests, func(t *Test) bool { return slices.ContainsFunc(t.Steps, inline) })
}

func (u Task) listedHooks() (hooks []Hook) {
	if u.Suite != nil {
		hooks = slices.Concat(u.Suite.Setup, u.Suite.Teardown)
	}
	for _, test := range u.Tests {
		hooks = append(append(hooks, test.Setup...), test.Teardown...)
	}
	return hooks
}

type checker struct {
	project   *Project
	store     *secrets.Store
	variables map[string]string
	afterHook bool
}

func (c *checker) set(names ...string) {
	for _, name := range names {
		c.variables[name] = ""
	}
}

func (c *checker) step(step Step) error {
	texts := []string{step.Text}
	for _, condition := range step.If {
		texts = append(texts, condition.Text)
	}
	if request := step.Request; request != nil {
		whole, _ := json.Marshal([]any{request.Headers, request.Body, request.JSON, request.Expect.Fields}) // decoded from text, so it encodes
		texts = append(texts, string(whole))
		defer c.set(slices.Collect(maps.Keys(request.Capture))...)
	}
	if step.Capture != nil {
		defer c.set(step.Capture.Variable)
	}
	text := strings.Join(texts, "\n")
	c.afterHook = c.afterHook || slices.ContainsFunc(Templates(text), func(t Template) bool { return t.Kind == RunHook })
	rest, err := Replace(text, func(t Template) (string, error) { return "", c.template(t) })
	if err != nil {
		return err
	}
	if broken := brokenTemplate.FindStringSubmatch(rest); broken != nil && yamltree.Nearest(broken[1], []string{"env", "secret", "totp", "param", "runHook", "runJS"}) != "" {
		return fault.Refused("%s is not a template", broken[0]).
			Remedy(`Write {{env:NAME}}, {{secret:NAME}}, {{totp:NAME}}, {{runHook:"id"}} or {{runJS:"code"}}.`)
	}
	return nil
}

func (c *checker) template(t Template) (err error) {
	switch t.Kind {
	case Env:
		value, set := c.variables[t.Name]
		switch {
		case !set && c.store.Has(t.Name):
			return fault.Refused("%s is a secret, not a variable", t.Name).Remedy("Write {{secret:%s}}.", t.Name)
		case !set && !c.afterHook:
			return unsetVariable(t.Name, c.variables)
		case secrets.Referenced(value):
			_, err = c.store.Fill(value)
		}
	case Secret, TOTP:
		_, err = c.store.Fill(t.Written)
	case RunHook:
		var hook Hook
		if hook, err = c.project.findHook("runHook", t.Name); err == nil {
			err = hook.checkFiles()
		}
	}
	return err
}
