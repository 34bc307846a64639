// Package ask answers questions about an app and its tests from run history and memory.
// Facts are looked up by rule. A model, if there is one, only words an answer from them.
package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/history"
	"tapfarm/planner"
	"tapfarm/planner/model"
)

const (
	maxQuestionBytes = 2 << 10
	// runsRead is how far back an answer looks.
	runsRead = 100
	// maxFacts keeps an answer short, for each topic.
	maxFacts = 10
)

// Sources are what a question is answered from.
type Sources struct {
	History history.Store
	Memory  planner.Store
	// Model may be nil.
	Model *model.Client
}

// Fact is one thing that history or memory says.
type Fact struct {
	Text string `json:"text"`
	// Runs are the ids of the runs that show it. Memory has none.
	Runs []string `json:"runs"`
}

// Answer is a reply to a question.
type Answer struct {
	// Text is a model's wording, or a note on facts that do not answer the question. It may be empty.
	Text string `json:"text"`
	// By is "lookup" or "model".
	By       string   `json:"by"`
	Facts    []Fact   `json:"facts"`
	Warnings []string `json:"warnings"`
}

// Answer looks the question up. A model that fails leaves the facts and a warning.
func (s Sources) Answer(ctx context.Context, question string) (Answer, error) {
	if question = strings.TrimSpace(question); question == "" || len(question) > maxQuestionBytes {
		return Answer{}, fault.Refused("a question needs from 1 to %d characters", maxQuestionBytes).Remedy(`Try "why does checkout fail?"`)
	}
	known, err := s.load(question)
	if err != nil {
		return Answer{}, err
	}
	answer := known.lookUp()
	if s.Model == nil || len(answer.Facts) == 0 {
		return answer, nil
	}
	worded, err := s.word(ctx, question, distinct(answer.Facts, known.background()))
	if err != nil {
		answer.Warnings = append(answer.Warnings, "answered without the model: "+err.Error())
		return answer, ctx.Err()
	}
	return worded, nil
}

func (k *knowledge) lookUp() Answer {
	answer := Answer{By: "lookup", Facts: []Fact{}, Warnings: []string{}}
	for _, topic := range topics {
		if topic.asked.MatchString(k.question) {
			if answer.Facts = distinct(limited(topic.facts(k))); len(answer.Facts) > 0 {
				break
			}
		}
	}
	if len(answer.Facts) == 0 {
		answer.Facts = distinct(limited(k.mentions()), limited(k.remembered()))
	}
	switch {
	case len(k.runs) == 0 && len(answer.Facts) == 0:
		answer.Text = "This project has no runs yet. Start with `tapfarm run`."
	case len(answer.Facts) == 0 || k.unknownSubject():
		answer.Text = fmt.Sprintf("Nothing in %s or in memory matches %q. This is what is known in general:", k.span(), strings.Join(k.terms, " "))
		if len(answer.Facts) == 0 {
			answer.Facts = distinct(limited(k.standing()))
		}
	}
	return answer
}

// background is what a model may need besides the facts that the rules chose.
func (k *knowledge) background() (facts []Fact) {
	for _, find := range []func() []Fact{k.standing, k.failures, k.flaky, k.slow, k.heals, k.mentions, k.remembered} {
		facts = append(facts, limited(find())...)
	}
	return facts
}

func limited(facts []Fact) []Fact {
	if len(facts) <= maxFacts {
		return facts
	}
	return append(facts[:maxFacts:maxFacts], fact(nil, "… and %d more. Name a test to narrow it.", len(facts)-maxFacts))
}

func distinct(lists ...[]Fact) []Fact {
	facts := []Fact{}
	for _, each := range slices.Concat(lists...) {
		if !slices.ContainsFunc(facts, func(other Fact) bool { return other.Text == each.Text }) {
			facts = append(facts, each)
		}
	}
	return facts
}

func fact(runs []string, format string, args ...any) Fact {
	return Fact{strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "), append([]string{}, slices.Compact(runs)...)}
}

// String is the fact with its citation.
func (f Fact) String() string {
	const cited = 6
	switch n := len(f.Runs); {
	case n == 0:
		return f.Text
	case n == 1:
		return fmt.Sprintf("%s [run %s]", f.Text, f.Runs[0])
	case n > cited:
		return fmt.Sprintf("%s [runs %s and %d more]", f.Text, strings.Join(f.Runs[:cited], ", "), n-cited)
	}
	return fmt.Sprintf("%s [runs %s]", f.Text, strings.Join(f.Runs, ", "))
}

func (a Answer) String() string {
	var lines []string
	if a.Text != "" {
		lines = append(lines, a.Text)
	}
	for _, each := range a.Facts {
		lines = append(lines, "- "+each.String())
	}
	for _, warning := range a.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return strings.Join(lines, "\n")
}
