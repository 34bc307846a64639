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

// More is masked in history than on the terminal: besides secrets, the values of .env and of saved logins.
// A value that is shorter than these limits would match ordinary words.
const (
	shortestEnvValue = 6
	maxLoginTokens   = 1000
)

var (
	// loginToken is compiled when it is first needed, since a repeat of a thousand is slow to compile.
	loginToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.~+/=%|-]{12,1000}`) })
	// Only the values in a saved screen are masked, so that it can still be read back.
	savedValues = map[string]*regexp.Regexp{
		".xml":  regexp.MustCompile(`="[^"]*"|='[^']*'`),
		".json": regexp.MustCompile(`:"(?:[^"\\]|\\.)*"`),
	}
)

// hideLogin keeps a login's cookies and stored tokens out of evidence.
func (a *app) hideLogin(state *web.AuthState) {
	if state == nil {
		return
	}
	tokens := map[string]string{}
	for _, value := range state.Values() {
		for _, token := range loginToken().FindAllString(value, maxLoginTokens-len(tokens)) {
			tokens[strconv.Itoa(len(tokens)+1)] = token
		}
	}
	a.stored = a.res.report.stored.With("login", tokens, 1)
}

func storedScreen(masker *secrets.Masker, data []byte, extension string) []byte {
	return savedValues[extension].ReplaceAllFunc(data, func(value []byte) []byte { return []byte(masker.Mask(string(value))) })
}

// storedRun is the record for history. Ids, names and paths come from the project's files, and must still match them.
func storedRun(masker *secrets.Masker, run result.Run) *result.Run {
	run.Error, run.Warnings, run.Tests = masker.Mask(run.Error), secrets.Masked(masker, run.Warnings), slices.Clone(run.Tests)
	for i, test := range run.Tests {
		run.Tests[i] = *storedTest(masker, test)
	}
	return &run
}

func storedTest(masker *secrets.Masker, test result.Test) *result.Test {
	test.Error, test.Hint = masker.Mask(test.Error), masker.Mask(test.Hint)
	test.Values = secrets.Masked(masker, test.Values)
	test.Warnings, test.Steps = secrets.Masked(masker, test.Warnings), slices.Clone(test.Steps)
	for i, step := range test.Steps {
		test.Steps[i] = *storedStep(masker, step)
	}
	return &test
}

func storedStep(masker *secrets.Masker, step result.Step) *result.Step {
	step.Error, step.Target = masker.Mask(step.Error), secrets.Masked(masker, step.Target)
	step.Near, step.Heals = secrets.Masked(masker, step.Near), secrets.Masked(masker, step.Heals)
	step.Closest, step.Inexact = secrets.Masked(masker, step.Closest), secrets.Masked(masker, step.Inexact)
	step.Suggestions = secrets.Masked(masker, step.Suggestions)
	step.Pictures = slices.Clone(step.Pictures)
	for i := range step.Pictures {
		step.Pictures[i].Changed = secrets.Masked(masker, step.Pictures[i].Changed)
	}
	return &step
}

func storedEvent(masker *secrets.Masker, event result.Event) result.Event {
	event.Text = masker.Mask(event.Text)
	if event.Test != nil {
		event.Test = storedTest(masker, *event.Test)
	}
	if event.Step != nil {
		event.Step = storedStep(masker, *event.Step)
	}
	return event
}
