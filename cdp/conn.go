// Package cdp owns the wire: Chrome DevTools Protocol messages as JSON over one
// WebSocket, with pipelined calls, ordered events and flat sessions. It sends
// only the methods in its table.
package cdp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"

	json "github.com/goccy/go-json"
	"github.com/gorilla/websocket"
)

// Tap sees every message, in order. It must not keep the connection waiting.
type Tap func(sent bool, message []byte)

// Event is a message that answers no call.
type Event struct {
	Method  string
	Session Session
	Params  json.RawMessage
}

// Decode reads the event's parameters into value and reports whether they fit.
func (e Event) Decode(value any) bool { return json.Unmarshal(e.Params, value) == nil }

// Conn is a connection to one target. It is safe for concurrent use.
type Conn struct {
	socket *websocket.Conn
	tap    Tap
	closed chan struct{}

	writing sync.Mutex

	mu        sync.Mutex
	lastID    int
	pending   map[int]*Call
	listeners []*func(Event)
	reason    error // why the connection ended
}

// Open speaks to a target over a link, which it takes over. The tap may be nil.
func Open(ctx context.Context, link net.Conn, at Address, tap Tap) (*Conn, error) {
	socket, err := upgrade(ctx, link, at)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket: socket, tap: tap, closed: make(chan struct{}), pending: map[int]*Call{}}
	go c.read()
	return c, nil
}

// Session returns a flat session of the connection; "" is the target itself.
func (c *Conn) Session(id string) Session { return Session{conn: c, ID: id} }

// Listen calls handle for each event until stop is called. Events and replies
// are delivered in the order in which they arrived, so handle may send calls but
// must not wait for them.
func (c *Conn) Listen(handle func(Event)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners = append(slices.Clip(c.listeners), &handle)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.listeners = slices.DeleteFunc(slices.Clone(c.listeners), func(l *func(Event)) bool { return l == &handle })
	}
}

// Closed is closed when the connection has ended.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Err says why the connection ended, or is nil while it is open.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reason
}

// Close ends the connection and fails every pending call.
func (c *Conn) Close() { c.end(ErrClosed) }

func (c *Conn) end(reason error) {
	c.mu.Lock()
	first := c.reason == nil
	if first {
		c.reason = reason
	}
	c.mu.Unlock()
	if first {
		_ = c.socket.Close()
		c.fail(reason, func(*Call) bool { return true })
		close(c.closed)
	}
}

func (c *Conn) fail(reason error, which func(*Call) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, call := range c.pending {
		if which(call) {
			delete(c.pending, id)
			call.finish(nil, reason)
		}
	}
}

func (c *Conn) read() {
	for {
		_, data, err := c.socket.ReadMessage()
		if errors.Is(err, websocket.ErrReadLimit) {
			c.end(fmt.Errorf("the app sent a message of more than %d MB", MaxMessage>>20))
			return
		} else if err != nil {
			c.end(fmt.Errorf("%w: %w", ErrClosed, err))
			return
		}
		if c.tap != nil {
			c.tap(false, data)
		}
		if err := c.route(data); err != nil {
			_ = c.garbled(err)
			return
		}
	}
}

// garbled ends a connection of which no later message can be trusted, and returns the reason.
func (c *Conn) garbled(cause error) error {
	reason := fmt.Errorf("the app sent a message that is not CDP: %w", cause)
	c.end(reason)
	return reason
}

// route hands a message to the call that it answers, or to the listeners.
func (c *Conn) route(data []byte) error {
	var message struct {
		ID        int             `json:"id"`
		Method    string          `json:"method"`
		SessionID string          `json:"sessionId"`
		Params    json.RawMessage `json:"params"`
	}
	// A reply can have many megabytes, and only its caller should have to go through them.
	if message.ID = leadingID(data); message.ID == 0 {
		if err := json.Unmarshal(data, &message); err != nil {
			return err
		}
	}
	if message.Method != "" {
		c.announce(Event{Method: message.Method, Session: c.Session(message.SessionID), Params: message.Params})
	} else if call := c.take(message.ID); call != nil { // or else its caller gave up
		call.finish(data, nil)
	}
	return nil
}

// leadingID is the id with which a message starts, or 0.
func leadingID(data []byte) int {
	rest, _ := bytes.CutPrefix(data, []byte(`{"id":`))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	id, _ := strconv.Atoi(string(digits))
	return id
}

func (c *Conn) take(id int) *Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.pending[id]
	delete(c.pending, id)
	return call
}

func (c *Conn) announce(event Event) {
	// Chromium never answers the calls that were pending on a session that is gone.
	switch event.Method {
	case "Target.detachedFromTarget":
		var detached struct {
			SessionID string `json:"sessionId"`
		}
		if event.Decode(&detached) && detached.SessionID != "" {
			c.fail(ErrDetached, func(call *Call) bool { return call.session.ID == detached.SessionID })
		}
	case "Inspector.targetCrashed":
		if event.Session.ID == "" {
			c.end(ErrCrashed)
		} else {
			c.fail(ErrCrashed, func(call *Call) bool { return call.session == event.Session })
		}
	}
	c.mu.Lock()
	listeners := c.listeners
	c.mu.Unlock()
	for _, handle := range listeners {
		(*handle)(event)
	}
}
