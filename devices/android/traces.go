package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	sharedStorage = "/sdcard/"
	// appFolders are the apps' own, which nothing but clearing an app may touch.
	appFolders = sharedStorage + "Android"
	// A command with this many paths of the longest kind still fits in maxCommand.
	pathsAtOnce = 12
)

// A line is: mode, size and time, path.
var fileLine = regexp.MustCompile(`(?m)^([-d])\S{9} (\d+ [\d.]+) (/.*)$`)

type storedFile struct {
	path   string
	stamp  string // its size and time, which outlast a move
	folder bool
}

// listFiles has all of shared storage, each folder before its content, or else fails.
func (p *phone) listFiles(ctx context.Context) (device string, files []storedFile, _ error) {
	properties, err := p.platform.properties(ctx, p.device.ID)
	if err != nil {
		return "", nil, err
	}
	answer, err := p.shell(ctx, "find", sharedStorage, "-path", appFolders, "-prune", "-o", "-printf", `%M %s %T@ %p\n`)
	if err != nil {
		return "", nil, err
	}
	for _, match := range fileLine.FindAllStringSubmatch(answer, -1) {
		if name := path.Clean(match[3]); strings.HasPrefix(name, sharedStorage) && !strings.HasPrefix(name+"/", appFolders+"/") {
			files = append(files, storedFile{name, match[2], match[1] == "d"})
		}
	}
	if len(files) == 0 { // Android makes a dozen folders there
		return "", nil, errors.New("it is not mounted")
	}
	return properties["ro.serialno"] + " " + avdOf(properties), files, nil
}

func (p *phone) NoteFiles(ctx context.Context) (removeNew func(context.Context) error) {
	device, before, unlisted := p.listFiles(ctx)
	known := map[string]bool{}
	for _, file := range before {
		known[strings.ToLower(file.path)] = true // as shared storage ignores letter case
		if !file.folder {
			known[file.stamp] = true
		}
	}
	return func(ctx context.Context) error {
		if unlisted != nil {
			return fmt.Errorf("shared storage could not be listed beforehand: %w", unlisted)
		}
		same, now, err := p.listFiles(ctx)
		if err != nil {
			return fmt.Errorf("listing shared storage: %w", err)
		} else if same != device {
			return fmt.Errorf("%s is another device now", p.device.ID)
		}
		return p.removeFiles(ctx, slices.DeleteFunc(now, func(f storedFile) bool { return known[strings.ToLower(f.path)] || !f.folder && known[f.stamp] }))
	}
}

// removeFiles leaves a folder that still has something in it.
func (p *phone) removeFiles(ctx context.Context, all []storedFile) (err error) {
	var files, folders []string
	for _, file := range slices.Backward(all) {
		if file.folder {
			folders = append(folders, file.path)
		} else {
			files = append(files, file.path)
		}
	}
	for some := range slices.Chunk(files, pathsAtOnce) {
		_, stays := p.shell(ctx, append([]string{"rm", "-f"}, some...)...)
		err = cmp.Or(err, stays)
	}
	for some := range slices.Chunk(folders, pathsAtOnce) {
		_, lost := p.try(ctx, append([]string{"rmdir"}, some...)...)
		err = cmp.Or(err, lost)
	}
	return err
}

func (p *phone) ClearTraces(ctx context.Context, appIDs []string) error {
	for _, id := range appIDs {
		files, err := p.installedFiles(ctx, id, false)
		if len(files) > 0 {
			err = p.Reset(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	_, err := p.try(ctx, "logcat", "-b", "all", "-c") // it fails for a buffer that the shell may not clear, and clears the rest
	return err
}
