package wire

import (
	"context"
	"math"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

// Sequence is the actions of one finger or keyboard.
type Sequence struct {
	Type    string
	Actions []struct {
		Type, Value    string
		X, Y, Duration float64
		Origin         any
	}
}

// A finger that rests this long before it lifts leaves no speed in a list.
const restBeforeLift = 100 * time.Millisecond

var webDriverKeys = map[string]string{
	"\ue003": handset.Backspace, "\b": handset.Backspace, "\x7f": handset.Delete, "\ue017": handset.Delete,
	"\ue004": handset.Tab, "\t": handset.Tab, "\ue00c": handset.Escape, "\ue00d": " ",
	"\ue006": handset.Enter, "\ue007": handset.Enter, "\n": handset.Enter, "\r": handset.Enter,
	"\ue012": "ArrowLeft", "\ue013": "ArrowUp", "\ue014": "ArrowRight", "\ue015": "ArrowDown",
}

// Keys are the key presses that type text.
func Keys(text string) []string {
	var keys []string
	for _, r := range text {
		key, named := webDriverKeys[string(r)]
		if !named {
			key = string(r)
		}
		keys = append(keys, key)
	}
	return keys
}

// Perform plays each stroke whole, as WebDriverAgent hands it to the system.
func Perform(ctx context.Context, phone *handset.Phone, sequences []Sequence) error {
	var typed string
	var fingers [][]handset.Stroke
	for _, sequence := range sequences {
		for _, action := range sequence.Actions {
			if action.Type == "keyDown" {
				typed += action.Value
			}
		}
		if sequence.Type == "pointer" {
			strokes, err := sequence.strokes(phone.State(ctx).Size)
			if err != nil {
				return err
			}
			fingers = append(fingers, strokes)
		}
	}
	return Play(ctx, phone, typed, fingers)
}

// Play types text, or else plays the strokes of each finger.
func Play(ctx context.Context, phone *handset.Phone, typed string, fingers [][]handset.Stroke) error {
	if typed != "" {
		return phone.Press(ctx, Keys(typed)...)
	}
	if len(fingers) == 2 && len(fingers[0]) == 1 && len(fingers[1]) == 1 {
		return phone.Pinch(ctx, fingers[0][0], fingers[1][0])
	}
	if len(fingers) != 1 {
		return Invalid("invalid argument", "simphone takes one finger, or two with a stroke each")
	}
	for _, stroke := range fingers[0] {
		if err := phone.Touch(ctx, stroke); err != nil {
			return err
		}
	}
	return nil
}

func (s Sequence) strokes(screen handset.Box) ([]handset.Stroke, error) {
	var strokes []handset.Stroke
	var stroke handset.Stroke
	var at handset.Point
	for _, action := range s.Actions {
		duration := time.Duration(action.Duration * float64(time.Millisecond))
		stroke.Held += duration
		switch action.Type {
		case "pointerMove":
			to := handset.Point{X: action.X, Y: action.Y}
			if action.Origin == "pointer" {
				to = handset.Point{X: at.X + to.X, Y: at.Y + to.Y}
			} else if action.Origin != nil && action.Origin != "viewport" {
				return nil, Invalid("invalid argument", "simphone takes no element as an origin")
			}
			if !screen.Has(to) {
				return nil, Invalid("move target out of bounds", "The point is outside of the screen")
			}
			stroke.Speed = math.Hypot(to.X-at.X, to.Y-at.Y) / max(duration.Seconds(), 0.05)
			at = to
		case "pause":
			if at == stroke.From {
				stroke.Waited += duration
			}
			if duration >= restBeforeLift {
				stroke.Speed = 0
			}
		case "pointerDown":
			stroke = handset.Stroke{From: at}
		case "pointerUp":
			stroke.To = at
			if len(strokes) > 0 && strokes[len(strokes)-1].To == stroke.From {
				stroke.Repeat = 1
			}
			strokes = append(strokes, stroke)
		default:
			return nil, Invalid("invalid argument", "Unknown pointer action "+action.Type)
		}
	}
	return strokes, nil
}
