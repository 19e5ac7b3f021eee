package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// queue is a connection that hands the SDK one call at a time, in the order in
// which they were sent. The SDK starts each in a goroutine of its own, where a
// click could overtake the fill before it. It also answers a call that was
// cancelled, which the specification forbids.
type queue struct {
	sdk.Transport
	sdk.Connection

	incoming chan received
	answered chan struct{}

	mu        sync.Mutex
	waiting   []*jsonrpc.Request
	running   *jsonrpc.Request
	cancelled bool // the running call is
}

type received struct {
	message jsonrpc.Message
	err     error
}

func newQueue(transport sdk.Transport) *queue {
	return &queue{Transport: transport, incoming: make(chan received), answered: make(chan struct{}, 1)}
}

func (q *queue) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	if q.Connection, err = q.Transport.Connect(ctx); err == nil {
		go q.receive(ctx)
	}
	return q, err
}

// receive reads on while a call runs, since a ping or a cancellation must not wait for it.
func (q *queue) receive(ctx context.Context) {
	for {
		message, err := q.Connection.Read(ctx)
		if q.incoming <- (received{message, err}); err != nil {
			return
		}
	}
}

func (q *queue) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		if call := q.next(); call != nil {
			return call, nil
		}
		select {
		case got := <-q.incoming:
			if got.err != nil || !q.keeps(got.message) {
				return got.message, got.err
			}
		case <-q.answered:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// next is the call whose turn has come, or nil.
func (q *queue) next() *jsonrpc.Request {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running != nil || len(q.waiting) == 0 {
		return nil
	}
	q.running, q.cancelled = q.waiting[0], false
	q.waiting = slices.Delete(q.waiting, 0, 1)
	return q.running
}

// keeps notes a cancellation, and reports whether a message is a call, which has to wait for its turn.
func (q *queue) keeps(message jsonrpc.Message) bool {
	request, isRequest := message.(*jsonrpc.Request)
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case !isRequest:
	case request.Method == "tools/call" && request.IsCall():
		q.waiting = append(q.waiting, request)
		return true
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &params) // one that is malformed names no call, and is to be ignored
		id, _ := jsonrpc.MakeID(params.RequestID)
		q.waiting = slices.DeleteFunc(q.waiting, func(call *jsonrpc.Request) bool { return call.ID == id })
		q.cancelled = q.cancelled || q.running != nil && q.running.ID == id
	}
	return false
}

func (q *queue) Write(ctx context.Context, message jsonrpc.Message) (err error) {
	response, isResponse := message.(*jsonrpc.Response)
	request, isRequest := message.(*jsonrpc.Request)
	q.mu.Lock()
	ends := isResponse && q.running != nil && response.ID == q.running.ID
	unwanted := q.cancelled && (ends || isRequest && request.Method == "notifications/progress")
	q.mu.Unlock()
	if !unwanted {
		err = q.Connection.Write(ctx, message)
	}
	if ends {
		q.mu.Lock()
		q.running = nil
		q.mu.Unlock()
		select {
		case q.answered <- struct{}{}:
		default:
		}
	}
	return err
}
