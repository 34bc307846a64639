package planted

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"

	"tapfarm/examples/shop"
)

func edit(old, replacement string) []shop.Edit { return []shop.Edit{{Old: old, New: replacement}} }

func after(old, addition string) []shop.Edit { return edit(old, old+addition) }

func onTap(id, code string) shop.Edit {
	return shop.Edit{Old: "</body>", New: `<script>addEventListener('click', e => { if (e.target.id === '` + id + `') { ` + code + ` } })</script></body>`}
}

const settingsEnd = `<a id="to-login" class="setting" href="#/login">Sign in</a>`

// Shop is the example shop. Its bugs are each of another kind.
var Shop = App{"shop", "create an account and buy a tent", shopBugs, serveShop}

var shopBugs = []Bug{
	{"covered", "Add to cart", true, edit(`<button id="add-to-cart" class="primary">Add to cart</button>`,
		`<div style="position:relative"><button id="add-to-cart" class="primary">Add to cart</button><div id="promo" onclick="" style="position:absolute;inset:0"></div></div>`)},
	{"crash", "Clean cache", true, append(after(settingsEnd, `<button id="tidy" class="setting">Clean cache</button>`),
		onTap("tidy", `if (window.simphone) simphone.crash('java.lang.IllegalStateException: cache is closed'); else for (;;);`))},
	{"server-error", "/api/products/", false, nil},
	{"markup", "Name", true, edit(`find('#greeting').textContent`, `find('#greeting').innerHTML`)},
	{"double-submit", "/api/", false, edit(`button.disabled = error.hidden = true;`, `error.hidden = true;`)},
	{"dead-control", "Help", true, after(settingsEnd, `<button class="setting">Help</button>`)},
	{"console-error", "palette", false, edit(`state.settings[id] = control.checked;`, `state.settings[id] = control.checked; if (id === 'dark-mode') state.theme.palette.swap();`)},
	{"broken-link", "/terms.html", false, after(`<a id="guest" class="plain" href="#/products">Browse as guest</a>`, `<a class="plain" href="terms.html">Terms</a>`)},
	{"stack-trace", "Accounts.java", true, nil},
	{"dead-end", "Our story", true, append(after(settingsEnd, `<a class="setting" href="#/story">Our story</a>`),
		shop.Edit{Old: `<template id="missing-view">`, New: `<template id="story-view"><h2>Our story</h2><p>It began with a tent.</p></template><template id="missing-view">`},
		shop.Edit{Old: `{ login, signup,`, New: `{ story: () => show('story', {}), login, signup,`})},
	{"silent-offline", "Sign", false, edit(`error.textContent = `, `if (!navigator.onLine) return void (button.disabled = false); error.textContent = `)},
	{"raw-value", "undefined", true, edit(`state.order.number`, `state.order.id`)},
	{"unlabelled", "back", true, edit(` aria-label="Back"`, ``)},
	{"tiny", `"?"`, true, after(`<p id="empty" class="notice">Your cart is empty</p>`,
		`<button aria-label="Shipping rates" onclick="this.nextSibling.hidden ^= 1" style="min-width:0;min-height:0;width:14px;height:14px;padding:0;font-size:10px">?</button><p hidden>Shipping is free.</p>`)},
	{"clipped-text", "Gear for", false, edit(`<p class="quiet">Gear for`, `<p class="quiet" style="width:120px;margin:auto;overflow:hidden;white-space:nowrap">Gear for`)},
	{"jargon", "webhook", true, edit(`>Notifications<`, `>Webhook notifications<`)},
}

const trace = `java.sql.DataTruncation: name\n\tat shop.Accounts.insert(Accounts.java:88)\n\tat shop.Api.register(Api.java:41)`

var oneProduct = regexp.MustCompile(`^/api/products/.`)

func serveShop(keep func(Bug) bool) (http.Handler, error) {
	var edits []shop.Edit
	has := map[string]bool{}
	for _, bug := range shopBugs {
		if has[bug.Kind] = keep(bug); has[bug.Kind] {
			edits = append(edits, bug.edits...)
		}
	}
	sound, err := shop.Altered(edits...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		long := r.ContentLength > 1000
		reply := httptest.NewRecorder()
		sound.ServeHTTP(reply, r)
		var body io.Reader = reply.Body
		switch {
		case has["server-error"] && reply.Code == http.StatusNotFound && oneProduct.MatchString(r.URL.Path):
			reply.Code, body = http.StatusInternalServerError, strings.NewReader("{}")
		case has["stack-trace"] && r.URL.Path == "/api/accounts" && long:
			body = strings.NewReader(`{"error": "` + trace + `"}`)
		}
		w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(reply.Code)
		_, _ = io.Copy(w, body)
	}), err
}
