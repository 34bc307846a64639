package maestro

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/project/internal/yamltree"
)

// tuningKeys adjust how Maestro waits and scrolls. tapfarm waits for the screen, and brings a target within reach, by itself.
var tuningKeys = []string{"retryTapIfNoChange", "waitUntilVisible", "waitToSettleTimeoutMs", "speed", "centerElement", "visibilityPercentage", "delay", "autoVerify"}

func (c *converter) tuning(entry yamltree.Entry) bool {
	if !slices.Contains(tuningKeys, entry.Key) {
		return false
	}
	c.note(entry.Line, entry.Key+" has no effect in tapfarm")
	return true
}

// allow refuses arguments with any key but these.
func (c *converter) allow(args *yamltree.Node, keys []string) error {
	for _, entry := range args.Entries {
		if !slices.Contains(keys, entry.Key) && !slices.Contains(besideSelectors, entry.Key) && !c.tuning(entry) {
			return fmt.Errorf("tapfarm has nothing for its key %s", entry.Key)
		}
	}
	return nil
}

func (c *converter) scalar(node *yamltree.Node) (text, error) {
	switch {
	case node == nil:
		return nil, errors.New("its value is missing")
	case node.Kind > yamltree.Scalar:
		return nil, errors.New("a list or keys stand where a text belongs")
	}
	return c.text(node.Text)
}

func (c *converter) quoted(node *yamltree.Node) (string, error) {
	value, err := c.scalar(node)
	if err != nil {
		return "", err
	}
	return value.quoted()
}

var errVaries = errors.New("a variable cannot give this value")

// constant is a value that a step needs written out. Only the variables that the flow's own env fixes can be part of it.
func (c *converter) constant(node *yamltree.Node) (string, error) {
	before := c.defaults
	value, err := c.scalar(node)
	c.defaults = before
	var out strings.Builder
	for _, p := range value {
		if p.template {
			fixed, known := c.constants[strings.TrimSuffix(strings.TrimPrefix(p.written, "{{env:"), "}}")]
			if p.written = fixed; !known {
				return "", fmt.Errorf("%w: %s", errVaries, node.Text)
			}
		}
		out.WriteString(p.written)
	}
	return strings.TrimSpace(out.String()), err
}

func (c *converter) flag(args *yamltree.Node, key string, otherwise bool) (bool, error) {
	if args.Get(key) == nil {
		return otherwise, nil
	}
	written, err := c.constant(args.Get(key))
	is, known := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[strings.ToLower(written)]
	if err == nil && !known {
		err = fmt.Errorf("%s must be true or false", key)
	}
	return is, err
}

func (c *converter) number(args *yamltree.Node, key string, otherwise int) (int, error) {
	if args.Get(key) == nil {
		return otherwise, nil
	}
	written, err := c.constant(args.Get(key))
	number, notWhole := strconv.ParseInt(strings.TrimSuffix(strings.ReplaceAll(written, "_", ""), ".0"), 10, 32)
	if err == nil && notWhole != nil {
		err = fmt.Errorf("%s must be a whole number", key)
	}
	return int(number), err
}

// unknownWait stands in for a timeout that only a run could know.
const unknownWait = time.Minute

// duration words a number of milliseconds, or gives "" for none.
func (c *converter) duration(args *yamltree.Node, key string) (string, error) {
	milliseconds, err := c.number(args, key, -1)
	if errors.Is(err, errVaries) && key == "timeout" {
		c.note(args.Get(key).Line, "a variable cannot give a timeout, so it is "+unknownWait.String())
		milliseconds, err = int(unknownWait.Milliseconds()), nil
	}
	switch milliseconds = min(milliseconds, int(time.Hour.Milliseconds())); {
	case err != nil || milliseconds < 0:
		return "", err
	case milliseconds%1000 == 0 && milliseconds > 0:
		return strconv.Itoa(milliseconds/1000) + "s", nil
	}
	return strconv.Itoa(max(milliseconds, 1)) + "ms", nil
}

// oneOf is the entry of a table that a value names, in any letter case.
func (c *converter) oneOf(node *yamltree.Node, table map[string]string) (string, error) {
	written, err := c.constant(node)
	found, known := table[strings.ToLower(written)]
	if err == nil && !known {
		err = fmt.Errorf("tapfarm has nothing for %q", written)
	}
	return found, err
}
