package webdriver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// cloud wants a key, and answers commands as a proxy or a stuck server might.
func cloud(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, key, _ := r.BasicAuth(); key != "k3y" {
			http.Error(w, "<html>Sign in</html>", http.StatusUnauthorized)
			return
		}
		switch strings.TrimPrefix(r.URL.Path, "/wd/hub/session") {
		case "":
			fmt.Fprint(w, `{"value": {"sessionId": "s", "capabilities": {"udid": "one"}}}`)
		case "/s/stuck":
			<-r.Context().Done()
		case "/s/page":
			fmt.Fprint(w, "<html>")
		default:
			http.Error(w, `{"value": {"error": "no such element", "message": "Nothing has the focus"}}`, http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func withKey(server *httptest.Server, key string) string {
	return strings.Replace(server.URL, "//", "//team:"+key+"@", 1) + "/wd/hub/"
}

func TestFailuresAreToldApart(t *testing.T) {
	s, err := Open(t.Context(), withKey(cloud(t), "k3y"), Object{})
	if err != nil || s.Capabilities["udid"] != "one" {
		t.Fatalf("opened %+v, %v", s, err)
	}
	if err := s.Get(t.Context(), "/element/active", nil); Code(err) != NoSuchElement || err.Error() != "Nothing has the focus" {
		t.Errorf("a refusal gave %v", err)
	}
	if err := s.Get(t.Context(), "/page", nil); err == nil || !strings.Contains(err.Error(), "not a WebDriver answer") {
		t.Errorf("a web page gave %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Get(ended, "/stuck", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
	s.Timeout = 50 * time.Millisecond
	if err := s.Get(t.Context(), "/stuck", nil); Code(err) != Unreachable || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("silence gave %v, which must not read as the caller's own timeout", err)
	}
}

func TestErrorsNeverQuoteTheKey(t *testing.T) {
	server := cloud(t)
	_, refused := Open(t.Context(), withKey(server, "wr0ng"), Object{})
	server.Close()
	_, down := Open(t.Context(), withKey(server, "wr0ng"), Object{})
	for _, err := range []error{refused, down} {
		if Code(err) != Unreachable || strings.Contains(err.Error(), "wr0ng") || strings.Contains(err.Error(), "team") {
			t.Errorf("got %v", err)
		}
	}
	if !strings.Contains(refused.Error(), "401") {
		t.Errorf("a wrong key gave %v", refused)
	}
}
