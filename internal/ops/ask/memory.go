package ask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner"
)

// routeEnds finds the two screens of "from A to B" and of "to B from A".
var routeEnds = regexp.MustCompile(`(?i)\bfrom (.+?) to (.+)|(.+)\bfrom (.+)`)

func (k *knowledge) remembered() (facts []Fact) {
	memos, _ := k.memory.Memos() // `tapfarm memory list` reports what cannot be read
	memos = slices.DeleteFunc(memos, func(memo planner.Memo) bool { return memo.Kind == "targets" })
	for _, memo := range best(k, memos, func(memo planner.Memo) string { return memo.Title }) {
		facts = append(facts, fact(nil, "%s [memory %s]", memo.Title, memo.ID))
	}
	return facts
}

func (k *knowledge) screens() (facts []Fact) {
	for _, entity := range k.memory.Entities() {
		ways := []string{fmt.Sprintf("The screen %q", entity.Screen)}
		for _, flow := range entity.Flows {
			ways = append(ways, fmt.Sprintf("%q leads to %q", flow.Via, flow.To))
		}
		facts = append(facts, fact(nil, "%s [memory %s]", strings.Join(ways, "; "), entity.Scope))
	}
	return facts
}

// routes is the shortest known way to each screen that the question names: from the one
// that it names as the start, or else from the screen that is farthest back.
func (k *knowledge) routes() (facts []Fact) {
	entities := k.memory.Entities()
	named := func(words string) []planner.Entity {
		part := &knowledge{}
		for i, term := range k.terms {
			if strings.Contains(strings.ToLower(words), term) {
				part.terms, part.stems = append(part.terms, term), append(part.stems, k.stems[i])
			}
		}
		return best(part, entities, func(entity planner.Entity) string { return entity.Screen })
	}
	goals, starts := named(k.question), []planner.Entity(nil)
	if ends := routeEnds.FindStringSubmatch(k.question); ends != nil {
		goals, starts = named(ends[2]+ends[3]), named(ends[1]+ends[4])
	}
	for _, goal := range goals {
		ways, start := waysTo(goal, entities)
		if len(starts) > 0 {
			start = starts[0].Screen
		}
		if len(ways[start]) > 0 {
			facts = append(facts, fact(nil, "From the screen %q: %s. [memory %s]", start, strings.Join(ways[start], ", then "), goal.Scope))
		}
	}
	return facts
}

// waysTo searches back from a screen, breadth first.
func waysTo(goal planner.Entity, entities []planner.Entity) (ways map[string][]string, farthest string) {
	ways = map[string][]string{goal.Screen: {}}
	for queue := []string{goal.Screen}; len(queue) > 0; queue = queue[1:] {
		farthest = queue[0]
		for _, from := range entities {
			for _, flow := range from.Flows {
				if flow.To == farthest && from.Scope == goal.Scope && ways[from.Screen] == nil {
					ways[from.Screen] = append([]string{fmt.Sprintf("%q leads to %q", flow.Via, farthest)}, ways[farthest]...)
					queue = append(queue, from.Screen)
				}
			}
		}
	}
	return ways, farthest
}
