package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"os"
	"path/filepath"

	"github.com/minio/highwayhash"
	"github.com/nats-io/nats-server/v2/server"
)

// NATS cuts a file off at its first bad record when it opens it, and tells no client. So these
// files are read here first. A stream's messages are in numbered blocks, each a run of records:
//
//	length(4) sequence(8) time(8) subject's length(2) subject [headers' length(4)] content checksum(8)
const (
	recordHead   = 22
	checksumSize = 8
	hasHeaders   = 1 << 31 // in the length
	deletionBits = 3 << 62 // in the sequence
	indexFile    = "index.db"
)

func checksummer(name string) hash.Hash64 {
	key := sha256.Sum256([]byte(name))
	sum, _ := highwayhash.New64(key[:]) // the key has the right size
	return sum
}

// block is what could be read of one block file.
type block struct {
	records [][]byte
	last    uint64 // the highest sequence
	bad     int    // the offset of the first byte outside a sound record, or -1
	// torn means that the only fault is a last record which the file ends in. A kill or a full
	// disk leaves that, and such a write was never acknowledged.
	torn bool
}

func readBlock(stream string, number int, data []byte) block {
	b, sum := block{bad: -1}, checksummer(fmt.Sprintf("%s-%d", stream, number))
	for at := 0; at < len(data); {
		rest := data[at:]
		if record := soundRecord(rest, sum); record != nil {
			b.records, b.torn = append(b.records, record), false
			b.last = max(b.last, binary.LittleEndian.Uint64(record[4:])&^deletionBits)
			at += len(record)
			continue
		}
		if b.bad < 0 {
			b.bad, b.torn = at, len(rest) < recordHead || recordLength(rest) > len(rest) && recordLength(rest) <= 2*maxValue
		}
		at++
	}
	return b
}

func recordLength(data []byte) int { return int(binary.LittleEndian.Uint32(data) &^ hasHeaders) }

// soundRecord returns the record that data starts with, or nil.
func soundRecord(data []byte, sum hash.Hash64) []byte {
	if len(data) < recordHead {
		return nil
	}
	subjectEnd := recordHead + int(binary.LittleEndian.Uint16(data[20:]))
	content, length := subjectEnd, recordLength(data)
	if binary.LittleEndian.Uint32(data)&hasHeaders != 0 {
		content += 4
	}
	// No farm writes 2^48 messages. That spares the search for the next sound record most checksums.
	if length > len(data) || length < content+checksumSize || binary.LittleEndian.Uint64(data[4:])&^deletionBits >= 1<<48 {
		return nil
	}
	sum.Reset()
	sum.Write(data[4:20])
	sum.Write(data[recordHead:subjectEnd])
	sum.Write(data[content : length-checksumSize])
	if !bytes.Equal(sum.Sum(nil), data[length-checksumSize:length]) {
		return nil
	}
	return data[:length]
}

// settingsAreSound checks the file without which NATS passes over a whole stream.
func settingsAreSound(dir string) bool {
	settings, _ := os.ReadFile(filepath.Join(dir, server.JetStreamMetaFile))
	want, _ := os.ReadFile(filepath.Join(dir, server.JetStreamMetaFileSum))
	sum := checksummer(filepath.Base(dir))
	sum.Write(settings)
	return hex.EncodeToString(sum.Sum(nil)) == string(want)
}

// indexedLast is the last sequence that a stream's index knows of. It is 0 if the index is missing
// or damaged, which loses nothing: NATS makes it again from the blocks.
func indexedLast(dir string) (last uint64) {
	data, _ := os.ReadFile(filepath.Join(dir, "msgs", indexFile))
	end := len(data) - checksumSize
	if end < 2 {
		return 0
	}
	sum := checksummer(filepath.Base(dir))
	if sum.Write(data[:end]); !bytes.Equal(sum.Sum(nil), data[end:]) {
		return 0
	}
	// After two bytes of version: messages, bytes, the first sequence, its time, the last sequence.
	fields := bytes.NewReader(data[2:end])
	for range 5 {
		last, _ = binary.ReadUvarint(fields)
	}
	return last
}
