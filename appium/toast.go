package appium

import (
	"time"

	"tapfarm/planner/screen"
)

// Android's server lists a toast for this long, even after its app has been restarted.
const toastLife = 3500 * time.Millisecond

// toast is the newest toast that a session has seen.
type toast struct {
	text  string
	since time.Time
	owner *Driver
}

// hideOldToast keeps an earlier test's toast from passing a check in this one.
// The same words raised anew outlast the old toast, and are seen then.
func (d *Driver) hideOldToast(s *screen.Screen) {
	newest := &d.session.toast
	for _, e := range s.Elements {
		switch {
		case e.Role != screen.RoleToast || e.Class != "android.widget.Toast":
		case e.Name != newest.text || time.Since(newest.since) > toastLife:
			*newest = toast{e.Name, time.Now(), d}
		case newest.owner != d:
			e.Name, e.Reach = "", screen.Hidden
		}
	}
}
