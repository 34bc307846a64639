package maestro

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/planner"
)

// flow is one of Maestro's files, and what becomes of it.
type flow struct {
	// path is absolute, and source is how reports name it.
	path, source string
	// testPath and sharedPath are from the output's folder. Either may be "".
	testPath, sharedPath string

	name           string
	comments, tags []string
	// target is the app's id or, if web, the site. It is "" if a variable names it.
	target string
	web    bool
	// launches means that it starts, stops or clears that app, and records that it asks for a video.
	launches, records bool
	body              step
	left, notes       []Remark
	// converting is set until its last command is read, and included once a flow runs it.
	converting, included bool

	inputs, sets map[string]bool
	size, depth  int
	// needs lists the subflows under it that are not complete.
	needs []string
}

// converter turns one flow's commands into steps.
type converter struct {
	*flow
	workspace *workspace
	lines     []string
	// app is the header's appId or url as it is written.
	app string
	// constants are the variables whose values the flow itself fixes.
	constants map[string]string
	// defaults collects the `x || y` of the command that is being converted.
	defaults []variable
}

var errorPlace = regexp.MustCompile(`^:(\d+): `)

// convert fills in the flow from the documents of its file, or from why they could not be read.
func (c *converter) convert(documents []*yamltree.Node, unreadable error) {
	header, commands := &yamltree.Node{}, &yamltree.Node{Line: 1}
	if len(documents) > 0 && documents[0].Kind == yamltree.Map {
		header, documents = documents[0], documents[1:]
	}
	if len(documents) > 0 {
		commands = documents[0]
	}
	switch c.header(header); {
	case unreadable != nil:
		at, why := &yamltree.Node{Line: 1}, strings.TrimPrefix(unreadable.Error(), c.source)
		if place := errorPlace.FindStringSubmatch(why); place != nil {
			at.Line, _ = strconv.Atoi(place[1]) // digits
			why = why[len(place[0]):]
		}
		c.body.steps = c.leave(at.Line, errors.New(why))
	case len(commands.Items) == 0:
		c.body.steps = append(c.body.steps, c.leave(commands.Line, errors.New("a flow needs a line of --- and then a list of commands"))...)
	default:
		c.body.steps = append(c.body.steps, c.commands(commands)...)
	}
	for _, extra := range documents[min(1, len(documents)):] {
		c.body.steps = append(c.body.steps, c.leave(extra.Line, errors.New("a flow has one list of commands, and another document starts here"))...)
	}
	if len(c.body.steps) == 0 {
		c.body.steps = settle()
	}
	slices.SortStableFunc(c.left, func(a, b Remark) int { return a.Line - b.Line })
	c.survey()
}

func (c *converter) header(header *yamltree.Node) {
	c.name, c.constants = stem(c.path), map[string]string{}
	if len(header.Entries) > 0 {
		c.comments = c.commentsAbove(header.Entries[0].Line)
	}
	env := header.Get("env")
	variables, err := c.env(env)
	if c.body.variables, c.body.defaults, c.defaults = variables, c.defaults, nil; err != nil {
		c.body.steps = c.leave(env.Line, fmt.Errorf("env: %w", err))
	}
	for _, v := range variables {
		if !strings.Contains(v.value, "{{") {
			c.constants[v.name] = v.value
		}
	}
	c.findTarget(header)
	for _, entry := range header.Entries {
		switch entry.Key {
		case "appId", "url", "env":
		case "name":
			c.name = cmp.Or(oneLine(entry.Value.Text), c.name)
		case "tags":
			c.tags = texts(entry.Value)
		case "onFlowStart":
			c.body.steps = append(c.body.steps, c.commands(entry.Value)...)
		case "onFlowComplete":
			c.body.finally = c.commands(entry.Value)
		case "jsEngine", "androidWebViewHierarchy", "properties":
			c.note(entry.Line, entry.Key+" has no effect in tapfarm")
		default:
			c.note(entry.Line, entry.Key+" is left out: Maestro ignores it too")
		}
	}
}

func (c *converter) findTarget(header *yamltree.Node) {
	node := cmp.Or(header.Get("url"), header.Get("appId"))
	if node == nil {
		return
	}
	c.app = node.Text
	target, err := c.constant(node)
	if c.web = header.Get("url") != nil || strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://"); err == nil && (c.web && webAddress.MatchString(target) || !c.web && anyAppID.MatchString(target)) {
		c.target = target
	} else {
		c.note(node.Line, "the flow does not fix what it tests: pass "+pick(c.web, "--url", "--app")+", or name a target in the config")
	}
}

var (
	webAddress = regexp.MustCompile(`^https?://[^\s{]+$`)
	anyAppID   = regexp.MustCompile(`^[\w.-]+$`)
	envName    = regexp.MustCompile(`^[\w.-]+$`)
)

// texts is a list of strings, or one alone.
func texts(node *yamltree.Node) (all []string) {
	if node == nil {
		return nil
	}
	for _, item := range append([]*yamltree.Node{node}, node.Items...) {
		if item.Kind == yamltree.Scalar && item.Text != "" {
			all = append(all, item.Text)
		}
	}
	return all
}

// env converts a map of variables. Maestro works out all of its values before it sets any, where a test's see those above them.
func (c *converter) env(node *yamltree.Node) (variables []variable, _ error) {
	if node == nil {
		return nil, nil
	}
	if node.Kind != yamltree.Map {
		return nil, errors.New("it must be names with values")
	}
	for _, entry := range node.Entries {
		value, err := c.scalar(entry.Value)
		if err == nil && !envName.MatchString(entry.Key) {
			err = fmt.Errorf("%q cannot be a variable's name", entry.Key)
		}
		if err != nil {
			return nil, err
		}
		if written := value.String(); written != variableText(entry.Key).String() {
			// Set last what an entry further down still has to read as it was.
			at := slices.IndexFunc(variables, func(v variable) bool { return strings.Contains(written, variableText(v.name).String()) })
			if at < 0 {
				at = len(variables)
			}
			variables = slices.Insert(variables, at, variable{entry.Key, written})
		}
	}
	return variables, nil
}

func (c *converter) commands(list *yamltree.Node) (steps []step) {
	if list.Kind != yamltree.List && list.Kind != yamltree.Null {
		return c.leave(list.Line, errors.New("commands must be a list"))
	}
	var comments []string
	for _, node := range list.Items {
		converted := c.command(node)
		if comments = append(comments, c.commentsAbove(node.Line)...); len(converted) > 0 {
			converted[0].comments, comments = append(comments, converted[0].comments...), nil
		}
		steps = append(steps, converted...)
	}
	return steps
}

func (c *converter) commentsAbove(line int) (comments []string) {
	for i := min(line-1, len(c.lines)) - 1; i >= 0; i-- {
		written := strings.TrimSpace(c.lines[i])
		if written != "" && written[0] != '#' {
			break
		} else if written != "" && !strings.Contains(written, "yaml-language-server") {
			comments = append(comments, strings.TrimLeft(written, "#"))
		}
	}
	slices.Reverse(comments)
	return comments
}

// command gives the steps for one command, or a step that fails in its place.
func (c *converter) command(node *yamltree.Node) []step {
	name, args := node.Text, &yamltree.Node{Line: node.Line}
	if len(node.Entries) > 0 {
		name, args = node.Entries[0].Key, node.Entries[0].Value
	}
	outer := c.defaults
	c.defaults = nil
	defer func() { c.defaults = outer }()
	steps, err := c.dispatch(name, args)
	if len(node.Entries) > 1 {
		err = fmt.Errorf("%s stands beside the command, and not indented under it", node.Entries[1].Key)
	}
	if err == nil {
		steps, err = c.finish(steps, args)
	}
	if err != nil {
		failing := c.leave(node.Line, fmt.Errorf("%s: %w", cmp.Or(name, "the command"), err))
		failing[0].comments = c.excerpt(node, args)
		// The commands inside are kept, behind the step that stops the test.
		return append(failing, slices.DeleteFunc(steps, func(s step) bool { return s.steps == nil && s.include == nil })...)
	}
	return steps
}

// finish applies what any command may have, and makes sure that the planner can read each sentence.
func (c *converter) finish(steps []step, args *yamltree.Node) ([]step, error) {
	if err := readable(steps); err != nil {
		return nil, err
	}
	optional, err := c.flag(args, "optional", false)
	for _, key := range []string{"element", "from", "visible", "notVisible"} {
		inner, innerErr := c.flag(args.Get(key), "optional", false)
		optional, err = optional || inner, cmp.Or(err, innerErr)
	}
	if len(steps) == 0 || err != nil {
		return steps, err
	}
	if optional && len(steps) == 1 && steps[0].sentence != "" {
		steps[0].optional, steps[0].timeout = true, cmp.Or(steps[0].timeout, optionalWait)
	} else if optional {
		steps = []step{{steps: steps, optional: true}}
	}
	if len(c.defaults) > 0 && (len(steps) > 1 || steps[0].when != "") {
		steps = []step{{steps: steps}} // an `if` is judged before its own step's variables are set
	}
	steps[0].defaults = append(steps[0].defaults, c.defaults...)
	steps[0].comments = append(texts(args.Get("label")), steps[0].comments...)
	return steps, nil
}

func readable(steps []step) error {
	for _, s := range steps {
		for _, sentence := range []string{s.sentence, s.when, s.while} {
			if read := planner.Validate(sentence); sentence != "" && (read.Err != nil || read.NeedsModel) {
				return cmp.Or(read.Err, fmt.Errorf("tapfarm has no step for %q", sentence))
			}
		}
	}
	return nil
}

// excerpt is a command as it was written, less the commands inside it.
func (c *converter) excerpt(node, args *yamltree.Node) (lines []string) {
	const most = 12
	last := node.Line
	for _, entry := range args.Entries {
		if entry.Key != "commands" {
			entry.Value.Walk("", func(_ string, scalar *yamltree.Node) { last = max(last, scalar.Line) })
		}
	}
	for i := max(node.Line, 1); i <= min(last, len(c.lines), node.Line+most); i++ {
		lines = append(lines, shorten(c.lines[i-1]))
	}
	return lines
}

func shorten(text string) string {
	const longest = 300
	if letters := []rune(oneLine(text)); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return oneLine(text)
}

// leave reports what cannot be carried over, and gives the step that fails in its place.
func (c *converter) leave(line int, why error) []step {
	c.left = append(c.left, Remark{line, shorten(why.Error())})
	todo := fmt.Sprintf("%s (%s:%d)", shorten(why.Error()), c.source, line)
	return []step{{todo: strings.ReplaceAll(todo, "{{", "{ {")}}
}

func (c *converter) note(line int, what string) {
	c.notes = append(c.notes, Remark{line, shorten(what)})
}
