package dashboard

import (
	"net/http"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/internal/ops"
	"tapfarm/planner/screen"
)

const (
	maxInputBytes = 16 << 10
	// logLines is how much of the log's end a page shows.
	logLines       = 500
	longestSwipeMs = 2000
)

// An input is something that a person did to the picture of a phone. Places are in the screen's own coordinates.
type input struct {
	Kind     string
	From, To screen.Point
	Ms       int
	Text     string
}

func (in input) action() (screen.Action, error) {
	if len(in.Text) > maxInputBytes {
		return nil, fault.Refused("a text may have %d KB", maxInputBytes>>10)
	}
	switch in.Kind {
	case "tap":
		return screen.Tap{At: in.From}, nil
	case "hold":
		return screen.LongPress{At: in.From}, nil
	case "drag":
		return screen.Drag{From: in.From, To: in.To}, nil
	case "swipe":
		took := time.Duration(min(max(in.Ms, 0), longestSwipeMs)) * time.Millisecond
		return screen.Swipe{Along: &screen.Stroke{From: in.From, To: in.To, For: took}}, nil
	case "type":
		return screen.Type{Text: in.Text}, nil
	case "key":
		return screen.Press{Key: in.Text}, nil
	case "rotate":
		return screen.Rotate{Landscape: in.Text == "landscape"}, nil
	case "link":
		return screen.Open{URL: in.Text}, nil
	}
	return nil, fault.Refused("an input is a tap, hold, drag, swipe, type, key, rotate or link")
}

func sendInput(c call, session *ops.Session) (any, error) {
	in, err := bodyOf[input](c.Request)
	if err != nil {
		return nil, err
	}
	action, err := in.action()
	if err != nil {
		return nil, err
	}
	return nil, session.Perform(c.Context(), action)
}

// installApp also opens the app, unless it has no icon to start from.
func installApp(c call, session *ops.Session) (any, error) {
	id, err := session.Install(c.Context(), c.query("name"), c.Body)
	if err != nil {
		return nil, err
	}
	return map[string]any{"id": id, "opened": session.Perform(c.Context(), screen.Launch{App: id}) == nil}, nil
}

func rebootPhone(c call, session *ops.Session) (any, error) { return nil, session.Reboot(c.Context()) }

func readLog(c call, session *ops.Session) (any, error) {
	entries, err := session.Logs(c.Context())
	return append([]screen.LogEntry{}, entries[max(0, len(entries)-logLines):]...), err
}

func takeScreenshot(c call, session *ops.Session) (any, error) {
	png, err := session.Screenshot(c.Context())
	return pngOf(png), err
}

func pngOf(png []byte) download {
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(png)
	}
}

func watchVideo(feeds *mjpeg.Feeds) func(call, *ops.Session) (any, error) {
	return func(c call, session *ops.Session) (any, error) {
		return download(func(w http.ResponseWriter) {
			if err := feeds.Serve(c.Context(), w, session.ID, session.Video, session.Exposed); err != nil {
				reply(w, c.Secrets.Masker(), nil, err)
			}
		}), nil
	}
}
