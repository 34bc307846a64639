package handset

import (
	"context"
	"encoding/json"
	"errors"

	"tapfarm/internal/testkit/simphone/chrome"
)

// DebuggableViews is the place on the screen of each <iframe data-debuggable>: a
// WebView that accessibility knows nothing of, and that only DevTools can read.
func (p *Phone) DebuggableViews(ctx context.Context) (places []Box, err error) {
	err = p.inApp(func(a *app) error { return a.run(ctx, &places, "debuggable") })
	for i := range places {
		places[i].Y += p.Model.Top
	}
	return places, err
}

// EvaluateIn runs an expression in the nth debuggable view.
func (p *Phone) EvaluateIn(ctx context.Context, n int, expression string) (value json.RawMessage, err error) {
	err = p.inApp(func(a *app) error { return a.run(ctx, &value, "evaluateIn", n, expression) })
	return value, err
}

// InsertText gives text to the focused field, as an input method does.
func (p *Phone) InsertText(ctx context.Context, text string) error {
	return p.act(ctx, func(a *app) error { return a.page.Call(ctx, "Input.insertText", chrome.Params{"text": text}, nil) })
}

func (p *Phone) inApp(use func(*app) error) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	if a := p.front(); a != nil {
		return use(a)
	}
	return errors.New("no app is in front")
}
