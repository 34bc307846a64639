package hub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
)

const (
	optionsName = "tapfarm:options"
	// A script that asks for a device which the farm lacks should hear so before its own request times out.
	defaultDeviceWait = 15
	defaultIdle       = time.Minute // as in Appium
	longestIdle       = 30 * time.Minute
	maxAlternatives   = 50
)

var (
	upload = regexp.MustCompile(`^(?:tapfarm://)?([0-9a-f]{64})(?:\.(apk|apks|xapk|aab|ipa|zip))?$`)
	// automations are the drivers, by platform.
	automations = map[string]string{devices.Android: "UiAutomator2", devices.IOS: "XCUITest"}
)

// Wish is one set of capabilities that a client would accept.
type Wish struct {
	// Job asks the queue for the device.
	Job api.JobRequest
	// Source is the set as the client gave it, for the agent to judge again.
	Source object

	forAppium  object // without "appium:"
	deviceName string
	idle       time.Duration
}

// options are the farm's own capabilities.
type options struct {
	Name, Ticket, Model, Kind, Agent               string
	Priority, TimeoutSeconds, DeviceTimeoutSeconds int
}

// Choose reads a request for a session. It returns the first alternative that one of these devices matches, or else the first of all.
func Choose(body io.Reader, farm []api.Device) (*Wish, error) {
	request, err := decode(body, MaxCapabilityBytes)
	if err != nil {
		return nil, err
	}
	sets, err := merge(request)
	if err != nil {
		return nil, err
	}
	var first *Wish
	var firstErr error
	for _, set := range sets {
		wish, err := read(set)
		switch {
		case err == nil && wish.narrow(farm):
			return wish, nil
		case err == nil:
			first = cmp.Or(first, wish)
		case errorCode(err) != NotCreated: // which only says that this one is for another kind of server
			return nil, err
		default:
			firstErr = cmp.Or(firstErr, err)
		}
	}
	if first == nil {
		return nil, firstErr
	}
	return first, nil
}

func errorCode(err error) Code { return UnknownError.Wrap(err).Code }

// merge joins alwaysMatch to each of firstMatch, as the standard says.
func merge(request object) (sets []object, _ error) {
	capabilities, given := request["capabilities"].(object)
	always, isObject := capabilities["alwaysMatch"].(object)
	alternatives, isList := capabilities["firstMatch"].([]any)
	if !given || !isObject && capabilities["alwaysMatch"] != nil || !isList && capabilities["firstMatch"] != nil || len(alternatives) > maxAlternatives {
		return nil, InvalidArgument.Errorf(`the request needs W3C capabilities, with up to %d alternatives: {"capabilities": {"alwaysMatch": {…}, "firstMatch": [{…}]}}`, maxAlternatives)
	}
	if len(alternatives) == 0 {
		alternatives = []any{object{}}
	}
	for _, alternative := range alternatives {
		set, isObject := alternative.(object)
		if !isObject {
			return nil, InvalidArgument.Errorf("each of firstMatch must be an object")
		}
		for name, value := range always {
			if _, twice := set[name]; twice {
				return nil, InvalidArgument.Errorf("%q is in both alwaysMatch and firstMatch", name)
			}
			set[name] = value
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// read sorts a set into what chooses the device, what Appium gets, and what is refused.
func read(set object) (*Wish, error) {
	named, err := flatten(set)
	if err != nil {
		return nil, err
	}
	take := func(name string) string {
		value := named[name]
		if delete(named, name); value == nil {
			return ""
		}
		return fmt.Sprint(value)
	}
	platform, driver := strings.ToLower(take("platformName")), take("automationName")
	if automations[platform] == "" {
		return nil, NotCreated.Errorf("platformName must be Android or iOS: the hub has no browsers")
	} else if driver != "" && !strings.EqualFold(driver, automations[platform]) {
		return nil, NotCreated.Errorf("the hub drives %s with %s, not %.40s", platform, automations[platform], driver)
	}
	w := &Wish{Source: set, forAppium: named, deviceName: take("deviceName")}
	w.Job = api.JobRequest{Kind: api.KindWebDriver, Device: &api.Selector{Platform: platform, ID: take("udid"), OS: take("platformVersion")}}
	if strings.EqualFold(w.Job.Device.ID, "auto") {
		w.Job.Device.ID = ""
	}
	if err := cmp.Or(w.readOptions(set[optionsName]), w.readIdle(take("newCommandTimeout")), w.readApp(take("app"))); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		switch setting, isSetting := strings.CutPrefix(name, "settings["); {
		case ignoredCapabilities[name]:
			delete(named, name)
		case isSetting:
			err = cmp.Or(err, checkSettings(object{setting: named[name]}))
		case name == "settings":
			err = cmp.Or(err, checkSettings(named[name]))
		case !passedCapabilities[name]:
			err = cmp.Or(err, refuseCapability(name))
		}
	}
	return w, err
}

func refuseCapability(name string) error {
	return InvalidArgument.Errorf("the hub does not allow the capability %.80q. It passes on only those known to name no file, program or port of an agent; leave it out", name)
}

// flatten drops the prefix "appium:", opens appium:options, and leaves out what is meant for other servers.
func flatten(set object) (object, error) {
	named := object{}
	for name, value := range set {
		vendor, bare, prefixed := strings.Cut(name, ":")
		switch {
		case value == nil:
		case !prefixed:
			named[name] = value
		case name == "goog:chromeOptions":
			return nil, refuseCapability(name)
		case vendor == "appium" && bare != "options":
			named[bare] = value
		}
	}
	grouped, _ := set["appium:options"].(object)
	for name, value := range grouped {
		if value != nil {
			named[strings.TrimPrefix(name, "appium:")] = value
		}
	}
	return named, nil
}

func (w *Wish) readOptions(given any) error {
	var o options
	data, _ := json.Marshal(given) //nolint:errchkjson // it came from JSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return InvalidArgument.Errorf("%s: %v", optionsName, err)
	}
	const week, longest = 7 * 24 * 3600, 200
	job, s := &w.Job, w.Job.Device
	s.Model, s.Kind, s.Agent = o.Model, o.Kind, o.Agent
	job.Name, job.Ticket, job.Priority = cmp.Or(o.Name, "WebDriver session"), o.Ticket, o.Priority
	job.TimeoutSeconds, job.DeviceTimeoutSeconds = o.TimeoutSeconds, cmp.Or(o.DeviceTimeoutSeconds, defaultDeviceWait)
	switch {
	case max(len(o.Name), len(o.Ticket), len(s.Model), len(s.Agent), len(s.ID), len(s.OS)) > longest:
		return InvalidArgument.Errorf("a name, ticket, model, agent, udid or version may have up to %d bytes", longest)
	case max(o.Priority, -o.Priority) > 100 || min(o.TimeoutSeconds, o.DeviceTimeoutSeconds) < 0 || max(o.TimeoutSeconds, o.DeviceTimeoutSeconds) > week:
		return InvalidArgument.Errorf("%s: priority is from -100 to 100, and a timeout from 0 to %d seconds", optionsName, week)
	}
	if err := (devices.Selector{OS: s.OS, Kind: s.Kind}).Validate(); err != nil {
		return InvalidArgument.Errorf("%s", UnknownError.Wrap(err).Message)
	}
	return nil
}

func (w *Wish) readIdle(seconds string) error {
	if w.idle = defaultIdle; seconds == "" {
		return nil
	}
	asked, err := json.Number(seconds).Float64()
	if err != nil || !(asked >= 0) {
		return InvalidArgument.Errorf("newCommandTimeout must be a number of seconds")
	}
	// In Appium 0 means never, which would keep a killed script's phone for good.
	if w.idle = longestIdle; asked > 0 && asked < longestIdle.Seconds() {
		w.idle = time.Duration(asked * float64(time.Second))
	}
	return nil
}

func (w *Wish) readApp(app string) error {
	if app == "" {
		return nil
	}
	match := upload.FindStringSubmatch(app)
	if match == nil {
		return InvalidArgument.Errorf("app must name an upload, as tapfarm://SHA256, and not a path or URL. PUT the file to /api/v1/apps/SHA256 first")
	}
	usual := map[string]string{devices.Android: "apk", devices.IOS: "ipa"}[w.Job.Device.Platform]
	w.Job.AppFile = &api.AppFile{SHA256: match[1], Format: cmp.Or(match[2], usual)}
	return nil
}

// narrow reports whether a device matches. deviceName counts only if one has it, since scripts for Android write anything there.
func (w *Wish) narrow(farm []api.Device) bool {
	has := func(s api.Selector) bool {
		return slices.ContainsFunc(farm, func(d api.Device) bool {
			return (d.State == api.Ready || d.State == api.Busy) && (s.Agent == "" || s.Agent == d.Agent || s.Agent == d.AgentName) &&
				(s.ID != "" && s.ID == d.Key || devices.Selector{ID: s.ID, Platform: s.Platform, OS: s.OS, Model: s.Model, Kind: s.Kind}.Matches(
					devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, OSVersion: d.OSVersion, Kind: d.Kind, Model: d.Model}))
		})
	}
	if named := *w.Job.Device; named.ID == "" && w.deviceName != "" {
		if named.ID = w.deviceName; has(named) {
			*w.Job.Device = named
		}
	}
	return has(*w.Job.Device)
}
