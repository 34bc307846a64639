package ops

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"mvdan.cc/sh/v3/syntax"

	"tapfarm/internal/base/fault"
)

const maxRecordedSteps = 500

var notInSlug = regexp.MustCompile(`[^\pL\pN]+`)

// record keeps a step. The earlier ones may spell out what has only now turned out to be a password.
func (s *Session) record(step string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step)
	for i, each := range s.steps {
		s.steps[i] = s.withReferences(each)
	}
}

// Undo drops the last recorded step and returns it. The app stays as it is.
func (s *Session) Undo() (step string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) == 0 {
		return "", fault.Refused("no step is recorded")
	}
	step, s.steps = s.steps[len(s.steps)-1], s.steps[:len(s.steps)-1]
	return step, nil
}

// Save writes the recorded steps as a test. Either the name or the file may be empty,
// and then follows from the other. replaces is as in TestEdit.
func (s *Session) Save(name, file, replaces string) (Written, error) {
	switch {
	case len(s.Info().Steps) == 0:
		return Written{}, fault.Refused("no step has passed yet, so there is nothing to save")
	case strings.TrimSpace(name+file) == "":
		return Written{}, fault.Refused("the test needs a name")
	}
	workspace, err := s.service.Workspace()
	if err != nil {
		return Written{}, err
	}
	name = cmp.Or(name, strings.TrimSuffix(path.Base(file), path.Ext(file)))
	steps, passwords := s.stepsFor(workspace)
	content, err := TestText(name, s.request.Target, steps)
	if err != nil {
		return Written{}, err
	}
	if flags := s.Flags(); flags != "" {
		content = "# Recorded with" + flags + "\n" + content
	}
	written, err := workspace.WriteTest(TestEdit{File: cmp.Or(file, workspace.FileFor(name)), Content: content, Replaces: replaces, Request: s.request})
	if err != nil || !written.Saved || len(passwords) == 0 {
		return written, err
	}
	notice, err := workspace.addSecrets(passwords)
	written.Warnings = append(written.Warnings, notice)
	return written, err
}

// Flags are those that a run needs to open what the session did, each after a space. A test's file cannot say them.
func (s *Session) Flags() (flags string) {
	for _, flag := range [][2]string{{"--url", s.request.URL}, {"--app", s.request.App}} {
		if flag[1] != "" && !s.workspace.Secrets.Masker().Shows(flag[1]) {
			quoted, _ := syntax.Quote(flag[1], syntax.LangBash) // only a NUL cannot be quoted, and that opens nothing
			flags += " " + flag[0] + " " + quoted
		}
	}
	return flags
}

// TestText is the file of a plain test. The target may be empty.
func TestText(name, target string, steps []string) (string, error) {
	text, err := yaml.MarshalWithOptions(struct {
		Name   string   `yaml:"name"`
		Target string   `yaml:"target,omitempty"`
		Steps  []string `yaml:"steps"`
	}{name, target, steps}, yaml.IndentSequence(true), yaml.UseSingleQuote(true))
	return string(text), err
}

// FileFor is where a new test of that name goes: a file that a run with no paths finds, if there can be one.
func (w *Workspace) FileFor(name string) string {
	slug := cmp.Or(strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-"), "test")
	for _, pattern := range w.Project.Config.Workspace.TestMatch {
		file := path.Clean(strings.Replace(strings.ReplaceAll(pattern, "**/", ""), "*", slug, 1))
		if strings.Contains(file, slug) && !strings.ContainsAny(file, "!*?[{") && w.Project.Discovers(file) {
			return file
		}
	}
	return "tests/" + slug + ".yaml"
}
