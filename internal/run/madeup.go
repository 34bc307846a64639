package run

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/project/madeup"
)

const (
	maxSeedLength = 64
	// maxNotedValues is how many of the latest values are remembered.
	maxNotedValues = 100
)

// madeUp gives the {{random:…}} and {{date:…}} values of one attempt, and notes them for its result.
type madeUp struct {
	source madeup.Source
	// seed makes a first attempt draw what this one does. It is noted once a value has been drawn from it.
	seed  string
	drawn bool
	noted []notedValue
	turns map[string]int
}

type notedValue struct{ name, value string }

// newMadeUp gives each attempt at a test, and each device that runs it, values of its own: the last one's email address is taken.
func newMadeUp(res *resources, task *Task, test *project.Test, attempt int) *madeUp {
	seed := res.request.Seed
	if attempt > 1 || task.losses > 0 || task.copy != "" {
		seed = madeup.Derive(seed, attempt, task.losses, task.copy)
	}
	source := madeup.Source{Seed: madeup.Derive(seed, test.ID, string(task.platform()), task.suiteID()), Now: time.Now()}
	return &madeUp{source: source, seed: seed, turns: map[string]int{}}
}

func (t *Task) suiteID() string {
	if t.Suite == nil {
		return ""
	}
	return t.Suite.ID
}

// begin renews the values labelled #new that a step names.
func (m *madeUp) begin(step project.Step) {
	renewed := map[string]bool{}
	for _, template := range project.Templates(fmt.Sprint(step.Text, step.Request)) {
		if template.Kind == project.Random && !renewed[template.Name] {
			renewed[template.Name] = true
			m.turns[template.Name]++
		}
	}
}

func (m *madeUp) value(template project.Template) (string, error) {
	name := string(template.Kind) + ":" + template.Name
	m.source.Turn = m.turns[template.Name]
	value, err := m.source.Value(name)
	if note := (notedValue{name, value}); err == nil && !slices.Contains(m.noted, note) {
		m.noted = append(m.noted[max(0, len(m.noted)+1-maxNotedValues):], note)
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
		values = maps.Collect(m.all)
	}
	return seed, values
}

func (m *madeUp) all(yield func(name, value string) bool) {
	for _, note := range m.noted {
		if !yield(note.name, note.value) {
			return
		}
	}
}
