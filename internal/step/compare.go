package step

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step/picture"
	"tapfarm/planner/screen"
)

// Baselines are the accepted pictures of the session's platform.
type Baselines interface {
	// Load is the baseline of a name on a screen of that size in pixels. A missing one is no error.
	Load(name string, size image.Point) (Baseline, error)
	// Save replaces a Writable baseline. It reports false if another check has just done so.
	Save(baseline Baseline, png []byte) (bool, error)
	// Mask hides what may not be stored with a picture.
	Mask(text string) string
}

// Baseline is an accepted picture, or the place for one.
type Baseline struct {
	// Path starts from the project's folder.
	Path string
	// PNG is nil if there is none. Elsewhere then lists the other screens that have one.
	PNG       []byte
	Elsewhere []string
	// Writable means that this run may write it, and Written that it has.
	Writable, Written bool
}

// Comparison is what became of a picture check.
type Comparison struct {
	Name     string
	Baseline Baseline
	Status   result.PictureStatus
	Changed  []string
	// The pictures are nil where there is nothing to show.
	Before, After, Difference *picture.Picture
}

// Failed reports whether the picture differs from its baseline, or has none.
func (c Comparison) Failed() bool {
	return c.Status == result.PictureChanged || c.Status == result.PictureMissing
}

// leastShots is how many shots a check gets, however slow they are: one of a screen that is still changing, and two equal ones.
const leastShots = 3

// comparing is the progress of a picture check.
type comparing struct {
	shots int
	// steady is the first of the latest shots that are all alike, and steadyAt is when it was taken.
	steady   *shot
	steadyAt time.Time
	// judged is steady beside its baseline, once a second shot has confirmed it. It is nil whenever the check waits for something else.
	judged *Comparison
}

// compare makes one round of a picture check.
func (c *clause) compare(ctx context.Context) error {
	if c.options.Baselines == nil {
		return failf(result.Unsupported, "%s", c.decision.Message)
	}
	if err := c.awaitSubject(ctx); err != nil {
		return err
	}
	if err := c.awaitEqualShots(ctx); err != nil {
		return err
	}
	p := &c.comparing
	if p.judged == nil {
		var err error
		if p.judged, err = c.judgeShot(p.steady); err != nil {
			return err
		}
	}
	if err := c.recheckInput(ctx); err != nil {
		return err
	}
	if err := c.settlePicture(p.judged); err != nil {
		return err
	}
	c.recordTarget(ctx)
	c.record()
	return c.vetErrorPage()
}

// awaitSubject returns nil once the app has answered the last action, and all of the subject is in view.
func (c *clause) awaitSubject(ctx context.Context) error {
	s, target, area := c.Screen(), c.decision.Target, c.decision.Picture.Area
	if s.Bounds.Empty() {
		return notYet{Failure: failf(result.Timeout, "The screen could not be read")}
	}
	if !c.watch.reacted(c.timeout()) && c.comparing.steady == nil || c.watch.timerDue() {
		return unsettled()
	}
	if target == nil {
		return nil
	}
	container := scrollerAround(target)
	view := viewOf(container, s)
	// Android cuts an element's bounds off at the edge of its list.
	clipped := s.Platform == screen.Android && container != nil && area.Bottom == view.Bottom && area.Top > view.Top && c.approach.moves == 0
	switch {
	case area.Empty():
		return notYet{Failure: failf(result.Assertion, "%s takes up no room on the screen", c.decision.Picture.Subject)}
	case area.Intersect(view) == area && !clipped:
		return nil
	case area.Height() > view.Height() || area.Width() > view.Width():
		return notYet{Failure: failf(result.Assertion, "%s does not fit on the screen. Check its parts, or the screen", c.decision.Picture.Subject)}
	}
	c.comparing = comparing{}
	if err := c.scrollTo(ctx, target); err != nil {
		return err
	}
	return notYet{Failure: failf(result.Blocked, "%s is still partly out of view", c.decision.Picture.Subject)}
}

// awaitEqualShots takes a shot, and returns nil if it is like the one before.
func (c *clause) awaitEqualShots(ctx context.Context) error {
	p, started := &c.comparing, time.Now()
	taken, err := c.takeShot(ctx, p.steady)
	if err != nil {
		return err
	}
	p.shots++
	failure := failf(result.Timeout, "%s did not stop changing", c.decision.Picture.Subject)
	if p.steady != nil {
		moved := picture.Compare(p.steady.Picture, taken.Picture)
		if moved == nil && p.steady.display.Rect == taken.display.Rect {
			return nil
		}
		if moved != nil {
			failure.Notes = []string{"Changing: " + strings.Join(moved.Changed(), ", "), `If that is meant, add "ignoring" and its name`}
		}
	}
	p.steady, p.steadyAt, p.judged = taken, started, nil
	return notYet{failure, p.shots < leastShots}
}

func (c *clause) judgeShot(taken *shot) (*Comparison, error) {
	name := c.decision.Picture.Name
	if only, plain := taken.Plain(); plain && (c.decision.Target == nil || only.R|only.G|only.B == 0) {
		return nil, notYet{Failure: failf(result.Assertion, "%s has nothing to compare. It is all masked or blank, as when an app forbids screenshots", c.decision.Picture.Subject)}
	}
	baseline, err := c.options.Baselines.Load(name, taken.display.Rect.Size())
	if err != nil {
		return nil, failf(result.Baseline, "The baseline %q cannot be used: %v", name, err)
	}
	judged := &Comparison{Name: name, Baseline: baseline, Status: result.PictureMissing, After: taken.Picture}
	if baseline.PNG == nil {
		return judged, nil
	}
	before, err := picture.Decode(baseline.PNG)
	if err != nil {
		return nil, failf(result.Baseline, "The baseline %s cannot be used: %v", baseline.Path, err)
	}
	switch difference := picture.Compare(before, taken.Picture); {
	case difference != nil:
		masks := c.secretsIn(before, taken.Picture)
		judged.Status, judged.Before, judged.Difference = result.PictureChanged, before.Covered(masks), difference.Picture().Covered(masks)
		for _, change := range difference.Changed() {
			judged.Changed = append(judged.Changed, c.masker.Mask(change))
		}
	case baseline.Written:
		judged.Status, judged.After = result.PictureWritten, before
	default:
		judged.Status, judged.After = result.PictureMatched, nil
	}
	return judged, nil
}

// secretsIn is where a baseline may show a secret, if it is from before the value became one.
func (c *clause) secretsIn(baseline, now *picture.Picture) []picture.Mask {
	masks := slices.DeleteFunc(slices.Clone(now.Masks), func(m picture.Mask) bool { return m.Kind != picture.Secret })
	for _, e := range baseline.Elements {
		if c.masker.Mask(e.Name) != e.Name {
			masks = append(masks, picture.Mask{Kind: picture.Secret, Area: e.Area})
		}
	}
	return masks
}

// settlePicture returns nil for a match, or once it has written the baseline. An old baseline is replaced only
// where the check would have failed, since the screen may yet come to look like it.
func (c *clause) settlePicture(judged *Comparison) (err error) {
	overdue := c.deadline.passed(c.timeout())
	rested := (overdue || c.watch.quiet(c.timeout())) && time.Since(c.comparing.steadyAt) >= c.watch.settle
	switch baseline, missing := judged.Baseline, judged.Status == result.PictureMissing; {
	case !judged.Failed():
	case !rested && (missing || baseline.Writable), !missing && !overdue:
		return unsettled()
	case baseline.Writable:
		if err := c.writeBaseline(judged); err != nil {
			return err
		}
	case missing:
		failure := failf(result.Baseline, "There is no baseline %s", baseline.Path)
		if baseline.Elsewhere != nil {
			failure.Notes = []string{"There is one for " + strings.Join(baseline.Elsewhere, ", ")}
		}
		failure.Notes = append(failure.Notes, "Accept this picture with `tapfarm pictures --accept`, or run with --update-baselines")
		err = failure
	default:
		failure := failf(result.Assertion, "%s does not look like %q", c.decision.Picture.Subject, judged.Name)
		failure.Notes = []string{"Changed: " + strings.Join(judged.Changed, ", ")}
		if baseline.Written {
			failure.Notes = append(failure.Notes, "This run wrote that baseline at another check. Give each picture its own name")
		}
		err = c.timedOut(failure)
	}
	c.outcome.Pictures = append(c.outcome.Pictures, *judged)
	return err
}

func (c *clause) writeBaseline(judged *Comparison) error {
	png, err := judged.After.Encode()
	saved := false
	if err == nil {
		saved, err = c.options.Baselines.Save(judged.Baseline, png)
	}
	if err != nil {
		return failf(result.Baseline, "The baseline %s cannot be written: %v", judged.Baseline.Path, err)
	}
	if !saved {
		c.comparing.judged = nil // it is compared with what the other check wrote
		return unsettled()
	}
	judged.Status = result.PictureWritten
	return nil
}
