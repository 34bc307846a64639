package hub

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

var (
	guard = project.Production([]string{"com.example.shop", "https://example.com"})
	farm  = []api.Device{
		{ID: "a", Name: "Pixel 7", Platform: "android", OSVersion: "14", State: api.Ready},
		{ID: "b", Name: "iPhone 15", Platform: "ios", OSVersion: "17.5", State: api.Ready},
	}
)

func verdict(t *testing.T, input string, err error, want string) {
	t.Helper()
	if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want %s", input, err, cmp.Or(want, "no refusal"))
	}
}

func TestCapabilitiesThatReachTheAgentAreRefused(t *testing.T) {
	for capability, want := range map[string]string{
		`"appium:appPackage": "com.example.shop.debug", "appium:noReset": true, "bstack:options": {"x": 1}, "webSocketUrl": true`: "",
		`"appium:settings[waitForIdleTimeout]": 0, "appium:useNewWDA": true, "appium:systemPort": null`:                           "",

		`"appium:systemPort": 8200`:                                    "systemPort",
		`"adbPort": 5037`:                                              "adbPort",
		`"appium:options": {"chromedriverExecutable": "/a"}`:           "chromedriverExecutable",
		`"appium:options": {"appium:webDriverAgentUrl": "x"}`:          "webDriverAgentUrl",
		`"appium:options": {"options": {"avd": "x"}}`:                  "options",
		`"appium:otherApps": "/a.apk"`:                                 "otherApps",
		`"appium:ofTheNextRelease": 1`:                                 "ofTheNextRelease",
		`"goog:chromeOptions": {"binary": "/a"}`:                       "chromeOptions",
		`"appium:settings[mjpegServerPort]": 9`:                        "mjpegServerPort",
		`"appium:settings": {"serverPort": 9}`:                         "serverPort",
		`"appium:app": "/home/me/app.apk"`:                             "upload",
		`"appium:app": "https://builds.test/app.apk"`:                  "upload",
		`"appium:automationName": "Espresso"`:                          "UiAutomator2",
		`"appium:appPackage": "com.example.shop"`:                      "production",
		`"appium:appPackage": "../x"`:                                  "not an app's id",
		`"appium:optionalIntentArguments": "-d https://EXAMPLE.com/a"`: "production",
		`"appium:processArguments": {"env": {"DYLD_X": "/a"}}`:         "DYLD_",
		`"appium:newCommandTimeout": -1`:                               "seconds",
		`"appium:platformVersion": "new"`:                              "version",
		`"tapfarm:options": {"prio": 1}`:                               "prio",
	} {
		wish, err := Choose(strings.NewReader(`{"capabilities": {"alwaysMatch": {"platformName": "Android", `+capability+`}}}`), farm)
		if err == nil {
			err = judge{guard: guard}.values(wish.forAppium)
		}
		verdict(t, capability, err, want)
	}
}

func TestTheFirstAlternativeThatTheFarmHasIsChosen(t *testing.T) {
	for capabilities, want := range map[string]api.Selector{
		`"firstMatch": [{"browserName": "firefox"}, {"platformName": "android", "appium:platformVersion": "9"}, {"platformName": "iOS"}]`: {Platform: "ios"},
		`"alwaysMatch": {"platformName": "Android", "appium:platformVersion": 14.0, "appium:deviceName": "Android Emulator"}`:             {Platform: "android", OS: "14.0"},
		`"alwaysMatch": {"platformName": "iOS"}, "firstMatch": [{"appium:deviceName": "iPhone 15", "appium:udid": "auto"}]`:               {Platform: "ios", ID: "iPhone 15"},
		`"alwaysMatch": {"platformName": "iOS", "appium:udid": "gone"}`:                                                                   {Platform: "ios", ID: "gone"},
	} {
		if wish, err := Choose(strings.NewReader(`{"capabilities": {`+capabilities+`}}`), farm); err != nil || *wish.Job.Device != want {
			t.Errorf("%s: got %+v, %v", capabilities, wish, err)
		}
	}
	_, err := Choose(strings.NewReader(`{"capabilities": {"alwaysMatch": {"platformName": "iOS"}, "firstMatch": [{"platformName": "iOS"}]}}`), farm)
	verdict(t, "a name given twice", err, "in both")
	if wish, _ := read(object{"platformName": "iOS", "appium:newCommandTimeout": 0}); wish.idle != 30*time.Minute {
		t.Errorf("a session that asks for no idle timeout got %s", wish.idle)
	}
}

func judged(j judge, line string) (*command, error) {
	path, body, _ := strings.Cut(line, " ")
	c := &command{method: http.MethodPost, path: path}
	var err error
	if c.body, err = decode(strings.NewReader(body), MaxCommandBytes); err == nil {
		if err = c.classify(); err == nil {
			err = j.command(c)
		}
	}
	return c, err
}

func mobile(name, args string) string {
	return `/execute/sync {"script": "mobile: ` + name + `", "args": [` + args + `]}`
}

func TestCommandsThatReachTheAgentAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		`/element/00000000-0000-0014-ffff-ffff0000001a/attribute/content-desc`:                    "",
		`/element/f.1A.d.2B.e.3/value {"text": "https://example.com"}`:                            "",
		`/url {"url": "https://staging.example.com/"}`:                                            "",
		`/execute/sync {"script": "return arguments[0]", "args": [{"package": "a b"}]}`:           "",
		`/appium/settings {"settings": {"ignoreUnimportantViews": true}}`:                         "",
		`/appium/start_recording_screen {"options": {"videoSize": "720x1280", "remotePath": ""}}`: "",
		mobile("pushFile", `{"remotePath": "/sdcard/a.png", "payload": "AA/../=="}`):              "",
		mobile("sendSms", `{"phoneNumber": "+1 555", "message": "Code: 1/2"}`):                    "",
		mobile("getCurrentPackage", ``):                                                           "",

		`/element/../../../session`:                         "does not pass",
		`/element/%2e%2e/click`:                             "does not pass",
		`/element/a%2F..%2F/click`:                          "does not pass",
		`/goog/cdp/execute`:                                 "does not pass",
		`/EXECUTE/sync`:                                     "does not pass",
		`/appium/execute_driver`:                            "does not pass",
		`/execute/sync {"script": []}`:                      "a string",
		`/execute/sync {"script": "\ufeff mobile:\tshell"}`: "does not allow",
		`/execute/sync {"script": "mobile: tap", "script": "mobile: simctl"}`:                    "does not allow",
		`/execute/sync {"script": "mobile: activateApp", "args": {"appId": "com.example.shop"}}`: "production",
		`/appium/stop_recording_screen {"options": {"remotePath": "ftp:host"}}`:                  "remotePath",
		`/appium/app/strings {"stringFile": "a"}`:                                                "stringFile",
		`/appium/settings {"settings": {"mjpegServerPort": 1}}`:                                  "port",
		`/url {"url": "https://example.com:443/a"}`:                                              "production",
		`/url {"url": "http://10.0.2.2:4723/"}`:                                                  "own machine",
		mobile("startScreenStreaming", `{}`):                                                     "does not allow",
		mobile("execEmuConsoleCommand", `{}`):                                                    "does not allow",
		mobile("installMultipleApks", `{}`):                                                      "does not allow",
		mobile("startActivity", `{"intent": "com.example.shop/.Main"}`):                          "production",
		mobile("sendSms", `{"phoneNumber": "1", "message": "a\nkill"}`):                          "plain",
		mobile("getAppStrings", `{"language": "../a"}`):                                          "plain",
		mobile("pullFile", `{"remotePath": "@app/../../a"}`):                                     "plain path",
	} {
		_, err := judged(judge{guard: guard, virtual: true}, line)
		verdict(t, line, err, want)
	}
	for line, want := range map[string]string{mobile("pullFile", `{"remotePath": "/a"}`): "simulator", `/url {"url": "file:///a"}`: "own machine"} {
		_, err := judged(judge{virtual: true, simulator: true}, line)
		verdict(t, line, err, want)
	}
}

func TestARecordLeavesOutWhatMayBeSecret(t *testing.T) {
	for line, want := range map[string]string{
		`/element {"using": "id", "value": "<a>"}`:              `POST /element {"using":"id","value":"<a>"}`,
		`/element/1/value {"text": "secret"}`:                   `POST /element/1/value`,
		`/actions {"actions": [{"value": "s"}]}`:                `POST /actions`,
		`/url {"url": "https://me:secret@a.test/b?c=secret"}`:   `POST /url {"url":"https://…a.test/b?…"}`,
		`/execute/sync {"script": "login('secret')"}`:           `POST /execute/sync`,
		mobile("type", `{"text": "secret"}`):                    `mobile: type`,
		mobile("shell", `{"command": "secret"}`):                `mobile: shell`,
		mobile("launchApp", `{"environment": {"A": "secret"}}`): `mobile: launchApp {"environment":"…"}`,
	} {
		if c, _ := judged(judge{}, line); describe(c) != want {
			t.Errorf("%s is recorded as %s", line, describe(c))
		}
	}
}

func FuzzRequests(f *testing.F) {
	f.Add(`{"capabilities": {"firstMatch": [{"platformName": "iOS", "appium:options": {"app": "a"}}]}}`)
	f.Add(mobile("deepLink", `{"url": "a://b"}`))
	f.Fuzz(func(t *testing.T, text string) {
		if wish, err := Choose(strings.NewReader(text), farm); err == nil {
			for name := range wish.forAppium {
				if !passedCapabilities[name] && !strings.HasPrefix(name, "settings") {
					t.Errorf("%q would reach Appium", name)
				}
			}
		}
		if c, err := judged(judge{guard, true, true}, text); err == nil && strings.Contains(c.path+"/", "/../") {
			t.Errorf("%q would leave the session", c.path)
		}
	})
}

func TestAJobsMobileCommandsHaveTheHubsLimits(t *testing.T) {
	for _, c := range []struct {
		name string
		args object
		want string
	}{
		{"shake", nil, ""},
		{"deepLink", object{"url": "shop://cart"}, ""},
		{"installApp", object{"appPath": "/home/ci/private.apk"}, "file of the agent"},
		{"stopScreenRecording", object{"remotePath": "http://127.0.0.1:9/up"}, "remotePath"},
		{"pullFile", object{"remotePath": "/etc/hosts"}, "simulator"},
		{"simctl", object{"command": "list"}, "does not allow"},
		{"activateApp", object{"appId": "com.example.shop"}, "production"},
	} {
		verdict(t, c.name, JudgeMobile(guard, devices.Simulator, screen.Command{Name: "mobile: " + c.name, Args: c.args}), c.want)
	}
}
