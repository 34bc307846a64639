// Package baselines keeps a project's accepted pictures, and the new ones that wait for review.
package baselines

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/step/picture"
)

// Folder holds a folder for each screen, such as android-1080x2400. Its last part is the version of that layout.
const Folder = "tapfarm-baselines/v1"

const (
	longestName  = 100
	longestBytes = 240 // of a name in any script, within what file systems allow
	// A part neither starts with a dot nor ends in one or in a space, which Windows would drop.
	namePart = `[\pL\pN_-](?:[\pL\pM\pN _.-]*[\pL\pM\pN_-])?`
)

var (
	nameForm = regexp.MustCompile(`^` + namePart + `(?:/` + namePart + `)*$`)
	pathForm = regexp.MustCompile(`^` + Folder + `/[a-z-]+-\d+x\d+/(.+)$`)
)

// FileName is where the baseline of a name lies in its screen's folder. Case is dropped, since some file systems ignore it.
func FileName(name string) (string, error) {
	name = fold(name)
	if !nameForm.MatchString(name) || utf8.RuneCountInString(name) > longestName || len(name) > longestBytes {
		return "", fmt.Errorf(`a name has at most %d letters, digits, spaces, "-", "_" and inner dots, with "/" between folders`, longestName)
	}
	return name + ".png", nil
}

func fold(name string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFC.String(name)), ".png")
}

// Path is a baseline's, from the project's folder.
func Path(screen, name string) (string, error) {
	file, err := FileName(name)
	return path.Join(Folder, screen, file), err
}

// Digest tells one state of a baseline from another. It is "" for one that is missing.
func Digest(png []byte) string {
	if png == nil {
		return ""
	}
	sum := sha256.Sum256(png)
	return hex.EncodeToString(sum[:8])
}

// Store is the baselines of the project in Root. Its methods take what Path returns, and refuse any other path.
type Store struct{ Root string }

func (s Store) dir() string { return filepath.Join(s.Root, Folder) }

func inFolder(baseline string) (string, error) {
	if parts := pathForm.FindStringSubmatch(baseline); parts != nil {
		if file, _ := FileName(parts[1]); file == parts[1] {
			return strings.TrimPrefix(baseline, Folder+"/"), nil
		}
	}
	return "", fmt.Errorf("%q is not the path of a baseline", baseline)
}

// Read returns nil for a baseline that is missing.
func (s Store) Read(baseline string) ([]byte, error) {
	name, err := inFolder(baseline)
	if err != nil {
		return nil, err
	}
	png, err := readInside(s.dir(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return png, err
}

// readInside reads a picture of dir. Neither ".." nor a link leads out of it.
func readInside(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > picture.MaxBytes {
		return nil, fmt.Errorf("%s is not a file of at most %d MB", name, picture.MaxBytes>>20)
	}
	return root.ReadFile(name)
}

// Write replaces a baseline.
func (s Store) Write(baseline string, png []byte) error {
	name, err := inFolder(baseline)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir(), 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.dir())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil { // it refuses a link that leads out
		return err
	}
	return atomicfile.Write(filepath.Join(s.dir(), name), png, 0o644)
}

var template = regexp.MustCompile(`\{\{.*?\}\}`)

// Found is one screen's baseline.
type Found struct{ Screen, Path string }

// Find lists the baselines of these names on every screen. A template in a name stands for any text.
func (s Store) Find(names ...string) (found []Found) {
	if len(names) == 0 {
		return nil
	}
	forms := make([]string, len(names))
	for i, name := range names {
		parts := template.Split(fold(name), -1)
		for j := range parts {
			parts[j] = regexp.QuoteMeta(parts[j])
		}
		forms[i] = strings.Join(parts, ".*")
	}
	wanted, err := regexp.Compile(`^(?:` + strings.Join(forms, "|") + `)\.png$`)
	if err != nil { // only for a name that is not UTF-8, which no baseline has
		return nil
	}
	// What cannot be listed is missing, as the check that needs it will say.
	_ = fs.WalkDir(os.DirFS(s.dir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if screen, file, _ := strings.Cut(name, "/"); err == nil && entry.Type().IsRegular() && wanted.MatchString(norm.NFC.String(file)) {
			found = append(found, Found{screen, path.Join(Folder, name)})
		}
		return nil
	})
	return found
}
