// Package textfile reads text as people save it.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TooLargeError is a file over its limit. Head is as much of it as the limit allows.
type TooLargeError struct {
	Path string
	Head []byte
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s is larger than the limit of %d KB", e.Path, len(e.Head)>>10)
}

// Read returns the file as UTF-8, and refuses one of more than limit bytes.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, &TooLargeError{path, data[:limit]}
	}
	return Decode(data)
}

// Decode honours a byte order mark (UTF-8 or UTF-16) and leaves other bytes as they are.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return text, err
}
