package appium

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

// emulator opens a session on a stand-in for Appium, for what simphone cannot be. It answers a "mobile:"
// command by its name, and any other by the end of its path.
func emulator(t *testing.T, answer func(command string, args object) any) *Session {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Script string
			Args   []object
		}
		_ = json.NewDecoder(r.Body).Decode(&body) // a GET has none
		var value any = object{"sessionId": "1"}
		if name, ok := strings.CutPrefix(body.Script, "mobile: "); ok {
			value = answer(name, body.Args[0])
		} else if r.URL.Path != "/session" {
			value = answer(path.Base(r.URL.Path), nil)
		}
		_ = json.NewEncoder(w).Encode(object{"value": value})
	}))
	t.Cleanup(server.Close)
	session, err := Connect(t.Context(), server.URL, Target{Platform: screen.Android, Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestAnEmulatorsLocationLastsForOneTest(t *testing.T) {
	lastFix, moves := object{"latitude": 48.1, "longitude": 11.6}, make(chan any, 4)
	session := emulator(t, func(command string, args object) any {
		if command == "setGeolocation" {
			moves <- args["latitude"]
			lastFix = object{"latitude": 52.5, "longitude": 13.4} // the app asked once, during the first test
		}
		return lastFix
	})
	for range 2 {
		d, err := session.Start(t.Context(), App{})
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(d.Perform(t.Context(), screen.SetLocation{Latitude: 52.5, Longitude: 13.4}), d.Close(t.Context())); err != nil || len(moves) != 2 {
			t.Fatalf("%d moves, %v", len(moves), err)
		}
		if got := fmt.Sprint(<-moves, <-moves); got != "52.5 48.1" {
			t.Errorf("it moved to %s", got)
		}
	}
}

func TestAnAppThatDiesAsItStartsIsACrashEvenWithNoLog(t *testing.T) {
	t.Parallel()
	session := emulator(t, func(command string, _ object) any {
		return map[string]any{
			"source":            `<hierarchy><node package="com.home" text="Camera" bounds="[0,0][1080,2400]"/></hierarchy>`,
			"getCurrentPackage": "com.home", "queryAppState": notRunning,
		}[command]
	})
	d, err := session.Start(t.Context(), App{ID: "com.shop"})
	if err == nil {
		_, err = d.Observe(t.Context())
	}
	if _, crashed := errors.AsType[*screen.CrashError](err); !crashed {
		t.Errorf("got %v", err)
	}
}
