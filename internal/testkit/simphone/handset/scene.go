package handset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tapfarm/internal/testkit/simphone/chrome"
)

// Source is the scene as a request for the page source gets it, stale or wrong as the faults have it.
func (p *Phone) Source(ctx context.Context) (*Scene, error) {
	p.ui.Lock()
	defer p.ui.Unlock()
	if p.spend(&p.faults.EmptySources) {
		return &Scene{Size: p.size(), App: DemoApp, Blank: true}, nil
	}
	if p.spend(&p.faults.RootlessReads) {
		scene := &Scene{Size: p.size(), Safe: p.safeArea(), App: DemoApp, Rootless: true}
		if p.front() != nil && p.keyboardUp() {
			scene.Keyboard = p.keyboard()
		}
		return scene, nil
	}
	if a := p.front(); a != nil && a.last != nil && time.Now().Before(a.staleUntil) {
		return a.last, nil
	}
	return p.scene(ctx)
}

// Scene is what the screen shows now.
func (p *Phone) Scene(ctx context.Context) (*Scene, error) {
	p.ui.Lock()
	defer p.ui.Unlock()
	return p.scene(ctx)
}

func (p *Phone) scene(ctx context.Context) (*Scene, error) {
	p.serveSystemCalls(ctx)
	scene := &Scene{Size: p.size(), Safe: p.safeArea()}
	a := p.front()
	if a == nil {
		scene.Content = homeScreen(scene.Safe)
		return scene, nil
	}
	scene.App = a.id
	if err := p.readPage(ctx, scene); err != nil && !errors.Is(err, chrome.ErrBlocked) {
		return nil, err
	}
	if dialog := a.page.Dialog(); dialog != nil {
		scene.Modal = scriptDialog(scene.Size, dialog, a.reply)
	} else if a.options != nil {
		scene.Modal = a.options.view(p.Model.ListsHidden)
	}
	p.followFocus(ctx)
	p.offerAutoFill(scene)
	if p.keyboardUp() {
		scene.Keyboard = p.keyboard()
	}
	if a.permission != "" {
		scene.Prompt = p.permissionPrompt(cmp.Or(scene.Title, "Demo"))
	}
	if time.Now().Before(a.toastGone) {
		scene.Toast = a.toast
	}
	a.last = scene
	return scene, nil
}

func (p *Phone) readPage(ctx context.Context, scene *Scene) error {
	scene.Content = &View{Kind: "group", Frame: scene.Safe, Shown: scene.Safe}
	var data string
	// A read that meets a navigation fails, and works on the next document.
	for tries := 0; ; tries++ {
		err := p.app.page.Evaluate(ctx, fmt.Sprintf("simphoneReader.read(%t)", p.Model.ListsHidden), &data)
		if err == nil {
			break
		}
		if tries == 10 || errors.Is(err, chrome.ErrBlocked) || Sleep(ctx, 50*time.Millisecond) != nil {
			return err
		}
	}
	var page struct {
		Title  string
		Views  []*View
		Dialog *View
	}
	if err := json.Unmarshal([]byte(data), &page); err != nil {
		return err
	}
	faults := p.Faults()
	for _, root := range append([]*View{page.Dialog}, page.Views...) {
		for view := range root.All() {
			view.Frame.Y += scene.Safe.Y
			view.Shown.Y += scene.Safe.Y
			if faults.FrozenToggles {
				if _, seen := p.app.firstStates[view.ID]; !seen {
					p.app.firstStates[view.ID] = view.Checked
				}
				view.Checked = p.app.firstStates[view.ID]
			}
		}
	}
	scene.Title, scene.Modal, scene.Content.Children = page.Title, page.Dialog, page.Views
	for range faults.ExtraDepth {
		scene.Content = &View{Kind: "group", Frame: scene.Safe, Shown: scene.Safe, Children: []*View{scene.Content}}
	}
	return nil
}
