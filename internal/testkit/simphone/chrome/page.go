package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// ErrBlocked means that the page's script waits for the answer to a Dialog.
var ErrBlocked = errors.New("a dialog blocks the page")

// Dialog is an open alert, confirm or prompt.
type Dialog struct{ Type, Message, DefaultPrompt string }

// Page is one tab.
type Page struct {
	browser         *Browser
	target, session string
	onEvent         func(method string, params json.RawMessage)

	mu     sync.Mutex
	dialog *Dialog
	abort  context.CancelCauseFunc // of the call in flight
}

// NewPage opens a blank tab. onEvent must return quickly and call nothing here.
func (b *Browser) NewPage(ctx context.Context, storage Storage, onEvent func(method string, params json.RawMessage)) (*Page, error) {
	var made struct{ TargetID, SessionID string }
	if err := b.call(ctx, "", "Target.createTarget", Params{"url": "about:blank", "browserContextId": storage}, &made); err != nil {
		return nil, err
	}
	if err := b.call(ctx, "", "Target.attachToTarget", Params{"targetId": made.TargetID, "flatten": true}, &made); err != nil {
		return nil, err
	}
	p := &Page{browser: b, target: made.TargetID, session: made.SessionID, onEvent: onEvent}
	b.mu.Lock()
	b.pages[p.session] = p
	b.mu.Unlock()
	return p, errors.Join(p.Call(ctx, "Page.enable", nil, nil), p.Call(ctx, "Runtime.enable", nil, nil))
}

func (p *Page) notice(method string, params json.RawMessage) {
	if method != "Page.javascriptDialogOpening" {
		p.onEvent(method, params)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialog = &Dialog{}
	_ = json.Unmarshal(params, p.dialog) // a dialog without its words still blocks
	if p.abort != nil {
		p.abort(ErrBlocked)
	}
}

// Dialog is the open dialog, or nil.
func (p *Page) Dialog() *Dialog {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.dialog
}

// Answer closes the open dialog.
func (p *Page) Answer(ctx context.Context, accept bool, text string) error {
	p.mu.Lock()
	p.dialog = nil
	p.mu.Unlock()
	return p.browser.call(ctx, p.session, "Page.handleJavaScriptDialog", Params{"accept": accept, "promptText": text}, nil)
}

// Call runs a DevTools method, one at a time. It gives up with ErrBlocked when
// a dialog opens, since Chromium would answer only after that has closed.
func (p *Page) Call(ctx context.Context, method string, params Params, result any) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	p.mu.Lock()
	blocked := p.dialog != nil
	p.abort = abort
	p.mu.Unlock()
	if blocked {
		return ErrBlocked
	}
	return p.browser.call(ctx, p.session, method, params, result)
}

// Evaluate runs an expression and decodes its value into result, unless that is nil.
func (p *Page) Evaluate(ctx context.Context, expression string, result any) error {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	if err := p.Call(ctx, "Runtime.evaluate", Params{"expression": expression, "returnByValue": true}, &answer); err != nil {
		return err
	}
	if answer.ExceptionDetails != nil {
		return fmt.Errorf("page script: %s", answer.ExceptionDetails.Exception.Description)
	}
	if result == nil || answer.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(answer.Result.Value, result)
}

// Close closes the tab.
func (p *Page) Close(ctx context.Context) error {
	p.browser.mu.Lock()
	delete(p.browser.pages, p.session)
	p.browser.mu.Unlock()
	return p.browser.call(ctx, "", "Target.closeTarget", Params{"targetId": p.target}, nil)
}
