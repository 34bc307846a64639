package localonly

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGuard(t *testing.T) {
	type headers = map[string]string
	for _, c := range []struct {
		name, method, host string
		headers            headers
		want               int
	}{
		{"curl", "POST", "127.0.0.1:7070", nil, 200},
		{"localhost", "GET", "LocalHost:7070", nil, 200},
		{"IPv6", "GET", "[::1]:7070", nil, 200},
		{"IPv6 without a port", "GET", "[::1]", nil, 200},
		{"own page", "POST", "localhost:7070", headers{"Origin": "http://localhost:7070", "Sec-Fetch-Site": "same-origin"}, 200},
		{"link from another site", "GET", "localhost:7070", headers{"Sec-Fetch-Site": "cross-site"}, 200},
		{"another host", "GET", "other.example", nil, 403},
		{"host that starts like ours", "GET", "127.0.0.1.other.example:7070", nil, 403},
		{"no host", "GET", "", nil, 403},
		{"all addresses", "GET", "0.0.0.0:7070", nil, 403},
		{"other origin", "POST", "localhost:7070", headers{"Origin": "https://other.example"}, 403},
		{"other port", "DELETE", "localhost:7070", headers{"Origin": "http://localhost:3000"}, 403},
		{"sandboxed page", "POST", "localhost:7070", headers{"Origin": "null"}, 403},
		{"cross-site form", "POST", "localhost:7070", headers{"Sec-Fetch-Site": "cross-site"}, 403},
		{"cross-site WebSocket", "GET", "localhost:7070", headers{"Upgrade": "websocket", "Origin": "https://other.example"}, 403},
	} {
		request := httptest.NewRequest(c.method, "/any/path", nil)
		request.Host = c.host
		for name, value := range c.headers {
			request.Header.Set(name, value)
		}
		reply := httptest.NewRecorder()
		Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(reply, request)
		if reply.Code != c.want {
			t.Errorf("%s: status %d, want %d", c.name, reply.Code, c.want)
		}
	}
}
