package planted

import (
	"crypto/rand"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
)

// Clinic is rendered on the server: plain forms, redirects and a session cookie.
var Clinic = App{"clinic", "register and book an appointment", clinicBugs, serveClinic}

var clinicBugs = []Bug{
	{Kind: "covered", Mention: "Send question"},
	{Kind: "server-error", Mention: "/doctors"},
	{Kind: "stack-trace", Mention: "Traceback"},
	{Kind: "markup", Mention: "Full name"},
	{Kind: "double-submit", Mention: "Book appointment"},
	{Kind: "broken-link", Mention: "/prices"},
	{Kind: "dead-control", Mention: "Show opening hours"},
	{Kind: "console-error", Mention: "initMap"},
	{Kind: "dead-end", Mention: "Privacy"},
	{Kind: "unlabelled", Mention: "link"},
}

type patient struct {
	Name, Problem, Ticket string
	Visits                []string
}

var clinicUser = regexp.MustCompile(`^[a-z0-9_]{3,20}$`)

type clinic struct {
	has      func(kind string) bool
	pages    *template.Template
	mu       sync.Mutex
	patients map[string]*patient
}

func serveClinic(keep func(Bug) bool) (_ http.Handler, err error) {
	c := &clinic{has: switches(clinicBugs, keep), patients: map[string]*patient{}}
	c.pages, err = template.New("").Funcs(template.FuncMap{"bug": c.has}).ParseFS(pages, "clinic.html")
	return c, err
}

func (c *clinic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cookie, err := r.Cookie("patient")
	if err != nil || c.patients[cookie.Value] == nil {
		cookie = &http.Cookie{Name: "patient", Value: rand.Text(), Path: "/"}
		c.patients[cookie.Value] = &patient{Ticket: rand.Text()}
		http.SetCookie(w, cookie)
	}
	p := c.patients[cookie.Value]
	page, status := c.answer(r, p)
	if status == http.StatusSeeOther {
		http.Redirect(w, r, page, status)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = c.pages.ExecuteTemplate(w, page, map[string]any{"Patient": p, "Query": r.FormValue("q")})
	p.Problem = ""
}

func (c *clinic) answer(r *http.Request, p *patient) (page string, status int) {
	path := strings.TrimPrefix(r.URL.Path, "/")
	doctor, _ := strconv.Atoi(strings.TrimPrefix(path, "doctors/"))
	switch {
	case r.Method == http.MethodPost:
		return c.receive(r, p)
	case path == "":
		return "home", http.StatusOK
	case path == "doctors" && strings.Contains(r.FormValue("q"), "'") && c.has("server-error"):
		return "trace", http.StatusInternalServerError
	case doctor == 1 || doctor == 2:
		return "doctor", http.StatusOK
	case (path == "book" || path == "visits") && p.Name == "":
		return "/register", http.StatusSeeOther
	case slices.Contains([]string{"doctors", "register", "book", "visits", "contact", "asked", "privacy"}, path), path == "prices" && !c.has("broken-link"):
		return path, http.StatusOK
	}
	return "missing", http.StatusNotFound
}

func (c *clinic) receive(r *http.Request, p *patient) (page string, status int) {
	switch name := strings.TrimSpace(r.FormValue("name")); {
	case r.URL.Path == "/contact":
		return "/asked", http.StatusSeeOther
	case r.URL.Path == "/book":
		if r.FormValue("ticket") == p.Ticket || c.has("double-submit") {
			p.Visits, p.Ticket = append(p.Visits, r.FormValue("reason")), rand.Text()
		}
		return "/visits", http.StatusSeeOther
	case !clinicUser.MatchString(r.FormValue("user")):
		p.Problem = "Choose 3 to 20 small letters or digits for your username."
	case name == "" || len(name) > 200:
		p.Problem = "Tell us your name."
	case r.FormValue("password") != r.FormValue("again"):
		p.Problem = "The passwords differ."
	default:
		if p.Name = html.EscapeString(name); c.has("markup") {
			p.Name = name
		}
		return "/book", http.StatusSeeOther
	}
	return "register", http.StatusUnprocessableEntity
}
