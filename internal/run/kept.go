package run

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/web"
)

// What a run keeps on disk hides more than what it prints: besides secrets, the values
// of .env and of saved logins. Shorter values than these would match ordinary words.
const (
	shortestEnvValue = 6
	maxLoginTokens   = 1000
)

var (
	// Its thousand states are too slow to compile at every start.
	loginToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.~+/=%|-]{12,1000}`) })
	// Only the values in a saved screen are masked, so that it can still be read back.
	savedValues = map[string]*regexp.Regexp{
		".xml":  regexp.MustCompile(`="[^"]*"|='[^']*'`),
		".json": regexp.MustCompile(`:"(?:[^"\\]|\\.)*"`),
	}
)

// hideLogin keeps a login's cookies and stored tokens out of the stage's evidence.
func (s *stage) hideLogin(state *web.AuthState) {
	if state == nil {
		return
	}
	tokens := map[string]string{}
	for _, value := range state.Values() {
		for _, token := range loginToken().FindAllString(value, maxLoginTokens-len(tokens)) {
			tokens[strconv.Itoa(len(tokens)+1)] = token
		}
	}
	s.evidenceMasker = s.kept.With("login", tokens, 1)
}

func (s *stage) keptText(text string) string {
	if s.evidenceMasker != nil {
		return s.evidenceMasker.Mask(text)
	}
	return s.kept.Mask(text)
}

func (s *stage) keptScreen(data []byte, extension string) []byte {
	return savedValues[extension].ReplaceAllFunc(data, func(value []byte) []byte { return []byte(s.keptText(string(value))) })
}

// keptRun is the record for history. Ids, names and paths come from the project's files, and must still match them.
func (r *Run) keptRun(run result.Run) *result.Run {
	run.Error, run.Warnings, run.Tests = r.kept.Mask(run.Error), secrets.Masked(r.kept, run.Warnings), slices.Clone(run.Tests)
	for i, test := range run.Tests {
		run.Tests[i] = *r.keptTest(test)
	}
	return &run
}

func (r *Run) keptTest(test result.Test) *result.Test {
	test.Error, test.Hint = r.kept.Mask(test.Error), r.kept.Mask(test.Hint)
	test.Warnings, test.Steps = secrets.Masked(r.kept, test.Warnings), slices.Clone(test.Steps)
	for i, step := range test.Steps {
		test.Steps[i] = *r.keptStep(step)
	}
	return &test
}

func (r *Run) keptStep(step result.Step) *result.Step {
	step.Error, step.Target = r.kept.Mask(step.Error), secrets.Masked(r.kept, step.Target)
	step.Near, step.Heals = secrets.Masked(r.kept, step.Near), secrets.Masked(r.kept, step.Heals)
	step.Closest, step.Inexact = secrets.Masked(r.kept, step.Closest), secrets.Masked(r.kept, step.Inexact)
	return &step
}

func (r *Run) keptEvent(event result.Event) result.Event {
	event.Text = r.kept.Mask(event.Text)
	if event.Test != nil {
		event.Test = r.keptTest(*event.Test)
	}
	if event.Step != nil {
		event.Step = r.keptStep(*event.Step)
	}
	return event
}
