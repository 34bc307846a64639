package android

import (
	"strconv"
	"unicode/utf16"
)

type xmlTag struct {
	name       string
	attributes map[string]string
}

// chunk reads little-endian numbers, which are zero beyond its end.
type chunk []byte

func (c chunk) number(at, size int) (n int) {
	for i := range size {
		if at >= 0 && at+i < len(c) {
			n |= int(c[at+i]) << (8 * i)
		}
	}
	return n
}

// readBinaryXML lists the opening tags of a compiled manifest, up to the first damaged chunk.
func readBinaryXML(data chunk) []xmlTag {
	const stringPool, startTag, stringType = 0x0001, 0x0102, 3
	var tags []xmlTag
	var pool chunk
	for at := 8; at < len(data); {
		size := data.number(at+4, 4)
		if size < 8 || at+size > len(data) {
			break
		}
		switch c := data[at : at+size]; c.number(0, 2) {
		case stringPool:
			pool = c
		case startTag:
			tag := xmlTag{pool.text(c.number(20, 4)), map[string]string{}}
			for i := range min(c.number(28, 2), size/20) {
				attribute := 16 + c.number(24, 2) + i*c.number(26, 2)
				value := strconv.Itoa(c.number(attribute+16, 4))
				if c.number(attribute+15, 1) == stringType {
					value = pool.text(c.number(attribute+16, 4))
				}
				tag.attributes[pool.text(c.number(attribute+4, 4))] = value
			}
			tags = append(tags, tag)
		}
		at += size
	}
	return tags
}

// text is a string of a pool.
func (c chunk) text(index int) string {
	const utf8Flag = 0x100
	at := c.number(20, 4) + c.number(c.number(2, 2)+4*index, 4)
	if c.number(16, 4)&utf8Flag == 0 {
		units := make([]uint16, min(c.number(at, 2), len(c)))
		for i := range units {
			units[i] = uint16(c.number(at+2+2*i, 2))
		}
		return string(utf16.Decode(units))
	}
	var length int
	for range 2 { // in characters, then in bytes; each takes one byte or two
		length, at = c.number(at, 1), at+1
		if length >= 0x80 {
			length, at = (length&0x7f)<<8|c.number(at, 1), at+1
		}
	}
	return string(c[min(at, len(c)):min(at+length, len(c))])
}
