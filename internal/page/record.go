package page

import (
	"context"
	_ "embed"
	"fmt"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
)

//go:embed js/entry/record.js
var recordSource string

const (
	// recordLease is how long the listeners outlive a process that was killed.
	recordLease = 30 * time.Second
	// recordTurn is how long one reading of the screen may take.
	recordTurn = 10 * time.Second
)

// heard is a message of record.js, or the end of a dialog.
type heard struct {
	Type      string   `json:"type"`
	Sent      float64  `json:"sent"`
	At        float64  `json:"at"`   // if it happened earlier than that
	ID        int      `json:"id"`   // of its element, within its document
	From      int      `json:"from"` // of what was dragged
	Name      string   `json:"name"`
	Role      string   `json:"role"`  // if that and Name surely make its line
	Words     string   `json:"words"` // all the text around the element
	Selector  string   `json:"selector"`
	Checked   string   `json:"checked"`
	Button    string   `json:"button"`
	Modifiers []string `json:"modifiers"`
	Texts     []string `json:"texts"`
	By        int      `json:"by"`
	Secret    bool     `json:"secret"`
	InField   bool     `json:"inField"`
	Kind      string   `json:"kind"` // of the field that keys went to

	place worldID
	// node gives the element's node id, or 0 if its document went before that was known.
	node func() int
}

// worldID is one of our worlds, which is to say a document.
type worldID struct {
	session cdp.Session
	context int
}

// recorder turns what a page hears into gestures. A click often removes or
// renames its element, so it keeps a reading of the screen from before each.
type recorder struct {
	*Page
	binding string
	source  string // what starts to listen in a document
	wake    chan struct{}

	mu      sync.Mutex
	queue   []heard
	stale   bool // the screen has changed since it was last read
	entries []*entry
	entered time.Time // when the last of them in a terminal ended

	// skew is how far the page's clock is ahead of ours, in milliseconds. Only hear uses it.
	skew float64
	// question is what the last dialog asked. Only hear uses it.
	question string

	before   *Screen
	frames   map[worldID]*capture.Frame
	scripts  map[cdp.Session]*cdp.Call // those for new documents
	subjects map[subjectKey]subject
}

// Record reports what a person does in the page, until the context ends or the
// page closes. It calls ready once it is listening. It answers no dialog.
func (p *Page) Record(ctx context.Context, ready func(), report func(Gesture)) error {
	r := &recorder{
		Page: p, binding: "agentAttach" + newToken(), wake: make(chan struct{}, 1), stale: true,
		frames: map[worldID]*capture.Frame{}, scripts: map[cdp.Session]*cdp.Call{}, subjects: map[subjectKey]subject{},
	}
	// A script for new documents can take no arguments, and these two are our own.
	r.source = fmt.Sprintf("(%s)((() => {\n%s\nreturn exported();\n})(), %s, %q, %d)", recordSource, librarySource(), selectorSource, r.binding, recordLease.Milliseconds())
	last := context.WithoutCancel(ctx)
	defer p.conn.Listen(func(event cdp.Event) { r.hear(last, event) })()
	defer r.stop(last)
	for {
		began := time.Now()
		now, err := r.turn(ctx)
		ready()
		ended := ctx.Err() != nil || !p.Alive()
		if ended {
			limited, cancel := context.WithTimeout(last, 2*time.Second)
			now, _ = r.turn(limited) // which also waits for what is still on its way
			cancel()
		}
		if err == nil || ended {
			r.reportEntries(now, ended, report)
			r.interpret(now, report)
		}
		if ended || fault.Is(err, fault.Unsupported, fault.State) {
			return err
		}
		// Leave the app at least as much time as reading it takes.
		const shortest, longest = 15 * time.Millisecond, 500 * time.Millisecond
		_ = Sleep(ctx, min(max(shortest, time.Since(began)), longest)) // the next turn sees to the end
		select {
		case <-r.wake:
		case <-ctx.Done():
		case <-p.conn.Closed():
		case <-time.After(time.Second):
		}
	}
}

// turn makes sure that every frame is listened to, and reads the screen if it has changed.
func (r *recorder) turn(ctx context.Context) (now *Screen, err error) {
	now = r.before
	_, err = r.Do(ctx, Terms{Timeout: recordTurn}, func(ctx context.Context) error {
		r.mu.Lock()
		stale := r.stale
		r.stale = false
		r.mu.Unlock()
		err := r.eachFrame(ctx, func(frame *capture.Frame) error { return r.listenIn(ctx, frame) })
		if err == nil && stale {
			var read *Screen
			if read, err = r.lookKeeping(ctx); err == nil {
				now = read
			}
		}
		return err
	})
	if err != nil {
		r.add(nil)
	}
	return now, err
}

// listenIn renews the listeners of a frame, and puts them there if need be. They
// have a world of their own, which a new document gets before a person can reach it.
func (r *recorder) listenIn(ctx context.Context, frame *capture.Frame) error {
	session, name := frame.Session, r.worldName+"-record"
	if r.scripts[session] == nil {
		session.Send(ctx, "Page.enable", nil)
		session.Send(ctx, "Runtime.enable", nil)
		session.Send(ctx, "Runtime.addBinding", cdp.Params{"name": r.binding, "executionContextName": name})
		r.scripts[session] = session.Send(ctx, "Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": r.source, "worldName": name})
	}
	var made struct {
		ID int `json:"executionContextId"`
	}
	if err := session.Call(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": frame.ID, "worldName": name}, &made); err != nil {
		return err
	}
	place := worldID{session, made.ID}
	if known := r.frames[place]; known == nil || known.Doc != frame.Doc {
		r.add(nil)
	}
	r.frames[place] = frame
	var listening bool
	if err := r.order(ctx, place, "renew").wait(ctx, &listening); err != nil || listening {
		return err
	}
	return pending{session.Send(ctx, "Runtime.evaluate", cdp.Params{"expression": r.source, "contextId": made.ID, "silent": true})}.wait(ctx, nil)
}

// order calls a method of the recorder in a document, if that has one.
func (r *recorder) order(ctx context.Context, place worldID, method string, args ...cdp.Params) pending {
	return pending{place.session.Send(ctx, "Runtime.callFunctionOn", cdp.Params{
		"executionContextId": place.context, "silent": true,
		"functionDeclaration": "(binding, method, ...args) => globalThis[`${binding}Recorder`]?.[method](...args)",
		"arguments":           append([]cdp.Params{{"value": r.binding}, {"value": method}}, args...),
	})}
}

// add queues a message, if there is one, and asks for a new reading.
func (r *recorder) add(message *heard) {
	queued := message != nil && !r.noteEntry(*message)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stale = true; queued {
		r.queue = append(r.queue, *message)
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *recorder) hear(ctx context.Context, event cdp.Event) {
	var params struct {
		Name     string `json:"name"`
		Payload  string `json:"payload"`
		Context  int    `json:"executionContextId"`
		Accepted bool   `json:"result"`
		Input    string `json:"userInput"`
		Message  string `json:"message"`
	}
	var message heard
	now := float64(time.Now().UnixMicro()) / 1000
	switch event.Method {
	case "Runtime.executionContextCreated":
		r.add(nil)
	case "Page.javascriptDialogOpening":
		if event.Decode(&params) {
			r.question = params.Message
		}
	case "Page.javascriptDialogClosed":
		if event.Decode(&params) {
			answer := map[bool]string{true: Accept, false: Dismiss}[params.Accepted]
			r.add(&heard{Type: "dialog", At: now + r.skew, Name: r.question, Texts: []string{answer, params.Input}})
		}
	case "Runtime.bindingCalled":
		if !event.Decode(&params) || params.Name != r.binding || json.Unmarshal([]byte(params.Payload), &message) != nil {
			return
		}
		if r.skew = message.Sent - now; message.At == 0 {
			message.At = message.Sent
		}
		if message.place = (worldID{event.Session, params.Context}); message.Selector != "" {
			message.node = r.identifyNow(ctx, message)
		}
		r.add(&message)
	}
}

// identifyNow does not wait for the next turn, since a click may be about to replace the document.
func (r *recorder) identifyNow(ctx context.Context, message heard) func() int {
	frame := &capture.Frame{Session: message.place.session}
	held := r.order(ctx, message.place, "element", cdp.Params{"value": message.ID})
	answer := make(chan int, 1)
	go func() {
		var described domNode
		if reply, err := held.reply(ctx); err == nil {
			described, _ = describeNode(ctx, frame, object(reply.Result.ID))
		}
		answer <- described.ID
	}()
	return func() int {
		select {
		case id := <-answer:
			return id
		case <-time.After(time.Second): // the page is blocked
			return 0
		}
	}
}

// stop removes the listeners, and waits a moment for that to be done.
func (r *recorder) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var calls []*cdp.Call
	for session, added := range r.scripts {
		var script cdp.Params
		if added.Wait(ctx, &script) == nil {
			calls = append(calls, session.Send(ctx, "Page.removeScriptToEvaluateOnNewDocument", script))
		}
		calls = append(calls, session.Send(ctx, "Runtime.removeBinding", cdp.Params{"name": r.binding}))
	}
	for place := range r.frames {
		calls = append(calls, r.order(ctx, place, "stop").Call)
	}
	for _, call := range calls {
		_ = call.Wait(ctx, nil) // a document that is gone has no listeners
	}
}
