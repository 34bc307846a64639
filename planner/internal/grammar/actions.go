package grammar

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

var commandVerbs = expand("$command")

// actionRules are tried in order, and an earlier one wins a tie on the screen.
var actionRules = slices.Concat(controlRules, directInputRules, widgetRules, []rule{
	on("$press the? <target> key|button?", pressOnScreen),
	only("$press the? <key> key|button? on_the_keyboard?", press),
	only("$press the? <key> key? in|on|inside <target>", press),
	only("$press the? <key> key? to <purpose>", press),
	only("go_back|navigate_back|back|return|head_back|move_back to? the? previous|last? screen|page|view?", verb(Back)),
	only("go_back|navigate_back to <place>", backTo),
	only("go_back|navigate_back with|using|via <target>", func(m *match) *Clause {
		if means := m.get("target"); len(means) > 1 && (means[1].word == "arrow" || means[1].word == "back" || means[1].word == "chevron") {
			return &Clause{Verb: Back}
		}
		return touch(Tap, "")(m)
	}),

	only("$doubletap on? <target>", touch(DoubleTap, "")),
	only("triple_tap|triple-tap|triple_click|triple-click on? <target>", func(m *match) *Clause {
		c := touch(DoubleTap, "")(m)
		c.Taps = 3
		return c
	}),
	only("$longpress on? <target> for <time>", func(m *match) *Clause {
		if _, ok := Duration(m.text("time")); !ok {
			return nil
		}
		return touch(LongPress, "")(m)
	}),
	only("$longpress on? <target>", touch(LongPress, "")),
	only("right_click|right-click|rightclick|context_click on? <target>", touch(RightClick, "")),
	only("hover|mouse_over|mouseover|move_the_mouse|move_the_pointer over|on|to? <target>", touch(Hover, "")),
	only("move|drag <target> to the? on|off position", turn),
	on("drag_and_drop|drag|move <target> to|onto|into|over <other>", func(m *match) *Clause {
		if noun, _ := nouns.suffix(m.get("target")); noun == Slider {
			return nil
		}
		c := touch(Drag, "")(m)
		c.Other, c.Value = targets(m.get("other")), m.text("other")
		return c
	}),

	only("scroll|swipe $side to see|show|load|reveal more|the_rest of_the_list|items|results?", func(m *match) *Clause {
		c := gesture(Scroll)(m)
		if m.said("swipe") {
			c.Direction = opposite[c.Direction]
		}
		return c
	}),
	only("scroll|swipe $side? until|till|to_find|to_reveal|to_see $isee? <target> $is? $shown?", scrollTo),
	only("scroll back|all_the_way? $side? to the? very? top|bottom|end|beginning of? the? page|screen|list?", scrollToEnd),
	only("scroll <target> to the? very? top|bottom|end|beginning", scrollToEnd),
	only("scroll|page the_page|the_screen|back? to_the? $side $alittle?", gesture(Scroll)),
	only("scroll back? $side? to <target>", scrollTo),
	only("scroll <target> into view", scrollTo),
	only("scroll $side in|on|inside|within|through? <target>", gesture(Scroll)),
	only("scroll <target> to_the? $side", gesture(Scroll)),
	only("scroll", gesture(Scroll)),
	only("find|locate|spot <target>", func(m *match) *Clause {
		if slices.ContainsFunc(m.get("target"), func(t token) bool { return judgements[t.word] || t.word == "out" || t.word == "a" || t.word == "an" }) {
			return nil
		}
		return scrollTo(m)
	}),
	only("swipe|flick|fling to_the? $side $alittle?", gesture(Swipe)),
	only("swipe|flick|fling to_the? $side on|in|over|across? <target>", gesture(Swipe)),
	only("swipe|flick|fling|slide|drag <target> to_the? $side", gesture(Swipe)),
	only("pull|swipe down? to refresh", pull),
	only("pinch to_zoom? in|out|open|closed", pinch),
	only("pinch to_zoom? in|out|open|closed on? <target>", pinch),

	only("paste it|the_text|the_clipboard|from_the_clipboard? $into <target>", touch(Paste, "")),
	only("paste it|the_text|the_clipboard|from_the_clipboard", verb(Paste)),
	only("copy <value> to the? clipboard", copyText),
	only("copy the? text|value|content of|from|in <target>", touch(Copy, "")),
	only("upload|attach the? file|image|photo? <value> to|into|in|using|via|with|as <target>", upload),
	only("upload|attach the? file|image|photo? <value>", upload),
	only("$remember the? text|value of|from|in <target> as|in|into|to the? variable? <1name>", remember),
	only("remember|capture|store|note <target> as|in|into the? variable? <1name>", remember),
	only("set|define|let the? variable|var|env <1name> to|=|as|be <value>", remember),
	only("set <1template> to|= <value>", remember),

	on("$type $thetext? <value> $into|as|for|to|on|under|at <target>", enter(Type, "type")),
	on("add|write|leave|enter|type a|an|the? <target> saying|that_says|reading|with_the_text <value>", enter(Type, "")),
	on("$type|set|use a|an <target> of <value>", enter(Assign, "")),
	on("give it|this the|a|an <target> of? <1value>", enter(Assign, "")),
	on("use|give <value> as|for <target>", enter(Assign, "")),
	on("name|title|call it <1value>", giveName),
	on("name|title|call the new? <1thing> <1value>", giveName),
	on("rename it to|as <1value>", giveName),
	on("rename the <1thing> to|as <1value>", giveName),
	on("re-enter|reenter|retype|re-type $thetext? <value> $into <target>", enter(Type, "")),
	on("$type $into <target> <value>", func(m *match) *Clause {
		field := m.get("target")
		last := field[len(field)-1]
		if value := m.get("value"); len(value) > 1 && (fieldJoints[value[0].word] || value[0].word == "=" || value[0].word == "using") {
			return nil // "Fill in the Email field with x"
		}
		if noun, _ := nouns.suffix(field); !m.get("value").quoted() && noun != Field && noun != Box && !strings.HasSuffix(last.raw, ":") {
			return nil
		}
		return enter(Type, "")(m)
	}),
	on("$type $thetext? <value> <place>", typeAtPlace),
	on("$type the_following|the_following_text $into <target> <value>", afterColon),
	on("$type <target> <value>", afterColon),
	on("fill_in|fill_out|fill|populate|complete|update|overwrite <target> with|as|=|using $thetext? <value>", enter(Type, "fill")),
	only("replace the|its text|value|content|contents with|by <value>", typeIntoFocus),
	on("replace $contentof? <target> with|by $thetext? <value>", enter(Type, "")),
	on("$type <target> <1value>", labelThenValue),
	on("re-enter|reenter|retype|re-type|repeat|confirm the? password with|as? <1value>", func(m *match) *Clause {
		if !m.get("value").quoted() && !strings.HasPrefix(m.text("value"), "{{") {
			return nil
		}
		return withValue(&Clause{Verb: Type, Target: Targets("confirm password")}, m.get("value"))
	}),
	on("$type <target> as|= <value>", func(m *match) *Clause {
		c := enter(Type, "enter")(m)
		if c != nil {
			c.Literal = true
		}
		return c
	}),
	on("type|type_in|enter|input|write|key_in $thetext? <value>", typeIntoFocus),
	on("search|look_up for? <value> $into|using|with|from <target>", enter(Type, "")),
	on("search <target> for <value>", func(m *match) *Clause {
		c := searchFor(m)
		if c != nil {
			c.Target = append(targets(supply("search", m.get("target"))), Target{Label: "search", Noun: Field, Literal: true})
		}
		return c
	}),
	on("search_for|search|look_up <value>", searchFor),
	on("clear|empty|erase|wipe out? $contentof? <target>", func(m *match) *Clause {
		if target := m.get("target"); len(target) == 2 && articles[target[0].word] && nouns[target[1].word] == List {
			return nil // it is no field
		}
		return touch(Clear, "")(m)
	}),
	on("delete|remove $contentof <target>", touch(Clear, "")),

	only("set|turn|switch|toggle|flip|put|slide|change|leave|keep <target> back? to|in|to_the|in_the? on|off|true|false|enabled|disabled|checked|unchecked position|state?", turn),
	only("$turnon|$turnoff the? checkboxes|boxes|switches|toggles for|next_to|beside|of <target>", turn),
	on("$turnon|$turnoff <target>", turn),
	on("mark <target> as? not? done|complete|completed|checked|finished|incomplete|active|undone", turn),
	on("toggle|flip <target>", touch(Toggle, "toggle")),
	on("set|change|update|edit|adjust|slide|switch|correct|fix|amend|reset|rename|raise|lower|increase|decrease|reduce the_value_of? <target> back|up|down? to|= <value>", enter(Assign, "set")),
	on("change|switch <list> from <target> to <value>", func(m *match) *Clause {
		c := choose(m)
		c.Target = append(targets(m.get("list")), c.Target...)
		return c
	}),
	on("$choose the_option|option? <value> from|in|for|as|under|on <target>", choose),
	on("$choose <1target> <1value>", func(m *match) *Clause {
		if sort, value := m.get("target")[0], m.get("value")[0]; !kinds[sort.word] || sort.word == "day" || value.raw == value.word && !value.quoted && !words.HasDigit(value.raw) {
			return nil
		}
		return choose(m) // "Choose size XL"
	}),
	on("put|move|file it|this in|into|under|to the <value> <1target>", chooseOfSort),
	on("make it|this <value> <1target>", chooseOfSort),
	on("sort|filter|order|group <list> by <value>", arrange),
	on("sort|filter|order|group by <value>", arrange),
	on("filter|narrow|limit <list> down? to <value>", func(m *match) *Clause {
		c := arrange(m)
		c.Target = Targets("filter")
		return c
	}),

	on("$tap on|at? <target>", touch(Tap, "tap")),
	on("$choose <target>", func(m *match) *Clause {
		c := touch(Tap, "select")(m)
		c.Args = []string{m.text("target")}
		return c
	}),
	on("$open page <1n> of|in the table|list|results", func(m *match) *Clause {
		return &Clause{Verb: Tap, Target: targets(supply("page", m.get("n")))}
	}),
	on("$open <target>", func(m *match) *Clause {
		c := touch(Tap, "open")(m)
		c.Reveals = m.said("show", "view", "see", "display")
		if m.said("expand", "collapse") {
			c.Doubt, c.Fold = 1, screen.Collapsed // the row may have a control that says so
		}
		if m.said("expand") {
			c.Fold = screen.Expanded
		}
		if invites(m.all) {
			c.Target = targets(m.all)
		}
		return c
	}),
	on("go|navigate|return back? <1target>", func(m *match) *Clause {
		if m.get("target")[0].word != "home" {
			return nil
		}
		return touch(Tap, "")(m)
	}),
	on("answer with? <target>", func(m *match) *Clause {
		c := touch(Tap, "")(m)
		c.Literal = true
		return c
	}),
	on("continue|proceed|go_on|move_on to <target>", func(m *match) *Clause {
		c := touch(Tap, "")(m)
		c.Doubt = 1 // a control may bear the whole of it
		return c
	}),
	on("open <object>", func(m *match) *Clause {
		if object := m.get("object"); len(object) < 2 || object[0].word != "the" || nouns[object[len(object)-1].word] != Dialog {
			return nil
		}
		return command(m) // by a plain Open
	}),
	on("put|place|drop <item> in|into the|my|your? <1place>", intoBasket),
	on("navigate_up", command),
	on("<target> is|gets clicked|tapped|pressed", touch(Tap, "")),
	on("<value> is|gets entered|typed $into <target>", enter(Type, "")),
	on("$command <object>", command),
	on("<target> <value>", labelledLine),
	on("$command", command),
	on("$command|$open <object> with|using|via|through <target>", byMeans),
	on("<1verb> the|this|my|your <object>", guess),
	on("<purpose> with|using|via <target>", byLabel),
})

func verb(v Verb) func(*match) *Clause { return func(*match) *Clause { return &Clause{Verb: v} } }

func touch(v Verb, carry string) func(*match) *Clause {
	return func(m *match) *Clause {
		target := m.get("target")
		// The reading in which "on" belongs to the label: "Tap On".
		contested := len(target) > 1 && (target[0].word == "on" || target[0].word == "at")
		return &Clause{Verb: v, Target: targets(target), carry: carry, Literal: contested}
	}
}

func withValue(c *Clause, value tokens) *Clause {
	c.value, c.Value, c.Quoted = value, value.text(), value.quoted()
	return c
}

func enter(v Verb, carry string) func(*match) *Clause {
	return func(m *match) *Clause {
		value := bareValue(m.get("value"), m.get("target"))
		if !isValue(value) {
			return nil
		}
		c := withValue(&Clause{Verb: v, Target: targets(m.get("target")), carry: carry}, value)
		for i, t := range c.value {
			if t.word != "in" && t.word != "into" {
				continue
			}
			// "Type Lunch in Paris in Title" may be meant, but never "ada in the field" as a value.
			if c.Doubt++; slices.ContainsFunc(c.value[i:], func(t token) bool { return nouns[t.word] == Field || nouns[t.word] == Box }) || t.word == "into" {
				return nil
			}
		}
		return c
	}
}

// giveName reads `Name the playlist "Focus"`, into the field called Name or else the dialog's one field.
func giveName(m *match) *Clause {
	if value := m.get("value")[0]; !value.quoted && !value.capitalised() {
		return nil
	}
	inDialog := Target{Noun: Field, Relation: Within, Anchor: []Target{{Noun: Dialog}}}
	return withValue(&Clause{Verb: Type, Target: []Target{{Label: "name", Noun: Field}, {Label: "title", Noun: Field}, inDialog}}, m.get("value"))
}

// isValue declines words that describe a value ("a valid email") or stand around a quoted one.
func isValue(ts tokens) bool {
	if len(ts) > 1 && (slices.ContainsFunc([]token{ts[0], ts[len(ts)-1]}, func(t token) bool { return t.quoted }) || ts[0].word == "in" || ts[0].word == "into") {
		return false
	}
	last := ts[len(ts)-1].word
	_, counted := number(ts[0])
	if len(ts) > 1 && len(ts) <= longestPhrase && (counted || ts[0].word == "some" || ts[0].word == "any") && (fieldWords[last] || inputWords[last]) || vague[ts[0].word] && (len(ts) == 1 || joints[ts[1].word]) {
		return false
	}
	_, described := descriptions.prefix(ts)
	return described == 0 || described == len(ts)
}

// bareValue takes off the words that only introduce a value: "the text ada", or "the email ada" for the Email field.
func bareValue(value, field tokens) tokens {
	if trimmed := trimMarks(value); len(trimmed) > 0 {
		value = trimmed
	}
	last := len(value) - 1
	if last > 1 && value[0].word == "the" && (value[1].word == "text" || value[1].word == "value") {
		return value[2:]
	}
	said := slices.DeleteFunc(slices.Clone(value[:last]), func(t token) bool { return t.word == "the" || t.word == "my" })
	if len(said) == 0 || slices.ContainsFunc(said, func(t token) bool { return !fieldWords[t.word] }) {
		return value
	}
	if value[last].quoted || !fieldWords[value[last].word] && slices.ContainsFunc(field, func(t token) bool { return t.word == said[0].word }) {
		return value[last:]
	}
	return value
}

// labelThenValue reads `Enter username "ada"`, whose value is told by its quotes or its form.
func labelThenValue(m *match) *Clause {
	value, field := m.get("value")[0], m.get("target")
	if _, n := relations.suffix(field); n > 0 || slices.ContainsFunc(field, func(t token) bool { return t.word == "," || t.word == "and" }) || field[0].quoted && len(field) > 2 || fieldJoints[field[len(field)-1].word] {
		return nil
	}
	c := enter(Type, "enter")(m)
	if c != nil && !value.quoted && !strings.ContainsAny(value.raw, "@{") {
		// "Enter an email address" has no value.
		if described := fieldWords[value.word] || articles[field[0].word] && field[0].word != "the" || field[0].word == "your"; described || len(field) == 1 && articles[field[0].word] {
			return nil
		}
		// After words in lower case, a name or a number is surely the value.
		c.labelFirst = true
		c.open = field[len(field)-1].capitalised() || !value.capitalised() && !words.HasDigit(value.raw)
		c.Literal = c.open
	}
	return c
}

// afterColon reads "Enter the title: Lunch in Paris".
func afterColon(m *match) *Clause {
	field := m.get("target")
	if !strings.HasSuffix(field[len(field)-1].raw, ":") || slices.ContainsFunc(field, func(t token) bool { return t.word == "in" || t.word == "into" || t.quoted }) {
		return nil
	}
	c := enter(Type, "")(m)
	if c != nil {
		c.Doubt = 0
	}
	return c
}

// labelledLine reads "Password: hunter2", as test plans list a form's values.
func labelledLine(m *match) *Clause {
	if startsWithVerb(m.all) || len(m.get("target")) > longestPhrase {
		return nil
	}
	c := afterColon(m)
	if c != nil {
		c.Literal = true
	}
	return c
}

// backTo keeps the place in Other, for a screen that has a control to get there.
func backTo(m *match) *Clause {
	place := m.get("place")
	return &Clause{Verb: Back, Other: append(targets(place), targets(supply("back to", place))...)}
}

// typeAtPlace reads `Type "x" below Comments`, which leaves out "in the field".
func typeAtPlace(m *match) *Clause {
	place := m.get("place")
	relation, n := relations.prefix(place)
	if n == 0 || n == len(place) || relation != Under && relation != RightOf && (relation != Beside || n == 1 && place[0].word == "by") {
		return nil
	}
	if slices.ContainsFunc(m.get("value"), func(t token) bool { _, n := fieldMarkers.prefix(tokens{t}); return n > 0 }) {
		return nil
	}
	c := enter(Type, "")(m)
	if c != nil {
		c.Target = []Target{{Noun: Field, Relation: relation, Anchor: targets(place[n:])}}
	}
	return c
}

func typeIntoFocus(m *match) *Clause {
	value := m.get("value")
	for _, t := range value[1:] {
		if _, n := fieldMarkers.prefix(tokens{t}); n > 0 || t.quoted {
			return nil
		}
	}
	if !isValue(value) || fieldWords[value[len(value)-1].word] || len(value) > 1 && (articles[value[0].word] || strings.ContainsAny(value[len(value)-1].raw, "@{")) {
		return nil
	}
	return withValue(&Clause{Verb: Type, open: true}, value)
}

func searchFor(m *match) *Clause {
	value := m.get("value")
	if value[0].word == "for" || !isValue(value) || slices.ContainsFunc(value, func(t token) bool { return t.word == "field" || t.word == "box" || t.word == "bar" }) {
		return nil
	}
	if m.get("target") == nil && !m.said("for") && slices.ContainsFunc(value, func(t token) bool { return t.word == "for" }) {
		return nil // "Search the shop for mugs"
	}
	return withValue(&Clause{Verb: Type, Then: screen.Press{Key: "Enter"}, Target: []Target{{Label: "search", Noun: Field}}}, value)
}

func turn(m *match) *Clause {
	target := m.get("target")
	if last := target[len(target)-1].word; len(target) > 1 && m.said("on", "off") && !m.get("target").quoted() && m.slotAt(len(m.all)-1) == "" && (last == "the" || last == "to") {
		return nil
	}
	c := &Clause{Verb: Turn, Target: targets(target), carry: "turn on"}
	off := m.said("off", "false", "disable", "disabled", "deactivate", "uncheck", "unchecked", "untick", "deselect", "unselect", "not", "incomplete", "active", "undone")
	if c.On = !off || m.said("check", "tick") && m.said("off"); !c.On {
		c.carry = "turn off"
	}
	if last := target[len(target)-1]; len(target) <= 3 && (target[0].word == "all" || target[0].word == "every") && !last.capitalised() {
		if noun := max(pluralNoun(last), nouns[last.word]); noun == Switch || noun == Checkbox {
			c.Target, c.Plural = []Target{{Noun: noun}}, true
		}
	}
	if m.said("mark") && !m.said("checked") {
		c.Value = "done"
	}
	return c
}

func choose(m *match) *Clause {
	c := withValue(&Clause{Verb: Choose, Target: targets(m.get("target")), Other: targets(m.get("value")), carry: "select"}, m.get("value"))
	for _, part := range items(c.value) {
		c.Each = append(c.Each, targets(part))
	}
	for _, t := range c.Other {
		if t.Noun == Option && t.Label != "" && !t.Positional() || t.Quoted && !t.Positional() {
			c.Value = t.Label
		}
	}
	return c
}

// chooseOfSort reads "Make it High priority", whose last word names the choice.
func chooseOfSort(m *match) *Clause {
	if !m.get("value")[0].capitalised() && !m.get("value").quoted() || m.get("target")[0].capitalised() {
		return nil
	}
	return choose(m)
}

// arrange reads "Sort by Price" as a choice from the control called Sort.
func arrange(m *match) *Clause {
	return withValue(&Clause{Verb: Choose, Target: targets(m.all[:1]), Other: targets(m.get("value"))}, m.get("value"))
}

// command reads a verb that is itself a label. Args holds the verb and its object.
func command(m *match) *Clause {
	object := m.get("object")
	if slices.ContainsFunc(object, func(t token) bool { return judgements[t.word] }) {
		return nil
	}
	// Signing in as someone takes more than one touch.
	if m.said("log", "login", "sign", "register") && len(object) > 1 && (object[0].word == "as" || slices.ContainsFunc(object, func(t token) bool {
		return t.word == "password" && len(object) > 2 || strings.ContainsAny(t.raw, "@{")
	})) {
		return nil
	}
	if last := len(object) - 1; last > 0 && object[last-1].word == "by" && m.said("increase", "decrease", "increment", "decrement", "reduce") {
		times, ok := number(object[last])
		if !ok || times == 0 || times > mostRepeats {
			return nil
		}
		c := commandOn(m.all[:len(m.all)-len(object)], object[:last-1])
		c.Times = times
		return c
	}
	verb := m.all[:len(m.all)-len(object)]
	c := commandOn(verb, object)
	// "Add Milk, Tea and Eggs to the cart" is three commands.
	end := slices.IndexFunc(object, func(t token) bool { return t.word == "to" || t.word == "from" })
	if end > 0 && !slices.ContainsFunc(object[:end], func(t token) bool { return t.word == "or" || t.word == "nor" }) && !slices.ContainsFunc(object[end:], func(t token) bool { return joints[t.word] }) {
		for _, item := range items(object[:end]) {
			c.Parts = append(c.Parts, commandOn(verb, join(item, object[end:])))
		}
	}
	return c
}

// intoBasket reads "Put the mug in the cart" as adding it.
func intoBasket(m *match) *Clause {
	if !IsBasket(m.get("place")[0].word) || slices.ContainsFunc(m.get("item"), func(t token) bool { return judgements[t.word] }) {
		return nil
	}
	return commandOn(supply("add", nil), join(m.get("item"), supply("to", m.get("place"))))
}

// byMeans reads "open the filters with the icon at the top right", which says what to tap. Where that is not enough, it is the one in the object's row.
func byMeans(m *match) *Clause {
	said := m.get("target")
	owned := said[0].word == "its" || said[0].word == "their"
	if owned {
		said = supply("the", said[1:])
	}
	means := targets(said)
	if len(said) == 2 && (said[1].word == "x" || said[1].word == "cross") && m.said("close", "dismiss") {
		means = Targets("the close button")
	}
	if !slices.ContainsFunc(means, func(t Target) bool { return t.Noun == Icon || t.Noun == Button || t.Noun == Link }) {
		return nil
	}
	placed := slices.DeleteFunc(slices.Clone(means), Target.Positional)
	if noun, _ := nouns.suffix(m.get("object")); owned && !noun.Holds() && !m.said("close", "dismiss") {
		means = nil // another's will not do
	}
	return &Clause{Verb: Tap, Target: append(means, anchored(placed, Within, targets(m.get("object")))...)}
}

// byLabel reads "Back out of the dialog with Cancel", of which only the last words need be understood.
func byLabel(m *match) *Clause {
	purpose, label := m.get("purpose"), m.get("target")
	if len(label) > 2 || !label[0].capitalised() && !label[0].quoted || startsWithVerb(purpose) || claimVerb(m.all) > 0 || refusals[purpose[0].word] ||
		!slices.ContainsFunc(purpose, func(t token) bool { return nouns[t.word] == Dialog }) {
		return nil
	}
	return &Clause{Verb: Tap, Target: []Target{{Label: label.text(), Literal: true}}, Literal: true}
}

// guess reads "Freeze the card", whose verb is in no table.
func guess(m *match) *Clause {
	verb, object := m.get("verb"), m.get("object")
	if len(object) > longestPhrase || verb[0].quoted || startsWithVerb(verb) || startsWithCommand(verb) || goalVerbs[verb[0].word] || narrows(verb[0]) || reporting[verb[0].word] || refusals[verb[0].word] ||
		slices.ContainsFunc(object, func(t token) bool { return judgements[t.word] || reporting[t.word] && !sortsOfPlace[t.word] }) {
		return nil
	}
	c := commandOn(verb, m.all[1:])
	c.Guess, c.open = true, true
	return c
}

func commandOn(verb, object tokens) *Clause {
	name := slices.Clone(verb)
	for _, p := range commandVerbs {
		if len(p) == len(name) && name.startsWith(p) {
			name[0].raw = p[0]
			break
		}
	}
	whole := simple(join(name, object))
	if _, n := asides.suffix(object); n > 0 {
		object = object[:len(object)-n]
		whole = append(whole, simple(join(name, object))...)
	}
	if last := len(object) - 1; last > 1 && pronouns[object[last].word] && (object[last-1].word == "to" || relations[object[last-1].word] == Within) {
		whole = append(whole, labelled(join(name, object[:last-1]))) // "Add £50 to it"
	}
	if relation, n := relations.prefix(object); relation == Within && n < len(object) && articles[object[n].word] {
		whole = append(whole, anchored([]Target{labelled(name)}, Within, simple(object[n:]))...) // "Cancel in the dialog"
	}
	c := &Clause{Verb: Command, Target: whole, Other: targets(object), Args: []string{name.raw(), object.text()}}
	for i := range c.Args {
		c.Args[i] = strings.Join(strings.Fields(c.Args[i]), " ")
	}
	if last := len(object) - 1; last > 0 && object[last-1].word == "all" && IsContent(object[last].word) {
		c.Target = append(c.Target, labelled(join(name, object[:last])))
	}
	return c
}

// keyName is the DOM's name for a key or a chord such as "Ctrl+A".
func keyName(ts tokens) (string, bool) {
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(ts.text(), " + ", "+")), "+")
	for i, part := range parts {
		name, known := keys[strings.Join(strings.Fields(part), " ")]
		if !known && (len(part) != 1 || i == 0) {
			return "", false
		}
		if known {
			parts[i] = name
		}
	}
	return strings.Join(parts, "+"), true
}

func press(m *match) *Clause {
	name, ok := keyName(m.get("key"))
	if !ok {
		if name = m.text("key"); len(name) != 1 || !m.said("key") || m.get("target") != nil {
			return nil
		}
	}
	// "Press Delete" may mean a button that is not there yet, so such keys need the word "key".
	if doubtfulKeys[name] && !m.said("key", "keyboard") && (name != "Back" || !m.said("press", "hit")) {
		return nil
	}
	if noun, _ := nouns.suffix(m.get("target")); noun == Keyboard {
		return nil // the app's own
	}
	if m.said("tap", "click") && !m.said("key", "keyboard") && name != "Enter" || m.said("button") && !hardwareKeys[name] {
		return nil
	}
	if name == "Back" {
		return &Clause{Verb: Back, On: m.said("key") || len(m.get("key")) > 1}
	}
	return &Clause{Verb: Press, Value: name, Target: targets(m.get("target"))}
}

// pressOnScreen lets a control that bears a key's name win over the key.
func pressOnScreen(m *match) *Clause {
	if _, isKey := keyName(m.get("target")); !isKey && (len(m.text("target")) != 1 || !m.said("key")) {
		return nil
	}
	c := touch(Tap, "")(m)
	if c.Literal = true; m.said("key") && len(m.text("target")) > 1 {
		return nil
	}
	return c
}

func direction(m *match) screen.Direction {
	for _, side := range [...]screen.Direction{screen.Up, screen.Down, screen.Left, screen.Right} {
		if m.said(string(side), string(side)+"ward") {
			return side
		}
	}
	return ""
}

func gesture(v Verb) func(*match) *Clause {
	return func(m *match) *Clause {
		c := &Clause{Verb: v, Direction: direction(m), Target: targets(m.get("target"))}
		if c.Direction == "" {
			c.Direction = screen.Down
		}
		return c
	}
}

// scrollToEnd is a Scroll with On set.
func scrollToEnd(m *match) *Clause {
	c := &Clause{Verb: Scroll, On: true, Direction: screen.Down, Target: targets(m.get("target"))}
	if m.said("top", "beginning") {
		c.Direction = screen.Up
	}
	return c
}

func scrollTo(m *match) *Clause {
	c := &Clause{Verb: ScrollTo, Direction: direction(m), Target: targets(m.get("target"))}
	if m.said("swipe") {
		c.Direction = opposite[c.Direction]
	}
	return c
}

// pinch sets On for zooming in, which is pinching out.
func pinch(m *match) *Clause {
	return &Clause{Verb: Pinch, On: m.said("out", "open") != m.said("zoom"), Target: targets(m.get("target"))}
}

func copyText(m *match) *Clause {
	if !m.get("value").quoted() && !strings.HasPrefix(m.text("value"), "{{") {
		return nil
	}
	return withValue(&Clause{Verb: Copy}, m.get("value"))
}

func upload(m *match) *Clause {
	c := withValue(&Clause{Verb: Upload, Target: targets(m.get("target"))}, m.get("value"))
	c.Values = []string{c.Value}
	if files := items(m.get("value")); files != nil {
		c.Values = nil
		for _, file := range files {
			c.Values = append(c.Values, file.text())
		}
	}
	if slices.ContainsFunc(c.Values, func(path string) bool { return !strings.ContainsAny(path, "./{") }) || !isValue(c.value) && len(c.Values) == 1 {
		return nil
	}
	return c
}

func remember(m *match) *Clause {
	name := m.text("name")
	if template := m.text("template"); template != "" {
		inner, ok := strings.CutPrefix(template, "{{env:")
		if name = strings.TrimSuffix(inner, "}}"); !ok {
			return nil
		}
	}
	if !variableName.MatchString(name) {
		return nil
	}
	c := &Clause{Verb: Remember, Args: []string{name}, Target: targets(m.get("target"))}
	if c.Target != nil {
		c.Attribute, c.Other = ownerOf(m.get("target"))
	}
	return withValue(c, m.get("value"))
}
