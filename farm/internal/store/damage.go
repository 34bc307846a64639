package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

// An inventory says what a data folder holds at least. Checksums cannot show that a file is gone,
// or cut off between two records.
type inventory struct {
	Version int               `json:"version"`
	Last    map[string]uint64 `json:"last"` // by stream, a sequence that was on disk
	// Sizes are those of the blocks. They change while the server runs, so only a stop notes them.
	Sizes map[string]int64 `json:"sizes,omitempty"`
}

func inventoryFile(dir string) string { return filepath.Join(dir, "inventory.json") }
func streamsDir(dir string) string {
	return filepath.Join(dir, server.JetStreamStoreDir, server.DEFAULT_GLOBAL_ACCOUNT, "streams")
}

func (i inventory) save(dir string) error {
	i.Version = Version
	data, err := json.Marshal(i)
	if err != nil {
		return err
	}
	return atomicfile.Write(inventoryFile(dir), data, 0o600)
}

// blockSizes lists the blocks by their paths in streamsDir.
func blockSizes(dir string) map[string]int64 {
	streams, sizes := os.DirFS(streamsDir(dir)), map[string]int64{}
	names, _ := fs.Glob(streams, "*/msgs/*.blk") // the pattern is sound
	for _, name := range names {
		if info, err := fs.Stat(streams, name); err == nil {
			sizes[name] = info.Size()
		}
	}
	return sizes
}

// damage is one fault in a data folder.
type damage struct {
	stream string
	file   string // in streamsDir
	what   string
	block  int // the file's number, if it is a block with bad records
}

func (d damage) String() string { return d.file + " " + d.what }

// findDamage reads all of a data folder, and changes nothing.
func findDamage(dir string) (found []damage, _ error) {
	var known inventory
	if data, err := os.ReadFile(inventoryFile(dir)); err == nil {
		_ = json.Unmarshal(data, &known) // it holds none of the farm's data
	}
	sizes := blockSizes(dir)
	used := known.Last[recordStream] > 0 || indexedLast(filepath.Join(streamsDir(dir), recordStream)) > 0
	for _, size := range sizes {
		used = used || size > 0
	}
	if !used { // the first start may have been killed between making two streams
		return nil, nil
	}
	for _, stream := range streamNames {
		faults, err := checkStream(dir, stream, known, sizes)
		if err != nil {
			return nil, err
		}
		found = append(found, faults...)
	}
	return found, nil
}

func checkStream(dir, stream string, known inventory, sizes map[string]int64) (found []damage, _ error) {
	folder := filepath.Join(streamsDir(dir), stream)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return []damage{{stream: stream, file: stream, what: "is missing"}}, nil
	} else if err != nil {
		return nil, err
	}
	if !settingsAreSound(folder) {
		found = append(found, damage{stream: stream, file: stream + "/" + server.JetStreamMetaFile, what: "fails its checksum"})
	}
	numbers, last := blockNumbers(stream, sizes), uint64(0)
	for i, number := range numbers {
		file := fmt.Sprintf("%s/msgs/%d.blk", stream, number)
		data, err := os.ReadFile(filepath.Join(streamsDir(dir), file))
		if err != nil {
			return nil, err
		}
		b := readBlock(stream, number, data)
		if last = max(last, b.last); b.bad >= 0 && (!b.torn || i < len(numbers)-1) {
			found = append(found, damage{stream, file, fmt.Sprintf("has bad data at byte %d", b.bad), number})
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	// Events are not flushed, so a kill may lose the latest.
	if had := max(known.Last[stream], indexedLast(folder)); last < had && stream != eventStream {
		return []damage{{stream: stream, file: stream, what: fmt.Sprintf("ends at write %d of %d", last, had)}}, nil
	}
	for file, size := range known.Sizes {
		// A later write is that of a tapfarm which keeps no inventory.
		if strings.HasPrefix(file, stream+"/") && sizes[file] < size && last <= known.Last[stream] {
			found = append(found, damage{stream: stream, file: file, what: fmt.Sprintf("has %d of its %d bytes", sizes[file], size)})
		}
	}
	return found, nil
}

func blockNumbers(stream string, sizes map[string]int64) (numbers []int) {
	for file := range sizes {
		if number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(file, stream+"/msgs/"), ".blk")); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func refuseDamage(dir string) error {
	found, err := findDamage(dir)
	if err != nil {
		return fault.Environment("cannot read the farm's data: %w", err).Remedy("Check the disk and the folder's permissions, or `tapfarm restore` a backup into a new --data folder.")
	} else if len(found) == 0 {
		return nil
	}
	what := found[0].String()
	if len(found) > 1 {
		what += fmt.Sprintf(", and %d more", len(found)-1)
	}
	return fault.Environment("the farm's data in %s is damaged: %s. Nothing was changed", dir, what).
		Remedy("Go back to a backup with `tapfarm restore FILE --data NEW`, or go on with what is left after `tapfarm salvage --data %s`.", dir)
}

// Salvage opens a damaged data folder, with every record that is still sound.
// It says what was damaged, and where it has kept copies of the files that it changed.
func Salvage(ctx context.Context, dir string) (_ *Store, faults []string, copies string, err error) {
	if faults, copies, err = mendFolder(dir); err != nil {
		return nil, nil, "", err
	}
	s, err := Open(ctx, Options{Dir: dir, salvaged: true})
	return s, faults, copies, err
}

func mendFolder(dir string) (faults []string, copies string, _ error) {
	unlock, err := lockFolder(dir)
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	found, err := findDamage(dir)
	if err != nil || len(found) == 0 {
		return nil, "", err
	}
	copies = filepath.Join(dir, "damaged-"+time.Now().Format("20060102-150405"))
	for _, d := range found {
		faults = append(faults, d.String())
		if err := d.mend(streamsDir(dir), copies); err != nil {
			return nil, "", err
		}
	}
	return faults, copies, os.RemoveAll(inventoryFile(dir))
}

func (d damage) mend(streams, copies string) error {
	path, folder := filepath.Join(streams, d.file), filepath.Join(streams, d.stream)
	data, err := os.ReadFile(path)
	if err == nil {
		if err := atomicfile.Write(filepath.Join(copies, d.file), data, 0o600); err != nil {
			return err
		}
	}
	// NATS makes both again. Consumers may be ahead of a stream that has lost its end.
	stale := []string{filepath.Join("msgs", indexFile), "obs"}
	if !settingsAreSound(folder) {
		stale = append(stale, server.JetStreamMetaFile, server.JetStreamMetaFileSum)
	}
	for _, name := range stale {
		if err := os.RemoveAll(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	if d.block == 0 {
		return nil
	} else if err != nil {
		return err
	}
	return atomicfile.Write(path, bytes.Join(readBlock(d.stream, d.block, data).records, nil), 0o600)
}
