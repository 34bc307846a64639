package hub

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/devices"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

const (
	mobilePrefix = "mobile:"
	resultScript = "tapfarm:result"
)

var (
	plainWord    = regexp.MustCompile(`^(-?\d[\d.:eE+-]*|[\w+][\w :+()-]*)?$`)
	appID        = regexp.MustCompile(`^(\w[\w.-]*)?$`)
	dottedName   = regexp.MustCompile(`\w[\w-]*(\.[\w-]+)+`)
	webAddress   = regexp.MustCompile(`(?i)(https?|wss?):[^\s"'<>]+`)
	encodedSlash = regexp.MustCompile(`(?i)%(2f|5c|25)`)
	// hostAliases are how Android's emulator and Genymotion reach their machine.
	hostAliases = []string{"10.0.2.2", "10.0.3.2", "0.0.0.0"}
)

// A command is a request within a session.
type command struct {
	method, path string
	body         object // nil unless it is a POST

	// From classify.
	care care
	name string // of a "mobile:" command or resultScript
	args any    // its parameters, or else the body
}

// classify refuses a command that the tables do not list.
func (c *command) classify() error {
	at := slices.IndexFunc(routes, func(r route) bool { return r.paths.MatchString(c.path) })
	if at < 0 || encodedSlash.MatchString(c.path) {
		return UnknownCommand.Errorf("the hub does not pass on %s %.200s", c.method, c.path)
	}
	if c.care, c.args = routes[at].care, c.body; c.care != script {
		return nil
	}
	// As JavaScript trims.
	text, _ := c.body["script"].(string)
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	name, mobile := strings.CutPrefix(text, mobilePrefix)
	if _, isText := c.body["script"].(string); !isText {
		return InvalidArgument.Errorf("script must be a string")
	} else if !mobile && strings.ReplaceAll(text, " ", "") != resultScript {
		return nil
	}
	if c.args = c.body["args"]; c.args != nil {
		if list, isList := c.args.([]any); isList && len(list) == 1 {
			c.args = list[0]
		}
	}
	if c.name = resultScript; !mobile {
		return nil
	}
	name = strings.TrimSpace(name)
	care, listed := methods[name]
	if c.name = mobilePrefix + " " + name; !listed {
		return Unsupported.Errorf("the hub does not allow \"mobile: %.80s\". It passes on only commands known to use no file, program or port of an agent", name)
	}
	c.care = care
	return nil
}

// A judge applies an agent's policy to a session on one device.
type judge struct {
	guard project.Guard
	// virtual is an emulator or a simulator, whose network is the agent's. A simulator's files are too.
	virtual, simulator bool
}

func (j judge) command(c *command) error {
	switch c.care {
	case typed, install:
		return nil
	case setting:
		return checkSettings(c.body["settings"])
	case files:
		if j.simulator {
			return Unsupported.Errorf("the hub moves no files on a simulator, whose files are its agent's")
		}
		return walk("", c.args, func(name, text string) error {
			if name == "payload" || name == "data" {
				return nil
			} else if strings.HasPrefix(text, "-") || slices.Contains(strings.Split(text, "/"), "..") {
				return InvalidArgument.Errorf("%.200q is not a plain path on the phone", text)
			}
			return j.mentions(text)
		})
	case plain:
		return walk("", c.args, checkPlain)
	case script: // a page's own arguments have names of their own
		return walk("", c.args, func(_, text string) error { return j.mentions(text) })
	}
	return j.values(c.args)
}

// JudgeMobile holds a "mobile:" command of a job's test to the rules of a session's.
func JudgeMobile(guard project.Guard, kind string, mobile screen.Command) error {
	c := &command{path: "/execute/sync", body: object{"script": mobile.Name, "args": mobile.Args}}
	if err := c.classify(); err != nil {
		return err
	}
	if c.care == install {
		return Unsupported.Errorf("%s would name a file of the agent", c.name)
	}
	return judge{guard: guard, virtual: kind == devices.Emulator || kind == devices.Simulator, simulator: kind == devices.Simulator}.command(c)
}

// values judges capabilities or parameters.
func (j judge) values(all any) error {
	return walk("", all, func(name, text string) error {
		switch {
		case appIDs[name] && !appID.MatchString(text):
			return InvalidArgument.Errorf("%s: %.200q is not an app's id", name, text)
		case strings.HasPrefix(name, "DYLD_") || name == "processArguments" && strings.Contains(text, "DYLD_"):
			return InvalidArgument.Errorf("the hub does not allow DYLD_ variables, which name an agent's files")
		case addresses[name]:
			return cmp.Or(j.address(text), j.mentions(text))
		}
		return j.mentions(text)
	})
}

// mentions refuses text that names a production app or address.
func (j judge) mentions(text string) error {
	for _, name := range dottedName.FindAllString(text, -1) {
		if j.guard.App(name) != nil {
			return Unsupported.Errorf("%s is on this agent's production list", name)
		}
	}
	for _, address := range webAddress.FindAllString(text, -1) {
		if j.guard.Request(address) != nil {
			return Unsupported.Errorf("%.200s is on this agent's production list", address)
		}
	}
	return nil
}

// address judges what the phone is told to open.
func (j judge) address(text string) error {
	text = strings.Trim(text, "'\" \t\r\n") // an intent's is quoted for the phone's shell
	if j.guard.Request(text) != nil {
		return Unsupported.Errorf("%.200s is on this agent's production list", text)
	} else if err := j.guard.URL(text); err != nil {
		return Unsupported.Wrap(err)
	}
	if !j.virtual {
		return nil
	}
	address, err := url.Parse(text)
	if err != nil {
		return InvalidArgument.Errorf("%.200q is not a URL", text)
	}
	if host := address.Hostname(); j.simulator && address.Scheme == "file" || localonly.IsLoopback(host) || slices.Contains(hostAliases, host) {
		return Unsupported.Errorf("%.200s would reach the agent's own machine from an emulator or simulator", text)
	}
	return nil
}

func checkPlain(name, text string) error {
	switch {
	case agentsOwn[name] && text != "":
		return Unsupported.Errorf("the hub does not allow %s, which would use an agent's files, programs or network", name)
	case freeText[name] && strings.ContainsFunc(text, unicode.IsControl), !freeText[name] && !plainWord.MatchString(text):
		return InvalidArgument.Errorf("%s: the hub allows only a plain word, number or line here", name)
	}
	return nil
}

func checkSettings(given any) error {
	settings, _ := given.(object)
	for name := range settings {
		if strings.Contains(name, "Port") {
			return InvalidArgument.Errorf("the hub does not allow the setting %.80q, which names a port", strings.TrimSuffix(name, "]"))
		}
	}
	return nil
}

// walk visits each string with the name that it stands under.
func walk(name string, value any, visit func(name, text string) error) (err error) {
	switch value := value.(type) {
	case string:
		return visit(name, value)
	case []any:
		for _, item := range value {
			err = cmp.Or(err, walk(name, item, visit))
		}
	case object:
		for name, item := range value {
			err = cmp.Or(err, walk(name, item, visit))
		}
	}
	return err
}
