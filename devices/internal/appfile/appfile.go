// Package appfile reads the id and content hash of an app from its file.
package appfile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

const maxManifest = 16 << 20

// File is an app as it was built.
type File struct {
	ID     string
	Path   string   // absolute
	Parts  []string // Android: the APKs to install together
	Hashes []string // SHA-256 of each part

	ForSimulator bool      // iOS: built for the simulator, not for phones
	Expires      time.Time // iOS: the end of its provisioning profile, if it has one
}

// Hash stands for the whole content.
func (f File) Hash() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(f.Hashes, "\n"))))
}

func hashFile(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func readManifest(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, fmt.Errorf("it holds no %s", name)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxManifest+1))
	if len(data) > maxManifest {
		return nil, fmt.Errorf("its %s is larger than the limit of %d MB", name, maxManifest>>20)
	}
	return data, err
}
