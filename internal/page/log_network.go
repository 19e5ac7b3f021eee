package page

import (
	"cmp"
	"context"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
)

//go:embed js/entry/timings.js
var timingsSource string

// Request is a request with its answer. Of one from before the connection, the
// method and the headers are not known.
type Request struct {
	Method          string            `json:"method,omitempty"`
	URL             string            `json:"url"`
	Type            string            `json:"type,omitempty"`
	Status          int               `json:"status,omitempty"`
	Failure         string            `json:"failure,omitempty"`
	Bytes           int               `json:"bytes,omitempty"`
	Milliseconds    int               `json:"milliseconds,omitempty"`
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`

	began  float64 // in seconds, on the engine's own clock
	logged bool    // it is known only from the engine's complaint
}

// Failed reports whether the request got no answer, or an error.
func (r *Request) Failed() bool { return r.Failure != "" || r.Status >= 400 }

type response struct {
	URL     string            `json:"url"`
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
}

// hearRequest adds a request once its response begins: the end of one whose body
// nobody reads, or of a stream, is never announced.
func (l *Log) hearRequest(event cdp.Event) {
	var message browserMessage
	if event.Method == "Log.entryAdded" && l.remembering(event.Session) && event.Decode(&message) && message.Entry.Source == "network" {
		request := &Request{URL: message.Entry.URL, Failure: strings.TrimPrefix(message.Entry.Text, "Failed to load resource: "), logged: true}
		if _, status, found := strings.Cut(request.Failure, "responded with a status of "); found {
			request.Status, _ = strconv.Atoi(status[:min(3, len(status))])
			request.Failure = ""
		}
		l.add(Entry{Time: epoch(message.Entry.At), Request: request})
	}
	var params struct {
		ID       string    `json:"requestId"`
		Now      float64   `json:"timestamp"`
		Wall     float64   `json:"wallTime"`
		Type     string    `json:"type"`
		URL      string    `json:"url"`
		Failure  string    `json:"errorText"`
		Refusal  string    `json:"errorMessage"`
		Blocked  string    `json:"blockedReason"`
		Redirect *response `json:"redirectResponse"`
		Response *response `json:"response"`
		Request  struct {
			URL     string            `json:"url"`
			Method  string            `json:"method"`
			Headers map[string]string `json:"headers"`
		} `json:"request"`
	}
	if !strings.HasPrefix(event.Method, "Network.") || strings.HasSuffix(event.Method, "ExtraInfo") || !event.Decode(&params) {
		return
	}
	entry, known := l.open[params.ID]
	answer := cmp.Or(params.Redirect, params.Response)
	switch event.Method {
	case "Network.responseReceived", "Network.webSocketHandshakeResponseReceived", "Network.requestWillBeSent":
		if answer == nil {
			break
		} else if !known { // it began before the connection
			entry = Entry{Time: time.Now(), Request: &Request{URL: answer.URL, Type: strings.ToLower(params.Type)}}
		}
		entry.Status, entry.ResponseHeaders = answer.Status, answer.Headers
		for name, value := range answer.Headers {
			if strings.EqualFold(name, "content-length") {
				entry.Bytes, _ = strconv.Atoi(value)
			}
		}
		l.answered(params.ID, entry, params.Now)
	case "Network.loadingFailed", "Network.webSocketFrameError":
		if known {
			entry.Failure = cmp.Or(params.Failure, params.Refusal, params.Blocked, "failed")
			l.answered(params.ID, entry, params.Now)
		}
	case "Network.webSocketCreated":
		l.open[params.ID] = Entry{Time: time.Now(), Request: &Request{Method: "GET", URL: params.URL, Type: "websocket"}}
	}
	if sent := params.Request; event.Method == "Network.requestWillBeSent" {
		l.open[params.ID] = Entry{Time: epoch(params.Wall * 1000), Request: &Request{
			Method: sent.Method, URL: sent.URL, Type: strings.ToLower(params.Type), RequestHeaders: sent.Headers, began: params.Now,
		}}
	}
}

func (l *Log) answered(id string, entry Entry, now float64) {
	if entry.began != 0 {
		entry.Milliseconds = int(math.Round((now - entry.began) * 1000))
	}
	delete(l.open, id)
	l.add(entry)
}

// remembering reports whether a session is still telling its past.
func (l *Log) remembering(session cdp.Session) bool {
	return slices.ContainsFunc(l.sessions[session], func(call *cdp.Call) bool { return !call.Answered() })
}

// timingsKept is how many requests a document remembers, unless the app has asked for more.
const timingsKept = 250

// recall adds the requests that each document remembers.
func (l *Log) recall(ctx context.Context) error {
	p := l.page
	var past []Entry
	err := p.retry(ctx, func() error {
		past = nil
		return p.eachFrame(ctx, func(frame *capture.Frame) error {
			var timings []struct {
				Request
				At float64 `json:"at"`
			}
			err := p.callEntry(ctx, frame, &timings, timingsSource)
			if len(timings) == timingsKept+1 { // with the document's own
				p.Note("a page remembers only its first %d requests; --follow shows new ones", timingsKept)
			}
			for i, timing := range timings {
				// A frame's document is in its own list too.
				if timing.Type != "iframe" {
					past = append(past, Entry{Time: epoch(timing.At), Request: &timings[i].Request})
				}
			}
			return err
		})
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	heard := l.entries
	l.entries = nil
	for _, entry := range past {
		const slack = 20 * time.Millisecond // between the two clocks
		same := slices.IndexFunc(heard, func(other Entry) bool {
			return other.URL == entry.URL && (other.logged && (entry.Status == 0 || entry.Status == other.Status) ||
				!other.logged && other.Time.Sub(entry.Time).Abs() < slack)
		})
		if same >= 0 {
			other := heard[same]
			if heard = slices.Delete(heard, same, same+1); other.logged {
				entry.Status, entry.Failure = other.Status, other.Failure
			} else {
				entry = other
			}
		}
		l.add(entry)
	}
	for _, entry := range heard {
		l.add(entry)
	}
	return err
}
