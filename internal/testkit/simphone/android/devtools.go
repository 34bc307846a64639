package android

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tapfarm/devices/adbtransport"
	"tapfarm/internal/testkit/simphone/wire"
)

type object = map[string]any

// devTools is the socket of the app's debuggable WebViews, or nil if it has none.
func (d *Device) devTools(ctx context.Context, socket string) adbtransport.Service {
	var pid int
	d.locked(func() { pid = d.pid })
	places, err := d.DebuggableViews(ctx)
	if err != nil || len(places) == 0 || socket != fmt.Sprint("webview_devtools_remote_", pid) {
		return nil
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /json/list", func(w http.ResponseWriter, _ *http.Request) {
		var pages []object
		for n, box := range places {
			description := fmt.Sprintf(`{"attached":true,"empty":false,"height":%d,"screenX":%d,"screenY":%d,"visible":true,"width":%d}`,
				pixels(box.H), pixels(box.X), pixels(box.Y), pixels(box.W))
			pages = append(pages, object{"id": strconv.Itoa(n), "type": "page", "description": description})
		}
		_ = json.NewEncoder(w).Encode(pages) // the client may have left
	})
	routes.HandleFunc("GET /devtools/page/{id}", d.debugPage)
	return func(ctx context.Context, stream io.ReadWriter) {
		port := wire.OpenPort(routes)
		defer port.Shut()
		conn, err := port.Dial(ctx)
		if err != nil {
			return
		}
		go func() {
			_, _ = io.Copy(conn, stream)
			conn.Close()
		}()
		_, _ = io.Copy(stream, conn)
	}
}

func (d *Device) debugPage(w http.ResponseWriter, r *http.Request) {
	n, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(1 << 20)
	for ctx := r.Context(); ; {
		var call struct {
			ID     int
			Method string
			Params struct{ Expression, Text string }
		}
		if wsjson.Read(ctx, socket, &call) != nil || d.Receive(ctx, "devtools "+call.Method) != nil {
			return
		}
		answer := object{"id": call.ID, "result": object{}}
		switch call.Method {
		case "Runtime.evaluate":
			var value json.RawMessage
			value, err = d.EvaluateIn(ctx, n, call.Params.Expression)
			answer["result"] = object{"result": object{"value": value}}
		case "Input.insertText":
			err = d.InsertText(ctx, call.Params.Text)
		default:
			d.Unknown("devtools " + call.Method)
			err = fmt.Errorf("'%s' wasn't found", call.Method)
		}
		if err != nil {
			answer = object{"id": call.ID, "error": object{"message": err.Error()}}
		}
		if wsjson.Write(ctx, socket, answer) != nil {
			return
		}
	}
}
