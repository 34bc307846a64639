package explore

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/wording"
)

// each does n pieces of work, one at a time on each session.
func (x *exploration) each(n int, job func(at *session, i int)) {
	jobs := make(chan int, n)
	for i := range n {
		jobs <- i
	}
	close(jobs)
	var working sync.WaitGroup
	for _, at := range x.sessions {
		working.Go(func() {
			for i := range jobs {
				job(at, i)
			}
		})
	}
	working.Wait()
}

func (x *exploration) surveyScreens(walking, whole context.Context) {
	x.prepareUploads()
	walkers := make([]*walker, len(x.personas))
	x.each(len(walkers), func(at *session, i int) {
		w := x.newWalker(i)
		walkers[i], w.session = w, at
		// Those who wait for their turn get their share of the time.
		deadline, _ := walking.Deadline()
		turns := (len(walkers) - i + len(x.sessions) - 1) / len(x.sessions)
		ctx, cancel := context.WithTimeoutCause(walking, time.Until(deadline)/time.Duration(turns), errOutOfTime)
		defer cancel()
		ended, err := guarded(func() (findings.Ending, error) { return w.walk(ctx) })
		w.finish(ctx, ended, err)
		x.notify("%s: %s, %s", w.Name, wording.Counted(w.outcome.Steps, "step"), wording.Counted(w.outcome.Screens, "screen"))
	})
	var sightings []*oracle.Fault
	for _, w := range walkers {
		sightings, x.report.Personas = append(sightings, w.faults...), append(x.report.Personas, w.outcome)
	}
	sightings = slices.DeleteFunc(sightings, func(s *oracle.Fault) bool {
		return slices.ContainsFunc(walkers, func(w *walker) bool { return w.uncovered[s.UnlessUncovered] })
	})
	found := x.limited(merge(sightings))
	if len(found) > 0 {
		x.notify("Replaying %s", wording.Counted(len(found), "finding"))
	}
	x.each(len(found)+1, func(at *session, i int) {
		if i == len(found) {
			x.saveGoal(whole, at, walkers)
			return
		}
		var way []string
		way, found[i].replayed = shorten(whole, at, found[i].Fault, false)
		found[i].steps = testSteps(way, found[i].Fault, x.report.Platform)
	})
	names := x.drawMap(walkers)
	for _, m := range found {
		if m.SeenOn != nil {
			m.screen = names[m.SeenOn.Place]
		}
	}
	x.list(found)
}

func (x *exploration) prepareUploads() {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))) // a buffer takes any write
	x.writeFile("tests/"+findings.RightFile, picture.Bytes())
	x.writeFile("tests/"+findings.WrongFile, []byte("Not the type of file that was asked for.\n"))
	for _, v := range x.sessions {
		v.file = filepath.Join(x.report.Dir, "tests", "test.yaml")
	}
}
