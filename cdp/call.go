package cdp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	json "github.com/goccy/go-json"
)

// Params are the parameters of a call.
type Params = map[string]any

// Session is a target reached through a connection: the connection's own, or
// an out-of-process frame below it.
type Session struct {
	conn *Conn
	ID   string
}

// Call is a method that was sent and may not have been answered yet.
type Call struct {
	session Session
	id      int
	method  string
	done    chan struct{}
	reply   []byte // the whole message
	err     error
}

type outgoing struct {
	ID        int    `json:"id"`
	Method    string `json:"method"`
	Params    Params `json:"params,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
}

// A write only waits when the app has stopped reading its socket.
const writeLimit = 10 * time.Second

// Send writes a call without waiting for its reply, so that several can be on
// their way at once. Any failure is reported by Wait. Nothing is sent once ctx
// has ended.
func (s Session) Send(ctx context.Context, method string, params Params) *Call {
	call := &Call{session: s, method: method, done: make(chan struct{})}
	if !allowed(method) {
		return call.finish(nil, fmt.Errorf("%s: %w", method, ErrForbidden))
	}
	if ctx.Err() != nil {
		return call.finish(nil, context.Cause(ctx))
	}
	c := s.conn
	c.writing.Lock()
	defer c.writing.Unlock()

	c.lastID++
	call.id = c.lastID
	data, err := json.Marshal(outgoing{call.id, method, params, s.ID})
	if err != nil {
		return call.finish(nil, fmt.Errorf("%s: %w", method, err))
	}
	if err := c.expect(call); err != nil {
		return call.finish(nil, err)
	}
	if c.tap != nil {
		c.tap(true, data)
	}
	deadline := time.Now().Add(writeLimit)
	if own, ok := ctx.Deadline(); ok && own.Before(deadline) {
		deadline = own.Add(100 * time.Millisecond) // a call that only just made it must not end the connection
	}
	socket := c.socket.NetConn()
	_ = socket.SetWriteDeadline(deadline)
	if _, err := socket.Write(frame(data)); err != nil {
		c.end(fmt.Errorf("%w: %w", ErrClosed, err))
	}
	return call
}

func (c *Conn) expect(call *Call) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reason == nil {
		c.pending[call.id] = call
	}
	return c.reason
}

// Call sends a method and waits for its reply.
func (s Session) Call(ctx context.Context, method string, params Params, result any) error {
	return s.Send(ctx, method, params).Wait(ctx, result)
}

// Done is closed when the call has been answered or has failed.
func (c *Call) Done() <-chan struct{} { return c.done }

// Answered reports whether Wait would return at once.
func (c *Call) Answered() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Wait decodes the reply into result, which may be nil. When ctx ends first, it
// returns the context's cause and the reply is dropped.
func (c *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-c.done:
	case <-ctx.Done():
		if c.session.conn.take(c.id) != nil {
			c.finish(nil, context.Cause(ctx))
		}
		<-c.done
	}
	if c.err != nil {
		return c.err
	}
	reply := struct {
		Result any    `json:"result"`
		Error  *Error `json:"error"`
	}{Result: cmp.Or[any](result, &struct{}{})}
	switch err := json.UnmarshalWithOption(c.reply, &reply, json.DecodeNoCopyString()); {
	case err != nil && !json.Valid(c.reply):
		return c.session.conn.garbled(err)
	case err != nil:
		return fmt.Errorf("the reply to %s is malformed: %w", c.method, err)
	case reply.Error != nil:
		reply.Error.Method = c.method
		return reply.Error
	}
	return nil
}

func (c *Call) finish(reply []byte, err error) *Call {
	c.reply, c.err = reply, err
	close(c.done)
	return c
}
