package project

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

// tagFilter reports whether a test with these tags is meant.
type tagFilter func(tags []string) bool

// maxTagWords also bounds how deeply an expression is nested.
const maxTagWords = 1000

// oldNegation is how Cucumber once wrote "not @wip".
var oldNegation = regexp.MustCompile(`(^|[\s(])[~!-]@`)

// noTagMatched explains a choice of tags that left none of these tasks.
func noTagMatched(tasks []Task) error {
	var tags []string
	for _, task := range tasks {
		for _, test := range task.Tests {
			tags = append(tags, test.Tags...)
		}
	}
	refusal := fault.Refused("%w", ErrNoTests)
	if slices.Sort(tags); len(tags) == 0 {
		return refusal.Remedy("No test has a tag.")
	}
	return refusal.Remedy("The tests have these tags: %.500s. --tag keeps the tests that have one, and --exclude-tag drops them.", strings.Join(slices.Compact(tags), ", "))
}

// anyTag matches a task that has a test with one of the tags. One with an @ in it may be a Cucumber expression: "@smoke and not @slow".
func anyTag(written []string) (func(Task) bool, error) {
	filters := make([]tagFilter, len(written))
	for i, text := range written {
		if oldNegation.MatchString(text) {
			return nil, fault.Refused("%q is not a tag expression", text).Remedy("Write %q.", oldNegation.ReplaceAllString(text, "${1}not @"))
		}
		parser := tagParser{words: strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text))}
		if !slices.ContainsFunc(parser.words, func(word string) bool { return word[0] == '@' }) {
			filters[i] = hasTag(text)
			continue
		}
		if len(parser.words) <= maxTagWords {
			filters[i] = parser.joined("or")
		}
		if parser.failed || len(parser.words) > 0 {
			return nil, fault.Refused("%q is not a tag expression", text).Remedy(`Write one such as "@smoke and not (@slow or @wip)".`)
		}
	}
	return func(task Task) bool {
		return slices.ContainsFunc(task.Tests, func(test *Test) bool {
			return slices.ContainsFunc(filters, func(filter tagFilter) bool { return filter(test.Tags) })
		})
	}, nil
}

func hasTag(wanted string) tagFilter {
	return func(tags []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool {
			return strings.EqualFold(strings.TrimPrefix(tag, "@"), strings.TrimPrefix(wanted, "@"))
		})
	}
}

type tagParser struct {
	words  []string
	failed bool
}

func (p *tagParser) take(word string) bool {
	found := len(p.words) > 0 && strings.EqualFold(p.words[0], word)
	if found {
		p.words = p.words[1:]
	}
	return found
}

// joined reads operands with "or" or "and" between them. "and" binds more tightly.
func (p *tagParser) joined(operator string) tagFilter {
	operand := p.term
	if operator == "or" {
		operand = func() tagFilter { return p.joined("and") }
	}
	left := operand()
	if !p.take(operator) {
		return left
	}
	right := p.joined(operator)
	if operator == "or" {
		return func(tags []string) bool { return left(tags) || right(tags) }
	}
	return func(tags []string) bool { return left(tags) && right(tags) }
}

func (p *tagParser) term() tagFilter {
	switch {
	case p.take("not"):
		inner := p.term()
		return func(tags []string) bool { return !inner(tags) }
	case p.take("("):
		inner := p.joined("or")
		p.failed = p.failed || !p.take(")")
		return inner
	case len(p.words) == 0 || p.words[0][0] != '@':
		p.failed = true
		return nil
	}
	tag := p.words[0]
	p.words = p.words[1:]
	return hasTag(tag)
}
