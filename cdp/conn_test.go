package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

func open(ctx context.Context, at net.Addr) (*Conn, error) {
	link, err := new(net.Dialer).DialContext(ctx, at.Network(), at.String())
	if err != nil {
		return nil, err
	}
	return Open(ctx, link, Address{URL: url.URL{Scheme: "ws", Host: at.String()}}, nil)
}

// connect dials a server that runs a script. Only faults of the transport are tested so.
func connect(t *testing.T, script func(*websocket.Conn)) *Conn {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" {
			t.Error("Chromium refuses a handshake with an Origin header")
		}
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = socket.Close() }()
		script(socket)
	}))
	t.Cleanup(server.Close)
	conn, err := open(t.Context(), server.Listener.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

// exchange reads some calls, writes some messages, and stays until the client leaves.
func exchange(calls int, messages ...string) func(*websocket.Conn) {
	return func(socket *websocket.Conn) {
		for range calls {
			_, _, _ = socket.ReadMessage()
		}
		for _, message := range messages {
			_ = socket.WriteMessage(websocket.TextMessage, []byte(message))
		}
		_, _ = io.Copy(io.Discard, socket.NetConn())
	}
}

const evaluate = "Runtime.evaluate"

func TestCallsArePipelinedAndEventsKeepTheirOrder(t *testing.T) {
	conn := connect(t, exchange(2,
		`{"method":"A"}`, `{"id":2,"result":{"v":"lone \ud800"}}`, `{"method":"B","sessionId":"s"}`, `{"id":1,"result":{"v":"first"}}`))
	var events []string
	conn.Listen(func(e Event) { events = append(events, e.Method+e.Session.ID) })
	first, second := conn.Session("").Send(t.Context(), evaluate, nil), conn.Session("").Send(t.Context(), evaluate, nil)
	var a, b struct{ V string }
	if err := errors.Join(first.Wait(t.Context(), &a), second.Wait(t.Context(), &b)); err != nil {
		t.Fatal(err)
	}
	if a.V != "first" || b.V != "lone \ufffd" || !slices.Equal(events, []string{"A", "Bs"}) {
		t.Errorf("got %q, %q and events %q", a.V, b.V, events)
	}
}

func TestAMethodOutsideTheTableIsNotSent(t *testing.T) {
	conn := connect(t, exchange(0))
	for _, method := range []string{"Page.navigate", "Page.reload", "Page.bringToFront", "Target.createTarget", "Target.closeTarget",
		"Browser.close", "Debugger.enable", "Emulation.setDeviceMetricsOverride"} {
		if err := conn.Session("").Call(t.Context(), method, nil, nil); !errors.Is(err, ErrForbidden) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestPendingCallsFailWithTheirCause(t *testing.T) {
	for name, test := range map[string]struct {
		script func(*websocket.Conn)
		want   error
	}{
		"detached": {exchange(1, `{"method":"Target.detachedFromTarget","params":{"sessionId":"s"}}`), ErrDetached},
		"crashed":  {exchange(1, `{"method":"Inspector.targetCrashed"}`), ErrCrashed},
		"unknown":  {exchange(1, `{"id":1,"error":{"code":-32601,"message":"not found"}}`), ErrUnsupported},
		"reloaded": {exchange(1, `{"id":1,"error":{"code":-32000,"message":"Cannot find context with specified id"}}`), ErrNoContext},
		"cut in the middle of a message": {func(socket *websocket.Conn) {
			_, _, _ = socket.ReadMessage()
			_, _ = socket.NetConn().Write([]byte{0x81, 100, '{'})
		}, ErrClosed},
	} {
		t.Run(name, func(t *testing.T) {
			if err := connect(t, test.script).Session("s").Call(t.Context(), evaluate, nil, nil); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

func TestAMalformedMessageEndsTheConnection(t *testing.T) {
	err := connect(t, exchange(1, "<html>")).Session("").Call(t.Context(), evaluate, nil, nil)
	if err == nil || !strings.Contains(err.Error(), "not CDP") {
		t.Errorf("got %v", err)
	}
}

func TestATimeoutLeavesTheConnectionUsable(t *testing.T) {
	conn := connect(t, exchange(2, `{"id":1,"result":{}}`, `{"id":2,"result":{}}`))
	ctx, cancel := context.WithCancel(t.Context())
	call := conn.Session("").Send(ctx, evaluate, nil)
	cancel()
	if err := call.Wait(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := conn.Session("").Call(t.Context(), evaluate, nil, nil); err != nil {
		t.Error(err)
	}
}

func TestALargeCallIsOneFrame(t *testing.T) {
	for _, size := range []int{10, 1000, 3 << 20} {
		conn := connect(t, func(socket *websocket.Conn) {
			var head [1]byte
			_, _ = io.ReadFull(socket.NetConn(), head[:])
			_ = socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"id":1,"result":{"head":%d}}`, head[0]))
			_, _ = io.Copy(io.Discard, socket.NetConn())
		})
		var reply struct{ Head byte }
		if err := conn.Session("").Call(t.Context(), evaluate, Params{"expression": strings.Repeat("x", size)}, &reply); err != nil || reply.Head != 0x81 {
			t.Errorf("%d bytes: the frame starts with %#x, want a final text frame (%v)", size, reply.Head, err)
		}
	}
}

func TestAStalledHandshakeEndsWithTheContext(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := open(ctx, listener.Addr()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
