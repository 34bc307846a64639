package node_test

import (
	"io"
	"net/http"
	"testing"

	"tapfarm/farm/api"
)

func TestASessionOutlastsARestartOfItsServer(t *testing.T) {
	t.Parallel()
	f := startFarm(t, steadyLeases)
	f.hubAgent("lab", "a")
	s := f.session(t.Context(), "", "")
	f.stop()
	f.start()
	eventually(t, "the agent has a tunnel again", func() bool {
		status, _ := webDriver(t.Context(), "", http.MethodGet, s.url+"/source", "")
		return status == http.StatusOK
	})
}

func TestARevokedAgentLosesItsTunnel(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	token := f.pair("lab")
	conn := must(f.client(token.Secret).Tunnel(t.Context()))
	defer conn.Close()
	if err := f.RevokeToken(t.Context(), token.ID); err != nil {
		t.Fatal(err)
	}
	// An open tunnel would send a ping, and only then give up on a silent agent.
	sent, _ := io.ReadAll(conn)
	equal(t, "bytes before the end", len(sent), 0)
	_, err := f.client(token.Secret).Tunnel(t.Context())
	equal(t, "a new tunnel", api.Status(err), http.StatusUnauthorized)
}
