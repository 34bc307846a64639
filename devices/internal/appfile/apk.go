package appfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/fault"
)

// Android reads an APK, or a folder of one app's split APKs.
func Android(path string) (File, error) {
	file, err := readAPKs(path)
	if err != nil {
		return File{}, fault.Refused("%s is not an Android app: %w", path, err).
			Remedy("Pass an APK, or a folder of one app's split APKs. bundletool makes those from an .aab.")
	}
	return file, nil
}

func readAPKs(path string) (file File, err error) {
	if file.Path, err = filepath.Abs(path); err != nil {
		return file, err
	}
	if file.Parts, err = apksAt(file.Path); err != nil {
		return file, err
	}
	for _, part := range file.Parts {
		id, err := packageOf(part)
		if err != nil {
			return file, err
		}
		if file.ID != "" && id != file.ID {
			return file, fmt.Errorf("it holds both %s and %s", file.ID, id)
		}
		hash, err := hashFile(os.DirFS(filepath.Dir(part)), filepath.Base(part))
		if err != nil {
			return file, err
		}
		file.ID, file.Hashes = id, append(file.Hashes, hash)
	}
	return file, nil
}

func apksAt(path string) (parts []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		// macOS leaves a ._ twin beside each file on other systems' disks.
		if strings.EqualFold(filepath.Ext(entry.Name()), ".apk") && !strings.HasPrefix(entry.Name(), ".") {
			parts = append(parts, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(parts) == 0 {
		err = errors.New("the folder holds no APK")
	}
	return parts, err
}

func packageOf(apk string) (string, error) {
	archive, err := zip.OpenReader(apk)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	manifest, err := readManifest(archive, "AndroidManifest.xml")
	if err != nil {
		return "", err
	}
	return manifestPackage(manifest)
}
