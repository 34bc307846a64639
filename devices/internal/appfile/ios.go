package appfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"howett.net/plist"

	"tapfarm/internal/base/fault"
)

// IOS reads an IPA or an .app folder.
func IOS(path string) (File, error) {
	file, err := readIOS(path)
	if err != nil {
		return File{}, fault.Refused("%s is not an iOS app: %w", path, err).Remedy("Pass an .ipa file or an .app folder.")
	}
	return file, nil
}

func readIOS(path string) (file File, err error) {
	if file.Path, err = filepath.Abs(path); err != nil {
		return file, err
	}
	info, err := os.Stat(file.Path)
	if err != nil {
		return file, err
	}
	if info.IsDir() {
		bundle := os.DirFS(file.Path)
		if err := file.describe(bundle, ""); err != nil {
			return file, err
		}
		file.Hashes, err = hashTree(bundle)
		return file, err
	}
	archive, err := zip.OpenReader(file.Path)
	if err != nil {
		return file, err
	}
	defer archive.Close()
	bundles, _ := fs.Glob(archive, "Payload/[^.]*.app")
	if len(bundles) != 1 {
		return file, errors.New("it does not hold exactly one Payload/*.app")
	}
	if err := file.describe(archive, bundles[0]+"/"); err != nil {
		return file, err
	}
	hash, err := hashFile(os.DirFS(filepath.Dir(file.Path)), filepath.Base(file.Path))
	file.Hashes = []string{hash}
	return file, err
}

func (f *File) describe(files fs.FS, bundle string) error {
	data, err := readManifest(files, bundle+"Info.plist")
	if err != nil {
		return err
	}
	var info struct {
		CFBundleIdentifier         string
		CFBundleSupportedPlatforms []string
	}
	if _, err := plist.Unmarshal(data, &info); err != nil {
		return fmt.Errorf("its Info.plist: %w", err)
	}
	if info.CFBundleIdentifier == "" {
		return errors.New("its Info.plist has no CFBundleIdentifier")
	}
	f.ID, f.ForSimulator = info.CFBundleIdentifier, slices.Contains(info.CFBundleSupportedPlatforms, "iPhoneSimulator")
	signed, _ := readManifest(files, bundle+"embedded.mobileprovision") // a simulator build has none
	f.Expires = profileExpiry(signed)
	return nil
}

// profileExpiry reads the plist that lies, as plain text, inside a provisioning profile's signature.
func profileExpiry(signed []byte) time.Time {
	var profile struct{ ExpirationDate time.Time }
	if start, end := bytes.Index(signed, []byte("<?xml")), bytes.Index(signed, []byte("</plist>")); 0 <= start && start < end {
		_, _ = plist.Unmarshal(signed[start:end+len("</plist>")], &profile) // the phone judges one that cannot be read here
	}
	return profile.ExpirationDate
}

func hashTree(files fs.FS) (hashes []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		hash, err := hashFile(files, name)
		hashes = append(hashes, hash+" "+name)
		return err
	})
	return hashes, err
}
