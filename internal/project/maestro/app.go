package maestro

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

// grantAll must not fail on an iPhone, which grants nothing: nearly every flow starts with it.
const grantAll = "Grant all permissions if possible"

var (
	phones = []string{"android", "ios"}
	// namedApp is an id that a step can tell from a label.
	namedApp   = regexp.MustCompile(`^(?:[a-z]\w*(?:\.\w+){2,}|\{\{env:\w+\}\})$`)
	link       = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:|\{\{env:)\S*$`)
	permission = regexp.MustCompile(`^[A-Za-z][\w.]*$`)

	errOtherApp = errors.New("a step does that only for the app under test")
)

// otherApp is the app that a command names, or "" for the flow's own.
func (c *converter) otherApp(args *yamltree.Node) (string, error) {
	node := cmp.Or(args.Get("url"), args.Get("appId"))
	if node == nil || node.Text == c.app || node.Text == c.target {
		c.launches = true
		return "", nil
	}
	id, err := c.scalar(node)
	if err == nil && !namedApp.MatchString(id.String()) && (!c.web || !link.MatchString(id.String())) {
		err = fmt.Errorf("a step cannot name the app %q", node.Text)
	}
	return id.String(), err
}

func theApp(id string) string { return strings.TrimSpace("the app " + id) }

func (c *converter) launch(args *yamltree.Node) (steps []step, _ error) {
	other, appErr := c.otherApp(args)
	clear, clearErr := c.flag(args, "clearState", false)
	keychain, keychainErr := c.flag(args, "clearKeychain", false)
	restart, restartErr := c.flag(args, "stopApp", true)
	arguments, argumentsErr := c.launchArguments(args.Get("arguments"))
	permissions, permissionsErr := c.permissions(args.Get("permissions"))
	if err := cmp.Or(appErr, clearErr, keychainErr, restartErr, argumentsErr, permissionsErr); err != nil {
		return nil, err
	}
	if keychain {
		steps = clearKeychain()
	}
	if clear {
		steps = append(steps, say("Reset the app's state")...)
	}
	switch {
	case other != "" && c.web:
		return append(steps, say("Open the URL %s", other)...), nil
	case other != "" && (clear || arguments != "" || args.Get("permissions") != nil):
		return nil, errOtherApp
	case other != "" && restart:
		return slices.Concat(steps, say("Stop %s", theApp(other)), say("Launch %s", theApp(other))), nil
	case other != "":
		return append(steps, say("Launch %s", theApp(other))...), nil
	case arguments != "" && !restart && !clear:
		c.note(args.Line, "a launch with arguments always restarts the app")
	}
	return slices.Concat(steps, permissions, say("%s the app%s", pick(restart && !clear, "Restart", "Launch"), arguments)), nil
}

// launchArguments keeps each value's type: unquoted, a number or a truth value is one.
func (c *converter) launchArguments(node *yamltree.Node) (string, error) {
	if node == nil || node.Kind == yamltree.Map && len(node.Entries) == 0 {
		return "", nil
	}
	if node.Kind != yamltree.Map {
		return "", errors.New("arguments must be names with values")
	}
	var pairs []string
	for _, entry := range node.Entries {
		value, err := c.scalar(entry.Value)
		if err != nil {
			return "", err
		}
		written := value.String()
		if lower := strings.ToLower(written); !entry.Value.Quoted && (lower == "true" || lower == "false" || isNumber(lower) && json.Valid([]byte(lower))) {
			written = lower
		} else {
			written = jsonString(written)
		}
		pairs = append(pairs, jsonString(text{{written: entry.Key}}.String())+": "+written)
	}
	return " with arguments {" + strings.Join(pairs, ", ") + "}", nil
}

func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(out.String())
}

// permissions sets those of a map, "all" first. Without one Maestro allows all, in an app.
func (c *converter) permissions(node *yamltree.Node) (steps []step, _ error) {
	if node == nil && !c.web {
		return say(grantAll), nil
	}
	if node != nil && node.Kind != yamltree.Map {
		return nil, errors.New("permissions must be names with values")
	}
	for _, entry := range cmp.Or(node, &yamltree.Node{}).Entries {
		verb, err := c.oneOf(entry.Value, map[string]string{"allow": "Grant", "always": "Grant", "inuse": "Grant", "deny": "Revoke", "never": "Revoke", "unset": "Reset"})
		switch {
		case err != nil || !permission.MatchString(entry.Key):
			return nil, cmp.Or(err, fmt.Errorf("%q is not a permission", entry.Key))
		case entry.Key == "all" && verb == "Grant":
			steps = slices.Insert(steps, 0, step{sentence: grantAll})
		case entry.Key == "all":
			steps = slices.Insert(steps, 0, step{sentence: verb + " all permissions", platforms: phones})
		default:
			steps = append(steps, step{sentence: verb + " the " + entry.Key + " permission", platforms: phones})
		}
	}
	return steps, nil
}

func (c *converter) setPermissions(args *yamltree.Node) ([]step, error) {
	if other, err := c.otherApp(args); other != "" || args.Get("permissions") == nil {
		return nil, cmp.Or(err, errors.New("a step needs the permissions, and sets only those of the app under test"))
	}
	return c.permissions(args.Get("permissions"))
}

func clearKeychain() []step {
	return []step{{sentence: "Run mobile: clearKeychains", platforms: []string{"ios"}}}
}

func (c *converter) stop(args *yamltree.Node) ([]step, error) {
	other, err := c.otherApp(args)
	if c.web {
		other = ""
	}
	return say("Stop %s", theApp(other)), err
}

func (c *converter) kill(args *yamltree.Node) ([]step, error) {
	c.note(args.Line, "killApp stops the app, so Android does not restore its saved state")
	return c.stop(args)
}

func (c *converter) clearState(args *yamltree.Node) ([]step, error) {
	if other, err := c.otherApp(args); other != "" {
		return nil, cmp.Or(err, errOtherApp)
	}
	return say("Reset the app's state"), nil
}

func (c *converter) openLink(args *yamltree.Node) ([]step, error) {
	value, err := c.scalar(args.Get("link"))
	address := text{{strings.ReplaceAll(strings.TrimSpace(value.String()), " ", "%20"), true}}
	if err == nil && !link.MatchString(address.String()) {
		err = fmt.Errorf("a step cannot open %q", address)
	}
	if args.Get("browser") != nil {
		c.note(args.Get("browser").Line, "a link opens in the app that the device chooses for it")
	}
	quoted, quoteErr := address.quoted()
	return say("Open the URL %s", quoted), cmp.Or(err, quoteErr)
}

func (c *converter) setLocation(args *yamltree.Node) ([]step, error) {
	latitude, latitudeErr := c.constant(args.Get("latitude"))
	longitude, longitudeErr := c.constant(args.Get("longitude"))
	err := cmp.Or(latitudeErr, longitudeErr)
	if err == nil && (!isNumber(latitude) || !isNumber(longitude)) {
		err = errors.New("latitude and longitude must be numbers")
	}
	return say("Set the location to %s, %s", latitude, longitude), err
}

func (c *converter) addMedia(args *yamltree.Node) (steps []step, _ error) {
	for _, name := range texts(args.Get("files")) {
		file, err := c.workspace.media(c.beside(name))
		if err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		steps = append(steps, step{sentence: addToGallery(file.path), media: file})
	}
	if steps == nil {
		return nil, errors.New("it names no file")
	}
	return steps, nil
}

func (c *converter) record(args *yamltree.Node) ([]step, error) {
	c.records = true
	c.note(args.Line, "the whole test is recorded, and the video is kept with its result")
	return nil, nil
}

func addToGallery(path string) string { return `Add "` + path + `" to the gallery` }
