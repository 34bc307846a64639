package project

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/planner/screen"
)

// Limits on one test, with its shared steps written out.
const (
	maxSteps     = 10_000
	maxStepBytes = 16 << 10
	maxIncludes  = 10 // deep
)

type stepKeys struct {
	Step        string            `yaml:"step" short:"true"`
	Android     string            `yaml:"android" doc:"The step on Android, where it differs."`
	IOS         string            `yaml:"ios" doc:"The step on iOS, where it differs."`
	Web         string            `yaml:"web" doc:"The step in a browser, where it differs."`
	Request     *Request          `yaml:"request"`
	Include     string            `yaml:"include" doc:"A *.steps.yaml file, from this file's folder."`
	With        map[string]string `yaml:"with" doc:"Values for the included file's {{param:NAME}}."`
	If          string            `yaml:"if" doc:"A check. The step is skipped unless it holds."`
	Optional    bool              `yaml:"optional" doc:"Skips the step if it cannot be done."`
	Platforms   []screen.Platform `yaml:"platforms" enum:"web,android,ios,api"`
	Heal        bool              `yaml:"heal"`
	Timeout     time.Duration     `yaml:"timeout"`
	Retries     int               `yaml:"retries"`
	MaxAttempts int               `yaml:"maxAttempts" doc:"0 turns healing off for the step."`
	Screenshot  bool              `yaml:"screenshot"`
	Capture     *Capture          `yaml:"capture"`
	Todo        string            `yaml:"todo" doc:"What is still to be written here. The step fails."`
	groupKeys   `yaml:",inline"`
}

// scope is what steps inherit from their test and from the includes around them.
type scope struct {
	noHeal, optional bool
	timeout          time.Duration
	conditions       []*Condition
	platforms        []screen.Platform
	params           map[string]string
	includes         []string
	origin           *Origin
	groups           []*Group
}

func (s scope) enter(keys stepKeys) scope {
	s.noHeal = s.noHeal || !keys.Heal || keys.MaxAttempts == 0
	s.optional = s.optional || keys.Optional && keys.Steps == nil
	s.timeout = cmp.Or(keys.Timeout, s.timeout)
	if keys.If != "" {
		s.conditions = append(slices.Clip(s.conditions), &Condition{keys.If})
	}
	if keys.Platforms != nil {
		s = s.only(keys.Platforms...)
	}
	return s
}

func (s scope) only(platforms ...screen.Platform) scope {
	outer := s.platforms
	s.platforms = slices.DeleteFunc(append([]screen.Platform{}, platforms...), func(p screen.Platform) bool {
		return outer != nil && !slices.Contains(outer, p)
	})
	return s
}

type stepReader struct {
	project *Project
	steps   []Step
	visited int
	shared  map[string]*stepsFile
}

func (r *stepReader) read(nodes []*yamltree.Node, outer scope) error {
	for _, node := range nodes {
		if r.visited++; r.visited > maxSteps {
			return node.Refuse("the test has more than the limit of %d steps", maxSteps)
		}
		filled, err := fillParams(node, outer.params)
		if err != nil {
			return err
		}
		keys := stepKeys{Heal: true, MaxAttempts: 1}
		if err := r.project.decode(filled, "", &keys); err != nil {
			return err
		}
		outer := outer
		if err := r.answer(node, &keys, &outer); err != nil {
			return err
		}
		if err := keys.check(node); err != nil {
			return err
		}
		in, err := outer.enter(keys).grouped(node, keys)
		switch {
		case err != nil:
		case keys.Steps != nil:
			err = r.readBody(listed(node.Get("steps")), listed(node.Get("finally")), in)
		case keys.Include != "":
			err = r.include(node, keys, in)
		default:
			err = r.add(node, keys, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *stepKeys) check(at *yamltree.Node) error {
	kinds := 0
	for _, present := range []bool{strings.TrimSpace(k.Step+k.Android+k.IOS+k.Web) != "", k.Request != nil, k.Include != "", k.Steps != nil, k.Todo != ""} {
		if present {
			kinds++
		}
	}
	switch {
	case kinds != 1:
		return at.Refuse("a step needs exactly one of step, steps, request, include and todo")
	case k.With != nil && k.Include == "":
		return at.Refuse("with belongs to an include")
	case (k.Include != "" || k.Steps != nil) && (k.Capture != nil || k.Screenshot):
		return at.Refuse("capture and screenshot belong to a step, not to an include or a group")
	case k.Request != nil && k.Capture != nil:
		return at.Refuse("a request's capture goes inside request")
	case k.Request != nil && k.Request.Body != "" && k.Request.JSON != nil:
		return at.Refuse("a request has a body or json, not both")
	case k.Capture != nil:
		return cmp.Or(k.Capture.complete(at.Get("capture")), k.checkGroup(at))
	}
	return k.checkGroup(at)
}

// complete infers a missing method from the keys that are there.
func (c *Capture) complete(at *yamltree.Node) error {
	switch {
	case c.Pattern != "" && cmp.Or(c.Method, "regex") == "regex":
		c.Method = "regex"
		if _, err := regexp.Compile(c.Pattern); err != nil {
			return at.Get("pattern").Refuse("%w", err).Remedy("Patterns are RE2: no lookaround and no backreferences.")
		}
	case c.Selector != "" && cmp.Or(c.Method, "selector") == "selector":
		c.Method = "selector"
	case c.Method == "ai" || c.Method == "" && c.Description != "":
		c.Method = "ai"
	default:
		return at.Refuse("capture needs a pattern for regex, a selector for selector, or a description for ai")
	}
	return nil
}

// add appends the step, or one step for each platform's wording.
func (r *stepReader) add(node *yamltree.Node, keys stepKeys, in scope) error {
	add := func(text string, at *yamltree.Node, in scope) {
		r.steps = append(r.steps, Step{
			Text: strings.TrimSpace(text), Raw: strings.TrimSpace(at.Text), File: at.File, Line: at.Line,
			Timeout: in.timeout, Retries: keys.Retries, Screenshot: keys.Screenshot, NoHeal: in.noHeal, Optional: in.optional,
			If: in.conditions, Platforms: in.platforms, Capture: keys.Capture, Request: keys.Request, Origin: in.origin,
			Groups: in.groups,
		})
	}
	if keys.Todo != "" {
		add("To do: "+keys.Todo, node, in)
		r.steps[len(r.steps)-1].Fault = ToDo
		return nil
	}
	if request := keys.Request; request != nil {
		if request.Method == "" && (request.Body != "" || request.JSON != nil) {
			request.Method = "POST"
		}
		request.Method = strings.ToUpper(cmp.Or(request.Method, "GET"))
		add(request.Method+" "+request.URL, node, in)
		return nil
	}
	others := []screen.Platform{API}
	for i, platform := range []screen.Platform{screen.Android, screen.IOS, screen.Web} {
		if text := []string{keys.Android, keys.IOS, keys.Web}[i]; text != "" {
			add(text, node.Get(string(platform)), in.only(platform))
		} else {
			others = append(others, platform)
		}
	}
	if keys.Android+keys.IOS+keys.Web != "" {
		in = in.only(others...)
	}
	if keys.Step != "" {
		add(keys.Step, cmp.Or(node.Get("step"), node), in)
	}
	if len(keys.Step)+len(keys.Android)+len(keys.IOS)+len(keys.Web) > maxStepBytes {
		return node.Refuse("the step is longer than the limit of %d KB", maxStepBytes>>10)
	}
	return nil
}
