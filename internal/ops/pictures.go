package ops

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/run"
	"tapfarm/internal/run/baselines"
)

// Review is the project's baselines, with the pictures that wait for review.
func (w *Workspace) Review() baselines.Review { return run.ReviewOf(w.Project) }

// Pictures lists the pictures that wait for review. Each of names is a picture's id or
// name, a test's id or file, or FILE:LINE; with none, all are listed.
func (w *Workspace) Pictures(names ...string) ([]baselines.Pending, error) {
	all, err := w.Review().List()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b baselines.Pending) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Picture.Baseline, b.Picture.Baseline))
	})
	for _, name := range names {
		if !slices.ContainsFunc(all, func(p baselines.Pending) bool { return w.namesPicture(name, p) }) {
			return nil, fault.Refused("no picture of %q waits for review", name).Remedy("`tapfarm pictures` lists those that do.")
		}
	}
	return slices.DeleteFunc(all, func(p baselines.Pending) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return w.namesPicture(name, p) })
	}), nil
}

func (w *Workspace) namesPicture(name string, p baselines.Pending) bool {
	typed, _ := filepath.Abs(name) // without a working folder, the other forms still match
	return name == p.ID || name == p.Test || strings.EqualFold(name, p.Picture.Name) ||
		slices.ContainsFunc([]string{p.File, p.File + ":" + strconv.Itoa(p.Line)}, func(file string) bool {
			return name == file || typed == filepath.Join(w.Project.Root, file)
		})
}

// AcceptPictures makes the named pictures, or all, the baselines. It returns those that it settled.
func (w *Workspace) AcceptPictures(names ...string) ([]baselines.Pending, error) {
	return w.settlePictures(names, w.Review().Accept)
}

// RejectPictures takes the named pictures, or all, out of review.
func (w *Workspace) RejectPictures(names ...string) ([]baselines.Pending, error) {
	return w.settlePictures(names, w.Review().Reject)
}

func (w *Workspace) settlePictures(names []string, settle func(baselines.Pending) error) ([]baselines.Pending, error) {
	named, err := w.Pictures(names...)
	settled := []baselines.Pending{}
	for _, p := range named {
		if failure := settle(p); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", p.Picture.Baseline, failure))
		} else {
			settled = append(settled, p)
		}
	}
	return settled, err
}
