package step

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step/picture"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// painted is an app whose screenshot has a box for each element: red if it says "hunter2", and else as dark as its name is long.
type painted struct {
	app
	// slow is how long a screenshot takes before it is exposed.
	slow time.Duration
}

var secretRed = color.RGBA{0xff, 0, 0, 0xff}

func (p *painted) Shoot(context.Context) ([]byte, []screen.Rect, error) {
	time.Sleep(p.slow)
	const shrink = 10
	pixels := image.NewRGBA(image.Rect(0, 0, display.Right/shrink, display.Bottom/shrink))
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	for _, e := range p.draw() {
		ink := color.Color(color.Gray{Y: uint8(16 * len(e.Name))})
		if strings.Contains(e.Name, "hunter2") {
			ink = secretRed
		}
		draw.Draw(pixels, image.Rect(0, e.Bounds.Top/shrink, e.Bounds.Right/shrink, e.Bounds.Bottom/shrink), image.NewUniform(ink), image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	err := png.Encode(&file, pixels)
	return file.Bytes(), nil, err
}

// oneBaseline is a store with room for one.
type oneBaseline struct{ Baseline }

func (b *oneBaseline) Load(string, image.Point) (Baseline, error) { return b.Baseline, nil }
func (b *oneBaseline) Mask(text string) string                    { return text }

func (b *oneBaseline) Save(_ Baseline, png []byte) (bool, error) {
	b.Baseline = Baseline{PNG: png}
	return true, nil
}

// check runs a step on an app that is drawn by the time since it opened.
func (b *oneBaseline) check(t *testing.T, text string, masker *secrets.Masker, draw func(time.Duration) []*screen.Element) Outcome {
	opened := time.Now()
	driver := &painted{app: app{draw: func() []*screen.Element { return draw(time.Since(opened)) }}, slow: 300 * time.Millisecond}
	decider := planner.New(planner.Options{}).Begin(planner.Input{Text: text})
	return NewSession(driver, Options{Settle: time.Second, Masker: masker}).Step(t.Context(), decider, StepOptions{Timeout: patience, Baselines: b})
}

const looksLikeHome = `Verify the screen looks like "home"`

func still(names ...string) func(time.Duration) []*screen.Element {
	return func(time.Duration) (all []*screen.Element) {
		for i, name := range names {
			all = append(all, button(name, 100*i))
		}
		return all
	}
}

func baselineOf(t *testing.T, text string, draw func(time.Duration) []*screen.Element) *oneBaseline {
	b := &oneBaseline{Baseline{Writable: true}}
	if outcome := b.check(t, text, nil, draw); outcome.Err != nil || b.PNG == nil {
		t.Fatalf("no baseline was written: %v", outcome.Err)
	}
	return b
}

func wantFailure(t *testing.T, outcome Outcome, category result.Category, words string) {
	t.Helper()
	if outcome.Err == nil || Explain(outcome.Err).Category != category || !strings.Contains(outcome.Err.Error(), words) {
		t.Errorf("want %s with %q, got %v", category, words, outcome.Err)
	}
}

func TestAPictureIsAwaitedAndNotReplacedMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := baselineOf(t, looksLikeHome, still("Home"))
		b.Writable = true
		outcome := b.check(t, looksLikeHome, nil, func(since time.Duration) []*screen.Element {
			if since < 6*time.Second {
				return still("Please wait")(0)
			}
			return still("Home")(0)
		})
		if outcome.Err != nil || outcome.Pictures[0].Status != result.PictureMatched {
			t.Errorf("%+v", outcome)
		}
	})
}

func TestOneMatchingShotIsNotEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := baselineOf(t, looksLikeHome, still("Home", "x"))
		flicker := func(since time.Duration) []*screen.Element {
			return still("Home", strings.Repeat("x", 1+int(since/(250*time.Millisecond))%7))(0)
		}
		wantFailure(t, b.check(t, looksLikeHome, nil, flicker), result.Timeout, "did not stop changing after 10s.\nChanging: button \"x")
	})
}

func TestWhatCannotBeComparedFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wantFailure(t, new(oneBaseline).check(t, looksLikeHome, nil, still("Home")), result.Baseline, "There is no baseline")
		b := &oneBaseline{Baseline{Writable: true}}
		wantFailure(t, b.check(t, looksLikeHome+" ignoring the date", nil, still("Home")), result.Assertion, `No "date" to ignore`)
		wantFailure(t, b.check(t, looksLikeHome+" ignoring Home", nil, still("Home")), result.Assertion, "nothing to compare")
		wantFailure(t, b.check(t, `Verify Terms looks like "terms"`, nil, func(time.Duration) []*screen.Element {
			terms := button("Terms", 0)
			terms.Bounds.Bottom = 2000
			return show(terms)
		}), result.Assertion, "does not fit on the screen")
		if b.PNG != nil {
			t.Error("a baseline was written")
		}
		condition := planner.New(planner.Options{}).Begin(planner.Input{Text: looksLikeHome})
		if _, err := NewSession(&app{draw: func() []*screen.Element { return still("Home")(0) }}, Options{}).Holds(t.Context(), condition); err == nil {
			t.Error("a picture check was taken for a condition")
		}
	})
}

func TestNoPictureShowsASecret(t *testing.T) {
	masker := (*secrets.Masker)(nil).With("secret", map[string]string{"PASSWORD": "hunter2"}, 1)
	// The secret appears at every moment of a shot in turn. The baseline is from before it was known as one, and has it lower down.
	for delay := time.Duration(0); delay < 800*time.Millisecond; delay += 50 * time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			b := baselineOf(t, looksLikeHome, still("Home", "Help", "hunter2"))
			outcome := b.check(t, looksLikeHome, masker, func(since time.Duration) []*screen.Element {
				if since < delay {
					return still("Home")(0)
				}
				return still("Home", "hunter2")(0)
			})
			if len(outcome.Pictures) != 1 || strings.Contains(outcome.Err.Error(), "hunter2") {
				t.Fatalf("%v: %+v", delay, outcome)
			}
			c := outcome.Pictures[0]
			for _, p := range []*picture.Picture{c.Before, c.After, c.Difference} {
				file, err := p.Encode()
				if err != nil || bytes.Contains(file, []byte("hunter2")) || p.Pixels.RGBAAt(20, 12) == secretRed || p.Pixels.RGBAAt(20, 22).G == 0 {
					t.Errorf("%v: a picture has the secret (%v)", delay, err)
				}
			}
		})
	}
}

func TestAnIgnoredRowHidesNothingOutsideItsList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		under := func(bar string) func(time.Duration) []*screen.Element {
			return func(time.Duration) []*screen.Element {
				list := &screen.Element{Role: screen.RoleList, Scrollable: true, Bounds: screen.Rect{Right: 400, Bottom: 300}, Children: show(button("Advert", 400))}
				return show(list, button(bar, 400))
			}
		}
		const check = looksLikeHome + " ignoring Advert"
		wantFailure(t, baselineOf(t, check, under("Pay")).check(t, check, nil, under("Pay later")), result.Assertion, `"Pay later" (was button "Pay")`)
	})
}
