package httpstep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/project"
)

func TestCheck(t *testing.T) {
	forbidden := errors.New("forbidden")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); r.Method + " " + r.URL.Path {
		case "POST /v1/orders":
			fmt.Fprintf(w, `{"id": 9007199254740993, "sent": %s, "tags": ["a"]}`, body)
		case "GET /v1/away":
			http.Redirect(w, r, "/production", http.StatusFound)
		case "GET /production":
			t.Error("a forbidden redirect was followed")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	client := Client{Base: server.URL + "/v1/", Timeout: time.Minute, Allow: func(url string) error {
		if strings.HasSuffix(url, "/production") {
			return forbidden
		}
		return nil
	}}
	order := func(fields map[string]any) project.Request {
		return project.Request{
			URL: "/orders", JSON: map[string]any{"note": `say "hi"`},
			Expect: project.Expectation{Fields: fields}, Capture: map[string]string{"ID": "id"},
		}
	}
	captured, err := client.Check(t.Context(), order(map[string]any{"sent.note": `say "hi"`, "tags[0]": "a", "tags.length": json.Number("1.0")}))
	if err != nil || captured["ID"] != "9007199254740993" {
		t.Errorf("captured %v, %v", captured, err)
	}
	for want, request := range map[string]project.Request{
		"id is 9007199254740993, not 9007199254740992": order(map[string]any{"id": json.Number("9007199254740992")}),
		"The reply has no tags.1":                      order(map[string]any{"tags.1": "b"}),
		"The status is 404 Not Found, not 2xx":         {URL: "missing"},
	} {
		if _, err := client.Check(t.Context(), request); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := client.Check(t.Context(), project.Request{URL: "away"}); !errors.Is(err, forbidden) {
		t.Errorf("redirect: %v", err)
	}
}
