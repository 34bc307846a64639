package server

import (
	"context"
	"net"

	"github.com/coder/websocket"
	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"tapfarm/farm/api"
)

// upgrades declares an answer that is a WebSocket.
func upgrades(operation *huma.Operation) {
	operation.Responses = map[string]*huma.Response{"101": {Description: "A WebSocket of binary messages"}}
}

// socket answers with a WebSocket, as a stream of bytes.
// The stream ends with ctx, and when the server stops.
func (s *server) socket(ctx context.Context, use func(context.Context, net.Conn)) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(request huma.Context) {
		ctx, cancel := s.untilStopping(ctx)
		defer cancel()
		c := humaecho.UnwrapV4(request)
		// localonly has checked the origin, and knows about proxies that change the Host.
		socket, err := websocket.Accept(c.Response(), c.Request(), &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return
		}
		conn := api.Socket(ctx, socket)
		defer conn.Close()
		use(ctx, conn)
	}}
}

func (s *server) tunnelRoute() {
	route(s, endpoint{"open-tunnel", "GET", "/agent/tunnel", api.ScopeAgent, "The WebSocket in which servers open streams to the agent, with yamux"},
		func(ctx context.Context, _ *none) (*huma.StreamResponse, error) {
			return s.socket(ctx, func(ctx context.Context, conn net.Conn) {
				if err := s.Tunnels.Attach(ctx, caller(ctx).ID, conn); err != nil {
					s.Log.Warn("an agent's tunnel failed", "agent", caller(ctx).Name, "error", err)
				}
			}), nil
		}, upgrades)
}
