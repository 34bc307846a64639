package picture

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"slices"
)

// Limits on a picture. A 5K display has 15 million pixels.
const (
	MaxPixels = 20_000_000
	MaxBytes  = 32 << 20
	// MaxNotes is the most masks, and the most elements, that a picture has.
	MaxNotes = 1000
)

const (
	notesVersion = 1
	// The letters' case tells other programs that they may skip the chunk, and must drop it if they change the pixels.
	notesChunk = "tfNT"
	// A PNG starts with its signature and its header chunk. Each chunk has a length, a type and a checksum around its data.
	signatureSize, headerEnd, chunkFrame = 8, 33, 12
)

type storedNotes struct {
	Version int `json:"version"`
	Notes
}

// Encode is the picture as a PNG that holds its notes.
func (p *Picture) Encode() ([]byte, error) {
	var plain bytes.Buffer
	notes, err := json.Marshal(storedNotes{notesVersion, p.Notes})
	if err = errors.Join(err, png.Encode(&plain, p.Pixels)); err != nil {
		return nil, err
	}
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(notes))), notesChunk...)
	chunk = append(chunk, notes...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	if size := plain.Len() + len(chunk); size > MaxBytes {
		return nil, fmt.Errorf("it takes %d MB, and the limit is %d", size>>20, MaxBytes>>20)
	}
	return slices.Insert(plain.Bytes(), headerEnd, chunk...), nil
}

// Decode reads any PNG within the limits.
func Decode(data []byte) (*Picture, error) {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, errors.New("it is a Git LFS pointer: run `git lfs pull`")
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not a PNG: %w", err)
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("it is larger than %d MB", MaxBytes>>20)
	case size.Width > MaxPixels/size.Height:
		return nil, fmt.Errorf("it has %d×%d pixels, and the limit is %d million", size.Width, size.Height, MaxPixels/1_000_000)
	}
	pixels, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	rgba, ok := pixels.(*image.RGBA)
	if !ok {
		rgba = New(pixels, pixels.Bounds(), Notes{}).Pixels
	}
	notes, err := notesIn(data)
	return &Picture{Pixels: rgba, Notes: notes}, err
}

func notesIn(data []byte) (Notes, error) {
	for rest := data[signatureSize:]; len(rest) >= chunkFrame; {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-chunkFrame) {
			break
		}
		if string(rest[4:8]) != notesChunk {
			rest = rest[chunkFrame+length:]
			continue
		}
		var stored storedNotes
		switch err := json.Unmarshal(rest[8:8+length], &stored); {
		case stored.Version > notesVersion:
			return Notes{}, fmt.Errorf("it has format %d, from a newer tapfarm: upgrade to read it", stored.Version)
		case err != nil:
			return Notes{}, fmt.Errorf("its notes are damaged: %w", err)
		case max(len(stored.Masks), len(stored.Elements)) > MaxNotes:
			return Notes{}, fmt.Errorf("it notes more than %d masks or elements", MaxNotes)
		}
		return stored.Notes, nil
	}
	return Notes{}, nil
}
