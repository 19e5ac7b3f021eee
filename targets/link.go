package targets

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
)

// dial makes a link to the app, never through a proxy.
func (e Endpoint) dial(ctx context.Context) (net.Conn, error) {
	const noKeepAlive = -1
	var dialer interface {
		DialContext(ctx context.Context, network, address string) (net.Conn, error)
	} = &net.Dialer{KeepAlive: noKeepAlive}
	port := cmp.Or(e.Port(), "80")
	if e.url.Scheme == "https" {
		dialer, port = &tls.Dialer{Config: &tls.Config{ServerName: e.url.Hostname()}}, cmp.Or(e.Port(), "443")
	}
	to := func(ctx context.Context, host string) (net.Conn, error) {
		return dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, port))
	}
	if !e.loopback() {
		return to(ctx, e.url.Hostname())
	}
	// QtWebEngine listens with a backlog of one, and the system would wait a second before its next try.
	for limit := 20 * time.Millisecond; ; limit *= 2 {
		try, cancel := context.WithTimeout(ctx, limit)
		link, err := to(try, "127.0.0.1")
		if err != nil && !isTimeout(err) { // an app may listen on either loopback address
			if link6, err6 := to(try, "::1"); err6 == nil || isTimeout(err6) {
				link, err = link6, err6
			}
		}
		if cancel(); !isTimeout(err) || ctx.Err() != nil {
			return link, err
		}
	}
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

func closeLink(link net.Conn) {
	if link != nil {
		_ = link.Close()
	}
}

// hostHeader stands in for a host name, because Chromium answers only to an IP
// address or localhost. A TLS proxy needs the real name.
func (e Endpoint) hostHeader() string {
	if e.url.Scheme == "https" || net.ParseIP(e.url.Hostname()) != nil {
		return ""
	}
	return "localhost"
}

const maxListing = 32 << 20

// get decodes a resource. It returns the link if that can carry another request, which saves a WebSocket making its own.
func (e Endpoint) get(ctx context.Context, resource string, value any) (spare net.Conn, err error) {
	link, err := e.dial(ctx)
	if err != nil {
		return nil, e.unreachable(ctx, err)
	}
	unwatch := context.AfterFunc(ctx, func() { closeLink(link) })
	status, body, reusable, err := e.exchange(link, resource)
	switch {
	case err != nil:
		err = e.unreachable(ctx, err)
	case status != http.StatusOK:
		err = e.stranger(fmt.Sprintf("%s gave status %d", resource, status))
	case json.Unmarshal(body, value) != nil:
		err = e.stranger(resource + " is not what the protocol describes")
	}
	if unwatch() && err == nil && reusable {
		return link, nil
	}
	closeLink(link)
	return nil, err
}

func (e Endpoint) exchange(link net.Conn, resource string) (status int, body []byte, reusable bool, err error) {
	at := e.url
	at.Path = resource
	request := &http.Request{Method: http.MethodGet, URL: &at, Host: e.hostHeader()}
	if err := request.Write(link); err != nil {
		return 0, nil, false, err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(link, maxListing)), request)
	if err != nil {
		return 0, nil, false, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, !response.Close, err
}

// socket keeps only the path of a listed WebSocket URL: behind a forwarded
// port the listed host is wrong.
func (e Endpoint) socket(listed, fallbackPath string) cdp.Address {
	at := e.url
	at.Scheme, at.Path = strings.Replace(at.Scheme, "http", "ws", 1), fallbackPath
	if u, err := url.Parse(listed); err == nil && u.Path != "" {
		at.Path = u.Path
	}
	return cdp.Address{URL: at, Host: e.hostHeader()}
}

// open connects to a WebSocket, over the spare link if there is one and the app has not closed it.
func (e Endpoint) open(ctx context.Context, spare net.Conn, at cdp.Address, tap cdp.Tap) (*cdp.Conn, error) {
	if spare != nil {
		if conn, err := cdp.Open(ctx, spare, at, tap); err == nil || ctx.Err() != nil {
			return conn, err
		}
	}
	link, err := e.dial(ctx)
	if err != nil {
		return nil, err
	}
	return cdp.Open(ctx, link, at, tap)
}

func (e Endpoint) unreachable(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); fault.Is(cause, fault.Interrupted) {
		return cause
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return fault.New(fault.Unreachable, "no app is listening on %s (%w)", e, op.Err).WithDetails(LaunchLines(cmp.Or(e.Port(), "N"))...).
			WithHint("start the app with its debugging port open, or name another port with --port N; agent-attach apps lists the open ones")
	}
	if ctx.Err() != nil {
		return fault.New(fault.Timeout, "%s accepted the connection but did not answer", e).
			WithHint("the app may be frozen, or showing a native dialog that a person has to close")
	}
	return e.stranger(err.Error())
}

func (e Endpoint) stranger(why string) error {
	return fault.New(fault.Unreachable, "something answers on %s, but it is not a debugging port: %s", e, why).
		WithHint("name the app's port with --port N; agent-attach apps lists the open ones")
}
