package project

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/spelling"
	"tapfarm/internal/project/madeup"
	"tapfarm/internal/secrets"
)

// What is left of a template that is misspelled or not closed.
var brokenTemplate = regexp.MustCompile(`\{\{\s*(\w+)\s*:[^}]*\}*`)

// Check finds, before any device is touched, the templates in a task that could
// not be filled in. flags are --var's. sets lists the variables that a sentence
// sets, and may be nil. After a hook, any variable may be set.
// Secrets are not looked up: their uses are returned, for CheckSecrets.
func (p *Project) Check(task Task, flags map[string]string, sets func(text string) []string) (uses []SecretUse, _ error) {
	var failures []error
	for _, test := range task.Tests {
		c := checker{project: p, variables: p.Variables(test, flags)}
		c.afterHook = len(test.Setup) > 0 || task.Suite != nil && len(task.Suite.Setup) > 0
		for _, account := range p.Config.Registry.Accounts[test.Use.Account] {
			maps.Copy(c.variables, account)
		}
		for _, step := range test.Steps {
			if err := c.enterGroups(step); err != nil {
				failures = append(failures, fault.Refused("%s: %w", step.Place(), err))
			}
			if step.Fault != "" {
				continue
			}
			if sets != nil && step.Request == nil {
				c.set(sets(step.Text)...) // a later clause may read what an earlier one set
			}
			if err := c.step(step); err != nil {
				failures = append(failures, fault.Refused("%s: %w", step.Place(), err))
			}
		}
		uses = append(uses, c.uses...)
	}
	for _, hook := range task.listedHooks() {
		if err := hook.checkFiles(); err != nil {
			failures = append(failures, err)
		}
	}
	return uses, errors.Join(failures...)
}

// SecretUse is a step's use of secrets, or of a variable that nothing sets and that may be meant as one.
type SecretUse struct{ place, text, variable string }

// CheckSecrets adds to found, the faults of Check, the uses that store cannot fill in.
func CheckSecrets(found error, uses []SecretUse, store *secrets.Store) error {
	faults := slices.DeleteFunc(fault.Split(found), func(err error) bool {
		unset, ok := errors.AsType[unsetError](err)
		return ok && store.Has(unset.name) // it gets a better message below
	})
	for _, use := range uses {
		_, err := store.Fill(use.text)
		if store.Has(use.variable) {
			err = fault.Refused("%s is a secret, not a variable", use.variable).Remedy("Write {{secret:%s}}.", use.variable)
		}
		if err != nil {
			faults = append(faults, fault.Refused("%s: %w", use.place, err))
		}
	}
	return errors.Join(fault.Split(errors.Join(faults...))...)
}

// unsetError is a step's use of a variable that nothing sets.
type unsetError struct {
	error
	name string
}

func (e unsetError) Unwrap() error { return e.error }

// UsesHooks reports whether running the task needs a sandbox.
func (u Task) UsesHooks() bool {
	inline := func(s Step) bool {
		return slices.ContainsFunc(Templates(s.Text), func(t Template) bool { return t.Kind == RunHook })
	}
	return len(u.listedHooks()) > 0 || slices.ContainsFunc(u.Tests, func(t *Test) bool { return slices.ContainsFunc(t.Steps, inline) })
}

func (u Task) listedHooks() (hooks []Hook) {
	if u.Suite != nil {
		hooks = u.Suite.all()
	}
	for _, test := range u.Tests {
		hooks = append(hooks, test.all()...)
	}
	return hooks
}

type checker struct {
	project   *Project
	variables map[string]string
	afterHook bool
	uses      []SecretUse
	open      []openGroup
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
	rest, err := Replace(text, func(t Template) (string, error) { return "", c.template(t, step.Place()) })
	if err != nil {
		return err
	}
	if broken := brokenTemplate.FindStringSubmatch(rest); broken != nil && meansTemplate(broken[1]) {
		return fault.Refused("%s is not a template", broken[0]).
			Remedy(`Write {{env:NAME}}, {{secret:NAME}}, {{totp:NAME}}, {{random:KIND}}, {{date:WHEN}}, {{runHook:"id"}} or {{runJS:"code"}}.`)
	}
	return nil
}

// meansTemplate allows no slip in "date", which is too near to words that an app's own templates have, such as "data".
func meansTemplate(kind string) bool {
	return strings.EqualFold(kind, string(Date)) || spelling.Nearest(kind, []string{"env", "secret", "totp", "param", "runHook", "runJS", "random"}) != ""
}

func (c *checker) template(t Template, place string) (err error) {
	switch t.Kind {
	case Env:
		value, set := c.variables[t.Name]
		if secrets.Referenced(value) {
			c.uses = append(c.uses, SecretUse{place: place, text: value})
		} else if !set {
			c.uses = append(c.uses, SecretUse{place: place, variable: t.Name})
		}
		if !set && !c.afterHook {
			return unsetError{unsetVariable(t.Name, c.variables), t.Name}
		}
		for _, inner := range Templates(value) {
			if inner.IsMadeUp() && err == nil {
				err = c.template(inner, place)
			}
		}
	case Random, Date:
		_, err = madeup.Source{Now: time.Now()}.Value(string(t.Kind) + ":" + t.Name)
	case Secret, TOTP:
		c.uses = append(c.uses, SecretUse{place: place, text: t.Written})
	case RunHook:
		var hook Hook
		if hook, err = c.project.findHook("runHook", t.Name); err == nil {
			err = hook.checkFiles()
		}
	}
	return err
}
