package stored

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// Digest is a short name for parts that is the same on every machine.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:5])
}

var (
	portable = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,79}$`)
	unsafe   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// FolderName is name itself if every file system takes it, else a readable form that no other name shares.
func FolderName(name string) string {
	if portable.MatchString(name) {
		return name
	}
	readable := strings.Trim(unsafe.ReplaceAllString(name, "-"), "-")
	return strings.TrimPrefix(readable[:min(len(readable), 60)]+"-"+Digest(name)[:6], "-")
}
