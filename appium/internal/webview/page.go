// Package webview reads an Android WebView over the DevTools protocol, for when
// accessibility lists nothing of it. It needs a debuggable WebView, but no ChromeDriver.
package webview

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tapfarm/planner/screen"
)

//go:embed page.js
var script string

// Dial connects to the DevTools socket of the app's WebViews.
type Dial func(context.Context) (net.Conn, error)

// Page is a connection to the page that one WebView shows.
type Page struct {
	socket *websocket.Conn
	place  place
	lastID int
}

// place is how a WebView describes itself, in the display's pixels.
type place struct {
	Attached, Visible               bool
	ScreenX, ScreenY, Width, Height int
}

func (p place) area() screen.Rect {
	return screen.Rect{Left: p.ScreenX, Top: p.ScreenY, Right: p.ScreenX + p.Width, Bottom: p.ScreenY + p.Height}
}

// Open connects to the page that is shown at a point of the display. The caller must Close it.
func Open(ctx context.Context, dial Dial, at screen.Point) (*Page, error) {
	client := &http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		// The transport's own context has no deadline.
		DialContext: func(context.Context, string, string) (net.Conn, error) { return dial(ctx) },
	}}
	id, place, err := find(ctx, client, at)
	if err != nil {
		return nil, err
	}
	socket, _, err := websocket.Dial(ctx, "ws://localhost/devtools/page/"+url.PathEscape(id), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the socket owns it
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(screen.MaxBytes)
	return &Page{socket: socket, place: place}, nil
}

func find(ctx context.Context, client *http.Client, at screen.Point) (id string, found place, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/json/list", nil)
	if err != nil {
		return "", found, err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", found, err
	}
	defer response.Body.Close()
	var targets []struct{ ID, Description string }
	if err := json.NewDecoder(io.LimitReader(response.Body, screen.MaxBytes)).Decode(&targets); err != nil {
		return "", found, err
	}
	for _, target := range targets {
		var p place // workers have no description
		if json.Unmarshal([]byte(target.Description), &p) != nil || !p.Attached || !p.Visible || !p.area().Contains(at) {
			continue
		}
		if id != "" {
			return "", found, errors.New("two pages lie over each other there")
		}
		id, found = target.ID, p
	}
	if id == "" {
		err = errors.New("no page is shown there")
	}
	return id, found, err
}

// Close ends the connection, and leaves the page as it is.
func (p *Page) Close() { _ = p.socket.CloseNow() }

// Source is what the page shows, as a node of Android's page source whose class is Class.
func (p *Page) Source(ctx context.Context) (string, error) {
	var root view
	if err := p.run(ctx, &root, "read"); err != nil {
		return "", err
	}
	return root.source()
}

// Mark picks the field at a point of the display, before a keyboard can move it.
func (p *Page) Mark(ctx context.Context, at screen.Point) error {
	return p.run(ctx, nil, "mark", at.X, at.Y)
}

// Select selects the marked field's text, and reports whether that field has the focus.
func (p *Page) Select(ctx context.Context) (focused bool, err error) {
	err = p.run(ctx, &focused, "select")
	return focused, err
}

// Insert replaces the selection, as an input method does.
func (p *Page) Insert(ctx context.Context, text string) error {
	if text == "" {
		return p.run(ctx, nil, "erase")
	}
	return p.call(ctx, "Input.insertText", map[string]any{"text": text}, nil)
}

// run calls a function of page.js.
func (p *Page) run(ctx context.Context, result any, function string, args ...int) error {
	list, err := json.Marshal(append([]int{}, args...))
	if err != nil {
		return err
	}
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	source := strings.TrimRight(script, ";\r\n") // the formatter ends the expression with a semicolon
	expression := fmt.Sprintf("(%s)(%d, %d, %d).%s(...%s)", source, p.place.ScreenX, p.place.ScreenY, p.place.Width, function, list)
	switch err := p.call(ctx, "Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true}, &answer); {
	case err != nil:
		return err
	case answer.ExceptionDetails != nil:
		return errors.New(answer.ExceptionDetails.Exception.Description)
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Result.Value, result)
}

func (p *Page) call(ctx context.Context, method string, params map[string]any, result any) error {
	p.lastID++
	if err := wsjson.Write(ctx, p.socket, map[string]any{"id": p.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var answer struct {
			ID     int
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err := wsjson.Read(ctx, p.socket, &answer); {
		case err != nil:
			return err
		case answer.ID != p.lastID: // an event
		case answer.Error != nil:
			return fmt.Errorf("%s: %s", method, answer.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(answer.Result, result)
		}
	}
}
