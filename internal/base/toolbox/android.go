package toolbox

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

const stableChannel = "channel-0"

func androidMirror() mirror {
	return mirror{"TAPFARM_ANDROID_MIRROR", "https://dl.google.com/android/repository"}
}

// AndroidSDK is the SDK folder that InstallAndroidSDK fills.
func AndroidSDK() string { return Dir("android-sdk") }

// InstallAndroidSDK fetches adb, and the build tools whose aapt2 Appium calls, unless they are there.
func InstallAndroidSDK(ctx context.Context, progress io.Writer) error {
	// Platform tools come last, as they are what makes the folder count as an SDK.
	for _, name := range []string{"build-tools;35.0.0", "platform-tools"} {
		dir := filepath.Join(AndroidSDK(), strings.ReplaceAll(name, ";", "/"))
		err := once(ctx, dir, func() bool { return exists(dir) }, func(ctx context.Context) error {
			fmt.Fprintf(progress, "Installing Android's %s into %s, under the Android SDK licence (https://developer.android.com/studio/terms)\n", name, dir)
			index, err := androidMirror().read(ctx, "repository2-3.xml")
			if err != nil {
				return err
			}
			archive, err := findSDKArchive(index, name, runtime.GOOS, runtime.GOARCH)
			if err != nil {
				return err
			}
			sum := sha1.New() // the publisher's choice
			if len(archive.Checksum) == 2*sha256.Size {
				sum = sha256.New()
			}
			return androidMirror().unpack(ctx, archive.URL, sum, archive.Checksum, dir)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

type sdkArchive struct {
	System   string `xml:"host-os"`
	Arch     string `xml:"host-arch"`
	URL      string `xml:"complete>url"`
	Checksum string `xml:"complete>checksum"`
}

func findSDKArchive(index []byte, name, system, arch string) (sdkArchive, error) {
	var repository struct {
		Packages []struct {
			Path    string `xml:"path,attr"`
			Channel struct {
				Ref string `xml:"ref,attr"`
			} `xml:"channelRef"`
			Archives []sdkArchive `xml:"archives>archive"`
		} `xml:"remotePackage"`
	}
	if err := xml.Unmarshal(index, &repository); err != nil {
		return sdkArchive{}, androidMirror().failure("repository2-3.xml", err)
	}
	archNames := []string{map[string]string{"amd64": "x64", "arm64": "aarch64"}[arch]}
	if system != "linux" || arch == "amd64" { // an archive that names no processor is for x64, which only Linux on Arm cannot run
		archNames = append(archNames, "")
	}
	for _, p := range repository.Packages {
		if p.Path != name || p.Channel.Ref != stableChannel && p.Channel.Ref != "" {
			continue
		}
		for _, archive := range p.Archives {
			if archive.System == strings.Replace(system, "darwin", "macosx", 1) && slices.Contains(archNames, archive.Arch) {
				return archive, nil
			}
		}
	}
	return sdkArchive{}, fault.Environment("Google publishes no %s for %s/%s", name, system, arch).
		Remedy("Install them from this system's packages, such as with `apt install adb aapt`.")
}
