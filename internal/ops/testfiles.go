package ops

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
)

const maxTestBytes = 1 << 20

// AnyRevision lets a write replace whatever test the file holds.
const AnyRevision = "*"

// ErrConflict is the cause of a refusal to replace a test that the writer has not seen.
var ErrConflict = errors.New("nothing was written")

// TestFile is a test's text, with any secret in it masked.
type TestFile struct {
	File    string `json:"file"`
	Content string `json:"content"`
	// Revision changes whenever the file does.
	Revision string `json:"revision"`
}

// TestEdit is a test to check or to write.
type TestEdit struct {
	// File is from the project's root.
	File, Content string
	// Replaces is the Revision that was read, AnyRevision, or "" for a new file.
	Replaces string
	// Draft writes a test that is well formed but cannot run here, such as one whose secret only CI has.
	Draft bool
	// AnySource also takes a suite or shared steps.
	AnySource bool
	// Request is what the test is checked against: a target, variables.
	Request run.Request
}

// Written is the outcome of a write. When Saved is false, Problems say why and the file is as it was.
type Written struct {
	Validation
	Saved    bool   `json:"saved"`
	File     string `json:"file"`
	Revision string `json:"revision,omitempty"`
}

// ReadTest reads a test of the project, valid or not.
func (w *Workspace) ReadTest(name string) (TestFile, error) { return w.read(TestEdit{File: name}) }

// ReadSource is ReadTest, also for a suite or shared steps.
func (w *Workspace) ReadSource(name string) (TestFile, error) {
	return w.read(TestEdit{File: name, AnySource: true})
}

func (w *Workspace) pathOf(edit TestEdit) (path, file string, err error) {
	if edit.AnySource {
		return w.Project.SourcePath(edit.File)
	}
	return w.Project.TestPath(edit.File)
}

func (w *Workspace) parse(edit TestEdit, file string) (source project.Source, err error) {
	if edit.AnySource {
		return w.Project.ParseSource(file, []byte(edit.Content))
	}
	tests, err := w.Project.ParseTest(file, []byte(edit.Content))
	for _, test := range tests {
		source.Tasks = append(source.Tasks, project.Task{Tests: []*project.Test{test}})
	}
	return source, err
}

func (w *Workspace) read(edit TestEdit) (TestFile, error) {
	path, file, err := w.pathOf(edit)
	if err != nil {
		return TestFile{}, err
	}
	content, err := textfile.Read(path, maxTestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return TestFile{}, fault.Refused("%s: %w", file, fs.ErrNotExist)
	} else if err != nil {
		return TestFile{}, fault.Refused("%w", err)
	}
	sum := sha256.Sum256(content)
	return TestFile{File: file, Content: w.Secrets.Masker().Mask(string(content)), Revision: hex.EncodeToString(sum[:8])}, nil
}

// CheckTest validates a test's text as a run would, and writes nothing.
func (w *Workspace) CheckTest(edit TestEdit) Validation {
	validation, _ := w.checkTest(edit)
	return validation
}

func (w *Workspace) checkTest(edit TestEdit) (_ Validation, wellFormed bool) {
	var source project.Source
	_, file, err := w.pathOf(edit)
	if err == nil {
		source, err = w.parse(edit, file)
	}
	if err == nil && strings.Contains(edit.Content, "[secret:") {
		err = fault.Refused("%s holds a masked secret, which would replace the real value", file).Remedy("Write {{secret:NAME}} in place of [secret:NAME].")
	}
	if err != nil {
		refused := Validation{Problems: ProblemsOf(err), NeedModel: []Problem{}, Warnings: []string{}}
		return secrets.Masked(w.Secrets.Masker(), refused), false
	}
	var validation Validation
	if edit.Request.Tasks = source.Tasks; source.Tasks == nil {
		validation = w.validateShared(source.Shared)
	} else if validation = w.Validate(edit.Request); source.Tasks[0].Suite == nil && !w.Project.Discovers(file) {
		validation.Warnings = append(validation.Warnings, file+" is outside workspace.testMatch, so it runs only when named")
	}
	if w.Secrets.Masker().Shows(edit.Content) {
		validation.Warnings = append(validation.Warnings, file+" holds the value of a secret: write {{secret:NAME}} instead")
	}
	return validation, true
}

// writing makes a write's look at the revision and its rename one step.
var writing sync.Mutex

// WriteTest saves a test if it is valid. The error is for a bad name, a conflict or the disk.
func (w *Workspace) WriteTest(edit TestEdit) (Written, error) {
	path, file, err := w.pathOf(edit)
	if err != nil {
		return Written{}, err
	}
	validation, wellFormed := w.checkTest(edit)
	written := Written{Validation: validation, File: file}
	if !validation.Valid && (!edit.Draft || !wellFormed) {
		return written, nil
	}
	writing.Lock()
	defer writing.Unlock()
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if err := w.mayReplace(file, edit.Replaces); err != nil {
			return written, err
		}
		mode = info.Mode().Perm()
	}
	if err := atomicfile.Write(path, []byte(edit.Content), mode); err != nil {
		return written, fault.Environment("writing %s: %w", file, err)
	}
	saved, err := w.ReadSource(file)
	written.Saved, written.Revision = true, saved.Revision
	return written, err
}

func (w *Workspace) mayReplace(file, revision string) error {
	switch revision {
	case AnyRevision:
		return nil
	case "":
		return fault.Refused("%s exists already, so %w", file, ErrConflict).Remedy("Choose another name, or ask to overwrite it.")
	}
	current, err := w.ReadSource(file)
	if err == nil && current.Revision != revision {
		return fault.Refused("%s has changed since it was read, so %w", file, ErrConflict).Remedy("Read it again, and redo the edit.")
	}
	return err
}
