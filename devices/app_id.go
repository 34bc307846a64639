package devices

import "tapfarm/devices/internal/appfile"

// AppID reads the package name or bundle id from a build for that platform, with no device.
func AppID(platform, path string) (string, error) {
	read := appfile.Android
	if platform == IOS {
		read = appfile.IOS
	}
	file, err := read(path)
	return file.ID, err
}
