package shop

import (
	"encoding/json"
	"net/http"
	"net/mail"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxRequestBytes = 64 << 10
	maxTextLength   = 80
	maxQuantity     = 99
	expressCents    = 900
)

type api struct{ products []product }

// problem is the body of every refusal.
type problem struct {
	Error string `json:"error"`
}

type account struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

type credentials struct{ Name, Email, Password string }

type order struct {
	Name, Address, City, Postcode, Delivery string
	Items                                   []struct{ ID, Quantity int }
}

func (a api) mount(mux *http.ServeMux) {
	mux.Handle("GET /api/products", answer(a.list))
	mux.Handle("GET /api/products/{id}", answer(a.one))
	mux.Handle("POST /api/login", accept(login))
	mux.Handle("POST /api/accounts", accept(register))
	mux.Handle("POST /api/orders", accept(a.place))
}

type answer func(*http.Request) (status int, body any)

func (reply answer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	status, body := reply(r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func accept[Request any](reply func(Request) (int, any)) answer {
	return func(r *http.Request) (int, any) {
		var request Request
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			return refuse("That request could not be read.")
		}
		return reply(request)
	}
}

func refuse(why string) (int, any) { return http.StatusBadRequest, problem{why} }

func (a api) list(r *http.Request) (int, any) {
	query, found := strings.ToLower(strings.TrimSpace(r.FormValue("q"))), []product{}
	for _, p := range a.products {
		if strings.Contains(strings.ToLower(p.Name), query) {
			found = append(found, p)
		}
	}
	return http.StatusOK, found
}

func (a api) one(r *http.Request) (int, any) {
	if id, _ := strconv.Atoi(r.PathValue("id")); id >= 1 && id <= len(a.products) {
		return http.StatusOK, a.products[id-1]
	}
	return http.StatusNotFound, problem{"We do not sell that."}
}

func login(c credentials) (int, any) {
	if !strings.EqualFold(strings.TrimSpace(c.Email), "ada@example.com") || c.Password != "correct-horse" {
		return http.StatusUnauthorized, problem{"Wrong email or password."}
	}
	return http.StatusOK, account{Name: "Ada", Email: "ada@example.com"}
}

func filled(text string) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxTextLength
}

func register(c credentials) (int, any) {
	_, badAddress := mail.ParseAddress(c.Email)
	switch {
	case !filled(c.Name):
		return refuse("Enter your name.")
	case badAddress != nil || !filled(c.Email):
		return refuse("Enter a valid email address.")
	case len(c.Password) < 8:
		return refuse("Choose a password of at least 8 characters.")
	}
	return http.StatusCreated, account{Name: c.Name, Email: c.Email}
}

func (a api) place(o order) (int, any) {
	for _, field := range [][2]string{{"name", o.Name}, {"address", o.Address}, {"city", o.City}, {"postcode", o.Postcode}} {
		if !filled(field[1]) {
			return refuse("Enter your " + field[0] + ".")
		}
	}
	if len(o.Items) == 0 {
		return refuse("Your cart is empty.")
	}
	cents := 0
	for _, item := range o.Items {
		if item.ID < 1 || item.ID > len(a.products) || item.Quantity < 1 || item.Quantity > maxQuantity {
			return refuse("Something in your cart cannot be ordered.")
		}
		cents += a.products[item.ID-1].Cents * item.Quantity
	}
	if o.Delivery == "express" {
		cents += expressCents
	}
	return http.StatusCreated, map[string]int{"number": 1000 + o.Items[0].ID, "cents": cents}
}
