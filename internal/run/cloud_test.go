package run

import (
	"reflect"
	"strings"
	"testing"

	"tapfarm/internal/project"
	"tapfarm/web"
)

func TestARemotesQueryAndLogin(t *testing.T) {
	fill := func(text string) (string, error) { return strings.ReplaceAll(text, "{{secret:K}}", "a&b"), nil }
	login := &project.BasicAuth{User: "ada", Password: "{{secret:K}}"}
	browser := project.Remote{Protocol: "cdp", URL: "ws://localhost/{{playwright:version}}?x=1", BasicAuth: login, Query: map[string]any{"caps": map[string]any{"k": "v"}, "token": "{{secret:K}}"}}
	want := web.Remote{
		Protocol: "cdp", URL: "ws://localhost/" + web.PlaywrightVersion + "?caps=%7B%22k%22%3A%22v%22%7D&token=a%26b&x=1",
		Headers: map[string]string{"Authorization": "Basic YWRhOmEmYg=="},
	}
	if got, err := addressOf(browser, fill); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, _ := addressOf(project.Remote{Protocol: "appium", URL: "http://localhost/wd/hub", BasicAuth: login}, fill); got.URL != "http://ada:a&b@localhost/wd/hub" {
		t.Errorf("got %v", got)
	}
}
