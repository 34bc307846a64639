package shop

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func send(handler http.Handler, method, path, body string) (int, string) {
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(body)))
	return reply.Code, reply.Body.String()
}

func TestTheCatalogueHas200DistinctProducts(t *testing.T) {
	_, body := send(Handler(), "GET", "/api/products", "")
	var products []product
	if err := json.Unmarshal([]byte(body), &products); err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, p := range products {
		names[p.Name] = true
	}
	if len(products) != 200 || len(names) != 200 {
		t.Errorf("%d products with %d names", len(products), len(names))
	}
}

func TestTheAPI(t *testing.T) {
	const address = `"name":"A","address":"B","city":"C","postcode":"D"`
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", "/api/products?q=+COBALT+mug", "", 200, `"cents":1200`},
		{"GET", "/api/products?q=piano", "", 200, `[]`},
		{"GET", "/api/products/201", "", 404, "do not sell"},
		{"POST", "/api/login", `{"email":"ada@example.com","password":"correct-horse"}`, 200, `"Ada"`},
		{"POST", "/api/login", `{"email":"ada@example.com"}`, 401, "Wrong"},
		{"POST", "/api/login", `{`, 400, "could not be read"},
		{"POST", "/api/accounts", `{"name":"Bo","email":"bo","password":"12345678"}`, 400, "valid email"},
		{"POST", "/api/orders", `{` + address + `,"delivery":"express","items":[{"id":2,"quantity":2}]}`, 201, `"cents":3300`},
		{"POST", "/api/orders", `{` + address + `,"items":[{"id":0,"quantity":1}]}`, 400, "cannot be ordered"},
	} {
		if status, body := send(Handler(), c.method, c.path, c.body); status != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s %s %s: %d %s", c.method, c.path, c.body, status, body)
		}
	}
}

func TestEditsReachThePageAndTheCatalogue(t *testing.T) {
	handler, err := Altered(Edit{">Sign in<", ">Log in<"}, Edit{`"Mug"`, `"Cup"`})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/": ">Log in<", "/api/products/2": "Cobalt Cup"} {
		if _, body := send(handler, "GET", path, ""); !strings.Contains(body, want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
	if _, err := Altered(Edit{"no such text", ""}); err == nil {
		t.Error("an edit that matches nothing was accepted")
	}
}
