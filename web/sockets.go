package web

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
)

const socketTimeout = 30 * time.Second

// socketProxy carries the WebSockets of one context. Chromium can hold no socket's
// handshake, and no script reaches into workers, but every socket obeys the context's proxy.
type socketProxy struct{ listener net.Listener }

// usersProxy reports whether Chromium was given a proxy, which a context's own would replace.
func usersProxy() bool {
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy", "auto_proxy"} {
		if os.Getenv(name)+os.Getenv(strings.ToUpper(name)) != "" {
			return true
		}
	}
	return strings.Contains(os.Getenv("TAPFARM_CHROMIUM_FLAGS"), "--proxy-")
}

// onlySockets is a proxy, as yet with no address, that everything but sockets to other origins than home goes round.
func onlySockets(home string) *playwright.Proxy {
	// Later rules win, and the first takes back Chromium's own exception for loopback.
	bypass := "<-loopback>,http://*,https://*"
	if address, err := url.Parse(home); err == nil && address.Hostname() != "" {
		port := address.Port()
		if port == "" {
			port = map[bool]string{false: "80", true: "443"}[address.Scheme == "https"]
		}
		bypass += "," + net.JoinHostPort(address.Hostname(), port)
	}
	return &playwright.Proxy{Bypass: &bypass}
}

// newContext makes a context, with a socketProxy if its settings ask for one.
func (b *Browser) newContext(settings playwright.BrowserNewContextOptions) (playwright.BrowserContext, *socketProxy, error) {
	if settings.Proxy == nil {
		session, err := b.browser.NewContext(settings)
		return session, nil, err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, nil, err
	}
	settings.Proxy = &playwright.Proxy{Server: "http://" + listener.Addr().String(), Bypass: settings.Proxy.Bypass}
	session, err := b.browser.NewContext(settings)
	if err != nil {
		_ = listener.Close()
		return nil, nil, err
	}
	session.OnClose(func(playwright.BrowserContext) { _ = listener.Close() })
	return session, &socketProxy{listener}, nil
}

// serve connects each socket that refuse lets through, until the context closes.
func (p *socketProxy) serve(refuse func(address string) bool) {
	server := &http.Server{ReadHeaderTimeout: socketTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || refuse("ws://"+r.Host) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnel(w, r)
	})}
	go func() { _ = server.Serve(p.listener) }() // it ends with the listener
}

func tunnel(w http.ResponseWriter, r *http.Request) {
	address := r.Host
	if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
		address = net.JoinHostPort("localhost", port) // as Chromium resolves it
	}
	server, err := (&net.Dialer{Timeout: socketTimeout}).DialContext(r.Context(), "tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	browser, sent, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	// Either side's end, however it comes, ends the other.
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, sent)
		_ = server.Close()
	}()
	_, _ = io.Copy(browser, server)
}
