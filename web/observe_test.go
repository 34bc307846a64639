package web

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

func listed(s *screen.Screen) string {
	return strings.ReplaceAll(strings.TrimSpace(regexp.MustCompile(`(?m)^\[\d+\] `).ReplaceAllString(s.List(0), "")), "\n", "; ")
}

const tall = `<div style="height:2000px"></div>`

func TestPagesAreReadAsAUserSeesThem(t *testing.T) {
	cases := []struct{ name, html, want string }{
		{"inline text", `<p><b>2</b> it<i>em</i>s<span> </span><span>left</span></p>`, `text "2 items left"`},
		{"a link in a sentence", `<p>Read the <a href=/t>terms</a>.</p>`, `text "Read the terms."; link "terms"`},
		{"a row of links", `<nav><a href=/a>One</a> | <a href=/b class=active>Two</a></nav>`, `link "One"; link "Two" (selected)`},
		{"text beside blocks", `<div>Before<p>Inside</p>After<br>all</div>`, `text "Before"; text "Inside"; text "After all"`},
		{"labels", `<label>Email <input value=a@b.c></label><input aria-label=Code><input placeholder=Search>`,
			`text "Email"; field "Email" = "a@b.c"; field "Code"; field "Search"`},
		{"labelled by", `<h2 id=h>Age</h2><input aria-labelledby=h disabled>`, `heading "Age"; field "Age" (disabled)`},
		{"buttons", `<button><span>Save</span></button><input type=submit value=Go><button><img alt=Find width=9 height=9></button>`,
			`button "Save"; button "Go"; button "Find"`},
		{"a name for screen readers", `<button style="width:30px;height:30px"><span style="position:absolute;width:1px;height:1px;overflow:hidden">Menu</span></button>`, `button "Menu"`},
		{"drawn text", `<style>button::after{content:"×"}</style><button></button>`, `button "×"`},
		{"clickable with no role", `<div style="cursor:pointer">Card</div><div id=x>Heard</div><div>Plain</div><script>x.addEventListener('click',()=>{})</script>`,
			`text "Card" (tappable); text "Heard" (tappable); text "Plain"`},
		{"states", `<input type=checkbox aria-label=A checked><div role=switch aria-checked=false>B</div><div role=tab aria-selected=true>C</div><fieldset disabled><button>D</button></fieldset>`,
			`checkbox "A" (on); switch "B" (off); tab "C" (selected); button "D" (disabled)`},
		{"select", `<select aria-label=Size><option>S<option selected>M</select>`, `select "Size" = "M"`},
		{"editor", `<div contenteditable aria-label=Note><b>Hi</b> you</div>`, `field "Note" = "Hi you"`},
		{"what is not drawn", `<p>Shown</p><p hidden>a</p><p style="visibility:hidden">b</p><p style="opacity:0">c</p><p style="position:absolute;left:-9999px">d</p>
			<div style="height:0;overflow:hidden"><button>e</button></div><div style="position:fixed;left:100%"><a href=/>f</a></div>
			<div style="opacity:0;pointer-events:none"><button>g</button></div><p>x<span style="visibility:hidden">h</span></p>`, `text "Shown"; text "x"`},
		{"text in its background's colour", `<p style="color:#fff">a</p><div style="background:#123"><p style="color:#132435">b</p><p style="color:#fff">Light <b style="color:transparent">c</b></p></div>
			<p style="background:oklch(0.5 0.1 200);color:oklch(0.5 0.1 200)">d</p><p style="color:#ddd">Faint</p>`, `text "Light"; text "Faint"`},
		{"white text that something sets off", `<style>p{color:#fff;position:relative}#c::before{content:"";position:absolute;inset:0;z-index:-1;background:#000}</style>
			<p style="background:linear-gradient(red,blue)">A</p><p style="text-shadow:0 0 2px #000">B</p><p id=c>C</p>
			<div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div><p>D</p></div>` + tall +
			`<div style="position:relative"><canvas style="position:absolute;pointer-events:none"></canvas><p>E</p></div>`, `text "A"; text "B"; text "C"; text "D"; text "E" (off screen)`},
		{"a dark scheme", `<meta name=color-scheme content=dark><p>Night</p>`, `text "Night"`},
		{"a figure that is cut off", `<style>p{overflow:hidden;white-space:nowrap;font:16px monospace;width:4ch}</style><p style="display:flex;justify-content:end">$15.00</p>
			<p style="width:8ch">Sum <b>12345</b></p><p style="text-overflow:ellipsis">123456</p><p style="height:9px">77</p><p>1234</p>`,
			`text "[cut off]"; text "Sum [cut off]"; text "[cut off]"; text "[cut off]"; text "1234"`},
		{"a figure that is not", `<style>p{white-space:nowrap;font:16px monospace;width:8ch}</style><p style="overflow:auto">Sum 123456</p>
			<p style="overflow:hidden;text-overflow:ellipsis">Flask 500 ml $9</p><p>Sum 654321</p>`, `text "Sum 123456"; text "Flask 500 ml $9"; text "Sum 654321"`},
		{"a collapsed menu's sliver", `<div style="height:4px;overflow:hidden"><a href=/ style="display:block">First</a></div>`, ``},
		{"a drawn tick box", `<div style="position:relative"><input type=checkbox aria-label=Stay style="opacity:0"><ins style="position:absolute;left:0;width:22px;height:22px"></ins></div>`, `checkbox "Stay" (off)`},
		{"a drawn drop-down", `<span role=combobox aria-labelledby=c><span id=c role=textbox>Ohio</span></span>`, `select "Ohio" = "Ohio"`},
		{"closed details", `<details><summary>More</summary>Secret<p>too</p></details>`, `button "More"`},
		{"shadow roots and slots", `<div id=h><b>slotted</b></div><script>h.attachShadow({mode:'open'}).innerHTML='<button>In <slot></slot></button>'</script>`, `button "In slotted"`},
		{"a frame", `<iframe srcdoc="<button>Framed</button>"></iframe>`, `button "Framed"`},
		{"below the fold", tall + `<button>Far</button>`, `button "Far" (off screen)`},
		{"clipped by a scroller", `<div style="height:50px;overflow:auto"><p style="height:90px">Near</p><button>Far</button></div>`, `text "Near"; button "Far" (off screen)`},
		{"escaping a clip", `<div style="height:0;overflow:hidden"><button style="position:fixed;top:9px">Free</button></div>`, `button "Free"`},
		{"an invisible cover", `<button>Pay</button><div style="position:absolute;inset:0 0 auto;height:80px;opacity:0"></div>`, `button "Pay" (covered)`},
		{"text under a clear box", `<p>Read</p><a href=/><p>Touch</p><p>me</p></a><div style="position:absolute;inset:0 0 auto;height:200px"></div>`,
			`text "Read"; link "Touch me" (covered); text "Touch" (covered); text "me" (covered)`},
		{"text under a painted box", `<p>Read</p><div style="position:absolute;inset:0 0 auto;height:80px;background:red"></div><div style="position:absolute;inset:0 0 auto;height:80px"></div>`, `text "Read" (covered)`},
		{"a transparent control", `<input type=checkbox aria-label=Done style="opacity:0">`, `checkbox "Done" (off)`},
		{"a hidden checkbox with a label", `<input type=checkbox id=c hidden><label for=c>Agree</label>`, `checkbox "Agree" (off); text "Agree"`},
		{"under a sticky bar", `<button style="margin-top:680px">Low</button>` + tall + `<div style="position:fixed;inset:auto 0 0;height:60px;background:red"></div>`, `button "Low" (off screen)`},
		{"under a bar for good", `<button style="margin-top:680px">Low</button><div style="position:fixed;inset:auto 0 0;height:60px;background:red"></div>`, `button "Low" (covered)`},
		{"a modal", `<button>Near</button>` + tall + `<button>Far</button><dialog id=d><button>Yes</button></dialog><script>d.showModal()</script>`,
			`button "Near" (covered); button "Far" (covered); dialog "Yes"; button "Yes" (focused)`},
		{"a backdrop", `<p>Near</p>` + tall + `<p>Far</p><div style="position:fixed;inset:0;background:#0008"></div><div class=modal style="position:fixed;top:40%">Sure?</div>`,
			`text "Near" (covered); text "Far" (covered); dialog "Sure?"`},
		{"a backdrop that lets touches through", `<button>Near</button><div class=backdrop style="position:fixed;inset:0;background:#0008;pointer-events:none"></div>`, `button "Near" (covered)`},
		{"a router's previous page", `<style>div{position:absolute;inset:0;overflow:auto;background:#fff}</style><div><p>Old</p><p style="margin-top:2000px">Far</p></div><div><p>New</p></div>`,
			`text "Old" (covered); text "Far" (covered); text "New"`},
		{"under a bar beside the scroller", `<div style="position:absolute;inset:0;overflow:auto"><button style="margin-top:688px">Low</button>` + tall + `</div><div style="position:absolute;inset:auto 0 0;height:60px;background:red"></div>`,
			`button "Low" (off screen)`},
		{"a link with no address", `<p><a class="tab-link tab-link-active">One</a></p><p><a class="button button--disabled">Two</a></p><p><a class="link text-active">Three</a></p><p><a>Four</a></p>`,
			`text "One" (selected, tappable); text "Two" (disabled, tappable); text "Three" (tappable); text "Four"`},
		{"controls that take no touches", `<style>button{pointer-events:none}</style><p><button disabled>Off</button></p><p><button>Dead</button></p>`, `button "Off" (disabled); button "Dead" (covered)`},
		{"an error that a style sheet draws", `<style>p::after{content:attr(data-error);display:none}p.bad::after{display:block}p{min-height:9px}</style><p class=bad data-error="Too short"></p><p data-error="Too long"></p>`, `text "Too short"`},
		{"a popup in the page's flow", `<p>Near</p>` + tall + `<p>Far</p><div id=s style="position:absolute;top:0;left:0;width:100%;height:2200px"></div><div style="position:absolute;top:99px"><div class=ui-popup>Sure?</div></div><script>s.addEventListener('click',()=>{})</script>`,
			`text "Near" (covered); text "Far" (covered); group "s" (tappable); dialog "Sure?"`},
		{"a toast", `<div role=status style="position:fixed;bottom:0;pointer-events:none">Saved</div>`, `toast "Saved"`},
		{"shown by a hover", `<style>button,ul{display:none}p:hover button,div:hover ul{display:block}</style><p>Row<button>Delete</button><button style="display:none">Never</button></p><div>Menu<ul><li><a href=/>Item</a></ul></div>`,
			`text "Row"; button "Delete" (off screen); text "Menu"`},
	}
	pages := site{}
	for i, c := range cases {
		pages[fmt.Sprint("/", i)] = c.html
	}
	address, v := pages.serve(t), openWith(t, PageOptions{})
	for i, c := range cases {
		v.must(screen.Open{URL: fmt.Sprint(address, "/", i)})
		if got := listed(v.look()); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAttributesReachTheScreen(t *testing.T) {
	v := show(t, `<title>Home</title><a id=dom data-testid=help class="nav big" href="/help" title="Get help" aria-label="Help centre">Help</a>
		<input type=email name=mail><select id=s><option>A<option disabled>B</select>`)
	if e := v.find("help"); e.Class != "a.nav.big" || !strings.HasSuffix(e.Link, "/help") || e.Hint != "Get help" || e.Label != "Help centre" {
		t.Errorf("link: %+v", e)
	}
	if options := v.find("s").Children; len(options) != 2 || !options[0].Selected || options[1].Name != "B" || !options[1].Disabled {
		t.Errorf("options: %+v", options)
	}
	if v.find("mail").Input != "email" || v.look().Title != "Home" {
		t.Error("the input's type or the title is missing")
	}
}

func TestIconsKeepTheirNames(t *testing.T) {
	v := show(t, `<style>span,svg,x-icon{display:inline-block;width:20px;height:20px}</style><button><span class="p-icon bi bi-trash"></span></button>
		<button><svg><use href="#icon-pencil"/></svg></button><button><svg data-icon=gear></svg></button><button><x-icon name=cloud-upload></x-icon></button>`)
	for _, class := range []string{"span.p-icon.bi.bi-trash", "svg.icon-pencil", "svg.icon-gear", "x-icon.icon-cloud-upload"} {
		if !slices.ContainsFunc(v.look().Elements, func(e *screen.Element) bool { return e.Class == class }) {
			t.Errorf("no element is a %s", class)
		}
	}
}

func TestAPasswordIsNeverRead(t *testing.T) {
	v := show(t, `<label>Password <input id=p type=password></label>`)
	v.must(screen.Type{Field: v.find("p"), Text: "hunter2"})
	for _, change := range []string{"", "p.type = 'text'"} {
		v.script(change + ";0")
		s := v.look()
		saved, _ := json.Marshal(s)
		if e := named(s, "p"); !e.Secure || !e.Filled || e.Revealed != (change != "") || strings.Contains(string(saved), "hunter2") {
			t.Errorf("after %q: %s", change, saved)
		}
	}
}

func TestTheCoverIsNamed(t *testing.T) {
	v := show(t, `<button>Pay</button><div id=veil style="position:absolute;inset:0 0 auto;height:80px"></div>
		<div id=back hidden style="position:fixed;inset:0"><div role=dialog aria-label=Sure style="margin:200px">Really?</div></div>`)
	if cover := v.find(`button "Pay"`).Cover; cover == nil || cover.ID != "veil" {
		t.Errorf("covered by %v", cover)
	}
	v.script("back.hidden = false")
	if cover := v.find(`button "Pay"`).Cover; cover == nil || cover.Role != screen.RoleDialog {
		t.Errorf("covered by %v", cover)
	}
}

func TestTouchPointsMissWhatIsInTheWay(t *testing.T) {
	v := show(t, `<button id=half style="width:200px" onclick="hit='half'">Half</button><div style="position:absolute;top:0;left:60px;width:300px;height:30px"></div>
		<p id=row style="cursor:pointer;text-align:center" onclick="hit=event.target.id"><button id=inner>Inner</button></p>`)
	for _, id := range []string{"half", "row", "inner"} {
		v.tapOn(id)
		v.expect("hit", id)
	}
}

func TestFramesOfOtherOriginsAreReadAndTouched(t *testing.T) {
	inner := otherSite(site{"/": `<input id=card><button onclick="this.textContent=card.value">Pay</button>` + tall + `<button>Deep</button>`}.serve(t))
	v := show(t, `<div style="height:900px"></div><iframe style="margin-left:90px;border:9px solid" src="`+inner+`"></iframe>
		<div id=veil hidden style="position:fixed;inset:0"></div>`)
	pay := v.find(`button "Pay"`)
	if pay.Reach != screen.OffScreen {
		t.Fatalf("reach %q", pay.Reach)
	}
	v.must(screen.Reveal{Target: pay})
	v.until("the frame", func(s *screen.Screen) bool { return named(s, "card").Reach == screen.Reachable })
	v.must(screen.Type{Field: v.find("card"), Text: "4242"})
	// The browser routes input by the last frame that it drew.
	v.script("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
	v.tapOn(`button "Pay"`)
	v.find(`button "4242"`)
	v.script("veil.hidden = false")
	if deep := v.find(`button "Deep"`); deep.Reach != screen.Covered || v.find("card").Reach != screen.Covered {
		t.Errorf("under a veil:\n%s", v.look())
	}
}

func TestAPageTooDeepSaysSo(t *testing.T) {
	v := show(t, `<body><script>let e=document.body;for(let i=0;i<600;i++)e=e.appendChild(document.createElement('div'));e.append('Deep')</script>`)
	if v.look().Incomplete == "" {
		t.Error("the cut is not reported")
	}
}
