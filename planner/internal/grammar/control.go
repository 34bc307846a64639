package grammar

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/screen"
)

// Pause is the action of a clause that asks for a fixed wait.
type Pause struct{ For time.Duration }

// Verb is "wait".
func (Pause) Verb() string { return "wait" }

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	address      = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://|/|\./|#/|(mailto|tel|sms|geo|about):|www\.|localhost\b|\{\{[^}]*\}\}/|\{\{[^}]*(?i:url|link)[^}]*\}\})\S*$`)
	anyScheme    = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:\S+$`)
	hostName     = regexp.MustCompile(`^([a-z0-9-]+\.)+(com|org|net|io|dev|app|test|local)(:\d+)?(/\S*)?$`)
	appID        = regexp.MustCompile(`^([a-z]\w*(\.\w+){2,}|\{\{[^}]*\}\})$`)
	languageTag  = regexp.MustCompile(`^([a-z]{2,3}([-_][A-Za-z0-9]{2,8})*|\{\{[^}]*\}\})$`)
	twoNumbers   = regexp.MustCompile(`^\(?(?:x\s*[=:]?\s*|lat\w*\s*)?(-?[\d.]+)(?:\s*,\s*|\s+)(?:y\s*[=:]?\s*|lon\w*\s*)?(-?[\d.]+)\)?$`)
)

// controlRules are the actions that name no element.
var controlRules = []rule{
	only("wait|pause|sleep for? <time>", timed(func(d time.Duration) screen.Action { return Pause{d} })),
	only("$goto the? url|link|deep_link|deeplink|page|address? <1url>", open),
	on("$goto <1url>", openVariable),
	only("go|navigate forward", fixed(screen.Forward{})),
	only("refresh|reload the|this? current? page|browser|tab", fixed(screen.Refresh{})),
	only("reload", fixed(screen.Refresh{})),
	only("open a? new browser? tab|window", fixed(screen.NewTab{})),
	only("open a? new browser? tab|window at|with|to|on <1url>", direct(func(a []string) screen.Action { return screen.NewTab{URL: a[0]} }, "url")),
	only("open <1url> in a? new browser? tab|window", direct(func(a []string) screen.Action { return screen.NewTab{URL: a[0]} }, "url")),
	only("close the|this? current? browser? tab", fixed(screen.CloseTab{})),
	only("switch|go back? to the? new|newest|latest|newly_opened|opened browser? tab|window", fixed(screen.SwitchTab{Number: -1})),
	only("switch|go back? to the? original|main browser? tab|window", fixed(screen.SwitchTab{Number: 1})),
	only("switch|go back? to the? <1place> browser_tab|window", switchTab),
	only("switch|go back to the? <1place> tab", switchTab),
	only("switch|go back? to browser_tab|window <1place>", switchTab),
	only("switch|go back? to the? browser? tab|window titled|with_title|with_the_title|with_url|with_the_url <title>",
		direct(func(a []string) screen.Action { return screen.SwitchTab{Match: a[0]} }, "title")),

	only("set|add a|the? cookie named? <1name> to|=|with_value|with_the_value <value>", direct(setCookie, "name", "value")),
	only("set the? <1name> cookie to|= <value>", direct(setCookie, "name", "value")),
	only("set the? $storage key|item? <1name> to|= <value>", direct(setStorage, "name", "value")),
	only("set <1name> to|= <value> in the? $storage", direct(setStorage, "name", "value")),
	only("clear|delete|remove all? the? browser? cookies", fixed(screen.ClearCookies{})),
	only("clear|empty all? the? $storage|session_storage", fixed(screen.ClearStorage{})),

	only("hide|dismiss|close the? soft|on-screen|virtual? keyboard", fixed(screen.HideKeyboard{})),
	only("launch|open|start|reopen|resume|activate|foreground the? app|application again?", fixed(screen.Launch{})),
	only("bring the? app back? to the? foreground|front", fixed(screen.Launch{})),
	only("launch|start|activate|open_app|open_the_app the? app? <1app> app?", forApp(func(id string) screen.Action { return screen.Launch{App: id} })),
	only("$stop the? app|application", fixed(screen.Stop{})),
	only("$stop the? app? <1app> app?", forApp(func(id string) screen.Action { return screen.Stop{App: id} })),
	only("restart|relaunch|re-launch the? app|application", restart),
	only("$background", fixed(screen.Background{For: time.Second})),
	only("$background for <time>", timed(func(d time.Duration) screen.Action { return screen.Background{For: d} })),
	only("go to? the? device|phone home screen?", fixed(screen.Press{Key: "Home"})),
	only("rotate|turn|switch|set|change the? device|screen|phone? orientation? to|into? landscape|portrait mode|orientation?", func(m *match) *Clause {
		return fixed(screen.Rotate{Landscape: m.said("landscape")})(m)
	}),
	only("set|mock|change the? device|phone|gps? location|geolocation to <numbers>", located(func(a, b float64) screen.Action {
		return screen.SetLocation{Latitude: a, Longitude: b}
	})),
	only("tap|click at|on? the? coordinates|position|point? <numbers>", func(m *match) *Clause {
		if !m.said("at", "coordinates", "position", "point") && !strings.HasPrefix(m.text("numbers"), "(") {
			return nil
		}
		return located(func(x, y float64) screen.Action { return screen.Tap{At: screen.Point{X: int(x), Y: int(y)}} })(m)
	}),
	only("set|change|switch the? locale|device_language|device_locale|app_locale|system_language to <1tag>", func(m *match) *Clause {
		if !languageTag.MatchString(m.text("tag")) {
			return nil
		}
		return direct(func(a []string) screen.Action { return screen.SetLocale{Tag: strings.ReplaceAll(a[0], "_", "-")} }, "tag")(m)
	}),
	only("switch|set|put the? device|system|phone appearance|theme? to|in|into dark|light mode|theme?", darkMode),
	only("turn_on|turn_off|enable|disable the? device|system dark mode|theme", darkMode),
	only("grant|revoke|reset the? <name> permission to_the_app|from_the_app?", permission),
	only("grant|revoke|reset all permissions to_the_app|from_the_app?", permission),
	only("grant all permissions if possible", fixed(screen.IfPossible{Action: screen.SetPermission{Name: screen.AllPermissions, Granted: true}})),
	only("restart|relaunch|launch|start the? app|application with the? launch? arguments|args <json>", relaunch),
	only("clear|reset|delete the apps data|state", fixed(screen.ClearData{})),
	only("add|put the? photo|picture|image|video|file? <1file> to|into|in the phones|devices? gallery|photo_gallery|photo_library|camera_roll", addMedia),
	only("use|scan|present|show|simulate a|an matching|valid|enrolled|correct|wrong|non-matching|invalid|unknown fingerprint|finger|face", biometric),
	only("touch the fingerprint sensor", biometric),
	only("enroll|enrol a fingerprint|face", fixed(screen.Enroll{})),
	only("go|take_the_device|take_the_browser|simulate_being back? offline|online", func(m *match) *Clause {
		return fixed(screen.SetNetwork{Offline: m.said("offline")})(m)
	}),
	only("restore|reset the? network connection?", fixed(screen.SetNetwork{})),
	only("throttle|slow_down|slow the? network|connection", fixed(slowNetwork)),
	only("simulate a? slow|3g|slow_3g network|connection", fixed(slowNetwork)),
	only("run|execute|call the? appium? command? mobile <1name>", mobileCommand),
	only("run|execute|call the? appium? command? mobile <1name> with? args|arguments? <json>", mobileCommand),
	only("run|execute|call the? appium? command? <1command>", mobileCommand),
	only("run|execute|call the? appium? command? <1command> with? args|arguments? <json>", mobileCommand),
}

var slowNetwork = screen.SetNetwork{Latency: 400 * time.Millisecond, BytesPerSecond: 50_000}

func direct(build func(args []string) screen.Action, slots ...string) func(*match) *Clause {
	return func(m *match) *Clause {
		c := &Clause{Verb: Direct, Build: func(args []string) (screen.Action, error) { return build(args), nil }}
		for _, name := range slots {
			c.Args = append(c.Args, m.text(name))
		}
		return c
	}
}

func fixed(action screen.Action) func(*match) *Clause {
	return direct(func([]string) screen.Action { return action })
}

func setCookie(a []string) screen.Action  { return screen.SetCookie{Name: a[0], Value: a[1]} }
func setStorage(a []string) screen.Action { return screen.SetStorage{Key: a[0], Value: a[1]} }

func darkMode(m *match) *Clause {
	return fixed(screen.SetDarkMode{On: !m.said("light", "off", "disable")})(m)
}

func restart(m *match) *Clause {
	c := fixed(screen.Stop{})(m)
	c.Then = screen.Launch{}
	return c
}

func open(m *match) *Clause {
	url := m.text("url")
	switch {
	case address.MatchString(url) && !strings.HasPrefix(url, "www.") && !strings.HasPrefix(url, "localhost"):
	case strings.HasPrefix(url, "localhost") && address.MatchString(url):
		url = "http://" + url
	case hostName.MatchString(url) && !m.said("open", "link") || strings.HasPrefix(url, "www."):
		url = "https://" + url
	case strings.HasPrefix(url, "{{") && m.said("url", "deep", "deeplink", "navigate", "visit"), strings.HasSuffix(url, ".html"):
	case m.said("url", "deep", "deeplink") && anyScheme.MatchString(url):
	default:
		return nil
	}
	c := direct(func(a []string) screen.Action { return screen.Open{URL: a[0]} })(m)
	c.Args = []string{url}
	return c
}

// openVariable reads "Open {{env:SITE}}", which is a tap unless the value turns out to be an address.
func openVariable(m *match) *Clause {
	if !strings.HasPrefix(m.text("url"), "{{env:") {
		return nil
	}
	c := direct(func(a []string) screen.Action { return screen.Open{URL: a[0]} }, "url")(m)
	c.IfAddress = true
	return c
}

// IsAddress reports whether a text is a URL with its scheme, or a path from the root.
func IsAddress(text string) bool {
	return address.MatchString(text) && (strings.Contains(text, "://") || text[0] == '/')
}

func forApp(build func(id string) screen.Action) func(*match) *Clause {
	return func(m *match) *Clause {
		if id := m.text("app"); !appID.MatchString(id) || id[0] == '{' && !m.said("app", "launch", "terminate") {
			return nil
		}
		return direct(func(a []string) screen.Action { return build(a[0]) }, "app")(m)
	}
}

func timed(build func(time.Duration) screen.Action) func(*match) *Clause {
	return func(m *match) *Clause {
		d, ok := Duration(m.text("time"))
		if !ok {
			return nil
		}
		return fixed(build(d))(m)
	}
}

func located(build func(a, b float64) screen.Action) func(*match) *Clause {
	return func(m *match) *Clause {
		parts := twoNumbers.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(m.text("numbers")), " ")))
		if parts == nil {
			return nil
		}
		a, errA := strconv.ParseFloat(parts[1], 64)
		b, errB := strconv.ParseFloat(parts[2], 64)
		if errA != nil || errB != nil {
			return nil
		}
		return fixed(build(a, b))(m)
	}
}

func switchTab(m *match) *Clause {
	place, n := ordinalOf(m.get("place"))
	if n == 0 {
		place, _ = number(m.get("place")[0])
	}
	if place == 0 {
		return nil
	}
	return fixed(screen.SwitchTab{Number: place})(m)
}

func mobileCommand(m *match) *Clause {
	name, ok := m.text("name"), true
	if name == "" {
		name, ok = strings.CutPrefix(m.text("command"), "mobile:")
	}
	arguments := m.text("json")
	if !ok || arguments != "" && !strings.HasPrefix(arguments, "{") {
		return nil
	}
	return withObject(arguments, func(values map[string]any) screen.Action {
		return screen.Command{Name: "mobile: " + strings.TrimSpace(name), Args: values}
	})
}

// withObject reads a JSON object before its templates are filled in, so that a value cannot change its shape.
func withObject(object string, build func(map[string]any) screen.Action) *Clause {
	var values map[string]any
	var invalid error
	if object != "" {
		if invalid = json.Unmarshal([]byte(object), new(json.RawMessage)); invalid == nil {
			decoder := json.NewDecoder(strings.NewReader(object))
			decoder.UseNumber() // an id of 17 digits is no float
			invalid = decoder.Decode(&values)
		}
	}
	c := &Clause{Verb: Direct}
	var texts []string
	for key, value := range values {
		if text, ok := value.(string); ok {
			texts, c.Args = append(texts, key), append(c.Args, text)
		}
	}
	c.Build = func(args []string) (screen.Action, error) {
		if invalid != nil {
			return nil, fmt.Errorf("its arguments are not a JSON object: %w", invalid)
		}
		filled := maps.Clone(values)
		for i, key := range texts {
			filled[key] = args[i]
		}
		return build(filled), nil
	}
	return c
}
