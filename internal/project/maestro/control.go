package maestro

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"strings"

	"tapfarm/internal/project"
	"tapfarm/internal/project/internal/yamltree"
)

// Limits that keep a test within what the project loads.
const (
	deepestSubflow = 9
	largestSubflow = 5_000 // steps
)

func (c *converter) beside(name string) string {
	if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(c.path), name)
}

// group is the file or the commands that a command runs, with its env.
func (c *converter) group(args *yamltree.Node) (s step, err error) {
	file, commands := args.Get("file"), args.Get("commands")
	if (file == nil) == (commands == nil) {
		return s, errors.New("it needs either a file or commands")
	}
	s.variables, err = c.env(args.Get("env"))
	if commands != nil {
		constants := c.constants
		c.constants = maps.Clone(constants)
		for _, v := range s.variables {
			delete(c.constants, v.name)
		}
		s.steps, c.constants = c.commands(commands), constants
		return s, err
	}
	sub, subErr := c.workspace.subflow(c.beside(file.Text))
	switch {
	case subErr != nil:
		return s, fmt.Errorf("%s %w", file.Text, subErr)
	case sub.depth >= deepestSubflow || sub.size > largestSubflow:
		return s, fmt.Errorf("%s goes past the limit of %d steps, or of subflows %d deep", file.Text, largestSubflow, deepestSubflow)
	case sub.launches && sub.target != "" && c.target != "" && sub.target != c.target:
		err = fmt.Errorf("%s starts or stops %s, where shared steps mean the app under test: name that app in its steps", file.Text, sub.target)
	}
	s.include, sub.included, c.launches = sub, true, c.launches || sub.launches
	return s, err
}

// only gives a step, if it does anything.
func only(s step) []step {
	if s.steps == nil && s.include == nil {
		return nil
	}
	return []step{s}
}

func (c *converter) runFlow(args *yamltree.Node) ([]step, error) {
	when, whenErr := c.condition(args.Get("when"))
	s, err := c.group(args)
	if whenErr == nil {
		s.when, s.platforms = when.sentence(), when.limited()
	}
	return only(s), cmp.Or(whenErr, err)
}

func (c *converter) retry(args *yamltree.Node) ([]step, error) {
	const most = 3 // as in Maestro
	retries, countErr := c.number(args, "maxRetries", 1)
	s, err := c.group(args)
	s.retries = min(retries, most)
	return only(s), cmp.Or(countErr, err)
}

func (c *converter) repeat(args *yamltree.Node) ([]step, error) {
	while, whileErr := c.condition(args.Get("while"))
	s, err := c.group(args)
	if whileErr != nil || err != nil {
		return only(s), cmp.Or(whileErr, err)
	}
	s.while, s.platforms = while.sentence(), while.limited()
	if args.Get("times") == nil {
		if s.while == "" {
			err = errors.New("it never ends: give it times or while")
		}
		return only(s), err
	}
	times, err := c.number(args, "times", 0)
	switch {
	case errors.Is(err, errVaries):
		value, _ := c.scalar(args.Get("times")) // it was read a moment ago
		s.repeat, err = value.String(), nil
	case err == nil && times > project.MaxRounds:
		err = fmt.Errorf("a group repeats at most %d times", project.MaxRounds)
	case err == nil:
		s.repeat = strconv.Itoa(max(times, 0))
	}
	return only(s), err
}

// runScript carries over a script that only sets values. Any other fails, where it would have run.
func (c *converter) runScript(args *yamltree.Node) ([]step, error) {
	when, whenErr := c.condition(args.Get("when"))
	env, envErr := c.env(args.Get("env"))
	if args.Get("file") == nil {
		return nil, errors.New("it names no file")
	}
	name := args.Get("file").Text
	source, err := c.workspace.script(c.beside(name))
	var steps []step
	if err == nil {
		steps, err = c.statements(source, args.Line)
	}
	if err = cmp.Or(whenErr, envErr, err); err != nil {
		err = fmt.Errorf("%w: make %s a hook or a request", err, name)
		if whenErr != nil || args.Get("when") == nil {
			return nil, err
		}
		steps, env = c.leave(args.Line, fmt.Errorf("runScript: %w", err)), nil
	}
	return only(step{comments: []string{name}, steps: steps, variables: env, when: when.sentence(), platforms: when.limited()}), nil
}

// evalScript carries over what sets a variable or counts in one.
func (c *converter) evalScript(args *yamltree.Node) ([]step, error) {
	source := strings.TrimSpace(cmp.Or(args.Get("script"), &yamltree.Node{}).Text)
	script := interpolation.FindStringSubmatch(source)
	if script == nil || script[0] != source {
		return nil, fmt.Errorf("%w: %s", errScript, source)
	}
	steps, err := c.statements(script[1], args.Line)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errScript, source)
	}
	return steps, nil
}

// statements are a script's assignments to output, as steps.
func (c *converter) statements(source string, line int) (steps []step, _ error) {
	statements, err := parseScript(source)
	for i := 0; i < len(statements) && err == nil; i++ {
		if e := statements[i]; e.op == callKind && e.text == "console.log" {
			c.note(line, "console.log is left out")
		} else {
			var one []step
			one, err = c.statement(e)
			steps = append(steps, one...)
		}
	}
	return steps, cmp.Or(err, readable(steps))
}

func (c *converter) statement(e *expression) ([]step, error) {
	if len(e.args) != 2 || e.op == objectKind || e.op == callKind || !e.args[0].isOutput() || e.args[0].variable() == "" {
		return nil, errScript
	}
	name, op, value := e.args[0].variable(), e.op, e.args[1]
	if op == "=" && (value.op == "+" || value.op == "-") && value.args[0].is(e.args[0].text) && value.args[1].op == numberKind {
		op, value = value.op+"=", value.args[1]
	}
	switch amount, notWhole := strconv.Atoi(value.text); {
	case op == "=" && value.op == objectKind:
		return c.members(e.args[0].text, value)
	case op == "=":
		before := len(c.defaults)
		text, err := c.value(value)
		quoted, quoteErr := text.quoted()
		for _, v := range c.defaults[before:] {
			if v.name == name { // the step would give the variable back its old value
				err = errScript
			}
		}
		return assignment(name, quoted), cmp.Or(err, quoteErr)
	case value.op != numberKind || notWhole != nil:
	case op == "+=" || op == "-=":
		if op == "-=" {
			amount = -amount
		}
		return []step{{sentence: fmt.Sprintf("Add %d to the variable %s", amount, name)}}, nil
	}
	return nil, errScript
}

// members gives each value of an object or an array a variable of its own.
func (c *converter) members(name string, object *expression) (steps []step, _ error) {
	for _, member := range object.args {
		one, err := c.statement(&expression{op: "=", args: []*expression{{op: nameKind, text: name + "." + member.text}, member.args[0]}})
		if err != nil {
			return nil, err
		}
		steps = append(steps, one...)
	}
	return steps, nil
}
