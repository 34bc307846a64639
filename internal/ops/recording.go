package ops

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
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
	test := s.opening(workspace)
	test.Name, test.Steps = name, steps
	content, err := test.text()
	if err != nil {
		return Written{}, err
	}
	written, err := workspace.WriteTest(TestEdit{File: cmp.Or(file, workspace.FileFor(name)), Content: content, Replaces: replaces, Request: s.request})
	if err != nil || !written.Saved || len(passwords) == 0 {
		return written, err
	}
	notice, err := workspace.addSecrets(passwords)
	written.Warnings = append(written.Warnings, notice)
	return written, err
}

// noteApp remembers which app a recording begins in, for a session that opened none.
func (s *Session) noteApp() {
	_ = s.live.Use(func(session *step.Session, _ screen.Driver) error { // the step reports a closed session
		s.mu.Lock()
		defer s.mu.Unlock()
		if seen := session.Screen(); seen != nil {
			s.firstApp = seen.App
		}
		return nil
	})
}

// Text is the file of the recorded steps, for one who has no project to Save it in. A password is only named, as a secret.
func (s *Session) Text(name string) (string, error) {
	info := s.Info()
	if len(info.Steps) == 0 {
		return "", fault.Refused("no step has passed yet, so there is nothing to save")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return plainTest{Name: name, App: cmp.Or(s.request.App, s.firstApp), Platform: info.Platform, Steps: info.Steps}.text()
}

// opening is a test with no steps yet, which opens what the session did, and in the same way.
func (s *Session) opening(w *Workspace) plainTest {
	info, asked := s.Info(), s.request
	// A secret in the address stays out of the file.
	address := maskedSecret.ReplaceAllString(w.Secrets.Masker().Mask(asked.URL), secretReference("$1"))
	test := plainTest{Target: asked.Target, URL: address, App: asked.App, Use: map[string]any{}}
	target, err := w.Project.Target(nil, asked.Override)
	if build := target.App.Path; asked.App != "" && build != "" {
		if fromRoot, err := filepath.Rel(w.Project.Root, build); err == nil {
			test.App = filepath.ToSlash(fromRoot)
		}
	}
	if err == nil && info.Fallback == "" && target.Platforms()[0] != info.Platform {
		test.Platform = info.Platform
	}
	if asked.Phone && info.Platform == screen.Web {
		test.Use["browser"] = map[string]bool{"phone": true}
	}
	if info.Reset {
		mobile := map[string]string{"appState": phone.Reset}
		if w.Project.Config.Use.Mobile.Login != "" {
			mobile["login"] = "" // the recording began signed out
		}
		test.Use["mobile"] = mobile
	}
	return test
}

// plainTest is the file of a test whose steps are all sentences.
type plainTest struct {
	Name     string          `yaml:"name"`
	Target   string          `yaml:"target,omitempty"`
	URL      string          `yaml:"url,omitempty"`
	App      string          `yaml:"app,omitempty"`
	Platform screen.Platform `yaml:"platform,omitempty"`
	Use      map[string]any  `yaml:"use,omitempty"`
	Steps    []string        `yaml:"steps"`
}

func (t plainTest) text() (string, error) {
	text, err := yaml.MarshalWithOptions(t, yaml.IndentSequence(true), yaml.UseSingleQuote(true))
	return string(text), err
}

// TestText is the file of a plain test. The target may be empty.
func TestText(name, target string, steps []string) (string, error) {
	return plainTest{Name: name, Target: target, Steps: steps}.text()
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
