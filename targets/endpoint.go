// Package targets owns finding things to attach to: the app's debugging
// endpoint, its list of targets, their names, and the choice among them.
package targets

import (
	"context"
	"net"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
)

// DefaultPort is the debugging port that is used when none is named.
const DefaultPort = 9222

// Endpoint is an app's debugging port.
type Endpoint struct {
	url url.URL
	// Only is the id of the target that a ws:// address named, if it named one.
	Only string
}

// AtPort is the endpoint on this machine's loopback interface.
func AtPort(port int) Endpoint {
	return Endpoint{url: url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", strconv.Itoa(port))}}
}

// ParsePort reads a port number. It is always decimal.
func ParsePort(text string) (Endpoint, error) {
	port, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
	if err != nil || port == 0 {
		return Endpoint{}, fault.New(fault.Usage, "%q is not a port: use a number from 1 to 65535", text)
	}
	return AtPort(int(port)), nil
}

// ParseURL reads an http, https, ws or wss address, a HOST:PORT or a bare port.
func ParseURL(text string) (Endpoint, error) {
	address := strings.TrimSpace(text)
	if strings.Trim(address, "0123456789") == "" {
		return ParsePort(address)
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return Endpoint{}, fault.New(fault.Usage, "%q is not an http or ws address", text).
			WithHint("--cdp http://127.0.0.1:9222")
	}
	e := Endpoint{url: url.URL{Scheme: strings.Replace(u.Scheme, "ws", "http", 1), Host: u.Host, RawQuery: u.RawQuery}}
	if strings.HasPrefix(u.Scheme, "ws") && len(u.Path) > 1 && !strings.Contains(u.Path, "/devtools/browser") {
		e.Only = path.Base(u.Path)
	}
	return e, nil
}

// String is the endpoint's HOST:PORT, the same for every spelling of loopback.
func (e Endpoint) String() string {
	if e.loopback() {
		return net.JoinHostPort("127.0.0.1", e.url.Port())
	}
	return e.url.Host
}

// Port is empty for an address that names none.
func (e Endpoint) Port() string { return e.url.Port() }

// IsLocal reports whether the endpoint is on this machine's loopback interface.
func (e Endpoint) IsLocal() bool { return e.loopback() || e.url.Hostname() == "::1" }

func (e Endpoint) loopback() bool {
	host := e.url.Hostname()
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}

// Version is what the app says about itself.
type Version struct {
	Browser   string `json:"Browser"`
	UserAgent string `json:"User-Agent"`
	// Socket is the browser's own WebSocket. Its path is new each time the app starts.
	Socket string `json:"webSocketDebuggerUrl"`
}

// Chromium is the engine's major version, or 0 if the app does not tell it.
func (v Version) Chromium() int {
	_, release, _ := strings.Cut(v.UserAgent+" "+v.Browser, "Chrome/")
	major, _, _ := strings.Cut(release, ".")
	number, _ := strconv.Atoi(major)
	return number
}

// Version asks the app for /json/version.
func (e Endpoint) Version(ctx context.Context) (Version, error) {
	var version Version
	link, err := e.get(ctx, "/json/version", &version)
	closeLink(link)
	return version, err
}

// DialBrowser connects to the app as a whole rather than to one of its targets.
func (e Endpoint) DialBrowser(ctx context.Context, tap cdp.Tap) (*cdp.Conn, error) {
	version, err := e.Version(ctx)
	if err != nil {
		return nil, err
	}
	return e.open(ctx, nil, e.socket(version.Socket, "/devtools/browser"), tap)
}
