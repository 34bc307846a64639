package ios

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
)

const (
	agentAppVariable  = "TAPFARM_WDA_APP"
	agentTeamVariable = "TAPFARM_WDA_TEAM"
	agentPortVariable = "TAPFARM_WDA_PORT"
	maxAgentAnswer    = 32 << 20 // a screenshot, in base64
)

func (p *Platform) agentPort() uint16 {
	if port, err := strconv.ParseUint(p.host.Getenv(agentPortVariable), 10, 16); err == nil {
		return uint16(port)
	}
	return 8100
}

// agent is the way to connect to one WebDriverAgent.
type agent func(context.Context) (net.Conn, error)

func agentAt(address string) agent {
	return func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", address) }
}

// call makes a request that needs no session, and reads the answer's value.
func (a agent) call(ctx context.Context, method, path string, value any) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var body io.Reader
	if method == http.MethodPost {
		body = strings.NewReader("{}")
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, body)
	if err != nil {
		return err
	}
	transport := http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return a(ctx) }}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("WebDriverAgent answered %s to %s", response.Status, path)
	}
	return json.NewDecoder(io.LimitReader(response.Body, maxAgentAnswer)).Decode(&struct{ Value any }{value})
}

func (a agent) running(ctx context.Context) bool {
	return a.call(ctx, http.MethodGet, "/status", nil) == nil
}

// unlock wakes the phone. An agent that is not running cannot tell whether it is locked, which is no fault.
func (a agent) unlock(ctx context.Context) error {
	locked := false
	if a.call(ctx, http.MethodGet, "/wda/locked", &locked) == nil && locked && a.call(ctx, http.MethodPost, "/wda/unlock", nil) != nil {
		return fault.Environment("it is locked with a passcode").Remedy("Unlock it, and set Auto-Lock to Never.")
	}
	return ctx.Err()
}
