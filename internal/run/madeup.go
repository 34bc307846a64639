package run

import (
	"maps"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/project/madeup"
)

const (
	maxSeedLength = 64
	// maxNotedValues bounds what a result keeps of the made-up values.
	maxNotedValues = 100
)

// madeUp gives the {{random:…}} and {{date:…}} values of one attempt, and notes them for its result.
type madeUp struct {
	source madeup.Source
	// seed makes a first attempt draw what this one does. It is noted once a value has been drawn from it.
	seed  string
	drawn bool
	noted map[string]string
}

// newMadeUp gives each attempt at a test, and each device that runs it, values of its own: the last one's email address is taken.
func newMadeUp(res *resources, task *Task, test *project.Test, attempt int) *madeUp {
	seed := res.request.Seed
	if attempt > 1 || task.losses > 0 || task.copy != "" {
		seed = madeup.Derive(seed, attempt, task.losses, task.copy)
	}
	return &madeUp{seed: seed, source: madeup.Source{Seed: madeup.Derive(seed, test.ID, string(task.platform()), task.suiteID()), Now: time.Now()}, noted: map[string]string{}}
}

func (t *Task) suiteID() string {
	if t.Suite == nil {
		return ""
	}
	return t.Suite.ID
}

func (m *madeUp) value(template project.Template) (string, error) {
	name := string(template.Kind) + ":" + template.Name
	value, err := m.source.Value(name)
	if _, known := m.noted[name]; err == nil && (known || len(m.noted) < maxNotedValues) {
		m.noted[name] = value
	}
	m.drawn = m.drawn || template.Kind == project.Random
	return value, err
}

// fill puts the values in place of their templates, and leaves all others.
func (m *madeUp) fill(text string) (string, error) {
	return project.Replace(text, func(template project.Template) (string, error) {
		if !template.IsMadeUp() {
			return template.Written, nil
		}
		return m.value(template)
	})
}

// used is what the result records.
func (m *madeUp) used() (seed string, values map[string]string) {
	if m.drawn {
		seed = m.seed
	}
	if len(m.noted) > 0 {
		values = maps.Clone(m.noted)
	}
	return seed, values
}
