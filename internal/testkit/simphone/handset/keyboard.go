package handset

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tapfarm/internal/testkit/simphone/chrome"
)

// Keys that type no character, by their names in the DOM. Any other key is its character.
const (
	Enter     = "Enter"
	Backspace = "Backspace"
	Delete    = "Delete"
	Tab       = "Tab"
	Escape    = "Escape"
	Back      = "GoBack"
	GoHome    = "GoHome"
	Paste     = "Paste"
)

var keyCodes = map[string]int{
	Backspace: 8, Tab: 9, Enter: 13, Escape: 27, " ": 32, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, Delete: 46,
}

// ErrNotEditable means that text was set on a view that takes none.
var ErrNotEditable = errors.New("the view takes no text")

func (p *Phone) keyboard() *View {
	switch {
	case p.app.autoFill.suggesting:
		return strongPasswordPanel(p.keyboardArea())
	case p.Model.Keyboard != nil:
		return p.Model.Keyboard(p.keyboardArea(), p.app.id, p.Faults())
	}
	return keys(p.keyboardArea())
}

func keys(area Box) *View {
	board := systemView(keyboardID, "keyboard", "", area)
	rows := []string{"q w e r t y u i o p", "a s d f g h j k l", "z x c v b n m delete", ", space . return"}
	height := area.H / float64(len(rows))
	for r, row := range rows {
		keys := strings.Fields(row)
		width := area.W / float64(len(keys))
		for k, key := range keys {
			frame := Box{float64(k) * width, area.Y + float64(r)*height, width, height}
			board.Children = append(board.Children, systemView(firstKeyID+len(board.Children), "key", key, frame))
		}
	}
	return board
}

func (p *Phone) keyboardArea() Box {
	size := p.size()
	height := min(p.Model.KeyboardHeight, size.H/2)
	return Box{0, size.H - height, size.W, height}
}

func (p *Phone) keyboardUp() bool { return p.app.keyboard || time.Now().Before(p.app.keyboardGone) }

func (p *Phone) hideKeyboard() {
	if p.app.keyboard {
		p.app.keyboard, p.app.keyboardGone = false, time.Now().Add(p.Faults().KeyboardLinger)
	}
}

// followFocus dismisses the keyboard once no field has the focus.
func (p *Phone) followFocus(ctx context.Context) {
	var editing bool
	if p.app.keyboard && (p.app.run(ctx, &editing, "editing") != nil || !editing) {
		p.hideKeyboard()
	}
}

// offerKeyboard shows the keyboard if a field has the focus.
func (p *Phone) offerKeyboard(ctx context.Context) {
	var editing bool
	if p.app.run(ctx, &editing, "reveal", p.keyboardArea().Y-p.Model.Top) == nil && editing {
		p.app.keyboard = true
	}
}

func (p *Phone) tapKey(ctx context.Context, at Point) error {
	key := p.keyboard().clickableAt(at)
	switch {
	case p.app.autoFill.suggesting:
		p.app.autoFill.answerSuggestion(key)
		return nil
	case key != nil && key.Text == "Done": // in the bar
		p.hideKeyboard()
		return p.app.run(ctx, nil, "blur")
	case key != nil && key.Text == "done":
		p.hideKeyboard()
		return errors.Join(p.app.press(ctx, Enter), p.app.run(ctx, nil, "blur"))
	}
	p.count(func(s *Stats) { s.KeyTaps++ })
	if key == nil || !p.app.keyboard {
		return nil
	}
	if named, ok := map[string]string{"delete": Backspace, "space": " ", "return": Enter}[key.Text]; ok {
		return p.app.press(ctx, named)
	}
	if utf8.RuneCountInString(key.Text) > 1 { // shift and the like
		return nil
	}
	return p.app.press(ctx, key.Text)
}

// Press presses keys in turn.
func (p *Phone) Press(ctx context.Context, keys ...string) error {
	return p.act(ctx, func(a *app) error {
		if a.autoFill.suggesting {
			return nil
		}
		if len(keys) > 1 {
			keys = p.dropCharacter(keys)
		}
		for _, key := range keys {
			var err error
			switch {
			case key == Back:
				err = p.back(ctx)
			case key == GoHome:
				p.home()
			case key == Paste:
				err = a.page.Call(ctx, "Input.insertText", chrome.Params{"text": p.clipboard}, nil)
			case key == Escape && a.keyboard:
				p.hideKeyboard()
			default:
				err = a.press(ctx, key)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Phone) dropCharacter(keys []string) []string {
	typed := slices.IndexFunc(keys, func(key string) bool { return keyCodes[key] == 0 })
	if typed < 0 || typed+1 >= len(keys) || !p.spend(&p.faults.DroppedCharacters) {
		return keys
	}
	return slices.Delete(slices.Clone(keys), typed+1, typed+2)
}

func (a *app) press(ctx context.Context, key string) error {
	code, named := keyCodes[key]
	if a.page.Dialog() != nil {
		if typed := []rune(a.reply); key == Backspace && len(typed) > 0 {
			a.reply = string(typed[:len(typed)-1])
		} else if !named || key == " " {
			a.reply += key
		}
		return nil
	}
	down := chrome.Params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code}
	switch {
	case key == Enter:
		down["text"] = "\r"
	case !named || key == " ":
		down["text"] = key
	}
	if err := a.page.Call(ctx, "Input.dispatchKeyEvent", down, nil); err != nil {
		return err
	}
	return a.page.Call(ctx, "Input.dispatchKeyEvent", chrome.Params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, nil)
}

// SetText replaces a view's text in one go, as an accessibility service does.
func (p *Phone) SetText(ctx context.Context, view *View, text string) error {
	if !view.Editable() && view.Kind != "slider" && !view.Wheel {
		return ErrNotEditable
	}
	return p.act(ctx, func(a *app) error {
		text = strings.Join(p.dropCharacter(strings.Split(text, "")), "")
		if view.ID == replyID {
			a.reply = text
			return nil
		}
		var outcome string
		if err := a.run(ctx, &outcome, "overwrite", view.ID, text); err != nil {
			return err
		}
		switch {
		case outcome == "refused":
			return ErrNotEditable
		case outcome == "set":
			return nil
		case text == "":
			return a.press(ctx, Delete)
		}
		return a.page.Call(ctx, "Input.insertText", chrome.Params{"text": text}, nil)
	})
}
