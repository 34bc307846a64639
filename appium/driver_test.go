package appium

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/appium/source"
	"tapfarm/planner/screen"
)

func TestAndroidKeys(t *testing.T) {
	for key, want := range map[string][2]int{
		"Enter": {66, 0}, "VolumeUp": {24, 0}, "Control+a": {29, 0x1000}, "Control+Shift+Z": {54, 0x1001}, "Alt+7": {14, 2},
		"a": {}, "+": {}, "Hyper+a": {}, "F13": {}, "": {},
	} {
		code, meta, ok := androidKey(key)
		if ok != (want[0] != 0) || ok && [2]int{code, meta} != want {
			t.Errorf("%q is %d, %#x, %t; want %v", key, code, meta, ok, want)
		}
	}
}

func TestOnlyADeadDeviceCountsAsLost(t *testing.T) {
	for message, lost := range map[string]bool{
		"'GET /source' cannot be proxied to UiAutomator2 server because the instrumentation process is not running": true,
		"Could not proxy command to the remote server. Original error: socket hang up":                              true,
		"Error executing adbExec. Command output: adb: device 'R58M' not found":                                     true,
		"Failed to capture a screenshot. Does the current view have 'secure' flag set?":                             false,
		"Unable to perform W3C actions": false,
	} {
		var s Session
		err := s.explain("tap", &webdriver.Error{Code: "unknown error", Message: message})
		if errors.Is(err, screen.ErrDeviceLost) != lost || s.lost.Load() != lost || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gave %v", message, err)
		}
	}
}

// dialogOf is an Android screen with one window of that package, which holds buttons with those ids.
func dialogOf(t *testing.T, app string, ids ...string) *screen.Screen {
	xml := `<hierarchy width="1000" height="2000"><android.widget.FrameLayout package="` + app + `" bounds="[100,600][900,1400]">` +
		`<android.widget.TextView text="Question" bounds="[100,600][900,700]"/>`
	for i, id := range ids {
		xml += fmt.Sprintf(`<android.widget.Button resource-id=%q text="Allow" clickable="true" bounds="[100,%d][900,%d]"/>`, id, 800+i*100, 900+i*100)
	}
	s, err := source.Parse([]byte(xml + "</android.widget.FrameLayout></hierarchy>"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTheSystemsPromptsHaveAnAnswer(t *testing.T) {
	const system = "com.android.permissioncontroller"
	once, always := system+":id/permission_allow_one_time_button", system+":id/permission_allow_foreground_only_button"
	if button := promptButton(dialogOf(t, system, once, always), AllowPrompts); button == nil || button.ID != always {
		t.Errorf("allow chose %v", button)
	}
	for name, button := range map[string]*screen.Element{
		"with no policy":       promptButton(dialogOf(t, system, always), LeavePrompts),
		"with no deny button":  promptButton(dialogOf(t, system, always), DenyPrompts),
		"in the app's own ask": promptButton(dialogOf(t, "com.shop", "com.shop:id/permission_allow_button"), AllowPrompts),
		"in the app installer": promptButton(dialogOf(t, "com.android.packageinstaller", "android:id/button1"), AllowPrompts),
	} {
		if button != nil {
			t.Errorf("%s, %s was chosen", name, button.ID)
		}
	}
}

func TestErrorDialogsAreACrashUnlessTheLogKnowsBetter(t *testing.T) {
	for reason, ids := range map[string][]string{
		"is not responding": {"android:id/aerr_close", "android:id/aerr_wait"},
		"crashed":           {"android:id/aerr_close"},
	} {
		d := Driver{app: App{ID: "com.shop"}}
		crash, ok := errors.AsType[*screen.CrashError](d.checkApp(t.Context(), dialogOf(t, "android", ids...)))
		if !ok || !strings.HasPrefix(crash.Reason, reason) {
			t.Errorf("%v gave %v", ids, crash)
		}
		d.app.Watched = true // the dialog may be about System UI
		if err := d.checkApp(t.Context(), dialogOf(t, "android", ids...)); err != nil {
			t.Errorf("%v gave %v though the log is watched", ids, err)
		}
	}
}
