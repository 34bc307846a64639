package devices

import (
	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
)

// AppID reads the package name or bundle id from a build for that platform, with no device.
func AppID(platform, path string) (string, error) {
	read := appfile.Android
	if platform == IOS {
		read = appfile.IOS
	}
	file, err := read(path)
	return file.ID, err
}

// TestApp reads the id of a native suite's test app, and the kind of device that it is built for, if only one.
func TestApp(platform, path string) (id, kind string, err error) {
	if platform != IOS {
		id, err = AppID(platform, path)
		return id, "", err
	}
	file, err := appfile.IOS(path)
	if file.ForSimulator {
		return file.ID, Simulator, err
	}
	return file.ID, Physical, err
}

// CheckAppID refuses what is neither a package name nor a bundle id.
func CheckAppID(id string) error { return handset.CheckAppID(id) }
