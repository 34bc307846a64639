package lab_test

import (
	"bytes"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tapfarm/farm/api"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/simphone/chrome"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
)

// The first three controls are each 56 points high, under the status bar.
const controls = `<button onclick="did('hello'); console.log('said hello')">Say hello</button>
	<input placeholder="Note" oninput="did('note ' + this.value)"><input type="password" placeholder="Password" oninput="did('password ' + this.value)">
	<script>document.write(Array.from({length: 40}, (_, i) => '<button>Row ' + (i + 1) + '</button>').join(''));
	addEventListener('scroll', () => did('scrolled'), {once: true})</script>`

const demos = "io.appium.android.apis"

func apiDemos(t *testing.T) string {
	bundle := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	check(t, bundle.Install(t.Context(), t.Output()))
	return bundle.Path("android-apidemos", "apks", "ApiDemos-debug.apk")
}

func TestABrowserDrivesAFarmsPhone(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	ctx, shown := t.Context(), serveApp(t, controls)
	rig := testrig.Android(t, shown.url)
	phone := rig.Phones[0]
	shell := func(line string) string { return must(rig.ADB(ctx, "shell", line)) }
	l := newLab(t, append(rig.Env, "ANDROID_HOME="+rig.SDK))
	l.startFarm("browsers: 1\nproduction: [https://example.com]\n")
	key := l.device("android", "free, with its charge", func(d api.Device) bool { return free(d) && d.Battery > 0 }).Key
	check(t, phone.Launch(ctx, testrig.App, ""))

	b := newTab(t)
	b.signIn(l.url, l.tokens["alice"])
	b.open(l.url + "/#/devices")
	b.shows("battery")
	b.shows("Key " + key)
	b.press("Use it")
	b.until(videoPlays)
	b.shows("Say hello")

	_, err := l.client("bob").Screenshot(ctx, key)
	if api.Status(err) != 403 {
		t.Errorf("another user's screenshot: %v", err)
	}
	if size := must(png.DecodeConfig(must(l.client("alice").Screenshot(ctx, key)))); size.Width != 1080 {
		t.Errorf("the holder's screenshot is %d wide", size.Width)
	}

	b.click(b.onScreen(0.5, 0.055))
	shown.gets(t, "hello")
	b.press("Log")
	b.shows("said hello")
	b.click(b.onScreen(0.5, 0.112))
	b.keys("h", "i", "t", "Backspace", "!")
	shown.gets(t, "note hi!")
	b.write("é")
	shown.gets(t, "note hi!é")
	b.call("Input.imeSetComposition", chrome.Params{"text": "ni", "selectionStart": 2, "selectionEnd": 2})
	b.write("你")
	shown.gets(t, "note hi!é你")
	b.press("Back")
	b.drag(b.onScreen(0.5, 0.5), b.onScreen(0.5, 0.3))
	shown.gets(t, "scrolled")

	b.press("Open a link")
	b.write("https://example.com/cart")
	b.press("Open it")
	b.shows("production")
	b.press("Cancel")
	b.press("Open a link")
	b.write("demo://orders/7")
	b.press("Open it")
	shown.gets(t, "at /orders/7")
	b.until(`!document.querySelector("dialog")`)
	b.try(`Run mobile: installApp with {"appPath": "/tmp/a.apk"}`)
	b.shows("no mobile: command")

	b.press("Record taps")
	b.until(`[...document.querySelectorAll(".tree button:not(.quiet)")].some(e => e.innerText.includes("Say hello"))`)
	b.click(b.onScreen(0.5, 0.055))
	shown.gets(t, "hello")
	b.until(`document.querySelector(".recorded")?.innerText.includes("Say hello")`)
	b.photograph("device")
	contains(t, l.tapfarm("alice", "", "inspect", "--device", key), "Say hello", "error: <nil>")
	contains(t, l.tapfarm("bob", "", "inspect", "--platform", "android"), "held by alice", "exit status 3")
	contains(t, l.tapfarm("bob", "", "inspect", "--device", "pixel"), `whose key, id or name is "pixel"`, key+"  Simphone")

	b.press("Rotate")
	b.until(`document.querySelector(".mirror.wide")`)
	b.until(videoPlays + "?.width === 1200")
	b.photograph("rotated")
	b.press("Rotate")
	b.drop(apiDemos(t))
	b.shows("Installed " + demos)
	b.press("Restart")
	b.press("Yes, restart it")
	b.shows("The phone has restarted")
	if !slices.Contains(phone.Stats().Requests, "reboot") {
		t.Error("the phone did not restart")
	}
	b.until(videoPlays)
	shell("settings put system screen_off_timeout 1")
	b.open(l.url + "/#/devices")
	b.until(`document.querySelector(".thumb:not([hidden])")`)
	b.photograph("wall")

	// Her own job takes the phone from her page, and leaves her app.
	l.write("own.yaml", "name: Own\nsteps:\n  - Tap \"Say hello\"\n")
	contains(t, l.tapfarm("alice", "", "run", "own.yaml", "--platform", "android", "--app", testrig.App), "error: <nil>")

	// The next user finds nothing of hers, though her agent had no chance to clean up.
	contains(t, shell("pm list packages"), demos)
	check(t, l.agent.Process.Kill())
	l.stopAgent()
	l.device("android", "no longer held", func(d api.Device) bool { return d.Reservation == nil })
	l.startAgent()
	l.device("android", "free", free)
	chat := l.tapfarm("bob", "Tap \"Say hello\"\nType \"again\" into Note\nVerify Note is \"again\"\n", "chat", "--platform", "android", "--app", testrig.App)
	contains(t, chat, "error: <nil>")
	shown.gets(t, "note again")
	if apps, timeout := shell("pm list packages"), shell("settings get system screen_off_timeout"); strings.Contains(apps, demos) || timeout != "30000" {
		t.Errorf("the next user found a timeout of %s, and\n%s", timeout, apps)
	}

	// A build that an assistant installs goes with its hold.
	server := &sdk.CommandTransport{Command: l.command([]string{"TAPFARM_TOKEN=" + l.tokens["bob"]}, "mcp", "--farm", l.url), TerminateDuration: patience}
	assistant := must(sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(ctx, server, nil))
	tool := func(name string, arguments map[string]string) string {
		return must(assistant.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})).Content[0].(*sdk.TextContent).Text
	}
	contains(t, tool("list_devices", map[string]string{}), key)
	contains(t, tool("act", map[string]string{"app": apiDemos(t), "step": `Tap "Say hello"`}), `"passed"`)
	contains(t, shell("pm list packages"), demos)
	check(t, assistant.Close())
	eventually(t, "the app is gone", func() bool { return !strings.Contains(shell("pm list packages"), demos) })
	knowsAll(t, phone.Phone)
}

func TestAnIPhoneOnAnAgentWithSecrets(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	ctx, shown := t.Context(), serveApp(t, controls+`<script>document.querySelector('button').textContent += ' swordfish-42'</script>`)
	rig := testrig.IOS(t, shown.url)
	l := newLab(t, slices.Concat(testrig.Android(t, "", testrig.Phones(0)).Env, rig.Env, testrig.Env{"LENT=swordfish-42"}))
	l.startFarm("browsers: 0\ngrants: [{targets: [com.example.shop], secrets: [LENT]}]\n")
	key := l.device("ios", "free", free).Key
	check(t, rig.Phones[0].Launch(ctx, testrig.App, ""))
	if _, err := l.client("boss").Screenshot(ctx, key); api.Status(err) != 403 {
		t.Errorf("a picture that nothing could mask: %v", err)
	}

	b := newTab(t)
	b.signIn(l.url, l.tokens["alice"])
	b.open(l.url + "/#/devices")
	b.press("Use it")
	b.shows("Say hello [secret:LENT]")
	b.click(b.onScreen(0.5, 0.09))
	shown.gets(t, "hello")
	b.photograph("iphone")
	b.try(`Type "{{secret:LENT}}" into Note`)
	b.until(`document.querySelector(".note.failed, .note.error")`)

	alice := l.client("alice")
	if _, err := alice.Screen(ctx, key); api.Status(err) != 403 {
		t.Errorf("a video that nothing could mask: %v", err)
	}
	picture := must(png.Decode(bytes.NewReader(must(io.ReadAll(must(alice.Screenshot(ctx, key)))))))
	if r, g, b, _ := picture.At(60, 3*75).RGBA(); r+g+b != 0 {
		t.Error("the button that shows the secret is not blacked out")
	}
	contains(t, l.tapfarm("alice", "Type \"far\" into Note\n/screen\n", "chat", "--platform", "ios"), "[secret:LENT]", "error: <nil>")
	shown.gets(t, "note far")
	knowsAll(t, rig.Phones[0].Phone)
}

func TestTheLocalDashboardHasTheVideoUntilAPasswordIsTyped(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	shown := serveApp(t, controls)
	rig := testrig.IOS(t, shown.url)
	check(t, rig.Phones[0].Launch(t.Context(), testrig.App, ""))
	l := newLab(t, append(testrig.Android(t, "", testrig.Phones(0)).Env, rig.Env...))
	l.start("dashboard", l.phones, "dashboard", "--listen", "127.0.0.1:0")

	b := newTab(t)
	b.open(l.printed("dashboard", `(http://[\d.:]+)`) + "/#/live-screen?platform=ios&device=" + rig.Phones[0].Serial)
	b.press("Open the screen")
	b.until(videoPlays)
	b.press("Touch")
	b.click(b.onScreen(0.5, 0.09))
	shown.gets(t, "hello")
	b.photograph("local")
	b.try(`Type "open-sesame-7" into Password`)
	shown.gets(t, "password open-sesame-7")
	b.until("!" + videoPlays)
	b.until(`document.querySelector(".glass img:not([hidden])")`)
}

func knowsAll(t *testing.T, phone *handset.Phone) {
	if unknown := phone.Stats().Unknown; len(unknown) > 0 {
		t.Errorf("the phone was asked for what it does not have: %q", unknown)
	}
}
