//go:build full && linux

package proxied

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/testkit/testrig"
)

const (
	siteVariable = "TAPFARM_TEST_SITE"
	// farmHost is known to the proxy alone.
	farmHost = "farm.test"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A site is the agent's side of the network: this test binary again, in a namespace that has only loopback.
// A socket file leads from there to the proxy.
type site struct {
	orders  io.Writer
	answers *bufio.Scanner
}

// startSite pairs an agent with the server at this address.
func startSite(t *testing.T, program, server, code string) site {
	dir := must(os.MkdirTemp("", "site-")) //nolint:usetesting // a socket's path must be short
	t.Cleanup(func() { os.RemoveAll(dir) })
	proxy := &http.Server{Handler: proxyTo(server)}
	listener := must(new(net.ListenConfig).Listen(t.Context(), "unix", filepath.Join(dir, "proxy")))
	go func() { _ = proxy.Serve(listener) }()
	t.Cleanup(func() { _ = proxy.Close() })

	cmd := proc.Command(context.Background(), must(os.Executable()), "-test.run=^TestSite$", program, code)
	cmd.Env, cmd.Stderr = append(os.Environ(), siteVariable+"="+dir), t.Output()
	cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
	cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	orders, answers := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	check(cmd.Start())
	t.Cleanup(func() {
		_ = orders.Close()
		rest, _ := io.ReadAll(answers)
		if err := cmd.Wait(); err != nil {
			t.Errorf("the site: %v\n%s", err, rest)
		}
	})
	return site{orders, bufio.NewScanner(answers)}
}

// order is "start" or "kill", for the agent.
func (s site) order(t *testing.T, what string) {
	t.Helper()
	if fmt.Fprintln(s.orders, what); !s.answers.Scan() || s.answers.Text() != "done" {
		t.Fatalf("the site answered %q to %s", s.answers.Text(), what)
	}
}

// proxyTo is a strict proxy: it wants a password, knows one host, and carries a WebSocket only inside a CONNECT.
func proxyTo(server string) http.Handler {
	forward := &httputil.ReverseProxy{FlushInterval: -1, ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Host = server
			r.Out.Header.Del("Upgrade")
		}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bGFiOnBhc3M=": // lab:pass
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.URL.Hostname() != farmHost:
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			forward.ServeHTTP(w, r)
		default:
			conn, _, err := http.NewResponseController(w).Hijack()
			check(err)
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
			splice(conn, "tcp", server)
		}
	})
}

func splice(near net.Conn, network, address string) {
	defer near.Close()
	far, err := new(net.Dialer).DialContext(context.Background(), network, address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// TestSite is what runs in the namespace: two Android phones, an iPhone, and their agent.
func TestSite(t *testing.T) {
	dir := os.Getenv(siteVariable)
	if dir == "" {
		t.Skip("startSite runs it")
	}
	ctx, program, code := t.Context(), os.Args[2], os.Args[3]
	loopback := must(unix.NewIfreq("lo"))
	loopback.SetUint16(unix.IFF_UP)
	check(unix.IoctlIfreq(must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)), unix.SIOCSIFFLAGS, loopback))
	if cards := must(net.Interfaces()); len(cards) != 1 {
		t.Fatalf("the namespace has a way out: %v", cards)
	}
	proxy := must(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	go func() {
		for {
			go splice(must(proxy.Accept()), "unix", filepath.Join(dir, "proxy"))
		}
	}()
	app := httptest.NewServer(must(shop.Altered()))
	t.Cleanup(app.Close)
	testrig.Android(t, app.URL, testrig.Phones(2)).Env.Set(t)
	testrig.IOS(t, app.URL, testrig.With(testrig.Faults{NoAutoFill: true})).Env.Set(t)
	testrig.Env{"HTTP_PROXY=http://lab:pass@" + proxy.Addr().String(), "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost", "TAPFARM_AGENT_DIR=" + dir}.Set(t)
	check(os.WriteFile(filepath.Join(dir, "agent.yaml"), []byte("browsers: 0\nhub: true\nconnect: true\n"), 0o600))
	must(proc.Output(proc.Command(ctx, program, "pair", code, "--server", "http://"+farmHost, "--name", "lab")))

	var agent *os.Process
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); fmt.Println("done") {
		if orders.Text() == "kill" {
			check(agent.Kill())
			continue
		}
		cmd := proc.Command(context.Background(), program, "start")
		cmd.Stderr = os.Stderr
		t.Cleanup(must(proc.Start(cmd)).Stop)
		agent = cmd.Process
	}
}
