package store

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"tapfarm/internal/base/fault"
)

// A backup is gzipped JSON lines: a version, every message, and an end mark.
type backupLine struct {
	Version int    `json:"tapfarmBackup,omitempty"`
	Subject string `json:"subject,omitempty"`
	Rollup  string `json:"rollup,omitempty"`
	Data    []byte `json:"data,omitempty"`
	End     bool   `json:"end,omitempty"`
}

// Records come first: what they refer to was written before them, so the
// copy of a busy farm is whole.
func (s *Store) logs() []*Log { return []*Log{s.recordLog, s.Jobs, s.Events, s.Webhooks, s.fileLog} }

// Backup writes all that the farm stores, while the farm goes on.
func (s *Store) Backup(ctx context.Context, out io.Writer) error {
	packed, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	lines := json.NewEncoder(packed)
	if err := lines.Encode(backupLine{Version: Version}); err != nil {
		return err
	}
	for _, log := range s.logs() {
		for message, err := range log.messages(ctx, ">", 0) {
			if err == nil {
				err = lines.Encode(backupLine{Subject: message.Subject, Rollup: message.Header.Get(jetstream.MsgRollup), Data: message.Data})
			}
			if err != nil {
				return err
			}
		}
	}
	return errors.Join(lines.Encode(backupLine{End: true}), packed.Close())
}

// CheckBackup reads a backup to its end.
func CheckBackup(backup io.Reader) error {
	return readBackup(backup, func(backupLine) error { return nil })
}

// Restore fills an empty store. A damaged backup is refused before any write.
func (s *Store) Restore(ctx context.Context, backup io.ReadSeeker) error {
	for entry, err := range s.recordLog.Scan(ctx, ">") {
		if err != nil {
			return err
		}
		if entry.Key != "version" {
			return fault.Refused("this farm already has data").Remedy("Restore into a new --data folder or an empty NATS account.")
		}
	}
	err := readBackup(backup, func(line backupLine) error {
		if !slices.ContainsFunc(s.logs(), func(l *Log) bool { return strings.HasPrefix(line.Subject, l.prefix) }) {
			return fault.Refused("the backup holds %q, which is no part of a farm", line.Subject)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := backup.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return readBackup(backup, func(line backupLine) error {
		message := &nats.Msg{Subject: line.Subject, Data: line.Data}
		if line.Rollup != "" {
			message.Header = nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}}
		}
		_, err := s.js.PublishMsg(ctx, message)
		return err
	})
}

func readBackup(backup io.Reader, each func(backupLine) error) error {
	damaged := fault.Refused("this is not a whole tapfarm backup").Remedy("Make one with `tapfarm backup`.")
	unpacked, err := gzip.NewReader(backup)
	if err != nil {
		return damaged
	}
	lines := bufio.NewScanner(unpacked)
	lines.Buffer(nil, 2*maxValue)
	for first := true; lines.Scan(); first = false {
		var line backupLine
		switch err := json.Unmarshal(lines.Bytes(), &line); {
		case err != nil, first && line.Version < 1:
			return damaged
		case line.Version > Version:
			return fault.Refused("the backup has format %d, and this tapfarm reads up to %d", line.Version, Version).Remedy("Upgrade tapfarm.")
		case line.End:
			if lines.Scan() || lines.Err() != nil { // gzip's checksum comes last
				return damaged
			}
			return nil
		case !first:
			if err := each(line); err != nil {
				return err
			}
		}
	}
	return damaged
}
