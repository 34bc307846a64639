package maestro

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// text is a string of a flow: what is written, and the templates that stand for its ${…}.
type text []piece

type piece struct {
	written  string
	template bool
}

// braces is a variable that holds "{{", which written out would start a template.
const braces = "BRACES"

func variableText(name string) text { return text{{"{{env:" + name + "}}", true}} }

var interpolation = regexp.MustCompile(`\\?\$\{([^$]*)\}`)

// text reads a string's ${…} as Maestro finds them.
func (c *converter) text(source string) (text, error) {
	var all text
	from := 0
	for _, at := range interpolation.FindAllStringSubmatchIndex(source, -1) {
		all, from = append(all, piece{written: source[from:at[0]]}), at[1]
		switch script := source[at[2]:at[3]]; {
		case source[at[0]] == '\\':
			all = append(all, piece{written: source[at[0]+1 : at[1]]})
		case strings.TrimSpace(script) != "":
			value, err := c.script(script)
			if err != nil {
				return nil, fmt.Errorf("%w: ${%s}", err, script)
			}
			all = append(all, value...)
		}
	}
	return append(all, piece{written: source[from:]}).joined(), nil
}

func (t text) joined() (all text) {
	for _, p := range t {
		if last := len(all) - 1; last >= 0 && !p.template && !all[last].template {
			all[last].written += p.written
		} else if p.written != "" {
			all = append(all, p)
		}
	}
	return all
}

func (c *converter) script(source string) (text, error) {
	e, err := parseExpression(source)
	if err != nil {
		return nil, err
	}
	return c.value(e)
}

func (c *converter) value(e *expression) (text, error) {
	switch {
	case e.op == stringKind || e.op == numberKind || e.is("true", "false"):
		return text{{written: e.text}}, nil
	case e.variable() != "":
		return variableText(e.variable()), nil
	case e.op == callKind && e.text == "Date.now":
		return text{{"{{date:now|x}}", true}}, nil
	case e.op == "+" && joinsStrings(e):
		left, leftErr := c.value(e.args[0])
		right, rightErr := c.value(e.args[1])
		if leftErr != nil || rightErr != nil {
			return nil, errScript
		}
		return slices.Concat(left, right).joined(), nil
	case e.op == "||" && e.args[0].variable() != "":
		name := e.args[0].variable()
		fallback, err := c.value(e.args[1])
		at := slices.IndexFunc(c.defaults, func(v variable) bool { return v.name == name })
		if at < 0 {
			c.defaults = append(c.defaults, variable{name, fallback.String()})
		} else if c.defaults[at].value != fallback.String() {
			err = errScript
		}
		return variableText(name), err
	}
	return nil, errScript
}

// joinsStrings reports whether an expression is sure to be a string, so that a plus does not add.
func joinsStrings(e *expression) bool {
	return e.op == stringKind || e.variable() != "" && !e.isOutput() || e.op == "+" && slices.ContainsFunc(e.args, joinsStrings)
}

// String is the text as a step or a variable has it.
func (t text) String() string {
	return t.with(func(written string) string { return strings.ReplaceAll(written, "{{", "{{env:"+braces+"}}") })
}

func (t text) with(escape func(string) string) string {
	var out strings.Builder
	for _, p := range t {
		if !p.template {
			p.written = escape(p.written)
		}
		out.WriteString(p.written)
	}
	return out.String()
}

// quoted puts the text between marks that it does not hold, so that none of it is read as the step's own words.
func (t text) quoted() (string, error) {
	inner := t.String()
	for _, marks := range [...]struct{ open, close, closers string }{{`"`, `"`, `"“”`}, {"'", "'", "'’"}, {"«", "»", "»"}, {"`", "`", "`"}, {"「", "」", "」"}} {
		if !strings.ContainsAny(inner, marks.closers) {
			return marks.open + inner + marks.close, nil
		}
	}
	return "", errors.New("the text holds every kind of quotation mark")
}

var (
	// javaOnly finds what Java's expressions have and RE2's lack: lookaround, backreferences, possessive repeats and some classes.
	javaOnly  = regexp.MustCompile(`\(\?(?:[=!>]|<[=!]|[a-zA-Z-]+[:)])|\\[1-9hHRZGXVkpP]|(?:[.)\]]|\\\w)[*+?]\+|\{\d{4}|,\d{4,}\}`)
	javaClass = regexp.MustCompile(`\[[^\]]*&&`)
	codePoint = regexp.MustCompile(`\\\\|\\u[0-9a-fA-F]{4}`)
	slashes   = strings.NewReplacer(`\\`, `\\`, `\/`, `\/`, "/", `\/`)
)

// pattern writes the text as a step's pattern. As in Maestro, one that is no valid expression stands for itself.
func (t text) pattern() (string, error) {
	if len(t) == 0 {
		return "", errors.New("an empty text would match nothing")
	}
	translate := func(written string) string {
		return codePoint.ReplaceAllStringFunc(written, func(escape string) string {
			if escape == `\\` {
				return escape
			}
			return `\x{` + escape[2:] + "}"
		})
	}
	sample := slices.Clone(t)
	for i := range sample {
		if sample[i].template {
			sample[i] = piece{written: "1"}
		}
	}
	source := sample.with(translate)
	_, invalid := regexp.Compile(source)
	if invalid != nil && javaOnly.MatchString(source) || invalid == nil && javaClass.MatchString(source) {
		return "", fmt.Errorf("the pattern %q needs Java's expressions, and tapfarm's are RE2: no lookaround and no backreferences", t.String())
	}
	if invalid != nil || strings.Contains(source, "{{") {
		translate = regexp.QuoteMeta
	}
	pattern := t.with(func(written string) string { return slashes.Replace(translate(written)) })
	if pattern[0] == ' ' {
		pattern = `\` + pattern
	}
	return "/" + pattern + "/", nil
}
