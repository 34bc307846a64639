package maestro

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

// command says how one of Maestro's commands is converted.
type command struct {
	// keys are those that it takes. A bare value stands for the first. Without any, its arguments are a selector or nothing.
	keys    string
	convert func(c *converter, args *yamltree.Node) ([]step, error)
}

func fixed(sentence string) command {
	return command{"label", func(*converter, *yamltree.Node) ([]step, error) { return say("%s", sentence), nil }}
}

func beyond(why string) command {
	return command{"", func(*converter, *yamltree.Node) ([]step, error) { return nil, errors.New(why) }}
}

var commandTable map[string]command

// The table is filled here because commands hold commands.
func init() {
	needsModel := beyond("write it as a check in words, which a configured model will judge")
	commandTable = map[string]command{
		"tapOn": touch("Tap"), "doubleTapOn": touch("Double tap"), "longPressOn": touch("Long press"),
		"assertVisible": visibility(true), "assertNotVisible": visibility(false),
		"extendedWaitUntil":     {"visible notVisible timeout", (*converter).waitUntil},
		"waitForAnimationToEnd": {"timeout", (*converter).waitForRest},
		"assertTrue":            {"condition", (*converter).assertTrue},
		"scrollUntilVisible":    {"element direction timeout", (*converter).scrollTo},
		"swipe":                 {"direction from start end duration", (*converter).swipe},
		"scroll":                fixed("Scroll down"),
		"hideKeyboard":          fixed("Hide the keyboard"),
		"back":                  {"label", func(*converter, *yamltree.Node) ([]step, error) { return pressing("back"), nil }},
		"pressKey":              {"key", (*converter).pressKey},
		"action":                {"name", (*converter).action},
		"inputText":             {"text", (*converter).inputText},
		"eraseText":             {"charactersToErase", (*converter).erase},
		"pasteText":             fixed(`Type "{{env:` + copiedText + `}}" at the cursor`),
		"copyTextFrom":          {"", (*converter).copyText},
		"setClipboard":          {"text", (*converter).setClipboard},
		"inputRandomText":       madeUp("text"), "inputRandomNumber": madeUp("number"), "inputRandomEmail": madeUp("email"), "inputRandomPersonName": madeUp("name"),
		"inputRandomCityName": madeUp("city"), "inputRandomCountryName": madeUp("country"), "inputRandomColorName": madeUp("color"),
		"takeScreenshot":   {"path cropOn", (*converter).takeScreenshot},
		"assertScreenshot": {"path cropOn thresholdPercentage", (*converter).assertScreenshot},

		"launchApp":       {"appId url clearState clearKeychain stopApp arguments permissions", (*converter).launch},
		"stopApp":         {"appId", (*converter).stop},
		"killApp":         {"appId", (*converter).kill},
		"clearState":      {"appId", (*converter).clearState},
		"clearKeychain":   {"label", func(*converter, *yamltree.Node) ([]step, error) { return clearKeychain(), nil }},
		"setPermissions":  {"permissions appId", (*converter).setPermissions},
		"openLink":        {"link browser", (*converter).openLink},
		"setLocation":     {"latitude longitude", (*converter).setLocation},
		"addMedia":        {"files", (*converter).addMedia},
		"startRecording":  {"path", (*converter).record},
		"stopRecording":   {"label", (*converter).record},
		"setOrientation":  setting("orientation", map[string]string{"portrait": "Rotate to portrait", "landscape_left": "Rotate to landscape", "landscape_right": "Rotate to landscape"}),
		"setAirplaneMode": setting("value", map[string]string{"enabled": "Go offline", "disabled": "Go online"}),
		"setDarkMode":     setting("value", map[string]string{"enabled": "Switch the device to dark mode", "disabled": "Switch the device to light mode"}),

		"runFlow":    {"file commands env when", (*converter).runFlow},
		"retry":      {"file commands env maxRetries", (*converter).retry},
		"repeat":     {"commands times while", (*converter).repeat},
		"evalScript": {"script", (*converter).evalScript},
		"runScript":  {"file env when", (*converter).runScript},

		"assertWithAI": needsModel, "assertNoDefectsWithAI": needsModel, "extractTextWithAI": beyond("write it as a capture with a description"),
		"toggleAirplaneMode": beyond("write Go offline or Go online"), "toggleDarkMode": beyond("write Switch the device to dark mode, or to light mode"),
		"travel": beyond("write Set the location for each point"),
	}
}

func (c *converter) dispatch(name string, args *yamltree.Node) ([]step, error) {
	known, ok := commandTable[name]
	if !ok {
		return nil, errors.New("tapfarm has no such command")
	}
	if keys := strings.Fields(known.keys); len(keys) > 0 {
		if args.Kind == yamltree.Scalar || args.Kind == yamltree.List {
			args = &yamltree.Node{Kind: yamltree.Map, Line: args.Line, Entries: []yamltree.Entry{{Key: keys[0], Line: args.Line, Value: args}}}
		}
		if err := c.allow(args, keys); err != nil {
			return nil, err
		}
	}
	return known.convert(c, args)
}

func setting(key string, sentences map[string]string) command {
	return command{key, func(c *converter, args *yamltree.Node) ([]step, error) {
		sentence, err := c.oneOf(args.Get(key), sentences)
		return say("%s", sentence), err
	}}
}

// mostTaps is what a step's "3 times" allows.
const mostTaps = 100

func touch(verb string) command {
	return command{"", func(c *converter, args *yamltree.Node) (_ []step, err error) {
		words := []string{verb}
		if args.Get("point") == nil || args.Get("text") != nil || args.Get("id") != nil {
			var target string
			target, err = c.selector(args, "point", "repeat")
			words = append(words, target)
		} else {
			err = c.allow(args, []string{"point", "repeat"})
		}
		if args.Get("point") != nil && err == nil {
			var point string
			point, err = c.point(args.Get("point"))
			words = append(words, "at", point)
		}
		times, countErr := c.number(args, "repeat", 1)
		if times > mostTaps {
			countErr = fmt.Errorf("a step taps at most %d times", mostTaps)
		}
		steps := say("%s", strings.Join(words, " "))
		if times > 1 && args.Get("point") != nil {
			steps[0].repeat = fmt.Sprint(times)
		} else if times > 1 {
			steps[0].sentence += fmt.Sprintf(" %d times", times)
		}
		return steps, cmp.Or(err, countErr)
	}}
}

var pointForm = regexp.MustCompile(`^(?:(\d{1,5})\s*,\s*(\d{1,5})|((?:\d\d?(?:\.\d+)?|100)%)\s*,\s*((?:\d\d?(?:\.\d+)?|100)%))$`)

func (c *converter) point(node *yamltree.Node) (string, error) {
	written, err := c.constant(node)
	parts := pointForm.FindStringSubmatch(written)
	if parts == nil {
		return "", cmp.Or(err, fmt.Errorf("%q is not a point", written))
	}
	return parts[1] + parts[3] + "," + parts[2] + parts[4], nil
}

func visibility(visible bool) command {
	return command{"", func(c *converter, args *yamltree.Node) ([]step, error) {
		target, err := c.selector(args)
		return say("Verify %s%s", target, presence(visible)), err
	}}
}

func (c *converter) waitUntil(args *yamltree.Node) (steps []step, err error) {
	limit, err := c.duration(args, "timeout")
	for _, key := range []string{"visible", "notVisible"} {
		if args.Get(key) != nil {
			target, targetErr := c.selector(args.Get(key))
			steps, err = append(steps, say("Wait %suntil %s%s", pick(limit == "", "", "up to "+limit+" "), target, presence(key == "visible"))...), cmp.Or(err, targetErr)
		}
	}
	if steps == nil {
		err = errors.New("it needs visible or notVisible")
	}
	return steps, err
}

// settle is optional because Maestro goes on whether or not the screen comes to rest.
func settle() []step { return []step{{sentence: "Wait for the screen to settle", optional: true}} }

func (c *converter) waitForRest(args *yamltree.Node) ([]step, error) {
	steps := settle()
	limit, err := c.duration(args, "timeout")
	steps[0].timeout = cmp.Or(limit, "15s")
	return steps, err
}

func (c *converter) assertTrue(args *yamltree.Node) ([]step, error) {
	if args.Get("condition") == nil {
		return nil, errors.New("its condition is missing")
	}
	holds, err := c.truth(args.Get("condition").Text)
	switch {
	case err != nil:
		return nil, err
	case holds.limited() != nil:
		return nil, errors.New("a step cannot check the platform or a constant: give the test `platforms`")
	case holds.checks == nil:
		c.note(args.Line, "assertTrue is left out where its condition is always true")
		return nil, nil
	}
	return say("Verify %s", holds.sentence()), nil
}

var directions = map[string]string{"up": "up", "down": "down", "left": "left", "right": "right"}

func (c *converter) scrollTo(args *yamltree.Node) (_ []step, err error) {
	direction := "down"
	if args.Get("direction") != nil {
		direction, err = c.oneOf(args.Get("direction"), directions)
	}
	target, targetErr := c.selector(args.Get("element"))
	limit, limitErr := c.duration(args, "timeout")
	steps := say("Scroll %s to %s", direction, target)
	steps[0].timeout = limit
	return steps, cmp.Or(err, targetErr, limitErr)
}

// swipes are the ways of Maestro's finger on Android.
var swipes = map[string]string{"up": "50%,50% to 50%,10%", "down": "50%,20% to 50%,90%", "left": "90%,50% to 10%,50%", "right": "10%,50% to 90%,50%"}

func (c *converter) swipe(args *yamltree.Node) ([]step, error) {
	lasting, err := c.duration(args, "duration")
	if lasting != "" {
		lasting = " in " + lasting
	}
	switch {
	case args.Get("direction") == nil:
		start, startErr := c.point(args.Get("start"))
		end, endErr := c.point(args.Get("end"))
		return say("Swipe from %s to %s%s", start, end, lasting), cmp.Or(err, startErr, endErr)
	case args.Get("start") != nil || args.Get("end") != nil:
		return nil, errors.New("it has a direction, or a start and an end, but not both")
	case args.Get("from") == nil:
		way, wayErr := c.oneOf(args.Get("direction"), swipes)
		return say("Swipe from %s%s", way, lasting), cmp.Or(err, wayErr)
	case lasting != "":
		c.note(args.Get("duration").Line, "a swipe on an element always takes 400ms")
	}
	direction, directionErr := c.oneOf(args.Get("direction"), directions)
	target, targetErr := c.selector(args.Get("from"))
	return say("Swipe %s on %s", direction, target), cmp.Or(err, directionErr, targetErr)
}

var keyNames = map[string]string{
	"enter": "Enter", "backspace": "Backspace", "back": "back", "home": "Home", "lock": "Power", "power": "Power", "escape": "Escape", "tab": "Tab",
	"volume up": "volume up", "volume down": "volume down", "remote dpad up": "up arrow", "remote dpad down": "down arrow",
	"remote dpad left": "left arrow", "remote dpad right": "right arrow", "remote dpad center": "Enter",
}

func pressing(key string) []step {
	steps := say("Press the %s key", key)
	if key == "back" {
		steps[0].platforms = []string{"android", "web"} // on iOS, Maestro's back does nothing
	}
	return steps
}

func (c *converter) pressKey(args *yamltree.Node) ([]step, error) {
	key, err := c.oneOf(args.Get("key"), keyNames)
	return pressing(key), err
}

func (c *converter) action(args *yamltree.Node) ([]step, error) {
	name, err := c.oneOf(args.Get("name"), map[string]string{"back": "back", "hidekeyboard": "hideKeyboard", "scroll": "scroll", "clearkeychain": "clearKeychain", "pastetext": "pasteText"})
	if err != nil {
		return nil, err
	}
	return c.dispatch(name, &yamltree.Node{})
}

func (c *converter) erase(args *yamltree.Node) ([]step, error) {
	const usual, most = 50, 10_000
	count, err := c.number(args, "charactersToErase", usual)
	if err == nil && (count < 1 || count > most) {
		err = fmt.Errorf("a step erases 1 to %d characters", most)
	}
	return say("Erase %d %s", count, pick(count == 1, "character", "characters")), err
}

func madeUp(kind string) command {
	return command{"length", func(c *converter, args *yamltree.Node) ([]step, error) {
		const longest = 100
		length, err := c.number(args, "length", 0)
		if length > longest || length > 0 && kind != "text" && kind != "number" {
			err = fmt.Errorf("only a text or a number has a length, of at most %d", longest)
		}
		return say(`Type "{{random:%s%s#new}}" at the cursor`, kind, pick(length > 0, fmt.Sprintf("(%d)", length), "")), err
	}}
}

func (c *converter) copyText(args *yamltree.Node) ([]step, error) {
	target, err := c.selector(args)
	return []step{{sentence: "Remember " + target + " as " + copiedText, sets: copiedText}}, err
}

func (c *converter) setClipboard(args *yamltree.Node) ([]step, error) {
	value, err := c.quoted(args.Get("text"))
	return assignment(copiedText, value), err
}

func assignment(name, quoted string) []step {
	return []step{{sentence: "Set the variable " + name + " to " + quoted, sets: name}}
}

func (c *converter) inputText(args *yamltree.Node) ([]step, error) {
	value, err := c.quoted(args.Get("text"))
	return say("Type %s at the cursor", value), err
}

func (c *converter) takeScreenshot(args *yamltree.Node) ([]step, error) {
	if crop := args.Get("cropOn"); crop != nil {
		c.note(crop.Line, "a screenshot shows the whole screen")
	}
	name, err := c.quoted(args.Get("path"))
	return say("Take a screenshot %s", name), err
}

func (c *converter) assertScreenshot(args *yamltree.Node) (_ []step, err error) {
	subject := "the screen"
	if args.Get("cropOn") != nil {
		subject, err = c.selector(args.Get("cropOn"))
	}
	if threshold := args.Get("thresholdPercentage"); threshold != nil {
		c.note(threshold.Line, "a picture check has no threshold: it allows for anti-aliasing, and nothing else")
	}
	c.note(args.Line, "a picture check needs its own baseline: run once with --update-baselines")
	path, pathErr := c.scalar(args.Get("path"))
	name := path.with(func(written string) string {
		return unsafeInName.ReplaceAllString(strings.TrimSuffix(written, ".png"), "-")
	})
	return say(`Verify %s looks like "%s"`, subject, cmp.Or(strings.Trim(name, "-"), "screen")), cmp.Or(err, pathErr)
}
