package wire

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
)

// Alert is the words and buttons of the topmost dialog.
func (s *Server) Alert(ctx context.Context) (text string, buttons []*handset.View, err error) {
	scene, err := s.phone.Scene(ctx)
	if err != nil {
		return "", nil, err
	}
	if scene.Alert() == nil {
		return "", nil, NotFound("no such alert", "An attempt was made to operate on a modal dialog when one was not open")
	}
	var lines []string
	for view := range scene.Alert().All() {
		if view.Kind == "button" {
			buttons = append(buttons, view)
		} else if view.Text != "" {
			lines = append(lines, view.Text)
		}
	}
	return strings.Join(lines, "\n"), buttons, nil
}

// MountScreen adds the commands on the screen as a whole. A dialog is accepted by its first button, or by its last.
func (s *Server) MountScreen(lastAccepts bool) {
	s.Route("GET /orientation", func(ctx context.Context, _ *Request) (any, error) {
		if s.phone.State(ctx).Landscape {
			return "LANDSCAPE", nil
		}
		return "PORTRAIT", nil
	})
	s.Route("POST /orientation", func(ctx context.Context, r *Request) (any, error) {
		return nil, s.phone.Rotate(ctx, strings.EqualFold(r.Body.Orientation, "landscape"))
	})
	s.Route("GET /alert/text", func(ctx context.Context, _ *Request) (any, error) {
		text, _, err := s.Alert(ctx)
		return text, err
	})
	answer := func(last bool) Handler {
		return func(ctx context.Context, r *Request) (any, error) {
			_, buttons, err := s.Alert(ctx)
			if err != nil {
				return nil, err
			}
			if name := r.Body.Name + r.Body.ButtonLabel; name != "" {
				buttons = slices.DeleteFunc(buttons, func(button *handset.View) bool { return button.Text != name })
			}
			if len(buttons) == 0 {
				return nil, Invalid("invalid element state", "The expected button cannot be detected on the alert")
			}
			if last {
				slices.Reverse(buttons)
			}
			return nil, s.phone.Touch(ctx, handset.Tap(buttons[0].Shown.Centre()))
		}
	}
	s.Route("POST /alert/accept", answer(lastAccepts))
	s.Route("POST /alert/dismiss", answer(!lastAccepts))
}

// ReadClipboard is a Handler.
func (s *Server) ReadClipboard(ctx context.Context, _ *Request) (any, error) {
	return []byte(s.phone.State(ctx).Clipboard), nil
}

// WriteClipboard is a Handler.
func (s *Server) WriteClipboard(_ context.Context, r *Request) (any, error) {
	text, err := base64.StdEncoding.DecodeString(r.Body.Content)
	if err != nil {
		return nil, Invalid("invalid argument", err.Error())
	}
	s.phone.SetClipboard(string(text))
	return nil, nil
}
