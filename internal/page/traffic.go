package page

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"agent-attach/cdp"
)

// traffic follows the page's requests during one command. Those that began
// before it cannot be known.
type traffic struct {
	sessions map[cdp.Session]bool

	mu   sync.Mutex
	open map[string]string // URLs by request id
	last time.Time
}

func (p *Page) watchTraffic() *traffic {
	t := &traffic{sessions: map[cdp.Session]bool{}, open: map[string]string{}, last: time.Now()}
	stop := p.conn.Listen(t.follow)
	p.later(func(ctx context.Context) {
		stop()
		for session := range t.sessions {
			session.Send(ctx, "Network.disable", nil)
		}
	})
	return t
}

func (t *traffic) include(ctx context.Context, session cdp.Session) error {
	if t.sessions[session] {
		return nil
	}
	t.sessions[session] = true
	return session.Call(ctx, "Network.enable", withoutBodies(), nil)
}

// withoutBodies spares the page from keeping the bodies of requests, which nothing here reads.
func withoutBodies() cdp.Params {
	return cdp.Params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}
}

func (t *traffic) follow(event cdp.Event) {
	began := event.Method == "Network.requestWillBeSent"
	var params struct {
		ID      string `json:"requestId"`
		Loader  string `json:"loaderId"`
		Type    string `json:"type"`
		Request struct {
			URL string `json:"url"`
		} `json:"request"`
	}
	if !began && event.Method != "Network.loadingFinished" && event.Method != "Network.loadingFailed" || !event.Decode(&params) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = time.Now()
	// Streams never end, and a worker's script, which has no loader, ends in the worker's own session.
	if began && params.Type != "EventSource" && params.Type != "Media" && params.Loader != "" {
		t.open[params.ID] = params.Request.URL
	} else {
		delete(t.open, params.ID)
	}
}

func (t *traffic) state() (open []string, quiet time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.open)), time.Since(t.last)
}
