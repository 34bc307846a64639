package selftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/planner/screen"
)

// The labels of page.html.
const (
	tapLabel, tappedLabel = "Tap me", "Tap again"
	holdLabel, nextLabel  = "Hold me", "Next page"
	fieldLabel            = "Type here"
	toggleLabel           = "Tick me"
	stripLabel            = "Swipe me"
)

const reportIt = "Please report it, with the bundle."

// A step reads the screen at least twice, and waits 10 s by default.
const slowestRead = 5 * time.Second

type check struct {
	name   string
	try    func(context.Context) (detail string, err error)
	remedy string
	vital  bool // no later check can pass without it
}

// checks leaves the keyboard until late, and the rotation until last: either covers or moves the rest if it fails.
func (t *tester) checks() []check {
	touches := `Close whatever floats over the screen. Xiaomi needs "USB debugging (Security settings)" in Developer options. Otherwise, please report it, with the bundle.`
	typing := "Choose the system's own keyboard, and turn its autocorrection off."
	if t.device.Platform == devices.IOS {
		touches = "Turn off Touch Accommodations, Zoom and VoiceOver in Settings > Accessibility. Otherwise, please report it, with the bundle."
	}
	return []check{
		{"page", t.opens, t.pageRemedy(), true},
		{"read", t.readsThePage, "Close any prompt or tip that lies over the browser. Otherwise, please report it, with the bundle.", true},
		{"tap", t.tapsOnce, touches, false},
		{"fresh read", t.readsTheChange, reportIt, false},
		{"long press", t.holds, "Set the touch-and-hold delay in the accessibility settings to short. " + touches, false},
		{"checkbox", t.ticks, reportIt, false},
		{"scroll down", t.scrolls(screen.Down, 0, 1), touches, false},
		{"scroll up", t.scrolls(screen.Up, 0, -1), touches, false},
		{"scroll right", t.scrolls(screen.Right, 1, 0), touches, false},
		{"scroll left", t.scrolls(screen.Left, -1, 0), touches, false},
		{"swipe", t.swipes, touches, false},
		{"screenshot", t.photographs, "Leave private browsing, turn colour filters off, and lift any policy against screenshots.", false},
		{"back", t.goesBack, reportIt, false},
		{"type Latin", t.types(`Grüße, "Zoë" & 50% #1`), typing, false},
		{"type Cyrillic and Arabic", t.types("Привет مرحبا"), typing, false},
		{"type Chinese, Hindi and emoji", t.types("中文 हिन्दी 😀"), typing, false},
		{"clear", t.clears, typing, false},
		{"hide the keyboard", t.hidesTheKeyboard, "Detach any hardware keyboard, and use the system's own, docked.", false},
		{"rotate", t.rotates, "Turn the orientation lock off.", false},
		{"speed", t.isFastEnough, "Close other apps, use a cable, or give an emulator more cores. Or raise timeout.step.", false},
	}
}

func (t *tester) pageRemedy() string {
	if t.device.Platform != devices.IOS || t.device.Kind != devices.Physical {
		return "Open the phone's browser once and finish its welcome screens. If it has several, choose a default."
	}
	var own []string
	addresses, _ := net.InterfaceAddrs() // without them the remedy only lacks its examples
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsPrivate() {
			own = append(own, network.IP.String())
		}
	}
	remedy := "An iPhone reaches this machine only over a network. Put both on the same one, let the firewall admit tapfarm, and give --address this machine's address there"
	if own == nil {
		return remedy + "."
	}
	return remedy + ": " + strings.Join(own, " or ") + "."
}

// opens waits longer than the rest: a browser's first start on an emulator is slow.
func (t *tester) opens(ctx context.Context) (string, error) {
	err := t.await(ctx, 3*t.Patience, func() error {
		if t.page.got().Loaded == 0 {
			return notYet("the phone's browser did not load the page")
		}
		return nil
	})
	if err != nil {
		_, _ = t.see(ctx, func(*screen.Screen) error { return nil }) // for the bundle
	}
	return "the phone's browser loaded it", err
}

func (t *tester) readsThePage(ctx context.Context) (string, error) {
	for _, label := range []string{tapLabel, fieldLabel, stripLabel} {
		if _, err := t.control(ctx, label); err != nil {
			return "", err
		}
	}
	return "its controls are listed, and within reach", nil
}

func (t *tester) tapsOnce(ctx context.Context) (string, error) {
	return "arrived once, on its target", t.tap(ctx, tapLabel, "tap")
}

func (t *tester) readsTheChange(ctx context.Context) (string, error) {
	_, err := t.control(ctx, tappedLabel)
	return "shows what the tap changed", err
}

func (t *tester) holds(ctx context.Context) (string, error) {
	button, err := t.control(ctx, holdLabel)
	if err == nil {
		err = t.do(ctx, screen.LongPress{At: button.Touch}, nil, "a long press")
	}
	return "arrived as one", err
}

func (t *tester) ticks(ctx context.Context) (string, error) {
	if err := t.tap(ctx, toggleLabel, "toggle"); err != nil {
		return "", err
	}
	_, err := t.see(ctx, func(s *screen.Screen) error {
		if box := labelled(s, toggleLabel); box == nil || !box.Checked {
			return notYet("it was ticked, but no read shows that")
		}
		return nil
	})
	return "is read as ticked", err
}

// scrolls wants the page's pane to move along (x, y), and not across.
func (t *tester) scrolls(toward screen.Direction, x, y int) func(context.Context) (string, error) {
	const least = 50 // CSS pixels
	return func(ctx context.Context) (string, error) {
		var along int
		err := t.do(ctx, screen.Scroll{Toward: toward}, func(before, now arrivals) error {
			dx, dy := now.X-before.X, now.Y-before.Y
			along = dx*x + dy*y
			if across := dx*y + dy*x; along < least || max(across, -across) > along/2 {
				return notYet(fmt.Sprintf("the page moved %d px right and %d px down", dx, dy))
			}
			return nil
		})
		return fmt.Sprintf("moved %d px, with no tap", along), err
	}
}

func (t *tester) swipes(ctx context.Context) (string, error) {
	strip, err := t.control(ctx, stripLabel)
	if err == nil {
		err = t.do(ctx, screen.Swipe{Area: strip.Bounds, Finger: screen.Left}, nil, "a swipe left")
	}
	return "arrived as one", err
}

// photographs wants the page's green strip where the read has it, as blacking out a secret relies on that.
func (t *tester) photographs(ctx context.Context) (string, error) {
	strip, err := t.control(ctx, stripLabel)
	if err != nil {
		return "", err
	}
	data, err := t.driver.Screenshot(ctx)
	if err != nil {
		return "", err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return "", fmt.Errorf("the screenshot cannot be read: %w", err)
	}
	size := picture.Bounds().Size()
	scale := float64(size.X) / float64(t.display.Width())
	x, y := strip.Bounds.Left+strip.Bounds.Width()/8, strip.Bounds.Center().Y
	if r, g, b, _ := picture.At(int(float64(x)*scale), int(float64(y)*scale)).RGBA(); g < r*3/2+0x1000 || g < b*3/2+0x1000 {
		return "", errors.New("the picture does not show the page where the read has it")
	}
	return fmt.Sprintf("%d×%d pixels, in line with the read", size.X, size.Y), nil
}

func (t *tester) goesBack(ctx context.Context) (string, error) {
	if err := t.tap(ctx, nextLabel, "next"); err != nil {
		return "", err
	}
	if _, err := t.control(ctx, nextLabel); err != nil { // Safari's Back button has only now come alive
		return "", err
	}
	return "went back one page", t.do(ctx, screen.Back{}, nil, "Back")
}

func fieldHolds(text string) func(_, now arrivals) error {
	return func(_, now arrivals) error {
		if now.Text != text {
			return notYet(fmt.Sprintf("the field got %q in place of %q", now.Text, text))
		}
		return nil
	}
}

// types replaces what the check before has typed, and wants the read to agree with the page.
func (t *tester) types(text string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		field, err := t.control(ctx, fieldLabel)
		if err != nil {
			return "", err
		}
		if err := t.do(ctx, screen.Type{Field: field, Text: text}, fieldHolds(text)); err != nil {
			return "", err
		}
		_, err = t.see(ctx, func(s *screen.Screen) error {
			if field := labelled(s, fieldLabel); field == nil || field.Value != text {
				return notYet(fmt.Sprintf("the field got %q, but no read shows that", text))
			}
			return nil
		})
		return "arrived exactly, and is read back", err
	}
}

func (t *tester) clears(ctx context.Context) (string, error) {
	if t.page.got().Text == "" {
		return "", errors.New("nothing was typed that could be cleared")
	}
	field, err := t.control(ctx, fieldLabel)
	if err == nil {
		err = t.do(ctx, screen.Clear{Field: field}, fieldHolds(""))
	}
	return "the field is empty", err
}

func (t *tester) hidesTheKeyboard(ctx context.Context) (string, error) {
	s, err := t.see(ctx, func(s *screen.Screen) error {
		if s.Keyboard.Empty() && t.device.Kind == devices.Physical {
			return notYet("no read shows a keyboard, so a touch could land on its keys")
		}
		return nil
	})
	if err != nil || s.Keyboard.Empty() {
		return "not needed: this virtual device shows none", err
	}
	if err := t.do(ctx, screen.HideKeyboard{}, nil); err != nil {
		return "", err
	}
	_, err = t.see(ctx, func(s *screen.Screen) error {
		if !s.Keyboard.Empty() {
			return notYet("it is still there")
		}
		return nil
	})
	return "it left, with no Enter and no Back", err
}

func (t *tester) rotates(ctx context.Context) (string, error) {
	for _, landscape := range []bool{true, false} {
		err := t.do(ctx, screen.Rotate{Landscape: landscape}, func(_, now arrivals) error {
			if now.Landscape != landscape {
				return notYet("the page did not turn")
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		if err := t.tap(ctx, nextLabel, "next"); err != nil {
			return "", fmt.Errorf("after turning, %w", err)
		}
	}
	return "turned both ways, and taps still land", nil
}

// finder is a driver that can look for one element without reading the screen.
type finder interface {
	FindLike(ctx context.Context, e *screen.Element) error
}

func (t *tester) isFastEnough(ctx context.Context) (string, error) {
	button, err := t.control(ctx, holdLabel)
	for i := 0; i < 5 && err == nil; i++ {
		began := time.Now()
		err = t.driver.(finder).FindLike(ctx, button)
		t.finds = append(t.finds, time.Since(began))
	}
	if err != nil {
		return "", err
	}
	times := fmt.Sprintf("a read takes %d ms, a find %d ms and a tap %d ms", median(t.reads).Milliseconds(), median(t.finds).Milliseconds(), median(t.taps).Milliseconds())
	if median(t.reads) > slowestRead {
		return "", fmt.Errorf("%s, so steps will time out", times)
	}
	return times, nil
}
