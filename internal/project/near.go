package project

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hbollon/go-edlib"
)

// sentenceWord is a placeholder, a quoted value or a word.
var sentenceWord = regexp.MustCompile(`["'“]?<[\w.-]+>["'”]?|"[^"]*"|“[^”]*”|[\p{L}\p{N}]+(?:['’]\p{L}+)?`)

// NearSentence says which declared sentence a step nearly is, or "". Such a step is read as any other, which its writer may not have meant.
func (p *Project) NearSentence(step Step) string {
	if step.Request != nil || step.Fault == ToDo {
		return ""
	}
	text := step.Text
	if step.Origin != nil && step.Origin.File == step.File {
		text = step.Origin.Text // without what its table added
	}
	all, _ := p.sentencesFor(step.File) // loading the step has reported any fault
	words, near, fewest := sentenceWord.FindAllString(strings.ToLower(text), -1), "", 0
	for _, s := range all {
		if s.at.File == step.File || s.match(text) != nil {
			continue
		}
		wanted := sentenceWord.FindAllString(strings.ToLower(s.at.Text), -1)
		// One word may differ in a sentence of three, and one more for each further four.
		allowed := (len(wanted) - len(s.names) + 1) / 4
		if edits := wordEdits(wanted, words); edits <= allowed && (near == "" || edits < fewest) {
			near, fewest = fmt.Sprintf("The step is close to the sentence “%s” at %s, whose steps run only for those very words", s.at.Text, s.at.Place()), edits
		}
	}
	return near
}

// wordEdits counts the words to add, drop or change. A placeholder takes one word or more.
func wordEdits(wanted, words []string) int {
	row := make([]int, len(words)+1)
	for j := range row {
		row[j] = j
	}
	for _, want := range wanted {
		slot, diagonal := sentenceSlot.MatchString(want), row[0]
		row[0]++
		for j, word := range words {
			change, extra := 1, 1
			if slot {
				change, extra = 0, 0
			} else if sameWord(want, word) {
				change = 0
			}
			diagonal, row[j+1] = row[j+1], min(diagonal+change, row[j+1]+1, row[j]+extra)
		}
	}
	return row[len(words)]
}

// sameWord forgives one slip in a word of five letters or more.
func sameWord(a, b string) bool {
	return a == b || len(a) >= 5 && len(b) <= len(a)+1 && edlib.OSADamerauLevenshteinDistance(a, b) == 1
}
