package appfile

import (
	"errors"
	"unicode/utf16"
)

// Android's binary XML is a run of chunks, each headed by its type, header size and whole size.
const (
	chunkDocument = 0x0003
	chunkStrings  = 0x0001
	chunkElement  = 0x0102
	stringsInUTF8 = 1 << 8
)

// chunk reads little-endian numbers. Past its end it reads zeros, so a damaged file finds nothing.
type chunk []byte

func (c chunk) number(at, size int) (n int) {
	if at < 0 || at > len(c)-size {
		return 0
	}
	for i := range size {
		n |= int(c[at+i]) << (8 * i)
	}
	return n
}

func (c chunk) from(at int) chunk {
	if at < 0 || at > len(c) {
		return nil
	}
	return c[at:]
}

// text is an entry of a string pool, if it is short enough to be a name.
func (c chunk) text(index int) string {
	if index >= c.number(8, 4) {
		return ""
	}
	entry := c.from(c.number(20, 4) + c.number(c.number(2, 2)+4*index, 4))
	if c.number(16, 4)&stringsInUTF8 == 0 {
		units := make([]uint16, min(entry.number(0, 2), 256))
		for i := range units {
			units[i] = uint16(entry.number(2+2*i, 2))
		}
		return string(utf16.Decode(units))
	}
	// The length in characters comes first, then in bytes. Each takes two bytes if its top bit is set.
	length := 0
	for range 2 {
		if length, entry = entry.number(0, 1), entry.from(1); length&0x80 != 0 {
			length, entry = length&0x7f<<8|entry.number(0, 1), entry.from(1)
		}
	}
	return string(entry[:min(length, len(entry))])
}

// manifestPackage is the package attribute of the first element.
func manifestPackage(manifest chunk) (string, error) {
	var pool chunk
	rest := manifest.from(manifest.number(2, 2))
	for manifest.number(0, 2) == chunkDocument {
		kind, size := rest.number(0, 2), rest.number(4, 4)
		if size < 8 || size > len(rest) {
			break
		}
		if kind == chunkStrings {
			pool = rest[:size]
		}
		if kind == chunkElement {
			element := rest[:size].from(rest.number(2, 2))
			start, width, count := element.number(8, 2), element.number(10, 2), element.number(12, 2)
			for i := range count {
				if attribute := element.from(start + i*width); pool.text(attribute.number(4, 4)) == "package" {
					if id := pool.text(attribute.number(8, 4)); id != "" {
						return id, nil
					}
				}
			}
			break
		}
		rest = rest[size:]
	}
	return "", errors.New("its manifest names no package")
}
