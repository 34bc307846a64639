package screen

import "time"

// Open goes to a URL (a relative one starts from the current page) or a deep link.
type Open struct{ URL string }

// Back is the browser's or the phone's back.
type Back struct{}

// Forward is the browser's forward.
type Forward struct{}

// Refresh reloads the page.
type Refresh struct{}

// NewTab opens a browser tab, at URL if given.
type NewTab struct{ URL string }

// SwitchTab goes to the tab with that Number (from 1; -1 is the newest), or
// else to the one whose title or URL holds Match.
type SwitchTab struct {
	Number int
	Match  string
}

// CloseTab closes the current browser tab.
type CloseTab struct{}

// SetCookie sets a cookie for the current page.
type SetCookie struct{ Name, Value string }

// SetStorage sets a local storage item for the current page.
type SetStorage struct{ Key, Value string }

// ClearCookies deletes all cookies.
type ClearCookies struct{}

// ClearStorage empties the current page's local and session storage.
type ClearStorage struct{}

// Launch brings an app to the front. An empty App is the one under test.
type Launch struct{ App string }

// Stop ends an app. An empty App is the one under test.
type Stop struct{ App string }

// Relaunch starts the app under test afresh, with Arguments laid over those that the test gives it at every start.
// Each is a string, a bool or a json.Number.
type Relaunch struct{ Arguments map[string]any }

// ClearData ends the app under test and deletes its data.
type ClearData struct{}

// AddMedia puts a photo or a video into the phone's gallery.
type AddMedia struct{ Path string }

// Biometric shows a finger or a face to an emulator's or a simulator's sensor.
type Biometric struct{ Face, Match bool }

// Enroll gives a simulator a fingerprint or a face to match.
type Enroll struct{}

// Background sends the app away and brings it back after For.
type Background struct{ For time.Duration }

// Rotate turns the device.
type Rotate struct{ Landscape bool }

// SetLocation fakes the device's position.
type SetLocation struct{ Latitude, Longitude float64 }

// SetLocale changes the app's language, given as a BCP 47 tag.
type SetLocale struct{ Tag string }

// SetDarkMode switches the system's appearance.
type SetDarkMode struct{ On bool }

// SetPermission grants or revokes a permission ("camera", "location"…) of the app under test.
type SetPermission struct {
	Name    string
	Granted bool
	// Reset forgets the answer, so that the app may ask again.
	Reset bool
}

// IfPossible is an action that a device which cannot do it leaves out. The runner unwraps it.
type IfPossible struct{ Action }

// AllPermissions is the name for all that the device can set.
const AllPermissions = "all"

// SetNetwork shapes the connection. The zero value restores it.
type SetNetwork struct {
	Offline        bool
	Latency        time.Duration
	BytesPerSecond int
}

// Command runs an Appium "mobile:" command.
type Command struct {
	Name string
	Args map[string]any
}

func (Open) Verb() string          { return "open" }
func (Back) Verb() string          { return "back" }
func (Forward) Verb() string       { return "forward" }
func (Refresh) Verb() string       { return "refresh" }
func (NewTab) Verb() string        { return "new_tab" }
func (SwitchTab) Verb() string     { return "switch_tab" }
func (CloseTab) Verb() string      { return "close_tab" }
func (SetCookie) Verb() string     { return "set_cookie" }
func (SetStorage) Verb() string    { return "set_storage" }
func (ClearCookies) Verb() string  { return "clear_cookies" }
func (ClearStorage) Verb() string  { return "clear_storage" }
func (Launch) Verb() string        { return "launch" }
func (Stop) Verb() string          { return "stop" }
func (Background) Verb() string    { return "background" }
func (Rotate) Verb() string        { return "rotate" }
func (SetLocation) Verb() string   { return "set_location" }
func (SetLocale) Verb() string     { return "set_locale" }
func (SetDarkMode) Verb() string   { return "set_dark_mode" }
func (SetPermission) Verb() string { return "set_permission" }
func (SetNetwork) Verb() string    { return "set_network" }
func (Command) Verb() string       { return "command" }
func (Relaunch) Verb() string      { return "restart_with_arguments" }
func (ClearData) Verb() string     { return "clear_data" }
func (AddMedia) Verb() string      { return "add_to_the_gallery" }
func (Enroll) Verb() string        { return "enroll_a_fingerprint_or_face" }

func (b Biometric) Verb() string {
	if b.Face {
		return "use_a_face"
	}
	return "use_a_fingerprint"
}
