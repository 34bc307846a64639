package ask

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
)

var (
	word     = regexp.MustCompile(`[\pL\pN]+`)
	namedRun = regexp.MustCompile(`(?i)\brun #?(\d+)\b`)
)

// knowledge is the sources as one question sees them.
type knowledge struct {
	question string
	// terms are the question's words that may name something, and stems their stems.
	terms, stems []string

	runs  []history.Summary // newest first
	tests []*record
	// named are the tests that the question names, or all if it names none.
	named   []*record
	subject bool
	memory  planner.Store
}

// record is one test on one platform, over the runs that were read.
type record struct {
	// Test is its latest outcome.
	result.Test
	// outcomes are newest first. Skipped tests are left out.
	outcomes []outcome
}

type outcome struct {
	run     string
	verdict result.Verdict
	ms      int64
	// why is the step and the error of a failure.
	why   string
	heals []string
}

func (r *record) String() string { return fmt.Sprintf("%q (%s, %s)", r.Name, r.File, r.Platform) }

func (s Sources) load(question string) (*knowledge, error) {
	k := &knowledge{question: question, memory: s.Memory}
	k.readTerms()
	var err error
	if named := namedRun.FindStringSubmatch(question); named == nil {
		k.runs, err = s.History.List(0, runsRead)
	} else if run, loadErr := s.History.Load(named[1]); loadErr == nil {
		k.runs = []history.Summary{{ID: run.ID, Verdict: run.Verdict, StartedAt: run.StartedAt, Counts: run.Counts(), Model: run.Model}}
	} else {
		return nil, loadErr
	}
	byKey := map[string]*record{}
	for _, summary := range k.runs {
		run, err := s.History.Load(summary.ID)
		if err != nil {
			continue // pruned meanwhile, or damaged
		}
		for _, test := range run.Tests {
			if test.Verdict == result.Skipped {
				continue
			}
			key := test.ID + "\x00" + string(test.Platform)
			if byKey[key] == nil {
				byKey[key] = &record{Test: test}
				k.tests = append(k.tests, byKey[key])
			}
			byKey[key].outcomes = append(byKey[key].outcomes, outcomeOf(run.ID, &test))
		}
	}
	k.named = best(k, k.tests, func(r *record) string {
		return r.Name + " " + strings.TrimSuffix(path.Base(r.File), path.Ext(r.File)) + " " + string(r.Platform)
	})
	if k.subject = len(k.named) > 0; !k.subject {
		k.named = k.tests
	}
	return k, err
}

func outcomeOf(run string, test *result.Test) outcome {
	o := outcome{run: run, verdict: test.Verdict, ms: test.DurationMs, why: fmt.Sprintf("%.400s", test.Error)}
	if step := test.FailedStep(); step != nil {
		o.why = fmt.Sprintf("line %d, %s: %.400s", step.Line, step.Text, step.Error)
	}
	for _, step := range test.Steps {
		o.heals = append(o.heals, step.Heals...)
	}
	return o
}

func (k *knowledge) readTerms() {
	rest := namedRun.ReplaceAllString(k.question, " ")
	for _, topic := range topics {
		rest = topic.asked.ReplaceAllStringFunc(rest, func(phrase string) string {
			_, origin, _ := strings.Cut(phrase, " from ") // it names a screen
			return " " + origin
		})
	}
	for _, term := range word.FindAllString(strings.ToLower(rest), -1) {
		if !slices.Contains(filler, term) {
			k.terms, k.stems = append(k.terms, term), append(k.stems, english.Stem(term, true))
		}
	}
}

// score counts the question's terms in a text. "Sign in" holds signin, and "Checkout" holds check out.
func (k *knowledge) score(text string) (matched int) {
	words := word.FindAllString(strings.ToLower(text), -1)
	var forms []string
	for i, each := range words {
		if forms = append(forms, english.Stem(each, true)); i > 0 {
			forms = append(forms, english.Stem(words[i-1]+each, true))
		}
	}
	for i, stem := range k.stems {
		if slices.Contains(forms, stem) || i > 0 && slices.Contains(words, k.terms[i-1]+k.terms[i]) {
			matched++
		}
	}
	return matched
}

// best is the items whose text holds the most of the question's terms, and at least one.
func best[T any](k *knowledge, items []T, text func(T) string) (found []T) {
	top := 1
	for _, item := range items {
		score := k.score(text(item))
		if score > top {
			top, found = score, nil
		}
		if score == top {
			found = append(found, item)
		}
	}
	return found
}

// unknownSubject reports whether the question names something that nothing here knows.
func (k *knowledge) unknownSubject() bool {
	return len(k.terms) > 0 && !k.subject && len(k.mentions()) == 0 && len(k.remembered()) == 0
}

func (k *knowledge) span() string {
	if len(k.runs) == 1 {
		return "run " + k.runs[0].ID
	}
	return fmt.Sprintf("the last %d runs", len(k.runs))
}

// ends cites a statement about all the runs that were read.
func (k *knowledge) ends() []string { return []string{k.runs[len(k.runs)-1].ID, k.runs[0].ID} }

// runsWhere lists the runs in which the test's outcome was of some kind, newest first.
func (r *record) runsWhere(is func(outcome) bool) (runs []string) {
	for _, o := range r.outcomes {
		if is(o) {
			runs = append(runs, o.run)
		}
	}
	return runs
}

func green(o outcome) bool { return o.verdict.Green() }
func red(o outcome) bool   { return !o.verdict.Green() }
