package step

import (
	"math"
	"slices"
	"strings"
	"time"

	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// toggled is the position of a switch, a checkbox or a radio button.
type toggled struct {
	// toggle is as it was before the last tap.
	toggle *screen.Element
	on     bool
	again  bool
}

func inPosition(toggle *screen.Element, on bool) bool { return toggle.Checked == on && !toggle.Mixed }

func (t *toggled) control(on *screen.Screen) *screen.Element { return counterpart(t.toggle, on) }

func (t *toggled) holds(now *screen.Element, _ *screen.Screen) bool {
	return inPosition(now, t.on) || now.Role == screen.RoleRadio && now.Selected
}

// needsSecondTap is true of a checkbox that the first tap took into or out of its mixed position.
// Nothing else is tapped again: a second tap could undo a first one that the tree does not show.
func (t *toggled) needsSecondTap(now *screen.Element) bool {
	return !t.again && now.Mixed != t.toggle.Mixed && now.Reach == screen.Reachable
}

// patience is the step's timeout, since many a switch moves only when its server has answered.
func (t *toggled) patience(now *screen.Element, c *clause) time.Duration {
	if t.needsSecondTap(now) {
		return 0
	}
	return c.timeout()
}

func (t *toggled) retry(now *screen.Element) screen.Action {
	if !t.needsSecondTap(now) {
		return nil
	}
	t.again, t.toggle = true, now
	return screen.Tap{At: now.Touch, Target: now}
}

func (t *toggled) failure(now *screen.Element, c *clause) *Failure {
	position, taps := "off", "once"
	if now.Mixed {
		position = "mixed"
	} else if now.Checked {
		position = "on"
	}
	if t.again {
		taps = "twice"
	}
	return notKeptf("%s was tapped %s and is still %s after %s", now, taps, position, c.timeout())
}

// selected is the value of a control that a driver sets directly: an HTML select, a picker wheel or a slider.
type selected struct {
	selector *screen.Element
	option   string
}

func (s *selected) control(on *screen.Screen) *screen.Element { return counterpart(s.selector, on) }

func (s *selected) holds(now *screen.Element, on *screen.Screen) bool {
	if now.Role == screen.RoleSlider {
		return s.sliderHolds(now.Value, on.Platform)
	}
	if len(now.Children) == 0 {
		return hasWords(now.Value, s.option) // a wheel may add its unit, or its place among the values
	}
	return slices.ContainsFunc(now.Children, func(option *screen.Element) bool {
		return option.Selected && (sameWords(option.Name, s.option) || option.Value == s.option)
	})
}

// sliderSlack is how many percent an iPhone's slider may end from where it was sent: XCTest only drags it there.
const sliderSlack = 5

func (s *selected) sliderHolds(value string, platform screen.Platform) bool {
	want, wantsNumber := quantity.One(s.option)
	got, plain := quantity.Whole(value)
	moved := value != s.selector.Value
	if !wantsNumber || !plain || got.Money() {
		// It tells its position in words or units of its own, or not at all.
		return moved || value == "" || hasWords(value, s.option)
	}
	wanted, _ := want.Values[0].Float64()
	shown, _ := got.Values[0].Float64()
	switch {
	case sameAmount(want, got):
		return true
	case platform == screen.IOS && got.Unit == "%":
		return math.Abs(wanted-shown) <= sliderSlack
	case platform == screen.IOS || want.Unit == "%" && (platform == screen.Android || wanted == 0 || wanted == 50 || wanted == 100):
		return moved || math.Abs(wanted-100*shown) <= sliderSlack // a share was asked for, and the range is not known
	}
	return false
}

func (*selected) patience(_ *screen.Element, c *clause) time.Duration { return c.watch.settle }

func (*selected) retry(*screen.Element) screen.Action { return nil }

func (s *selected) failure(now *screen.Element, _ *clause) *Failure {
	return notKeptf("%s holds %q, not %q", now, now.Value, s.option)
}

// picked is an option that was tapped in a list which the step had opened.
type picked struct {
	// opener is the control that opened the list, as it was before that.
	opener, option *screen.Element
	others         []string
}

// newPicked is nil unless the opener shows its choice, as a drop-down does and a menu's button does not.
func newPicked(opener, option *screen.Element, on *screen.Screen) input {
	p := &picked{opener: opener, option: option}
	for _, e := range on.Elements {
		peer := e.Role == option.Role && e.Class == option.Class && e.Bounds.Left == option.Bounds.Left && e.Reach != screen.Covered
		if title := e.Title(); peer && title != "" && title != option.Title() && e.Bounds != opener.Bounds {
			p.others = append(p.others, title)
		}
	}
	if opener.Role == screen.RoleSelect && choiceShown(opener) != "" || p.isOther(choiceShown(opener)) {
		return p
	}
	return nil
}

func (p *picked) isOther(shown string) bool {
	return slices.ContainsFunc(p.others, func(other string) bool { return sameWords(other, shown) })
}

// choiceShown is the text in a drop-down.
func choiceShown(e *screen.Element) string {
	switch {
	case e.Value != "" || e.Role == screen.RoleField:
		return e.Value
	case e.Role != screen.RoleSelect:
		return e.Title()
	}
	var texts []string
	for inner := range e.Descendants() {
		if inner.Name != "" && inner.Reach != screen.Hidden {
			texts = append(texts, inner.Name)
		}
	}
	return strings.Join(texts, " ")
}

func (p *picked) control(on *screen.Screen) *screen.Element {
	if now := counterpart(p.opener, on); now != nil {
		return now
	}
	// One that is named after its choice can only be found by its place.
	for _, e := range on.Elements {
		if samePlace(e, p.opener) && e.Class == p.opener.Class && p.isOther(choiceShown(e)) {
			return e
		}
	}
	return nil
}

// holds allows for a drop-down that shows its choice in short ("FR", "2 selected"), and for a list that stays open.
func (p *picked) holds(now *screen.Element, on *screen.Screen) bool {
	shown := choiceShown(now)
	if option := counterpart(p.option, on); option != nil && option != now && (option.Checked || option.Selected) {
		return true
	}
	return !p.isOther(shown) && (shown != choiceShown(p.opener) || hasWords(shown, p.option.Title()) || shown != "" && hasWords(p.option.Title(), shown))
}

func (*picked) patience(_ *screen.Element, c *clause) time.Duration { return c.timeout() }

func (*picked) retry(*screen.Element) screen.Action { return nil }

func (p *picked) failure(now *screen.Element, _ *clause) *Failure {
	return notKeptf("%s shows %q after %s was tapped", now, choiceShown(now), p.option)
}
