package appfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
)

func apiDemos(t testing.TB) []byte {
	bundle := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	err := bundle.Install(t.Context(), io.Discard)
	apk, readErr := os.ReadFile(bundle.Path("android-apidemos", "apks", "ApiDemos-debug.apk"))
	if err = errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	return apk
}

func tree(files map[string]string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree(files)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func zipped(t *testing.T, files map[string]string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(tree(files)), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// utf8Manifest is <manifest package="id"> with the UTF-8 strings that newer build tools may write.
func utf8Manifest(id string) string {
	words := func(numbers ...uint32) string {
		data, _ := binary.Append(nil, binary.LittleEndian, numbers)
		return string(data)
	}
	text := "\x07\x07package\x00" + string([]byte{byte(len(id)), byte(len(id))}) + id + "\x00"
	pool := words(28<<16|chunkStrings, uint32(36+len(text)), 2, 0, stringsInUTF8, 36, 0, 0, 10) + text
	element := words(16<<16|chunkElement, 56, 1, 0, 0, 0, 20<<16|20, 1, 0, 0, 0, 1, 3<<24|8, 1)
	return words(8<<16|chunkDocument, uint32(8+len(pool)+len(element))) + pool + element
}

func TestAndroidApps(t *testing.T) {
	apk := func(id string) string { return zipped(t, map[string]string{"AndroidManifest.xml": utf8Manifest(id)}) }
	dir := folder(t, map[string]string{
		"My App.APK": string(apiDemos(t)), "splits/base.apk": apk("com.shop"), "splits/de.apk": apk("com.shop"), "splits/._base.apk": "", "splits/toc.pb": "",
		"mixed/a.apk": apk("com.shop"), "mixed/b.apk": apk("com.bank"), "empty/notes.txt": "",
		"cut.apk": string(apiDemos(t)[:5000]), "app.aab": zipped(t, map[string]string{"base/manifest/AndroidManifest.xml": ""}),
		"text.apk": zipped(t, map[string]string{"AndroidManifest.xml": `<manifest package="a"/>`}),
	})
	if file, err := Android(filepath.Join(dir, "My App.APK")); file.ID != "io.appium.android.apis" {
		t.Errorf("a real APK: %v, %v", file, err)
	}
	if file, err := Android(filepath.Join(dir, "splits")); file.ID != "com.shop" || len(file.Parts) != 2 {
		t.Errorf("splits: %v, %v", file, err)
	}
	for name, want := range map[string]string{
		"mixed": "both com.shop and com.bank", "empty": "no APK", "cut.apk": "zip", "app.aab": "no AndroidManifest.xml", "text.apk": "no package", "gone.apk": "gone.apk",
	} {
		if _, err := Android(filepath.Join(dir, name)); fault.Code(err) != fault.ExitRefused || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestIOSApps(t *testing.T) {
	const info = `<plist><dict><key>CFBundleIdentifier</key><string>com.shop</string><key>CFBundleSupportedPlatforms</key><array><string>iPhoneSimulator</string></array></dict></plist>`
	const profile = "0\x82\x01<?xml version=\"1.0\"?><plist><dict><key>ExpirationDate</key><date>2020-03-01T00:00:00Z</date></dict></plist>\xa0\x82"
	dir := folder(t, map[string]string{
		"monday.app/Info.plist": info, "monday.app/Shop": "1", "copy.app/Info.plist": "\ufeff" + info, "tuesday.app/Info.plist": info, "tuesday.app/Shop": "2",
		"shop.ipa": zipped(t, map[string]string{
			"Payload/Shop.app/Info.plist": strings.Replace(info, "iPhoneSimulator", "iPhoneOS", 1), "Payload/._Shop.app": "",
			"Payload/Shop.app/embedded.mobileprovision": profile, "Payload/Shop.app/Watch/W.app/Info.plist": "",
		}),
		"other.ipa": zipped(t, map[string]string{"readme": ""}),
	})
	read := func(name string) File {
		file, err := IOS(filepath.Join(dir, name))
		if err != nil || file.ID != "com.shop" {
			t.Errorf("%s: %v, %v", name, file, err)
		}
		return file
	}
	if !read("copy.app").ForSimulator || read("monday.app").Hash() == read("tuesday.app").Hash() {
		t.Error("two simulator builds of one version must differ by hash")
	}
	if ipa := read("shop.ipa"); ipa.ForSimulator || ipa.Expires.Year() != 2020 {
		t.Errorf("the IPA: %v", ipa)
	}
	if _, err := IOS(filepath.Join(dir, "other.ipa")); fault.Code(err) != fault.ExitRefused {
		t.Errorf("a zip of something else: %v", err)
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(utf8Manifest("com.shop")))
	f.Add(bytes.Repeat([]byte{3, 0, 8, 0}, 20))
	f.Fuzz(func(t *testing.T, manifest []byte) {
		if id, err := manifestPackage(manifest); (id == "") == (err == nil) {
			t.Errorf("%q, %v", id, err)
		}
	})
}
