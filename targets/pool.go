package targets

import (
	"bytes"
	"context"
	"net"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
)

// Pool keeps connections, so that choosing a target and working on it share one,
// and so do the commands of a batch. The zero value is ready.
type Pool struct {
	mu    sync.Mutex
	conns map[string]map[string]*cdp.Conn // by endpoint and target id

	// The link over which the last listing came, until a connection takes it.
	spare   net.Conn
	spareTo Endpoint

	// The last listing, and what the app said about its targets just before it.
	app     *App
	targets json.RawMessage
	stirred bool
}

// List reads the app's targets. It saves the HTTP request when a kept
// connection can tell that the targets are as they were.
func (p *Pool) List(ctx context.Context, endpoint Endpoint, profile Profile, tap cdp.Tap) (*App, error) {
	const moment = 2 * time.Millisecond // no longer than a listing takes to arrive
	began, known := time.Now(), p.app != nil && p.app.Endpoint == endpoint
	var now json.RawMessage
	if known && began.Sub(p.app.ListedAt) < moment && !p.stirred {
		return new(*p.app), nil
	} else if known {
		now = p.describeTargets(ctx, endpoint)
	}
	if p.stirred = false; now != nil && bytes.Equal(now, p.targets) {
		p.app.ListedAt = began
		return new(*p.app), nil
	}
	app, err := p.list(ctx, endpoint, profile, tap)
	if err != nil {
		return nil, err
	}
	p.app, p.targets = new(*app), now
	return app, nil
}

// Stir says that the app has been acted on, so that its targets may have changed this very moment.
func (p *Pool) Stir() { p.stirred = true }

func (p *Pool) describeTargets(ctx context.Context, endpoint Endpoint) (described json.RawMessage) {
	if len(p.app.Targets) == 0 || p.app.Targets[0].IsNode() {
		return nil
	}
	conn := p.kept(endpoint, "")
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	if conn == nil || conn.Session("").Call(ctx, "Target.getTargets", nil, &described) != nil {
		return nil
	}
	return described
}

// kept returns the open connection to a target, or to any if the id is "".
func (p *Pool) kept(endpoint Endpoint, id string) *cdp.Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	for own, conn := range p.conns[endpoint.String()] {
		if conn.Err() != nil {
			delete(p.conns[endpoint.String()], own)
		} else if id == "" || id == own {
			return conn
		}
	}
	return nil
}

// keep adds a connection, unless another to the same target got there first.
func (p *Pool) keep(endpoint Endpoint, id string, conn *cdp.Conn) *cdp.Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns == nil {
		p.conns = map[string]map[string]*cdp.Conn{}
	}
	if p.conns[endpoint.String()] == nil {
		p.conns[endpoint.String()] = map[string]*cdp.Conn{}
	}
	if first := p.conns[endpoint.String()][id]; first != nil && first.Err() == nil {
		conn.Close()
		return first
	}
	p.conns[endpoint.String()][id] = conn
	return conn
}

func (p *Pool) leaveSpare(to Endpoint, link net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	closeLink(p.spare)
	p.spare, p.spareTo = link, to
}

func (p *Pool) takeSpare(to Endpoint) (link net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spareTo == to {
		link, p.spare = p.spare, nil
	}
	return link
}

// Close ends all connections.
func (p *Pool) Close() {
	p.leaveSpare(Endpoint{}, nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conns := range p.conns {
		for _, conn := range conns {
			conn.Close()
		}
	}
	p.conns = nil
}

// Conn returns the pool's connection to a target, which stays open until the pool is closed.
func (a *App) Conn(ctx context.Context, t Target) (*cdp.Conn, error) {
	if conn := a.pool.kept(a.Endpoint, t.ID); conn != nil {
		return conn, nil
	}
	conn, err := a.Dial(ctx, t)
	if err != nil {
		return nil, err
	}
	return a.pool.keep(a.Endpoint, t.ID, conn), nil
}
