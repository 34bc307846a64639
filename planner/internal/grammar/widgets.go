package grammar

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// widgetRules read what is done to a stepper, a rating, a calendar, a list's order or a layer.
var widgetRules = []rule{
	on("$raise|$lower|set|change|bring|take|make <target> up|down|back? to|by <1count>", step),
	on("$raise|$lower|set|change|bring|take|make <target> up|down|back? to|by <1count> with|using <means>", step),
	on("$raise|$lower|set|change <target> up|down|back? to|by <1count> <1unit>", func(m *match) *Clause {
		if !isPlural(m.get("unit")) || m.get("unit")[0].capitalised() {
			return nil
		}
		return step(m)
	}),
	on("$raise|$lower <target>", step),
	on("make it <1count> <target>", step),
	on("drag|move|slide|set|push|pull|bring <target> all_the_way? up|down|back? to|at? the? about? <value>", toPosition),
	on("drag|move|slide|turn|push <target> all_the_way up|down|to_the_right|to_the_left", func(m *match) *Clause {
		c := &Clause{Verb: Assign, Target: targets(m.get("target")), Slides: true, Value: "100%"}
		if m.said("down", "left") {
			c.Value = "0%"
		}
		return c
	}),
	only("give|rate|award <target> a? <1value> star|stars|out_of_5|out_of_five rating?", rate),
	only("give|rate|award|$choose|$tap|leave a|the? <1value> star|stars|out_of_5|out_of_five rating?", rate),
	on("$choose|$tap on? the <1value> star in|on|under|of|for|next_to <target>", rate),
	only("set|change the? rating to <1value> star|stars", rate),
	on("$choose|$tap <value> $into|on|from the? calendar|date_picker|datepicker", pickDate),
	on("$choose <value>", pickDate),
	on("go|move|page|skip|advance|turn|flip|navigate|switch the_calendar? on|forward|back? to the next|following|previous month", turnMonth),
	on("go|move|page|skip|advance|turn|flip|navigate the_calendar? forward|ahead|back|backward by? <1count> month|months", turnMonth),
	on("scroll|spin|turn|roll|rotate <target> up|down? to <value>", func(m *match) *Clause {
		if noun, _ := nouns.suffix(m.get("target")); noun != Select {
			return nil
		}
		return choose(m)
	}),
	only("drag|move <target> $byhandle? up|down? so_that_it_is|so_it_is|to|to_just|just? above|before|below|after|under|beneath <other>", reorder),
	only("drag|move <target> $byhandle? up|down? to the? very? top|bottom|end of_the_list|of_the_queue?", reorder),
	only("$tap on? somewhere|anywhere? outside|away_from|off|behind of? <target>", outside),
	only("$tap on? somewhere|anywhere? outside|the_backdrop|the_scrim|the_dimmed_area|the_dimmed_background|the_overlay", outside),
	on("close|dismiss|hide <target>", dismiss),
	only("swipe|go|move|slide|advance|scroll on? to the next|previous slide|banner|photo|image|picture|card", slide),
	only("pull|drag|swipe <target> down to refresh it?", pull),
	only("pull|drag|swipe down on? <target> to refresh", pull),
	only("pull|swipe down? to refresh <target>", pull),
	only("pull <target> down to <purpose>", pull),
	only("pull down to <purpose>", pull),
	only("refresh <target> by pulling it? down", pull),
}

// pull is a Swipe with On set: it starts on the list, and not on what stands above it.
func pull(*match) *Clause { return &Clause{Verb: Swipe, Direction: screen.Down, On: true} }

// step sets Value to the number that is wanted, or with Relative to the change.
func step(m *match) *Clause {
	n := 1
	if value := m.get("count"); value != nil {
		var ok bool
		if n, ok = number(value[0]); !ok || n > mostRepeats {
			return nil
		}
	}
	target := m.get("target")
	if len(target) == 3 && target[1].word == "variable" || len(target) == 2 && target[0].word == "variable" {
		return nil // "Set the variable CODE to 42"
	}
	c := &Clause{Verb: Adjust, Target: targets(target), Relative: !m.said("to", "it")}
	if c.Relative && (m.said("set", "change", "make") || slices.ContainsFunc(target, func(t token) bool { return t.word == "to" || t.word == "by" })) {
		return nil
	}
	if c.Relative && m.said(append(strings.Split(classes["lower"], ", "), "down")...) {
		n = -n
	}
	c.Attribute, c.Other = ownerOf(target)
	c.Value = strconv.Itoa(n)
	return c
}

var positions = lexiconOf(map[string]string{
	"50%":  "half, halfway, half way, middle, centre, center, midpoint",
	"100%": "max, maximum, its maximum, far right, full, right end",
	"0%":   "min, minimum, its minimum, far left, left end",
})

// toPosition reads "drag the slider to half", and "drag Volume to 70" where Volume is a slider.
func toPosition(m *match) *Clause {
	value := m.get("value")
	share, named := positions.lookup(value)
	if !named && (m.said("set") || len(value) > 2 || !strings.ContainsAny(value[0].raw, "0123456789") || !m.said("to")) {
		return nil
	}
	c := withValue(&Clause{Verb: Assign, Target: targets(m.get("target")), Slides: true}, value)
	if named {
		c.Value = share
	}
	return c
}

func rate(m *match) *Clause {
	stars, ok := number(m.get("value")[0])
	if ordinal, n := ordinalOf(m.get("value")); n > 0 {
		stars, ok = ordinal, ordinal > 0
	}
	if !ok || stars == 0 || articles[m.get("value")[0].word] {
		return nil
	}
	return &Clause{Verb: Rate, Value: strconv.Itoa(stars), Target: targets(m.get("target"))}
}

func pickDate(m *match) *Clause {
	value := m.get("value")
	if len(value) > 6 || len(quantity.Dates(value.text(), time.Now())) != 1 && (len(value) != 2 || quantity.Month(value[0].word) == 0) || slices.ContainsFunc(value, func(t token) bool { return t.word == "as" || t.word == "for" || t.word == "to" }) {
		return nil
	}
	return withValue(&Clause{Verb: PickDate}, value)
}

// turnMonth is a PickDate with a Direction, Right for onward, and no date.
func turnMonth(m *match) *Clause {
	c := &Clause{Verb: PickDate, Direction: screen.Right}
	if m.said("previous", "back", "backward") {
		c.Direction = screen.Left
	}
	if count := m.get("count"); count != nil {
		var ok bool
		if c.Times, ok = number(count[0]); !ok || c.Times == 0 || c.Times > mostRepeats {
			return nil
		}
	}
	return c
}

// reorder sets Direction to the side of Other that Target is to go to. With no Other, that is the end of its list.
func reorder(m *match) *Clause {
	c := &Clause{Verb: Reorder, Target: targets(m.get("target")), Other: targets(m.get("other")), Direction: screen.Down}
	if m.said("above", "before", "top") {
		c.Direction = screen.Up
	}
	return c
}

func isLayer(ts tokens) bool {
	noun, _ := nouns.suffix(ts)
	return pronouns[ts[0].word] || noun == Dialog || noun == Menu || noun == Toast || noun == Select || ts[len(ts)-1].word == "panel" || ts[len(ts)-1].word == "calendar"
}

func outside(m *match) *Clause {
	if target := m.get("target"); target != nil && !isLayer(withoutAside(target)) {
		return nil
	}
	return &Clause{Verb: Dismiss, On: true}
}

func dismiss(m *match) *Clause {
	target := m.get("target")
	if described := len(target) == 2 && target[0].word == "the" && !target[1].capitalised() && nouns[target[1].word] == Anything; !described && !isLayer(target) || pronouns[target[0].word] && len(target) > 1 {
		return nil
	}
	return &Clause{Verb: Dismiss, Target: targets(target)}
}

func slide(m *match) *Clause {
	c := &Clause{Verb: Slide, Direction: screen.Left}
	if m.said("previous") {
		c.Direction = screen.Right
	}
	return c
}

// readLoop reads "tap Load more until Order 90 shows" and "keep deleting until the list is empty".
func readLoop(ts tokens, carry string) []*Clause {
	at := slices.IndexFunc(ts, func(t token) bool { return t.word == "until" || t.word == "till" })
	if at < 1 || at == len(ts)-1 || ts[0].is("wait") || ts[0].is("scroll") || ts[0].is("swipe") && at <= 2 {
		return nil
	}
	body, goal := trimMarks(ts[:at]), ts[at+1:]
	if _, n := repeatedly.suffix(body); n < len(body) {
		body = body[:len(body)-n]
	}
	if _, n := keepOn.prefix(body); n > 0 && n < len(body) {
		body = imperative(body[n:])
	}
	if last := len(goal) - 1; last > 0 && (goal[last].word == "shows" || goal[last].word == "loads") {
		goal = join(goal[:last], lex("is visible"))
	}
	until := withPatternsRead(readCheck(goal, true, false), goal)
	clauses := slices.DeleteFunc(readLed(body, carry), func(c *Clause) bool {
		return len(until) == 0 || namesPicture(goal) || c.Verb.Checks() || c.Verb == Direct || c.value != nil
	})
	for _, c := range clauses {
		c.Until, c.Key, c.carry = until, ts.key(), ""
	}
	return clauses
}

var (
	keepOn     = phrasesOf("keep, keep on, continue, carry on, repeatedly")
	repeatedly = phrasesOf("repeatedly, again and again, one by one, over and over")
)

var gestureVerbs = expand("tap|click|press|scroll|swipe|open|type|enter|select|choose")

// imperative turns "saving the task" into "save the task".
func imperative(ts tokens) tokens {
	for _, known := range slices.Concat(commandVerbs, gestureVerbs) {
		if stem, word := strings.TrimSuffix(known[0], "e"), ts[0].word; word == stem+"ing" || word == stem+stem[len(stem)-1:]+"ing" || word == known[0]+"ing" {
			return join(lex(known[0]), ts[1:])
		}
	}
	return ts
}
