package grammar

import (
	"slices"

	"tapfarm/planner/internal/words"
)

// longestLabel is the most words that are taken for a label without quotes around them.
const longestLabel = 6

var (
	describers = words.Set("that which who whose where whichever whatever")
	// pointers, with a place after them, say where to read a thing instead of naming it: "the code shown above".
	pointers = words.Set("shown printed displayed listed given written mentioned provided")
	places   = words.Set("in on at above below under by")
)

// Describes reports whether an action's words describe their target or value instead of naming it, however they are read.
// The grammar takes any words for a label, but no screen is likely to bear these.
func (c *Clause) Describes() bool {
	if !c.Verb.Touches() {
		return false
	}
	ts := lex(c.Text)
	for i := 2; i+1 < len(ts); i++ {
		if pointers[ts[i].word] && places[ts[i+1].word] && !ts[i-1].quoted {
			return true
		}
	}
	return len(c.Target) > 0 && !slices.ContainsFunc(c.Target, names) && !slices.ContainsFunc(c.Other, func(t Target) bool { return t.Quoted })
}

func names(t Target) bool {
	label := lex(t.Label)
	plain := len(label) <= longestLabel && !slices.ContainsFunc(label[:max(len(label)-1, 0)], func(t token) bool { return describers[t.word] })
	return (t.Quoted || plain) && (t.Anchor == nil || slices.ContainsFunc(t.Anchor, names))
}
