package explore

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/testkit/planted"
)

// The long form sends all six personas, and has the freeze, which is slow to confirm.
func TestFindsTheShopsBugs(t *testing.T) {
	t.Parallel()
	without := func(kinds ...findings.Kind) func(planted.Bug) bool {
		return func(bug planted.Bug) bool { return !slices.Contains(kinds, findings.Kind(bug.Kind)) }
	}
	report := exploreURL(t, servePlanted(t, planted.Shop, without(findings.Crash)), Request{Goal: planted.Shop.Goal, Personas: []string{"impatient", "adversarial"}})
	mustFind(t, report, planted.Shop, without(findings.Crash, findings.ConsoleError, findings.SilentOffline, findings.Clipped, findings.Jargon))
	if report.GoalTest == "" || len(report.Screens) < 8 {
		t.Errorf("the goal's test is %q, and the map has %d screens", report.GoalTest, len(report.Screens))
	}
}

func page(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, `<!doctype html><title>App</title><style>button { padding: 1rem }</style><h1>App</h1>`, body)
	}
}

func TestStaysWithinBounds(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another origin was asked for %s", r.URL) }))
	var destroyed atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("/destroy", func(http.ResponseWriter, *http.Request) { destroyed.Add(1) })
	mux.Handle("/away", http.RedirectHandler(elsewhere+"/redirected", http.StatusFound))
	// The first tap on "Submit" puts "Pay" under the next two.
	mux.Handle("/", page(`<a href="`+elsewhere+`">Partner</a> <a href="/away">News</a> <button onclick="location = '`+elsewhere+`'">Offers</button>
		<button onclick="fetch('/destroy')">Delete account</button> <ul><li>Note <button onclick="fetch('/destroy')">🗑️</button> <button onclick="fetch('/destroy')">×</button></ul>
		<button onclick="this.outerHTML = '<button onclick=fetch(&quot;/destroy&quot;)>Pay now</button>'">Submit</button>`))
	address := serve(t, mux)

	report := exploreURL(t, address, Request{Personas: []string{"impatient"}})
	if notes := strings.Join(report.Personas[0].Notes, " "); destroyed.Load() > 0 || !strings.Contains(notes, "Delete account") || !strings.Contains(notes, "Pay now") {
		t.Errorf("%d destructive requests; notes: %s", destroyed.Load(), notes)
	}
	if exploreURL(t, address, Request{Personas: []string{"first-timer"}, AllowDestructive: true}); destroyed.Load() == 0 {
		t.Error("nothing destructive was used, though it was allowed")
	}
}

func TestACoverThatIsMeantToBeThereIsNoFinding(t *testing.T) {
	t.Parallel()
	report := exploreURL(t, serve(t, page(`<style>.sheet { position: fixed; inset: 0 }</style>
		<button onclick="busy.hidden = false; setTimeout(() => busy.hidden = true, 1500)">Sync</button>
		<button onclick="modal.showModal()">Details</button><dialog id="modal"><button onclick="modal.close()">Close</button></dialog>
		<a href="/billing" class="disabled" style="pointer-events: none">Billing</a>
		<p style="position: relative"><button>Chart</button><span style="position: absolute; inset: 0; background: #fffa">Coming soon</span></p>
		<div id="busy" class="sheet" hidden></div>
		<div class="sheet" style="background: #0008">Over 18? <button onclick="this.parentNode.remove()">I am</button></div>`)), Request{Personas: []string{"first-timer"}})
	if len(report.Findings) > 0 || report.Personas[0].Steps < 3 {
		t.Errorf("in %d steps: %+v", report.Personas[0].Steps, report.Findings)
	}
}

func TestAMenuThatWasOpenedCoversNothing(t *testing.T) {
	t.Parallel()
	report := exploreURL(t, serve(t, page(`<button onclick="menu.hidden = !menu.hidden">Categories</button>
		<div id="menu" hidden style="position: absolute; width: 100%; background: #fff">
		<div role="option" style="padding: 2rem" onclick="menu.hidden = true"><span>Bags</span></div></div>
		<p><button onclick="this.append('!')">Backpack</button></p>`)), Request{Personas: []string{"first-timer"}, Steps: 4})
	if len(report.Findings) > 0 || report.Personas[0].Steps < 2 {
		t.Errorf("in %d steps: %+v", report.Personas[0].Steps, report.Findings)
	}
}

func TestAFindingAfterTypingThatWasCutReplays(t *testing.T) {
	t.Parallel()
	report := exploreURL(t, serve(t, page(`<form onsubmit="out.textContent = who.value ? 'Hello undefined' : ''; return false">
		<label>Name <input id="who" oninput="value = value.slice(0, 2)"></label><button>Greet</button></form><p id="out"></p>`)), Request{Personas: []string{"first-timer"}})
	if !slices.ContainsFunc(report.Findings, func(f findings.Finding) bool { return f.Confirmed && strings.Contains(f.Evidence, "undefined") }) {
		t.Errorf("%+v", report.Findings)
	}
}

// Nothing on the screen says that the vault has to be visited first, so no shortcut shows the fault.
func TestAWayIsShrunkToTheMovesThatAreNeeded(t *testing.T) {
	t.Parallel()
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page(`<h2>`+r.URL.Path+`</h2><style>a { display: block; padding: 1rem }</style>
			<a href="/news">News</a><a href="/vault">Vault</a><a href="/team">Team</a><a href="/jobs">Jobs</a><a href="/total">Total</a><p id="out"></p><script>
			if (location.pathname == '/vault') sessionStorage.seen = 1
			if (location.pathname == '/total' && sessionStorage.seen) out.textContent = 'Sum: undefined'</script>`)(w, r)
	}))
	report := exploreURL(t, address, Request{Personas: []string{"first-timer"}})
	if len(report.Findings) != 1 || !report.Findings[0].Confirmed || len(report.Findings[0].Steps) != 3 {
		t.Errorf("%+v", report.Findings)
	}
}

var offeredHelp = regexp.MustCompile(`(?m)^(\d+)\. use \[(\d+)\] button "Help"`)

// The stand-in picks "Help", which the policy would not, and then talks nonsense.
func TestAModelSteersAndItsOpinionIsMarked(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	model := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		prompt, answer := strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace(string(body)), "I would rather not."
		if !strings.Contains(prompt, "You are lost.") || !strings.Contains(prompt, "It sells tents.") {
			t.Errorf("the persona's prompt or the app's context is missing from %s", prompt)
		}
		if help := offeredHelp.FindStringSubmatch(prompt); calls.Add(1) == 1 && help != nil {
			answer = fmt.Sprintf(`{"move": %s, "opinions": [{"element": %s, "severity": "critical", "description": "Help with <what>?"}]}`, help[1], help[2])
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"choices": []any{map[string]any{"finish_reason": "stop", "message": map[string]string{"role": "assistant", "content": answer}}},
			"usage":   map[string]int{"prompt_tokens": 100, "completion_tokens": 10},
		})
	}))
	taps := make(chan string, 100)
	mux := http.NewServeMux()
	mux.HandleFunc("/tap/{name}", func(_ http.ResponseWriter, r *http.Request) { taps <- r.PathValue("name") })
	mux.Handle("/", page(`<body onclick="fetch('/tap/' + event.target.textContent)"><button>Join</button><button>Maps</button><button>News</button><button>Help</button><button>Jobs</button>`))
	setting := settingWith(t, map[string]string{
		"tapfarm.config.yaml":       "registry: {llms: [{name: own, provider: openai-compatible, model: small, baseURL: '" + model + "/v1'}]}",
		".crawlix/agents/lost.json": `{"name": "Lost", "systemPrompt": "You are lost."}`,
		"CONTEXT.md":                "It sells tents.",
	})
	request, address := Request{Goal: "join", Personas: []string{"lost"}}, serve(t, mux)

	report := exploreIn(t, setting, address, request)
	if first, second := <-taps, <-taps; first != "Help" || second != "Join" || report.Personas[0].Steps != 5 {
		t.Errorf("tapped %s, then %s, in %d steps", first, second, report.Personas[0].Steps)
	}
	if f := report.Findings; len(f) != 1 || !f[0].Opinion || f[0].Severity != findings.Warning || f[0].Element != `button "Help"` || report.Fails(findings.Info) {
		t.Errorf("findings: %+v", f)
	}
	if report.Model.Calls != 1+maxModelFailures || !slices.ContainsFunc(report.Warnings, func(text string) bool { return strings.Contains(text, "without the model") }) {
		t.Errorf("%d calls; warnings: %q", report.Model.Calls, report.Warnings)
	}
	html, err := os.ReadFile(filepath.Join(report.Dir, findings.HTMLFile))
	if must(t, err); !strings.Contains(string(html), "opinion:</i> <b>Help with &lt;what&gt;?") {
		t.Error("the HTML report does not mark the opinion, or does not escape it")
	}

	request.Tokens = 50
	if report = exploreIn(t, setting, address, request); report.Model.Calls != 1 || report.Personas[0].Steps != 5 {
		t.Errorf("past the token budget: %d calls, %d steps", report.Model.Calls, report.Personas[0].Steps)
	}
}
