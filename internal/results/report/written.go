package report

import (
	"cmp"
	"path"

	"tapfarm/internal/results/result"
)

// writtenStep is a step as its test has it, with the steps that a table or a sentence made of it.
type writtenStep struct {
	result.Origin
	steps []result.Step
}

func written(test *result.Test) (groups []writtenStep) {
	for _, step := range test.Steps {
		origin, last := step.Origin, len(groups)-1
		switch {
		case origin == nil:
			origin = &result.Origin{Text: step.Text, Line: step.Line}
		case last >= 0 && groups[last].File == origin.File && groups[last].Line == origin.Line && groups[last].Text == origin.Text:
			groups[last].steps = append(groups[last].steps, step)
			continue
		}
		groups = append(groups, writtenStep{*origin, []result.Step{step}})
	}
	return groups
}

// verdict is the worst of the steps that ran.
func (w writtenStep) verdict() (verdict result.Verdict) {
	for _, step := range w.steps {
		if step.Verdict != result.Skipped {
			verdict = result.Worse(cmp.Or(verdict, step.Verdict), step.Verdict)
		}
	}
	return cmp.Or(verdict, result.Skipped)
}

// mediaTypes are those of evidence. The system's own table differs between machines.
var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".xml": "application/xml", ".json": "application/json", ".mp4": "video/mp4", ".webm": "video/webm",
}

func mediaType(file string) string { return cmp.Or(mediaTypes[path.Ext(file)], "text/plain") }
