package planted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"text/template"
	"unicode/utf8"
)

// Board is one page behind a login, with a consent banner, tabs, a menu and a modal that has no role.
var Board = App{"board", "log in and add a task", boardBugs, serveBoard}

var boardBugs = []Bug{
	{Kind: "covered", Mention: "Invite"},
	{Kind: "server-error", Mention: "/api/profile"},
	{Kind: "markup", Mention: "Details"},
	{Kind: "double-submit", Mention: "/api/tasks"},
	{Kind: "crash", Mention: "Recalculate"},
	{Kind: "dead-control", Mention: "Export"},
	{Kind: "console-error", Mention: "sort"},
	{Kind: "stack-trace", Mention: "profile.js"},
	{Kind: "raw-value", Mention: "NaN"},
	{Kind: "broken-link", Mention: "/guide"},
}

func serveBoard(keep func(Bug) bool) (http.Handler, error) {
	has, mux := switches(boardBugs, keep), http.NewServeMux()
	page, err := template.New("board.html").Funcs(template.FuncMap{"bug": has}).ParseFS(pages, "board.html")
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, nil) })
	if !has("broken-link") {
		mux.HandleFunc("GET /guide", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><h1>Guide</h1><p>Add a task, then tick it.</p><a href="/">To the board</a>`)
		})
	}
	var tasks atomic.Int64
	mux.HandleFunc("POST /api/{what}", func(w http.ResponseWriter, r *http.Request) {
		var sent map[string]string
		_ = json.NewDecoder(r.Body).Decode(&sent) // a missing field is empty
		status, reply := http.StatusOK, map[string]any{}
		switch what := r.PathValue("what"); {
		case what == "login" && (sent["email"] != "demo@example.com" || sent["password"] != "plum-tree-7"):
			status, reply["error"] = http.StatusUnauthorized, "That email and password do not match."
		case what == "tasks" && strings.TrimSpace(sent["title"]) == "":
			status, reply["error"] = http.StatusBadRequest, "Give it a title."
		case what == "tasks":
			status, reply["id"] = http.StatusCreated, tasks.Add(1)
		case what == "profile" && utf8.RuneCountInString(sent["nick"]) != len(sent["nick"]) && has("server-error"):
			if status, reply["error"] = http.StatusInternalServerError, "Something went wrong."; has("stack-trace") {
				reply["stack"] = "RangeError: not latin1\n    at encode (/srv/board/profile.js:12:9)"
			}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	})
	return mux, err
}
