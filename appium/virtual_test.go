package appium

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

// simulatorDriver stands in for the XCUITest driver on a simulator, which only a Mac has.
// Its commands and their parameters are those of the driver's execute-method-map.ts.
func simulatorDriver(t *testing.T) (_ *Driver, calls *[]string) {
	parameters := map[string][]string{
		"isBiometricEnrolled": nil, "enrollBiometric": {"isEnabled"}, "sendBiometricMatch": {"type", "match"}, "pushFile": {"remotePath", "payload"},
	}
	calls, enrolled := new([]string), false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Script string
			Args   []map[string]any
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		var value any = map[string]any{"sessionId": "s", "capabilities": map[string]any{}}
		if name, ok := strings.CutPrefix(body.Script, "mobile: "); ok {
			names, known := parameters[name]
			if !known {
				t.Errorf("the driver has no %s", name)
			}
			call := name
			for _, parameter := range names {
				call += fmt.Sprint(" ", body.Args[0][parameter])
			}
			if value = enrolled; names != nil {
				*calls, value = append(*calls, call), nil
			}
			if name == "enrollBiometric" {
				enrolled = body.Args[0]["isEnabled"] == true
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"value": value})
	}))
	t.Cleanup(server.Close)
	session, err := Connect(t.Context(), server.URL, Target{Platform: screen.IOS, Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	driver, err := session.Start(t.Context(), App{})
	if err != nil {
		t.Fatal(err)
	}
	return driver, calls
}

func TestASimulatorsSensorAndGallery(t *testing.T) {
	d, calls := simulatorDriver(t)
	if _, refused := errors.AsType[*screen.UnsupportedError](d.Perform(t.Context(), screen.Biometric{Match: true})); !refused {
		t.Error("a match passed with nothing enrolled")
	}
	photo := filepath.Join(t.TempDir(), "@my cat.png") // a path that starts with @ would name an app
	err := os.WriteFile(photo, []byte("cat"), 0o644)
	for _, action := range []screen.Action{screen.Enroll{}, screen.Enroll{}, screen.Biometric{Face: true}, screen.Biometric{Match: true}, screen.AddMedia{Path: photo}} {
		err = errors.Join(err, d.Perform(t.Context(), action))
	}
	want := []string{"enrollBiometric true", "sendBiometricMatch faceId false", "sendBiometricMatch touchId true", "pushFile _my_cat.png Y2F0", "enrollBiometric false"}
	if err = errors.Join(err, d.Close(t.Context())); err != nil || !slices.Equal(*calls, want) {
		t.Errorf("%v; the driver got %q", err, *calls)
	}
}
