package handset

import (
	"fmt"

	"tapfarm/internal/testkit/simphone/chrome"
)

// The ids of the system's views lie below those that reader.js gives out.
const (
	iconID = 10 + iota
	dialogID
	replyID
	optionsID
	keyboardID
	closeID
	firstButtonID = 100
	firstKeyID    = 200
)

func systemView(id int, kind, text string, frame Box) *View {
	return &View{ID: int64(id), Kind: kind, Text: text, Frame: frame, Shown: frame, Clickable: kind == "button" || kind == "key"}
}

func homeScreen(area Box) *View {
	home := systemView(0, "group", "", area)
	home.Children = []*View{systemView(iconID, "button", "Demo", Box{24, area.Y + 40, 72, 72})}
	return home
}

// alert lays out a message above a column of buttons, with a field between them if one is given.
func alert(screen Box, message string, field *View, buttons ...string) *View {
	const width, row = 300, 48
	rows := 2 + len(buttons)
	if field != nil {
		rows++
	}
	frame := Box{(screen.W - width) / 2, (screen.H - float64(rows*row)) / 2, width, float64(rows * row)}
	dialog := systemView(dialogID, "alert", "", frame)
	y := frame.Y
	add := func(view *View, height float64) {
		view.Frame = Box{frame.X + 12, y, width - 24, height}
		view.Shown = view.Frame
		dialog.Children = append(dialog.Children, view)
		y += height
	}
	add(&View{Kind: "text", Text: message}, 2*row)
	if field != nil {
		add(field, row)
	}
	for i, text := range buttons {
		add(systemView(firstButtonID+i, "button", text, Box{}), row)
	}
	return dialog
}

func scriptDialog(screen Box, dialog *chrome.Dialog, reply string) *View {
	switch dialog.Type {
	case "alert":
		return alert(screen, dialog.Message, nil, "OK")
	case "prompt":
		field := &View{ID: replyID, Kind: "field", Value: reply, Hint: dialog.DefaultPrompt, Focused: true}
		return alert(screen, dialog.Message, field, "OK", "Cancel")
	}
	return alert(screen, dialog.Message, nil, "OK", "Cancel")
}

func (p *Phone) permissionPrompt(appName string) *View {
	return alert(p.size(), fmt.Sprintf(p.Model.AskPermission, appName, p.app.permission), nil, p.Model.Answers...)
}

const optionHeight = 48

// optionList is an open select.
type optionList struct {
	Options []View
	Top     float64 // of the list if there is room, in the page
	frame   Box
	offset  float64
}

func (l *optionList) open(area Box) {
	height := min(float64(len(l.Options))*optionHeight, area.H*0.6)
	l.frame = Box{24, area.Y + max(0, min(l.Top, area.H-height)), area.W - 48, height}
}

func (l *optionList) overflow() float64 { return float64(len(l.Options))*optionHeight - l.frame.H }

func (l *optionList) scroll(by float64) { l.offset = max(0, min(l.offset+by, l.overflow())) }

func (l *optionList) view(listHidden bool) *View {
	list := systemView(optionsID, "options", "", l.frame)
	list.Scrollable = l.overflow() > 0
	for i, option := range l.Options {
		option.Kind, option.Clickable = "option", true
		option.Frame = Box{l.frame.X, l.frame.Y + float64(i)*optionHeight - l.offset, l.frame.W, optionHeight}
		option.Shown = option.Frame.within(l.frame)
		if listHidden || !option.Shown.Empty() {
			list.Children = append(list.Children, &option)
		}
	}
	return list
}
