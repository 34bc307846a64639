package run

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"sync"

	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/baselines"
	"tapfarm/internal/step"
	"tapfarm/internal/step/picture"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// ReviewOf is a project's baselines, with the pictures that wait for review.
func ReviewOf(p *project.Project) baselines.Review {
	return baselines.Review{Store: baselines.Store{Root: p.Root}, State: p.StateDir(), RunDir: history.Open(p.StateDir()).Dir}
}

// BaselinesOf lists the files that a test's picture checks may read.
func BaselinesOf(p *project.Project, test *project.Test) (files []string) {
	var names []string
	for _, step := range test.Steps {
		validate := planner.Validate
		if step.Check {
			validate = planner.ValidateCheck
		}
		names = append(names, validate(PlannedText(step.Text)).Pictures...)
	}
	for _, found := range ReviewOf(p).Find(names...) {
		files = append(files, filepath.Join(p.Root, found.Path))
	}
	return files
}

// writtenBaselines are those that a run has written. It writes each once, so that two checks cannot both pass with one name and two looks.
type writtenBaselines struct {
	sync.Mutex
	paths []string
}

// appBaselines are the baselines as one app's steps see them.
type appBaselines struct{ *app }

func (b appBaselines) store() baselines.Store { return baselines.Store{Root: b.res.project.Root} }

func (b appBaselines) Mask(text string) string { return b.stored.Mask(text) }

func (b appBaselines) Load(name string, size image.Point) (found step.Baseline, err error) {
	platform := string(b.slot.Platform)
	if b.slot.Platform == screen.Web { // each browser draws in its own way
		platform += "-" + b.task.use().Browser.Name
	}
	if found.Path, err = baselines.Path(fmt.Sprintf("%s-%dx%d", platform, size.X, size.Y), name); err != nil {
		return found, err
	}
	written := &b.res.baselines
	written.Lock()
	defer written.Unlock()
	found.Written = slices.Contains(written.paths, found.Path)
	found.Writable = b.res.request.UpdateBaselines && !found.Written
	if found.PNG, err = b.store().Read(found.Path); found.PNG == nil {
		for _, other := range b.store().Find(name) {
			found.Elsewhere = append(found.Elsewhere, other.Screen)
		}
	}
	return found, err
}

func (b appBaselines) Save(baseline step.Baseline, png []byte) (bool, error) {
	written := &b.res.baselines
	written.Lock()
	defer written.Unlock()
	if slices.Contains(written.paths, baseline.Path) {
		return false, nil
	}
	if err := b.store().Write(baseline.Path, png); err != nil {
		return false, err
	}
	written.paths = append(written.paths, baseline.Path)
	b.res.report.warn("wrote the baseline " + baseline.Path + ": look at it before you commit it")
	return true, nil
}

// savePictures records a step's picture checks, and keeps what they saw.
func (e *evidence) savePictures(record *result.Step, index int, comparisons []step.Comparison) {
	for i, c := range comparisons {
		save := func(side string, p *picture.Picture) string {
			if p == nil {
				return ""
			}
			png, err := p.Encode()
			if err != nil {
				e.report.warn(fmt.Sprintf("keeping the picture %q: %v", c.Name, err))
			}
			return e.saveForStep(index, fmt.Sprintf(".%d-%s.png", i+1, side), png)
		}
		record.Pictures = append(record.Pictures, result.Picture{
			Name: c.Name, Baseline: c.Baseline.Path, Digest: baselines.Digest(c.Baseline.PNG), Status: c.Status, Changed: c.Changed,
			Before: save("before", c.Before), After: save("after", c.After), Difference: save("difference", c.Difference),
		})
	}
}
