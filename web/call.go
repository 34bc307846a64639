package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/script"
)

var errGone = fmt.Errorf("%w: its target has left the page", screen.ErrNotPerformed)

// callScript runs an entry of the page's script in frame.
func callScript[T any](d *driver, frame playwright.Frame, entry string, request any) (result T, err error) {
	arguments, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	evaluate := func() (any, error) { return frame.Evaluate(script.Call, []any{entry, string(arguments)}) }
	answer, err := evaluate()
	if err == nil && answer == nil {
		// Error pages and some first blank documents run no init script.
		if _, err = frame.Evaluate(d.owner.source); err == nil {
			answer, err = evaluate()
		}
	}
	if err != nil {
		return result, err
	}
	text, _ := answer.(string)
	if len(text) > screen.MaxBytes {
		return result, fmt.Errorf("the page is larger than the limit of %d MB", screen.MaxBytes>>20)
	}
	var reply struct {
		Result  T
		Gone    bool
		Refusal string
	}
	switch err := json.Unmarshal([]byte(text), &reply); {
	case err != nil:
		return result, fmt.Errorf("reading the page: %w", err)
	case reply.Gone:
		return result, errGone
	case reply.Refusal != "":
		return result, errors.New(reply.Refusal)
	}
	return reply.Result, nil
}

// callPage runs an entry of the script in the tab that is in front.
func callPage[T any](ctx context.Context, d *driver, entry string, request any) (T, error) {
	return ask(ctx, d, frozenAfter, func() (T, error) { return callScript[T](d, d.tabs.current().MainFrame(), entry, request) })
}

// handle is an observed element: the frame whose script knows it, and its number there.
type handle struct {
	frame playwright.Frame
	ref   float64
}

func (h handle) element() (playwright.ElementHandle, error) {
	found, err := h.frame.EvaluateHandle(script.Element, h.ref)
	if err != nil {
		if errors.Is(err, playwright.ErrTargetClosed) {
			return nil, err
		}
		return nil, errGone
	}
	return found.AsElement(), nil
}

// frames finds the frames of other origins by the ref of their iframe.
// An Element.Ref is that ref, empty for the page itself, a slash, and the element's own.
type frames struct{ byRef sync.Map }

func (f *frames) inside(iframe handle) (key string, frame playwright.Frame, err error) {
	key = strconv.FormatFloat(iframe.ref, 'f', 0, 64)
	if known, ok := f.byRef.Load(key); ok && !known.(playwright.Frame).IsDetached() {
		return key, known.(playwright.Frame), nil
	}
	element, err := iframe.element()
	if err != nil {
		return "", nil, err
	}
	if frame, err = element.ContentFrame(); err != nil || frame == nil {
		return "", nil, errGone
	}
	f.byRef.Store(key, frame)
	return key, frame, element.Dispose()
}

func (d *driver) handleOf(e *screen.Element) (handle, error) {
	key, own, _ := strings.Cut(e.Ref, "/")
	ref, err := strconv.ParseFloat(own, 64)
	if err != nil {
		return handle{}, errGone
	}
	if key == "" {
		return handle{d.tabs.current().MainFrame(), ref}, nil
	}
	if frame, ok := d.frames.byRef.Load(key); ok && !frame.(playwright.Frame).IsDetached() {
		return handle{frame.(playwright.Frame), ref}, nil
	}
	return handle{}, errGone
}

// doWith is do for a call about an observed element.
func (d *driver) doWith(ctx context.Context, e *screen.Element, call func(handle) error) error {
	h, err := d.handleOf(e)
	if err != nil {
		return err
	}
	return d.do(ctx, func() error { return call(h) })
}
