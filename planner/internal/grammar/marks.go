package grammar

import (
	"slices"
	"strconv"
	"strings"
)

// markRules read checks on what an app adds to a control: a badge, or an error.
var markRules = []rule{
	on("the? red|little|small? $badge on|of|for|in <target> $be|$compare <1value>", badge),
	on("<target> badge $be|$compare <1value>", badge),
	on("<target> $shows a|the $badge of|with|showing|reading|saying the_number|the_count? <1value>", badge),
	on("<target> $shows a|no $badge any_more|anymore?", badge),
	on("$thereis no_longer? a|no $badge on <target>", badge),
	on("the $badge on <target> $be $gone|$shown", badge),
	on("the $badge on <target> $vanishes|$appears", badge),
	on("an|a? validation? error|errors message|messages? $appears|$is $shown? under|below|beneath|beside|next_to|for|on both? <target>", fieldErrors),
	on("<target> $shows|gets an|a|no validation? error message? too|any_more|anymore?", errorOfField),
	on("<target> $be marked|marked_as|flagged_as|shown_as|highlighted_as invalid", errorOfField),
	on("<target> $be invalid|valid", func(m *match) *Clause {
		c := errorOfField(m)
		if noun, _ := nouns.suffix(m.get("target")); c == nil || noun != Field {
			return nil
		}
		c.Negated = c.Negated != m.said("valid")
		return c
	}),
	on("the <target> validation? error message? $be $gone", errorOfField),
	on("the <target> validation? error message? $vanishes", errorOfField),
	on("the validation? error message? under|below|for|on <target> $be $gone", errorOfField),
	on("the validation? error message? under|below|for|on <target> $vanishes", errorOfField),
	on("the? <target> badge $be $gone|$shown", badge),
	on("the? <target> badge $vanishes|$appears", badge),
}

func badge(m *match) *Clause {
	c := &Clause{Verb: Badge, Target: targets(m.get("target")), Negated: m.negated() != m.said(goneWords...)}
	if value := m.get("value"); value != nil {
		withValue(c, value)
		if n, ok := number(value[0]); ok {
			c.Value = strconv.Itoa(n)
		} else if !figure.MatchString(c.Value) && !strings.HasPrefix(c.Value, "{") {
			return nil
		}
		c.Op = operator(m)
	}
	return c
}

func errorOfField(m *match) *Clause {
	field := m.get("target")
	if noun, _ := nouns.suffix(field); noun.Holds() || field.quoted() && m.slotAt(0) == "" || items(field) != nil {
		return nil // `the "Too short" error` is a text
	}
	return &Clause{Verb: FieldErrors, Each: [][]Target{targets(field)}, Negated: m.negated() != m.said(goneWords...)}
}

// fieldErrors sets Each to the fields, or for "all three fields" leaves it nil and sets Value to their number.
func fieldErrors(m *match) *Clause {
	fields := m.get("target")
	c := &Clause{Verb: FieldErrors}
	if last := fields[len(fields)-1]; m.negated() {
		return nil
	} else if max(pluralNoun(last), nouns[last.word]) == Field && slices.Contains([]string{"all", "every", "each"}, fields[0].word) {
		if n, counted := number(fields[len(fields)-2]); counted {
			c.Value = strconv.Itoa(n)
		}
		return c
	}
	parts := items(fields)
	if parts == nil {
		parts = []tokens{fields}
	}
	for _, part := range parts {
		c.Each = append(c.Each, targets(part))
	}
	return c
}
