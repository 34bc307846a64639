package maestro

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project/internal/yamltree"
)

// Limits on a workspace.
const (
	maxFiles      = 10_000
	maxMediaBytes = 200 << 20
	maxOpenFlows  = 100
)

var (
	skippedFolders = []string{".git", "node_modules", "vendor", "Pods"}
	mediaTypes     = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".mp4", ".mov"}
	flowHeader     = regexp.MustCompile(`(?m)^\W*(?:appId|url)\W*:`)
	flowCommand    = regexp.MustCompile(`(?m)^\s*-\s*(?:launchApp|tapOn|assertVisible|runFlow|inputText)\b`)

	errNotAFlow = errors.New("is not a flow")
)

// workspace is the flows under one folder, and those elsewhere that they run.
type workspace struct {
	// root is absolute, and named is the same folder as the user wrote it.
	root, named string
	flows       []*flow
	byPath      map[string]*flow
	open        int
	configs     []*config
	ignored     []string
	files       []*media
	// taken holds the output's paths, in lower case.
	taken map[string]bool
}

// media is a picture or a video that is copied beside the tests.
type media struct{ source, path string }

// read converts the flow at a path, or all that are under it.
func (w *workspace) read(start string) error {
	count := 0
	return filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(file))
		switch {
		case err != nil:
			return fault.Refused("%w", err)
		case entry.IsDir() && file != start && slices.Contains(skippedFolders, entry.Name()):
			return filepath.SkipDir
		case entry.Type() == fs.ModeSymlink && isFolder(file):
			w.ignored = append(w.ignored, w.source(file))
			return nil
		case entry.IsDir() || extension != ".yaml" && extension != ".yml" && file != start:
			return nil
		}
		if count++; count > maxFiles {
			return fault.Refused("%s has more than the limit of %d YAML files", w.named, maxFiles).Remedy("Name the folder that holds the flows.")
		}
		if _, err = w.flow(file, false); errors.Is(err, errNotAFlow) && stem(file) == "config" {
			return w.readConfig(file)
		} else if err != nil {
			w.ignored = append(w.ignored, w.source(file))
		}
		return nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *workspace) source(file string) string {
	return filepath.ToSlash(filepath.Join(w.named, relative(w.root, file)))
}

func relative(folder, file string) string {
	if name, err := filepath.Rel(folder, file); err == nil {
		return name
	}
	return filepath.Base(file)
}

// relativeTo names one file of the output from another.
func relativeTo(from, to string) string { return filepath.ToSlash(relative(path.Dir(from), to)) }

func (w *workspace) subflow(file string) (*flow, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("does not exist")
	}
	f, err := w.flow(file, true)
	if err == nil && f.converting {
		err = errors.New("runs itself")
	}
	return f, err
}

// flow converts a file once. One that cannot be read, and may be a flow, becomes a flow that fails.
func (w *workspace) flow(file string, run bool) (*flow, error) {
	if known := w.byPath[file]; known != nil {
		return known, nil
	}
	if w.open == maxOpenFlows {
		return nil, fmt.Errorf("is under more than the limit of %d flows", maxOpenFlows)
	}
	content, documents, err := w.parse(file)
	if !run && !isFlow(content, documents, err) {
		return nil, errNotAFlow
	}
	f := &flow{path: file, source: w.source(file), converting: true}
	w.flows, w.byPath[file] = append(w.flows, f), f
	c := converter{flow: f, workspace: w, lines: strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n")}
	w.open++
	c.convert(documents, err)
	w.open, f.converting = w.open-1, false
	return f, nil
}

func (w *workspace) parse(file string) (content []byte, documents []*yamltree.Node, err error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, nil, nil
	}
	content, err = textfile.Read(file, yamltree.MaxBytes)
	if large, ok := errors.AsType[*textfile.TooLargeError](err); ok {
		return large.Head, nil, yamltree.TooLarge(w.source(file), large.Head)
	} else if err != nil {
		return nil, nil, err
	}
	documents, err = yamltree.ParseAsWritten(w.source(file), content)
	return content, documents, err
}

func isFlow(content []byte, documents []*yamltree.Node, unreadable error) bool {
	outline := strings.NewReplacer("\x00", "", "\r", "\n").Replace(string(content))
	switch {
	case unreadable != nil:
		return content == nil || flowHeader.MatchString(outline) || flowCommand.MatchString(outline)
	case len(documents) > 1 && documents[0].Get("appId") != nil:
		return true
	case len(documents) > 1 && documents[0].Get("url") != nil && documents[1].Kind == yamltree.List:
		return true
	}
	return flowCommand.MatchString(outline)
}

func (w *workspace) script(file string) (string, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("its script does not exist")
	}
	source, err := textfile.Read(file, yamltree.MaxBytes)
	if err != nil || !utf8.Valid(source) {
		return "", errors.New("its script cannot be read as UTF-8 text of up to 1 MB")
	}
	return string(source), nil
}

func (w *workspace) media(file string) (*media, error) {
	if at := slices.IndexFunc(w.files, func(m *media) bool { return m.source == file }); at >= 0 {
		return w.files[at], nil
	}
	extension := strings.ToLower(filepath.Ext(file))
	switch info, err := os.Stat(file); {
	case err != nil || !info.Mode().IsRegular():
		return nil, errors.New("does not exist")
	case !slices.Contains(mediaTypes, extension) || info.Size() > maxMediaBytes:
		return nil, fmt.Errorf("is no picture or video of up to %d MB", maxMediaBytes>>20)
	}
	w.files = append(w.files, &media{file, w.claim("media/"+safeName(stem(file)), extension)})
	return w.files[len(w.files)-1], nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pM\pN_+-]+`)

// safeName has no dots, which would hide a folder or give a test the name of another kind of file.
func safeName(name string) string {
	if name = strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-"); name == "" {
		return "flow"
	}
	return name
}

// place is a flow's path in the output, with no extension. One from outside the workspace goes under "shared".
func (w *workspace) place(file string) string {
	parts := strings.Split(filepath.ToSlash(relative(w.root, filepath.Join(filepath.Dir(file), stem(file)))), "/")
	for i, part := range parts {
		parts[i] = pick(part == "..", "shared", safeName(part))
	}
	return path.Join(slices.Compact(parts[:len(parts)-1])...) + pick(len(parts) > 1, "/", "") + parts[len(parts)-1]
}

// claim gives a path that no other file of the output has, on any file system.
func (w *workspace) claim(name, extension string) string {
	claimed := name + extension
	for n := 2; w.taken[strings.ToLower(claimed)]; n++ {
		claimed = fmt.Sprintf("%s-%d%s", name, n, extension)
	}
	w.taken[strings.ToLower(claimed)] = true
	return claimed
}
