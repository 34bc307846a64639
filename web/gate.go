package web

import (
	"maps"
	"net"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"
)

// gate holds a Chromium's requests for documents, and any that may be for production, until they
// are vetted. It sits on the browser, as only there are redirects, workers and a pop-up's first request seen.
type gate struct {
	// entering orders the changes to what is held.
	entering sync.Mutex
	session  playwright.CDPSession
	patterns []string

	mu      sync.Mutex
	guarded map[*driver]bool
}

func (g *gate) enter(d *driver) (err error) {
	if d.guard.contextID, err = contextID(d); err != nil {
		return err
	}
	g.entering.Lock()
	defer g.entering.Unlock()
	if g.session == nil {
		if g.session, err = d.owner.browser.NewBrowserCDPSession(); err != nil {
			return err
		}
		g.session.On("Fetch.requestPaused", func(event map[string]any) { go g.vet(event) })
	}
	g.mu.Lock()
	if g.guarded == nil {
		g.guarded = map[*driver]bool{}
	}
	g.guarded[d] = true
	g.mu.Unlock()

	patterns := patternsOf(g.drivers())
	if g.patterns != nil && slices.Equal(patterns, g.patterns) {
		return nil
	}
	held := []any{map[string]any{"resourceType": "Document"}}
	for _, pattern := range patterns {
		held = append(held, map[string]any{"urlPattern": pattern})
	}
	if _, err = g.session.Send("Fetch.enable", map[string]any{"patterns": held}); err == nil {
		g.patterns = patterns
	}
	return err
}

func contextID(d *driver) (any, error) {
	session, err := d.emulation.devtools(d, d.tabs.current())
	if err != nil {
		return nil, err
	}
	own, err := session.Send("Target.getTargetInfo", nil)
	return dig(own, "targetInfo", "browserContextId"), err
}

// patternsOf match every address of production as Chromium spells it, and few others. It is never nil.
func patternsOf(drivers []*driver) []string {
	patterns := []string{}
	for _, d := range drivers {
		for _, origin := range d.options.Production.Origins {
			switch host, port, _ := net.SplitHostPort(origin); {
			case port != "":
				patterns = append(patterns, "*:"+port+"/*")
			case host == "localhost" || net.ParseIP(host) != nil:
				patterns = append(patterns, "*") // these have too many spellings
			default:
				patterns = append(patterns, "*"+host+"*")
			}
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (g *gate) leave(d *driver) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.guarded, d)
}

func (g *gate) drivers() []*driver {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Keys(g.guarded))
}

func (g *gate) vet(event map[string]any) {
	address, _ := dig(event, "request", "url").(string)
	method, _ := dig(event, "request", "method").(string)
	kind, _ := event["resourceType"].(string)
	verdict, reply := "Fetch.continueRequest", map[string]any{"requestId": event["requestId"]}
	guarded := g.drivers()
	for _, d := range guarded {
		if d.options.Production.refuses(address) == nil && (kind != "Document" || d.options.Allow(address) == nil) {
			continue
		}
		from := g.source(d, event["frameId"])
		if from == otherContext {
			continue
		}
		d.allows(address, from == ownTab && kind == "Document")
		if from != unknown || len(guarded) == 1 {
			d.noteRequest(kind, method, address)
		}
		// Unlike other reasons, this one leaves the page where it was.
		verdict, reply["errorReason"] = "Fetch.failRequest", "Aborted"
	}
	_, _ = g.session.Send(verdict, reply) // it fails only when the request is gone already
}

// source is where a request comes from, to one driver.
type source int

const (
	// A frame in its parent's process does not say whose it is. In any doubt the request is stopped.
	unknown source = iota
	otherContext
	ownTab
	ownFrameOrWorker
)

func (g *gate) source(d *driver, frameID any) source {
	target, err := g.session.Send("Target.getTargetInfo", map[string]any{"targetId": frameID})
	if err != nil || frameID == nil {
		return unknown
	}
	switch {
	case dig(target, "targetInfo", "browserContextId") != d.guard.contextID:
		return otherContext
	case dig(target, "targetInfo", "type") == "page":
		return ownTab
	}
	return ownFrameOrWorker
}

// dig follows keys through decoded JSON, and gives nil where one is missing.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}
