package maestro

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

var (
	links = []struct{ key, words string }{
		{"childOf", "inside"}, {"containsChild", "directly containing"}, {"containsDescendants", "containing"},
		{"below", "below"}, {"above", "above"}, {"leftOf", "left of"}, {"rightOf", "right of"},
	}
	states = []struct{ key, not string }{{"enabled", "disabled"}, {"checked", "unchecked"}, {"selected", "unselected"}, {"focused", "unfocused"}}
	// besideSelectors are keys that Maestro takes with any selector, and that say nothing of the element.
	besideSelectors = []string{"label", "optional"}
)

// selector words an element's selector as a step's target. others are the keys that the command itself reads.
func (c *converter) selector(node *yamltree.Node, others ...string) (string, error) {
	target, err := c.selectorHead(node, others)
	for _, link := range links {
		anchors := []*yamltree.Node{node.Get(link.key)}
		if anchors[0] == nil {
			continue
		} else if anchors[0].Kind == yamltree.List {
			anchors = anchors[0].Items
		}
		for _, anchor := range anchors {
			head, headErr := c.selectorHead(anchor, nil)
			if slices.ContainsFunc(anchor.Entries, isLink) {
				headErr = fmt.Errorf("the selector under %s is itself placed by another, which a step cannot say", link.key)
			}
			target, err = target+" "+link.words+" "+head, cmp.Or(err, headErr)
		}
	}
	if err == nil && !strings.Contains(target, "/") {
		err = errors.New("the selector has no text and no id")
	}
	return target, err
}

func isLink(entry yamltree.Entry) bool {
	return slices.ContainsFunc(links, func(link struct{ key, words string }) bool { return link.key == entry.Key })
}

func (c *converter) selectorHead(node *yamltree.Node, others []string) (string, error) {
	if node == nil || node.Kind == yamltree.Null || node.Kind == yamltree.List {
		return "", errors.New("a selector is a text, or keys such as text and id")
	}
	if node.Kind == yamltree.Scalar {
		return c.pattern(node)
	}
	known := slices.Concat([]string{"text", "id", "index", "enabled", "checked", "selected", "focused"}, besideSelectors, others)
	for _, entry := range node.Entries {
		if !slices.Contains(known, entry.Key) && !isLink(entry) && !c.tuning(entry) {
			return "", fmt.Errorf("tapfarm has no selector by %s", entry.Key)
		}
	}
	words, err := c.qualifiers(node)
	name := "element"
	if text := node.Get("text"); text != nil && err == nil {
		name, err = c.pattern(text)
	}
	if len(words) > 0 || name == "element" {
		words = slices.Insert(words, 0, "the")
	}
	words = append(words, name)
	if id := node.Get("id"); id != nil && err == nil {
		name, err = c.pattern(id)
		words = append(words, "with id", name)
	}
	return strings.Join(words, " "), err
}

// qualifiers are the words for a selector's index and states.
func (c *converter) qualifiers(node *yamltree.Node) (words []string, _ error) {
	if node.Get("index") != nil {
		index, err := c.number(node, "index", 0)
		if err != nil {
			return nil, err
		}
		words = append(words, ordinal(index))
	}
	for _, state := range states {
		if node.Get(state.key) != nil {
			is, err := c.flag(node, state.key, false)
			if err != nil {
				return nil, err
			}
			words = append(words, pick(is, state.key, state.not))
		}
	}
	return words, nil
}

func (c *converter) pattern(node *yamltree.Node) (string, error) {
	value, err := c.scalar(node)
	if err != nil {
		return "", err
	}
	return value.pattern()
}

// ordinal words an index, which counts from 0, or from -1 at the end.
func ordinal(index int) string {
	switch n := index + 1; {
	case index == -1:
		return "last"
	case index < 0:
		return ordinal(-n) + " last"
	case index < 5:
		return [...]string{"first", "second", "third", "fourth", "fifth"}[index]
	case n%10 >= 1 && n%10 <= 3 && n%100/10 != 1:
		return strconv.Itoa(n) + [...]string{"st", "nd", "rd"}[n%10-1]
	default:
		return strconv.Itoa(n) + "th"
	}
}
