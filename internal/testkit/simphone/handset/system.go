package handset

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"
)

const toastLife = 2 * time.Second

// EventKind is what happened to an app.
type EventKind int

// The kinds.
const (
	Started EventKind = iota
	Logged
	Crashed
	Froze
)

// Event is something that a phone's system would log.
type Event struct {
	Kind      EventKind
	App, Text string
}

// systemCall is a page's call of window.simphone.
type systemCall struct {
	Call, Text string
	from       *app
}

// hear runs on the browser's own goroutine, so what needs the screen is queued.
func (p *Phone) hear(a *app, method string, params json.RawMessage) {
	var event struct {
		Payload string
		Args    []struct{ Value any }
	}
	if json.Unmarshal(params, &event) != nil {
		return
	}
	switch method {
	case "Page.loadEventFired":
		select {
		case a.loaded <- struct{}{}:
		default:
		}
	case "Runtime.consoleAPICalled":
		var words []string
		for _, arg := range event.Args {
			words = append(words, fmt.Sprint(arg.Value))
		}
		p.Listener(Event{Logged, a.id, strings.Join(words, " ")})
	case "Runtime.bindingCalled":
		call := systemCall{from: a}
		if json.Unmarshal([]byte(event.Payload), &call) != nil {
			return
		}
		if kind, logged := map[string]EventKind{"crash": Crashed, "freeze": Froze}[call.Call]; logged {
			p.Listener(Event{kind, a.id, call.Text})
		}
		p.notes.Lock()
		defer p.notes.Unlock()
		p.asked = appendBounded(p.asked, call)
	}
}

func (p *Phone) serveSystemCalls(ctx context.Context) {
	p.notes.Lock()
	calls := p.asked
	p.asked = nil
	p.notes.Unlock()
	for _, call := range calls {
		if call.from != p.app {
			continue
		}
		// No request is at fault if the page has gone meanwhile.
		switch call.Call {
		case "toast":
			p.app.toast, p.app.toastGone = call.Text, time.Now().Add(toastLife)
		case "crash":
			_ = p.stop(ctx)
		case "freeze":
			p.app.frozen = true
		case "permission":
			p.app.permission = call.Text
			if p.Permissions()[call.Text] {
				_ = p.answerPermission(ctx, true)
			}
		}
	}
}

// Permissions holds, by lower-case name, those granted and those refused.
func (p *Phone) Permissions() map[string]bool {
	p.notes.Lock()
	defer p.notes.Unlock()
	return maps.Clone(p.granted)
}

// Grant gives or takes a permission, such as "camera".
func (p *Phone) Grant(permission string, granted bool) {
	p.notes.Lock()
	defer p.notes.Unlock()
	p.granted[permission] = granted
}

// answerPermission closes the prompt and sends the page a "permission" event.
func (p *Phone) answerPermission(ctx context.Context, granted bool) error {
	p.Grant(p.app.permission, granted)
	p.app.permission = ""
	return p.app.page.Evaluate(ctx, fmt.Sprintf("dispatchEvent(new CustomEvent('permission', {detail: %t}))", granted), nil)
}

// Note changes the phone's Stats.
func (p *Phone) Note(change func(*Stats)) {
	p.notes.Lock()
	defer p.notes.Unlock()
	change(&p.stats)
}
