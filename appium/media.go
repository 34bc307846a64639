package appium

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	"tapfarm/appium/internal/webdriver"
)

// androidAlbum is a folder of its own, so that no photo of the phone's owner is replaced.
const androidAlbum = "/sdcard/Pictures/tapfarm/"

// The Android driver hands a file's name to the device's shell as it is.
var unsafeInName = regexp.MustCompile(`^[.-]|[^\pL\pN._-]`)

// addMedia leaves the media scan to the driver, which makes one after every push.
func (a android) addMedia(ctx context.Context, path string) error {
	remote := androidAlbum + mediaName(path)
	a.remember("gallery without "+remote, func(ctx context.Context) error { return a.mobile(ctx, "deleteFile", object{"remotePath": remote}) })
	return a.push(ctx, path, remote)
}

// addMedia relies on the driver, which gives a simulator's gallery any file whose path names no app.
func (i *ios) addMedia(ctx context.Context, path string) error {
	if !i.session.target.Virtual {
		return unsupported("add to the gallery", "on iOS only a simulator on this machine allows it")
	}
	return i.push(ctx, path, mediaName(path))
}

func mediaName(path string) string { return unsafeInName.ReplaceAllString(filepath.Base(path), "_") }

func (d *Driver) push(ctx context.Context, path, remote string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return d.mobile(webdriver.Sensitive(ctx), "pushFile", object{"remotePath": remote, "payload": content}) // bytes are sent in base64
}
