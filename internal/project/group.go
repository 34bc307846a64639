package project

import (
	"cmp"
	"slices"
	"strconv"

	"tapfarm/internal/project/internal/yamltree"
)

// Limits on a loop.
const (
	MaxRounds     = 1_000
	defaultRounds = 100 // of a while
	maxRetries    = 10
)

// Group is a run of steps that are repeated, retried or given variables together. Each of those steps points to it.
type Group struct {
	File string
	Line int
	// If lists the conditions around the group, which are judged before it starts.
	If []*Condition
	// Variables hold while the group runs. Each may read those before it.
	Variables []Variable
	// Repeat is a count, or a template that gives one. With While it is the most rounds to take.
	Repeat string
	// While is a check. If it still holds after Limit rounds, the group fails.
	While string
	Limit int
	// Each gives a variable its value for each round.
	Each    []Variable
	Retries int
	// Optional skips the rest of the group from a step that cannot be done.
	Optional bool
	// Finally runs the group even when a step before it has failed.
	Finally bool
}

// Variable is a value that a test gives to {{env:Name}}. It may hold templates.
type Variable struct {
	Name, Value string
	// Default leaves a variable alone if it is set and not empty.
	Default bool
}

// Loops reports whether the group takes its steps some number of times.
func (g *Group) Loops() bool { return g.Repeat != "" || g.While != "" || g.Each != nil }

// MaySkip reports whether a test that passes may leave the step out.
func (s Step) MaySkip() bool {
	return s.Optional || len(s.If) > 0 || slices.ContainsFunc(s.Groups, func(g *Group) bool { return g.Optional || g.While != "" || g.Repeat != "" })
}

// bodyKeys go with a list of steps: a test's, a shared file's or a group's.
type bodyKeys struct {
	Defaults  *yamltree.Node   `yaml:"defaults" schema:"Variables" doc:"Values for the variables that are unset or empty."`
	Variables *yamltree.Node   `yaml:"variables" schema:"Variables" doc:"Values that hold during these steps, whatever the variables were."`
	Finally   []*yamltree.Node `yaml:"finally" schema:"Step" doc:"Steps to take last, even after a failure."`
}

type groupKeys struct {
	bodyKeys `yaml:",inline"`
	Steps    []*yamltree.Node    `yaml:"steps" schema:"Step" doc:"A group of steps, which the other keys apply to as one."`
	Repeat   string              `yaml:"repeat" doc:"How many times to run. With while, the most times."`
	While    string              `yaml:"while" doc:"A check. Runs again for as long as it holds."`
	Limit    int                 `yaml:"limit" doc:"The rounds after which a while fails. Without it, 100."`
	ForEach  map[string][]string `yaml:"forEach" doc:"One variable, with its value for each round."`
}

func (k *stepKeys) checkGroup(at *yamltree.Node) error {
	count, err := strconv.Atoi(k.Repeat)
	switch {
	case k.Repeat != "" && (err != nil && Templates(k.Repeat) == nil || count < 0 || count > MaxRounds):
		return at.Get("repeat").Refuse("repeat must be a whole number up to %d, or a variable", MaxRounds)
	case at.Get("limit") != nil && (k.While == "" || k.Repeat != "" || k.Limit == 0 || k.Limit > MaxRounds):
		return at.Get("limit").Refuse("limit is 1 to %d, and belongs to a while that has no repeat", MaxRounds)
	case k.ForEach != nil && (len(k.ForEach) != 1 || k.Repeat+k.While != ""):
		return at.Get("forEach").Refuse("forEach takes one variable with a list of values, and no repeat or while").Remedy("Write `forEach: {FRUIT: [Apple, Pear]}`.")
	case k.Steps != nil && len(k.Steps) == 0:
		return at.Refuse("the group has no steps")
	case k.Finally != nil && k.Steps == nil:
		return at.Refuse("finally belongs to a group of steps")
	case k.Retries > maxRetries && (k.Steps != nil || k.Include != ""):
		return at.Get("retries").Refuse("a group has at most %d retries", maxRetries)
	}
	for _, key := range at.Entries {
		if key.Value.Text == "" && len(key.Value.Entries) == 0 && slices.Contains([]string{"repeat", "while", "forEach"}, key.Key) {
			return at.Refuse("%s has no value", key.Key)
		}
	}
	return nil
}

// grouped is the scope inside a step's own loop, retries and variables.
func (s scope) grouped(at *yamltree.Node, keys stepKeys) (scope, error) {
	group := Group{Repeat: keys.Repeat, While: keys.While, Limit: cmp.Or(keys.Limit, defaultRounds), Optional: keys.Optional && keys.Steps != nil}
	if keys.Steps != nil || keys.Include != "" {
		group.Retries = keys.Retries
	}
	for name, values := range keys.ForEach {
		if len(values) == 0 || len(values) > MaxRounds || !variableName.MatchString(name) {
			return s, at.Get("forEach").Refuse("forEach needs a variable's name, and 1 to %d values", MaxRounds)
		}
		for _, value := range values {
			group.Each = append(group.Each, Variable{Name: name, Value: value})
		}
	}
	return s.within(at, group, keys.bodyKeys)
}

// within adds a group to the scope, unless it would change nothing.
func (s scope) within(at *yamltree.Node, group Group, body bodyKeys) (scope, error) {
	for _, values := range []*yamltree.Node{body.Defaults, body.Variables} {
		if values == nil {
			continue
		}
		if values.Kind != yamltree.Map {
			return s, values.Refuse("variables and defaults must be names with values")
		}
		for _, entry := range values.Entries {
			if !variableName.MatchString(entry.Key) || entry.Value.Kind > yamltree.Scalar {
				return s, entry.Value.Refuse("%q must be a variable's name, with a text for its value", entry.Key)
			}
			group.Variables = append(group.Variables, Variable{entry.Key, entry.Value.Text, values == body.Defaults})
		}
	}
	if group.Loops() || group.Retries > 0 || group.Optional || group.Finally || group.Variables != nil || body.Finally != nil {
		group.File, group.Line, group.If = at.File, at.Line, s.conditions
		s.groups = append(slices.Clip(s.groups), &group)
	}
	return s, nil
}

// readFile reads the steps of a test or a shared file.
func (r *stepReader) readFile(steps []*yamltree.Node, body bodyKeys, in scope) (err error) {
	for _, values := range []**yamltree.Node{&body.Defaults, &body.Variables} {
		if *values != nil && err == nil {
			*values, err = fillParams(*values, in.params)
		}
	}
	if err != nil {
		return err
	}
	if in, err = in.within(cmp.Or(body.Defaults, body.Variables, steps[0]), Group{}, body); err != nil {
		return err
	}
	return r.readBody(steps, body.Finally, in)
}

func (r *stepReader) readBody(steps, finally []*yamltree.Node, in scope) error {
	if err := r.read(steps, in); err != nil || len(finally) == 0 {
		return err
	}
	in, err := in.within(finally[0], Group{Finally: true}, bodyKeys{})
	if err != nil {
		return err
	}
	return r.read(finally, in)
}

// listed is a list's items as they are written, with no parameters filled in. A lone value stands for a list of one.
func listed(node *yamltree.Node) []*yamltree.Node {
	if node != nil && node.Kind != yamltree.List {
		return []*yamltree.Node{node}
	}
	return cmp.Or(node, &yamltree.Node{}).Items
}

// enterGroups checks the groups that start at a step, and ends the variables of those that have ended.
func (c *checker) enterGroups(step Step) error {
	kept := 0
	for kept < min(len(c.open), len(step.Groups)) && c.open[kept].Group == step.Groups[kept] {
		kept++
	}
	for _, ended := range c.open[kept:] {
		for _, name := range ended.added {
			delete(c.variables, name)
		}
	}
	c.open = c.open[:kept]
	var failure error
	for _, group := range step.Groups[kept:] {
		entered, at := openGroup{Group: group}, Step{File: group.File, Line: group.Line}
		for _, variable := range slices.Concat(group.Variables, group.Each) {
			at.Text = variable.Value
			failure = cmp.Or(failure, c.step(at))
			if _, set := c.variables[variable.Name]; !set {
				entered.added = append(entered.added, variable.Name)
				c.set(variable.Name)
			}
		}
		at.Text = group.Repeat + "\n" + group.While
		failure, c.open = cmp.Or(failure, c.step(at)), append(c.open, entered)
	}
	return failure
}

// openGroup is a group that the checker is in, with the variables that only it sets.
type openGroup struct {
	*Group
	added []string
}
