package lab_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"tapfarm/internal/testkit/testrig"
)

func TestAWebDriverSessionShowsOnTheWallAndHasAPage(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	rig := testrig.Android(t, serveApp(t, controls).url)
	l := newLab(t, append(rig.Env, "ANDROID_HOME="+rig.SDK))
	l.startFarm("browsers: 0\nhub: true\n")
	l.device("android", "free", free)
	var answer struct {
		Value struct {
			SessionID    string
			Capabilities map[string]any
		}
	}
	send := func(method, path, body string) {
		request := must(http.NewRequestWithContext(t.Context(), method, l.url+"/wd/hub/session"+path, strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+l.tokens["alice"])
		reply := must(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below
		defer reply.Body.Close()
		if path == "" {
			check(t, json.NewDecoder(reply.Body).Decode(&answer))
		}
	}
	send(http.MethodPost, "", `{"capabilities": {"alwaysMatch": {"platformName": "Android", "appium:newCommandTimeout": 600, "tapfarm:options": {"name": "Nightly"}}}}`)
	session := "/" + answer.Value.SessionID
	job, _ := answer.Value.Capabilities["tapfarm:job"].(string)

	b := newTab(t)
	b.signIn(l.url, l.tokens["alice"])
	b.open(l.url + "/#/devices")
	b.until(`document.querySelector('a[href*="` + job + `"]')`)
	b.shows("Watch")
	b.open(l.url + "/#/jobs/" + job)
	send(http.MethodPost, session+"/appium/device/activate_app", `{"appId": "`+testrig.App+`"}`)
	b.shows("activate_app")
	send(http.MethodPost, session+"/element", `{"using": "id", "value": "missing"}`)
	send(http.MethodDelete, session, "")
	b.shows("no verdict")
	b.until(`!document.body.innerText.includes("no such element")`) // a script that waits for an element is not failing
	b.click(b.within(`document.querySelector(".frame.failed")`, 0.5, 0.5))
	b.shows("no such element")
	b.photograph("session")
}
