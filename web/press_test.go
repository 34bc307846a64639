package web

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

func TestAPressLandsOnlyOnItsTarget(t *testing.T) {
	const head = `<style>button, input, p { display: block; width: 200px; height: 50px; margin: 0 }</style><script>got = []</script>`
	const pay = `<button id=pay onclick="got.push('pay')">Pay</button>`
	const advert = `slot.innerHTML = '<button onclick=got.push(1) onpointerdown=got.push(2)>Advert</button>'`
	cases := map[string]struct {
		page, afterRead string
		misses          int
	}{
		"in place":                 {page: pay},
		"drawn again":              {page: `<div id=slot>` + pay + `</div>`, afterRead: "slot.innerHTML += ''"},
		"pushed away":              {page: `<div id=slot></div>` + pay, afterRead: advert, misses: 1},
		"pushed away on approach":  {page: `<div id=slot></div>` + pay + `<script>pay.onpointerover = () => { ` + advert + ` }</script>`, misses: 1},
		"pushed away on blur":      {page: `<input id=mail onblur="slot.innerHTML = '<p>Required'"><div id=slot></div>` + pay, afterRead: "mail.focus()", misses: 1},
		"recycled for another row": {page: `<div><span id=row>Parcel 1</span>` + pay + `</div>`, afterRead: "row.textContent = 'Parcel 2'", misses: 1},
	}
	pages := site{}
	for name, c := range cases {
		pages["/"+name] = head + c.page
	}
	address := pages.serve(t)
	for _, phone := range []bool{false, true} {
		v := openWith(t, PageOptions{Phone: phone})
		for name, c := range cases {
			v.must(screen.Open{URL: address + "/" + name})
			target, misses := v.find("pay"), 0
			v.script(c.afterRead + "; return ''")
			for ; misses <= c.misses; misses++ {
				if err := v.Perform(t.Context(), screen.Tap{At: target.Touch, Target: target}); !errors.Is(err, screen.ErrNotPerformed) {
					break
				}
				target = v.find("pay")
			}
			if got := v.script("return got.join()"); got != "pay" || misses != c.misses {
				t.Errorf("%s, on a phone %v: the page got %q after %d misses", name, phone, got, misses)
			}
		}
	}
}

func TestAnOpaqueMessageCoversThoughItTakesNoTouches(t *testing.T) {
	s := show(t, `<style>div { position: fixed; inset: 0 0 auto; height: 80px; pointer-events: none }</style>
		<button id=under>Pay</button><button id=clear style="display: block; margin-top: 100px">Help</button>
		<div style="background: #333">Saved</div><div style="top: 90px">Draft</div>`).look()
	if under, clear := named(s, "under"), named(s, "clear"); under.Reach != screen.Covered || clear.Reach != screen.Reachable {
		t.Errorf("got\n%s", s.List(0))
	}
}

func TestAPageTellsWhatIsDue(t *testing.T) {
	v := show(t, `<button onclick="timer = setTimeout(() => {}, 50000)">Later</button>`)
	v.until("an idle page", func(s *screen.Screen) bool { return s.IdleFor == time.Minute && s.ReactsIn == 0 })
	v.tapOn(`button "Later"`)
	if s := v.look(); s.ReactsIn == 0 || s.IdleFor > 50*time.Second {
		t.Errorf("with a timer, idle for %s and reacts in %s", s.IdleFor, s.ReactsIn)
	}
	v.script("clearTimeout(timer); new BroadcastChannel('news'); return ''")
	if s := v.look(); s.ReactsIn != 0 || s.IdleFor != 0 {
		t.Errorf("with a channel open, idle for %s and reacts in %s", s.IdleFor, s.ReactsIn)
	}
}

func TestADocumentKeepsItsStatus(t *testing.T) {
	v := openWith(t, PageOptions{URL: site{
		"/":    `<a href="/old" target=_blank>Old</a><iframe src="/missing"></iframe>`,
		"/old": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/gone#top", http.StatusFound) },
	}.serve(t)})
	status := func(want int) {
		t.Helper()
		v.until(http.StatusText(want), func(s *screen.Screen) bool { return s.Document.Status == want })
	}
	status(http.StatusOK)
	v.must(screen.Open{URL: "/old"})
	v.script("history.pushState(null, '', '/elsewhere'); return ''")
	status(http.StatusNotFound)
	v.must(screen.Open{URL: "/"})
	status(http.StatusOK)
	v.tapOn(`link "Old"`)
	status(http.StatusNotFound)
}

func TestATapIsNotSnappedToAButtonBesideIt(t *testing.T) {
	v := openWith(t, PageOptions{Phone: true})
	v.must(screen.Open{URL: site{"/": `<meta name=viewport content="width=device-width"><body style="margin:0">
		<div id=card style="position:absolute;top:90vh;width:100%;height:10vh"><p style="margin:0;line-height:10px;font-size:9px">Mug</p></div>` + tall +
		`<button style="position:fixed;left:0;top:80vh;width:100%;height:10vh" onclick="paid=true">Pay</button><script>paid=false</script>`}.serve(t)})
	mug := v.find(`text "Mug"`)
	if err := v.Perform(t.Context(), screen.Tap{At: mug.Touch, Target: mug}); !errors.Is(err, screen.ErrNotPerformed) {
		t.Errorf("the tap gave %v", err)
	}
	v.expect("String(paid)", "false")
}
