package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
)

const (
	compressAbove = 32 << 10
	maxValue      = 1<<20 - 4<<10 // NATS's default payload, less room for headers
	gzipMagic     = "\x1f\x8b"    // no JSON starts so
)

// encode compresses long values, so that a long suite's results fit under one key.
func encode(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil || len(data) <= compressAbove {
		return data, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(data); err != nil {
		return nil, err
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	if packed.Len() > maxValue {
		return nil, ErrTooLarge
	}
	return packed.Bytes(), nil
}

func decode(data []byte, into any) error {
	if !bytes.HasPrefix(data, []byte(gzipMagic)) {
		return json.Unmarshal(data, into)
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return json.NewDecoder(reader).Decode(into)
}
