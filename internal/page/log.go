package page

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/refs"
	"agent-attach/render"
)

// Topic is what a log is about.
type Topic int

// The topics.
const (
	Console Topic = iota // all that the DevTools console shows
	Errors               // uncaught errors and rejections
	Network
)

// Entry is a message, an uncaught error or a request.
type Entry struct {
	Time time.Time `json:"time"`
	// Level is debug, log, info, warning or error. A request has none.
	Level    string   `json:"level,omitempty"`
	Text     string   `json:"text,omitempty"`
	Uncaught bool     `json:"uncaught,omitempty"`
	Source   string   `json:"source,omitempty"` // where it was logged or thrown, as URL:line:column
	Stack    []string `json:"stack,omitempty"`
	*Request

	session   cdp.Session
	args      []remote // what Text is yet to be made from
	exception int      // the id by which a rejection is taken back, if it is handled late
}

// Log collects entries from every frame of a page until it is closed. It can outlast the command that opened it.
type Log struct {
	page    *Page
	topic   Topic
	domains []string
	stop    func()
	arrived chan struct{}
	// values are those of the page's secret fields. A log may well repeat even a
	// short one, which the page's own text would have only by chance.
	values   refs.Secrets
	searched bool // the whole page has been searched for such fields
	redactor *render.Redactor

	mu       sync.Mutex
	sessions map[cdp.Session][]*cdp.Call
	entries  []Entry
	dropped  int
	open     map[string]Entry // requests without a response, by id
}

// mostEntries is how many entries wait to be taken, at most.
const mostEntries = 20_000

// OpenLog starts a log, which has at first what the page remembers.
func (p *Page) OpenLog(ctx context.Context, topic Topic) (*Log, error) {
	l := &Log{page: p, topic: topic, arrived: make(chan struct{}, 1), sessions: map[cdp.Session][]*cdp.Call{}, open: map[string]Entry{}}
	l.domains = map[Topic][]string{Console: {"Runtime", "Log"}, Errors: {"Runtime"}, Network: {"Network", "Log"}}[topic]
	if p.Target.IsNode() && topic != Network {
		l.domains = l.domains[:1]
	}
	l.stop = p.conn.Listen(l.hear)
	err := p.retry(ctx, func() error {
		if p.Target.IsNode() && topic != Network {
			return l.await(ctx, p.session)
		}
		return p.eachFrame(ctx, func(frame *capture.Frame) error { return l.await(ctx, frame.Session) })
	})
	if err == nil && topic == Network {
		err = l.recall(ctx)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// include turns on a session's events. What it remembers comes before the replies.
func (l *Log) include(session cdp.Session) []*cdp.Call {
	if l.sessions[session] == nil {
		for _, domain := range l.domains {
			var params cdp.Params
			if domain == "Network" {
				params = withoutBodies()
			}
			l.sessions[session] = append(l.sessions[session], session.Send(context.Background(), domain+".enable", params))
		}
	}
	return l.sessions[session]
}

func (l *Log) included() []cdp.Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.sessions))
}

func (l *Log) await(ctx context.Context, session cdp.Session) error {
	l.mu.Lock()
	calls := l.include(session)
	l.mu.Unlock()
	return waitAll(ctx, calls)
}

// Close turns the events off again, so that the next log on this connection is told the past too.
func (l *Log) Close() {
	l.stop()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, session := range l.included() {
		for _, domain := range l.domains {
			// Node can crash if the connection ends while it is still answering.
			if call := session.Send(ctx, domain+".disable", nil); l.page.Target.IsNode() {
				_ = call.Wait(ctx, nil)
			}
		}
	}
}

func (l *Log) hear(event cdp.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var attached struct {
		SessionID string `json:"sessionId"`
	}
	switch {
	case event.Method == "Target.attachedToTarget" && event.Decode(&attached):
		l.include(l.page.conn.Session(attached.SessionID))
	case l.topic == Network:
		l.hearRequest(event)
	default:
		l.hearMessage(event)
	}
}

func (l *Log) add(entry Entry) {
	if len(l.entries) >= mostEntries {
		l.entries, l.dropped = l.entries[1:], l.dropped+1
	}
	l.entries = append(l.entries, entry)
	select {
	case l.arrived <- struct{}{}:
	default:
	}
}

// Wait waits until there may be more to take, or says why there never will be.
func (l *Log) Wait(ctx context.Context) error {
	select {
	case <-l.arrived:
		return nil
	case <-l.page.conn.Closed():
		return l.page.Explain(l.page.conn.Err())
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Skip drops what has been collected so far.
func (l *Log) Skip() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = nil
}

// Take returns the entries since it was last called, oldest first and with their
// credentials masked. It also says how many came too fast to be kept.
func (l *Log) Take(ctx context.Context) (entries []Entry, dropped int) {
	l.mu.Lock()
	entries, dropped = l.entries, l.dropped
	l.entries, l.dropped = nil, 0
	l.mu.Unlock()
	if len(entries) == 0 {
		return nil, dropped
	}
	// The last words of a page that hangs are the ones that matter, so nothing here may wait for long or fail.
	ctx, cancel := context.WithTimeout(ctx, max(l.page.Timeout/2, time.Second))
	defer cancel()
	l.learnSecrets(ctx)
	l.spell(ctx, entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	if l.redactor == nil {
		l.redactor = render.NewRedactor(func(text string) string { return l.values.ScrubAll(l.page.secrets.Scrub(text)) })
	}
	for i := range entries {
		entries[i].redact(l.redactor)
	}
	return entries, dropped
}

func (l *Log) learnSecrets(ctx context.Context) {
	p := l.page
	if !l.searched && !p.Target.IsNode() {
		if l.searched = true; slices.ContainsFunc(l.included(), func(session cdp.Session) bool { return mayHavePassword(ctx, session)() }) {
			_, _ = p.read(ctx) // which finds those in shadow roots too
		}
		_ = p.LearnSecrets(ctx)
	}
	_ = p.eachFrame(ctx, func(frame *capture.Frame) error {
		_, err := p.secretFields(ctx, frame, func(value string) {
			const shortest = 4 // less is a password half typed, and would be found in every other word
			if len(value) >= shortest {
				l.values.Add(value)
			}
		})
		return err
	})
}

// longestText is how many characters of a message or an address are kept.
const longestText = 10_000

func (e *Entry) redact(r *render.Redactor) {
	// Cut twice: first to bound the work, then so that no credential is left cut in half and unmasked.
	mask := func(text string) string {
		return render.Shorten(r.Text(render.Shorten(text, 2*longestText)), longestText)
	}
	e.Text, e.Source = mask(e.Text), mask(e.Source)
	for i := range e.Stack {
		e.Stack[i] = mask(e.Stack[i])
	}
	if e.Request != nil {
		if e.URL = mask(e.URL); strings.HasPrefix(e.URL, "data:") {
			e.URL = render.Shorten(e.URL, 60)
		}
		r.Headers(e.RequestHeaders)
		r.Headers(e.ResponseHeaders)
	}
}

// epoch reads the protocol's milliseconds since 1970.
func epoch(milliseconds float64) time.Time { return time.UnixMicro(int64(milliseconds * 1000)) }
