package handset

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"tapfarm/internal/testkit/simphone/chrome"
)

//go:embed reader.js
var readerScript string

//go:embed fingers.js
var fingersScript string

// A launch returns once the page has loaded, or after this long.
const launchWait = 10 * time.Second

// app is a running app. Stopping it forgets all of this, and keeps its storage.
type app struct {
	id         string
	page       *chrome.Page
	loaded     chan struct{}
	background bool
	frozen     bool

	keyboard     bool
	keyboardGone time.Time // when a dismissed keyboard has left
	options      *optionList
	autoFill     autoFill
	reply        string // typed into a prompt()
	permission   string // being asked for
	toast        string
	toastGone    time.Time

	last        *Scene
	staleUntil  time.Time
	firstStates map[int64]bool // for Faults.FrozenToggles
}

func (p *Phone) front() *app {
	if p.app == nil || p.app.background {
		return nil
	}
	return p.app
}

// Launch brings an app to the front, starting it unless it runs. A link, if
// given, opens in it: http links as they are, others as a path of the app's site.
func (p *Phone) Launch(ctx context.Context, id, link string) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.serveSystemCalls(ctx)
	if p.app != nil && p.app.id == id {
		away := p.app.background
		if p.app.background = false; away && link == "" {
			return unlessBlocked(p.app.page.Evaluate(ctx, "dispatchEvent(new Event('resume'))", nil))
		} else if link == "" {
			return nil
		}
	} else if err := p.start(ctx, id); err != nil {
		return err
	}
	address, err := resolveLink(p.url, link)
	if err != nil {
		return err
	}
	select {
	case <-p.app.loaded:
	default:
	}
	var started struct{ LoaderID string }
	if err := p.app.page.Call(ctx, "Page.navigate", chrome.Params{"url": address}, &started); err != nil || started.LoaderID == "" {
		return unlessBlocked(err)
	}
	for deadline := time.Now().Add(launchWait); time.Now().Before(deadline) && p.app.page.Dialog() == nil; {
		select {
		case <-p.app.loaded:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

func resolveLink(site, link string) (string, error) {
	if link == "" {
		return site, nil
	}
	base, err := url.Parse(site)
	if err != nil {
		return "", err
	}
	target, err := url.Parse(link)
	if err != nil {
		return "", err
	}
	if target.Scheme != "http" && target.Scheme != "https" {
		target = &url.URL{Path: "/" + target.Host + target.Path, RawQuery: target.RawQuery, Fragment: target.Fragment}
	}
	return base.ResolveReference(target).String(), nil
}

func (p *Phone) start(ctx context.Context, id string) error {
	if err := p.stop(ctx); err != nil {
		return err
	}
	if p.storage[id] == "" {
		storage, err := p.browser.NewStorage(ctx)
		if err != nil {
			return err
		}
		p.storage[id] = storage
	}
	a := &app{id: id, loaded: make(chan struct{}, 1), firstStates: map[int64]bool{}}
	page, err := p.browser.NewPage(ctx, p.storage[id], func(method string, params json.RawMessage) { p.hear(a, method, params) })
	if err != nil {
		return err
	}
	a.page, p.app = page, a
	p.Listener(Event{Kind: Started, App: id})
	return errors.Join(
		p.configure(ctx),
		page.Call(ctx, "Emulation.setFocusEmulationEnabled", chrome.Params{"enabled": true}, nil),
		page.Call(ctx, "Runtime.addBinding", chrome.Params{"name": "simphoneSystem"}, nil),
		page.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", chrome.Params{"source": readerScript + fingersScript, "runImmediately": true}, nil),
	)
}

// Stop ends an app if it runs.
func (p *Phone) Stop(ctx context.Context, id string) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	if p.app == nil || p.app.id != id {
		return nil
	}
	return p.stop(ctx)
}

func (p *Phone) stop(ctx context.Context) error {
	if p.app == nil {
		return nil
	}
	page := p.app.page
	p.app = nil
	return page.Close(ctx)
}

// Erase stops an app and removes its data and permissions.
func (p *Phone) Erase(ctx context.Context, id string) error {
	if err := p.Stop(ctx, id); err != nil {
		return err
	}
	p.ui.Lock()
	defer p.ui.Unlock()
	p.notes.Lock()
	clear(p.granted)
	p.notes.Unlock()
	storage, used := p.storage[id]
	if !used {
		return nil
	}
	delete(p.storage, id)
	return p.browser.DropStorage(ctx, storage)
}

// Home sends the app to the background.
func (p *Phone) Home() {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.home()
}

func (p *Phone) home() {
	if p.app != nil {
		p.app.background, p.app.keyboard, p.app.options = true, false, nil
	}
}

// back closes the topmost thing, goes back in the app, or leaves it.
func (p *Phone) back(ctx context.Context) error {
	a := p.front()
	switch {
	case a == nil:
		return nil
	case a.permission != "":
		return p.answerPermission(ctx, false)
	case a.keyboard && p.Model.SystemBack:
		p.hideKeyboard()
		return nil
	case a.options != nil:
		a.options = nil
		return nil
	case a.page.Dialog() != nil:
		return a.page.Answer(ctx, false, "")
	}
	p.count(func(s *Stats) { s.Backs++ })
	if scene, err := p.scene(ctx); err != nil {
		return err
	} else if scene.Modal != nil {
		return a.press(ctx, Escape)
	}
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := a.page.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	if history.CurrentIndex <= 1 { // the first entry is the blank tab
		if p.Model.SystemBack {
			p.home()
		}
		return nil
	}
	return a.page.Call(ctx, "Page.navigateToHistoryEntry", chrome.Params{"entryId": history.Entries[history.CurrentIndex-1].ID}, nil)
}

// run calls a function of fingers.js.
func (a *app) run(ctx context.Context, result any, function string, args ...any) error {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	return a.page.Evaluate(ctx, fmt.Sprintf("simphoneFingers.%s(...%s)", function, list), result)
}

// unlessBlocked drops the error of an action that worked, and opened a dialog.
func unlessBlocked(err error) error {
	if errors.Is(err, chrome.ErrBlocked) {
		return nil
	}
	return err
}
