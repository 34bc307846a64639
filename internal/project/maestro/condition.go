package maestro

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

// optionalWait is how long Maestro looks for what may be absent.
const optionalWait = "7s"

var everyPlatform = []string{"android", "ios", "web"}

// condition holds on its platforms, when all of its checks do.
type condition struct{ platforms, checks []string }

func always(checks ...string) condition { return condition{everyPlatform, checks} }

func (a condition) and(b condition) condition {
	shared := slices.DeleteFunc(slices.Clone(a.platforms), func(p string) bool { return !slices.Contains(b.platforms, p) })
	return condition{shared, slices.Concat(a.checks, b.checks)}
}

func (a condition) sentence() string { return strings.Join(a.checks, ", and ") }

// limited is the platforms, or nil for all.
func (a condition) limited() []string {
	if len(a.platforms) == len(everyPlatform) {
		return nil
	}
	return append([]string{}, a.platforms...)
}

// condition reads a `when` or a `while`.
func (c *converter) condition(node *yamltree.Node) (condition, error) {
	all := always()
	if node == nil {
		return all, nil
	}
	if node.Kind != yamltree.Map {
		return all, errors.New("a condition has the keys visible, notVisible, platform and true")
	}
	for _, entry := range node.Entries {
		one, err := always(), error(nil)
		switch entry.Key {
		case "platform":
			if one.platforms = []string{strings.ToLower(entry.Value.Text)}; !slices.Contains(everyPlatform, one.platforms[0]) {
				err = fmt.Errorf("%q is not a platform", entry.Value.Text)
			}
		case "visible", "notVisible":
			var target string
			target, err = c.selector(entry.Value)
			one.checks = []string{target + presence(entry.Key == "visible") + " within " + optionalWait}
		case "true":
			one, err = c.truth(entry.Value.Text)
		case "label", "optional":
		default:
			err = fmt.Errorf("a condition has no key %q", entry.Key)
		}
		if err != nil {
			return all, err
		}
		all = all.and(one)
	}
	return all, nil
}

func presence(visible bool) string {
	if visible {
		return " is visible"
	}
	return " is not visible"
}

// falsehood is what Maestro takes for false, once a script's value is a string.
const falsehood = `|false|undefined|null|0`

var isFalse = regexp.MustCompile(`(?i)^\s*(?:` + falsehood + `)\s*$`)

// truth reads a text that must come out as true.
func (c *converter) truth(source string) (condition, error) {
	source = strings.TrimSpace(source)
	script := interpolation.FindStringSubmatch(source)
	switch {
	case script == nil && isFalse.MatchString(source):
		return condition{}, nil
	case script == nil:
		return always(), nil
	case script[0] != source:
		return condition{}, fmt.Errorf("%w: %s", errScript, source)
	}
	e, err := parseExpression(script[1])
	if err == nil && e.variable() != "" {
		return always(variableText(e.variable()).String() + " does not match /" + falsehood + "/"), nil
	}
	var whole condition
	if err == nil {
		whole, err = c.test(e, true)
	}
	if err != nil {
		err = fmt.Errorf("%w: %s", errScript, source)
	}
	return whole, err
}

// test is the condition under which an expression is as wanted.
func (c *converter) test(e *expression, want bool) (condition, error) {
	switch {
	case e.op == "!":
		return c.test(e.args[0], !want)
	case e.is("true", "false") && e.is("true") == want:
		return always(), nil
	case e.is("true", "false"):
		return condition{}, nil
	case e.op == "&&" || e.op == "||":
		return c.logic(e, want)
	case e.variable() != "" && e.isOutput():
		return c.compare(e, pick(want, "does not match", "matches"), "/"+falsehood+"/")
	case e.variable() != "":
		return c.compare(e, pick(want, "is not", "is"), "empty")
	case e.op == callKind:
		return c.stringTest(e, e.text[strings.LastIndexByte(e.text, '.')+1:], want)
	case len(e.args) == 2 && comparisons[e.op] != [2]string{}:
		return c.comparison(e, want)
	}
	return condition{}, errScript
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// logic can say "or" only of platforms, or of the values of one variable.
func (c *converter) logic(e *expression, want bool) (condition, error) {
	if name, values := alternatives(e); name != nil && want {
		return c.compare(name, "matches", "/(?-i)"+strings.Join(values, "|")+"/")
	}
	a, errA := c.test(e.args[0], want)
	b, errB := c.test(e.args[1], want)
	switch err := cmp.Or(errA, errB); {
	case err != nil || (e.op == "&&") == want:
		return a.and(b), err
	case a.checks != nil || b.checks != nil:
		return condition{}, errScript
	}
	return condition{platforms: slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.platforms, b.platforms))))}, nil
}

// alternatives reads `x == 'a' || x == 'b'` into x and the patterns of its values.
func alternatives(e *expression) (name *expression, values []string) {
	switch {
	case e.op == "==" && e.args[0].variable() != "" && e.args[1].op == stringKind:
		return e.args[0], []string{slashes.Replace(regexp.QuoteMeta(e.args[1].text))}
	case e.op == "||":
		a, some := alternatives(e.args[0])
		if b, more := alternatives(e.args[1]); a != nil && b != nil && a.text == b.text {
			return a, append(some, more...)
		}
	}
	return nil, nil
}

// comparisons has the words for each operator, and for its opposite.
var comparisons = map[string][2]string{
	"==": {"is", "is not"}, "!=": {"is not", "is"}, "<": {"is less than", "is at least"}, ">=": {"is at least", "is less than"},
	">": {"is more than", "is at most"}, "<=": {"is at most", "is more than"},
}

func (c *converter) comparison(e *expression, want bool) (condition, error) {
	left, right, words := e.args[0], e.args[1], pick(want, comparisons[e.op][0], comparisons[e.op][1])
	equality := words == "is" || words == "is not"
	if equality && left.op == stringKind {
		left, right = right, left
	}
	switch {
	case left.is("maestro.platform") && equality && right.op == stringKind:
		return condition{platforms: slices.DeleteFunc(slices.Clone(everyPlatform), func(p string) bool { return (p == right.text) != (words == "is") })}, nil
	case left.op == "typeof" && equality && right.text == "undefined":
		return c.compare(left.args[0], words, "empty")
	case equality && right.is("null", "undefined"):
		return c.compare(left, words, "empty")
	case left.op == callKind && strings.HasSuffix(left.text, ".indexOf") && right.op == numberKind:
		found := indexTests[words+" "+right.text]
		return c.stringTest(left, found.method, found.want)
	case right.op == numberKind:
		return c.compare(left, words, right.text)
	case right.is("true", "false") && !left.isOutput(): // in JavaScript, the string "true" is not true
		return condition{}, errScript
	}
	value, err := c.value(right)
	quoted, quoteErr := value.quoted()
	if err = cmp.Or(err, quoteErr); err != nil {
		return condition{}, err
	}
	return c.compare(left, words, quoted)
}

var indexTests = map[string]struct {
	method string
	want   bool
}{
	"is -1": {"includes", false}, "is less than 0": {"includes", false}, "is not -1": {"includes", true}, "is more than -1": {"includes", true},
	"is at least 0": {"includes", true}, "is 0": {"startsWith", true}, "is not 0": {"startsWith", false},
}

// stringTest reads x.includes(y) and its like.
func (c *converter) stringTest(call *expression, method string, want bool) (condition, error) {
	words := map[string][2]string{
		"includes": {"contains", "does not contain"}, "startsWith": {"starts with", "does not start with"}, "endsWith": {"ends with", "does not end with"},
	}[method]
	dot := strings.LastIndexByte(call.text, '.')
	if words[0] == "" || dot < 0 || len(call.args) != 1 {
		return condition{}, errScript
	}
	value, err := c.value(call.args[0])
	quoted, quoteErr := value.quoted()
	if err = cmp.Or(err, quoteErr); err != nil {
		return condition{}, err
	}
	return c.compare(&expression{op: nameKind, text: call.text[:dot]}, pick(want, words[0], words[1]), quoted)
}

func (c *converter) compare(subject *expression, words, value string) (condition, error) {
	if subject.variable() == "" {
		return condition{}, errScript
	}
	return always(variableText(subject.variable()).String() + " " + words + " " + value), nil
}
