package android

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/asn1"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// runtimePermissions are those that a user grants, with the name by which a page asks for each.
var runtimePermissions = map[string]string{
	"android.permission.CAMERA":                 "camera",
	"android.permission.RECORD_AUDIO":           "microphone",
	"android.permission.ACCESS_FINE_LOCATION":   "location",
	"android.permission.ACCESS_COARSE_LOCATION": "location",
	"android.permission.POST_NOTIFICATIONS":     "notifications",
	"android.permission.READ_CONTACTS":          "contacts",
	"android.permission.WRITE_CONTACTS":         "contacts",
	"android.permission.READ_MEDIA_IMAGES":      "photos",
}

// apk is an installed package. Whatever its code, it shows the phone's URL.
type apk struct {
	id, versionName string
	versionCode     int
	activity        string // the launcher's class, or ""
	permissions     []string
	debuggable      bool
	signer          string
	splits          []string // one for each file; "" is the base
	firstInstalled  time.Time
	folder          string     // Android names it afresh at each install
	suite           *TestSuite // of an APK that TestSuite made
}

func preinstalled(id string) *apk {
	return &apk{
		id: id, folder: "1", versionName: "1.0", versionCode: 1, activity: id + ".MainActivity", splits: []string{""},
		permissions: append(slices.Sorted(maps.Keys(runtimePermissions)), "android.permission.INTERNET"), firstInstalled: time.Now().Add(-time.Hour),
	}
}

func (a *apk) className(name string) string {
	if strings.HasPrefix(name, ".") {
		return a.id + name
	}
	return name
}

func (a *apk) component() string {
	if short, inside := strings.CutPrefix(a.activity, a.id+"."); inside {
		return a.id + "/." + short
	}
	return a.id + "/" + a.activity
}

func (a *apk) paths() []string {
	var paths []string
	for _, split := range a.splits {
		paths = append(paths, "/data/app/"+a.id+"-"+a.folder+"/"+pick(split == "", "base", "split_"+split)+".apk")
	}
	return paths
}

func readAPKs(parts [][]byte) (*apk, error) {
	app := &apk{}
	for _, data := range parts {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return nil, err
		}
		manifest, err := fs.ReadFile(archive, "AndroidManifest.xml")
		if err != nil {
			return nil, err
		}
		tags := readBinaryXML(manifest)
		if len(tags) == 0 {
			return nil, errors.New("corrupt AndroidManifest.xml")
		}
		app.splits = append(app.splits, tags[0].attributes["split"])
		if tags[0].attributes["split"] == "" {
			app.describe(tags)
			app.signer = signer(archive)
			if script, absent := fs.ReadFile(archive, testsAsset); absent == nil {
				if err := json.Unmarshal(script, &app.suite); err != nil {
					return nil, err
				}
			}
		}
	}
	if app.id == "" {
		return nil, errors.New("no base package")
	}
	return app, nil
}

func (a *apk) describe(tags []xmlTag) {
	var activity string
	for _, tag := range tags {
		switch name := tag.attributes["name"]; tag.name {
		case "manifest":
			a.id, a.versionName = tag.attributes["package"], tag.attributes["versionName"]
			a.versionCode, _ = strconv.Atoi(tag.attributes["versionCode"]) // absent means 0
		case "application":
			a.debuggable = cmp.Or(tag.attributes["debuggable"], "0") != "0"
		case "uses-permission":
			a.permissions = append(a.permissions, name)
		case "activity", "activity-alias":
			activity = a.className(pick(strings.Contains(name, "."), name, "."+name))
		case "category":
			if name == "android.intent.category.LAUNCHER" {
				a.activity = cmp.Or(a.activity, activity)
			}
		}
	}
}

// signer is the certificates of a package's JAR signature, or "" if it has none.
func signer(archive *zip.Reader) string {
	blocks, _ := fs.Glob(archive, "META-INF/*.RSA") // the pattern is valid
	for _, name := range blocks {
		var block struct {
			Type   asn1.ObjectIdentifier
			Signed struct{ Version, Digests, Content, Certificates asn1.RawValue } `asn1:"explicit,tag:0"`
		}
		if data, err := fs.ReadFile(archive, name); err == nil {
			if _, err := asn1.Unmarshal(data, &block); err == nil {
				return string(block.Signed.Certificates.Bytes)
			}
		}
	}
	return ""
}
