package android

import "tapfarm/devices/internal/handset"

type condition struct{ state, remedy string }

// conditions says what adb's states mean for a test. Any other is a device that is not running Android.
var conditions = map[string]condition{
	"device":         {handset.Ready, ""},
	"unauthorized":   {handset.Unauthorized, `Unlock the phone and accept "Allow USB debugging".`},
	"authorizing":    {handset.Unauthorized, `Unlock the phone and accept "Allow USB debugging".`},
	"offline":        {handset.Offline, "Plug it in again, or run `adb reconnect offline`. An emulator may still be starting."},
	"connecting":     {handset.Offline, "adb is still connecting. If this lasts, check the cable or the network."},
	"detached":       {handset.Offline, "Run `adb attach`."},
	"no permissions": {handset.NoPermissions, "Add a udev rule for the phone, join the plugdev group, and plug it in again."},
}

// permissions turns the names that tests use on every platform into Android's.
// An app is given those of them that it asks for in its manifest.
var permissions = map[string][]string{
	"bluetooth":       {"BLUETOOTH_CONNECT", "BLUETOOTH_SCAN", "BLUETOOTH_ADVERTISE"},
	"calendar":        {"READ_CALENDAR", "WRITE_CALENDAR"},
	"camera":          {"CAMERA"},
	"contacts":        {"READ_CONTACTS", "WRITE_CONTACTS", "GET_ACCOUNTS"},
	"location":        {"ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION"},
	"location-always": {"ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION", "ACCESS_BACKGROUND_LOCATION"},
	"media-library":   {"READ_MEDIA_AUDIO", "READ_EXTERNAL_STORAGE"},
	"microphone":      {"RECORD_AUDIO"},
	"motion":          {"ACTIVITY_RECOGNITION"},
	"notifications":   {"POST_NOTIFICATIONS"},
	"phone":           {"CALL_PHONE", "READ_PHONE_STATE", "READ_PHONE_NUMBERS"},
	"photos":          {"READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO", "READ_EXTERNAL_STORAGE"},
	"sms":             {"READ_SMS", "RECEIVE_SMS", "SEND_SMS"},
	"storage":         {"READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"},
}

// conflicts are the install failures that removing the present app cures.
var conflicts = map[string]string{
	"INSTALL_FAILED_VERSION_DOWNGRADE":               "is a newer version",
	"INSTALL_FAILED_PERMISSION_MODEL_DOWNGRADE":      "targets a newer Android",
	"INSTALL_FAILED_UPDATE_INCOMPATIBLE":             "is signed with another key",
	"INSTALL_PARSE_FAILED_INCONSISTENT_CERTIFICATES": "is signed with another key",
}

var installRemedies = map[string]string{
	"INSTALL_FAILED_INSUFFICIENT_STORAGE":  "Free some storage on the device.",
	"INSTALL_FAILED_MISSING_SPLIT":         "Pass the folder that holds all of the app's split APKs.",
	"INSTALL_FAILED_NO_MATCHING_ABIS":      "Build the app for this device's processor.",
	"INSTALL_FAILED_OLDER_SDK":             "Use a device with a newer Android.",
	"INSTALL_FAILED_USER_RESTRICTED":       `Turn on "Install via USB" in Developer options.`,
	"INSTALL_PARSE_FAILED_NO_CERTIFICATES": "Sign the APK. A debug key will do.",
}
