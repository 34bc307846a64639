package cli

import (
	"io"
	"log"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/internal/testkit/testrig"
)

// TestPages has tapfarm test its own pages, in a browser.
func TestPages(t *testing.T) {
	t.Parallel()
	noPhones := testrig.Android(t, "", testrig.Phones(0))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/pages",
		Setup: func(env *testscript.Env) error {
			noPhones.Env.Set(env)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serveFolder, "grab": grab, "expand": expand, "await": await, "phone": attachPhone(t), "proxy": serveProxy},
	})
}

// proxy VARIABLE URL stands in front of a server, and answers 502 while that is away.
func serveProxy(ts *testscript.TestScript, _ bool, args []string) {
	target, err := url.Parse(args[1])
	ts.Check(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	listen(ts, args[0], proxy)
}
