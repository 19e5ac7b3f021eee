package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// Where the events of an input may go.
const (
	atPointer   = "pointer"
	atFocus     = "focus"
	whileTyping = "typing" // the field, or one in which it continues
	anywhere    = "anywhere"
	nowhere     = "nowhere"
)

// watch is Watch in guard.js.
type watch struct {
	First []string `json:"first"`
	Last  string   `json:"last"`
	Where string   `json:"where"`
	Known *known   `json:"known"`
}

// expecting is a watch for one event, wherever it goes.
func expecting(event string) watch {
	return watch{First: []string{event}, Last: event, Where: anywhere}
}

// verdict is Verdict in guard.js.
type verdict struct {
	Arrived  bool   `json:"arrived"`
	Complete bool   `json:"complete"`
	Stopped  bool   `json:"stopped"`
	Fate     string `json:"fate"`
}

// guard is a listener in the page that tells whether input arrived. The
// browser's acknowledgement proves nothing: hidden and paused views give it too.
type guard struct {
	page     *Page
	token    string
	frames   []*capture.Frame
	verdicts []pending // of each frame
}

func (p *Page) newGuard() *guard {
	g := &guard{page: p, token: newToken()}
	p.later(g.disarm)
	return g
}

// arm extends the guard to a frame, by a function of the library that takes the token after args.
func (g *guard) arm(ctx context.Context, frame *capture.Frame, result any, name string, watching watch, args ...any) error {
	asked, err := g.page.start(ctx, frame, true, "verdictOf", g.token)
	if err != nil {
		return err
	}
	if err = g.page.call(ctx, frame, result, name, append(args, g.token, watching)...); !cdp.Gone(err) {
		g.frames, g.verdicts = append(g.frames, frame), append(g.verdicts, asked)
	}
	return err
}

// arm starts a guard on an element.
func (p *Page) arm(ctx context.Context, e *element, watching watch) (*guard, error) {
	g := p.newGuard()
	return g, g.arm(ctx, e.frame, nil, "armInTime", watching, e.object)
}

// armEverywhere starts a guard for input that goes to whichever frame has the
// focus or is under the mouse.
func (p *Page) armEverywhere(ctx context.Context, watching watch) (*guard, error) {
	if err := p.lockInput(ctx); err != nil {
		return nil, err
	}
	g := p.newGuard()
	return g, p.retry(ctx, func() error {
		g.disarm(ctx)
		return p.eachFrame(ctx, func(frame *capture.Frame) error { return g.arm(ctx, frame, nil, "armInTime", watching, nil) })
	})
}

// armAtFocus starts a guard for keys, in the top frame alone if they cannot go to another.
func (p *Page) armAtFocus(ctx context.Context, watching watch) (*guard, error) {
	if err := p.lockInput(ctx); err != nil {
		return nil, err
	}
	g, elsewhere := p.newGuard(), false
	err := p.retry(ctx, func() error {
		top, err := p.topFrame(ctx)
		if err != nil {
			return err
		}
		return g.arm(ctx, top, &elsewhere, "armAtFocus", watching)
	})
	if err != nil || !elsewhere {
		return g, err
	}
	g.disarm(ctx)
	if _, err := p.followFocus(ctx); fault.Is(err, fault.NotActionable) {
		return g, err
	}
	return p.armEverywhere(ctx, watching)
}

// disarm has each frame give its verdict, if it has not yet.
func (g *guard) disarm(ctx context.Context) {
	for i, frame := range g.frames {
		var seen verdict
		// A guard that saw its last event has ended by itself.
		if !g.verdicts[i].Answered() || g.verdicts[i].wait(ctx, &seen) != nil || !seen.Complete {
			g.page.tell(ctx, frame, "disarm", g.token)
		}
	}
	g.frames, g.verdicts = nil, nil
}

// tell calls a function of the library, if it is installed, and does not wait for it.
// It is for undoing things, so it is sent even after an interruption.
func (p *Page) tell(ctx context.Context, frame *capture.Frame, name string, args ...any) {
	if p.saved.Worlds[frame.ID].Doc == frame.Doc {
		_, _ = p.start(context.WithoutCancel(ctx), frame, true, name, args...) // with the world known, it cannot fail
	}
}

// input is a call that makes the page see an event.
type input struct {
	method string
	params cdp.Params
}

func (in input) isKeyboard() bool {
	return in.method == "Input.dispatchKeyEvent" || in.method == "Input.insertText"
}

func (p *Page) send(ctx context.Context, inputs ...input) []*cdp.Call {
	// Once the first is on its way, a timeout must not keep a key or a button from coming up.
	if ctx.Err() == nil {
		ctx = context.WithoutCancel(ctx)
	}
	calls := make([]*cdp.Call, len(inputs))
	for i, in := range inputs {
		calls[i] = p.session.Send(ctx, in.method, in.params)
	}
	return calls
}

func waitAll(ctx context.Context, calls []*cdp.Call) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// lateEvents is how long the wheel and moves may take: they come with the next frame.
const lateEvents = time.Second

// deliver sends input and returns what the guard saw. what names the input in
// messages, as in "the click".
func (g *guard) deliver(ctx context.Context, what string, inputs ...input) (verdict, error) {
	p, asked := g.page, g.verdicts
	if inputs[0].isKeyboard() {
		if err := p.needsKeyboard(ctx); err != nil {
			return verdict{}, err
		}
	}
	p.Sent = cmp.Or(p.Sent, what)
	failed := p.awaitHandling(ctx, inputs, asked)
	g.disarm(ctx)

	var seen verdict
	vanished := false
	for _, question := range asked {
		var own verdict
		switch err := question.wait(ctx, &own); {
		case cdp.Gone(err) || errors.Is(err, cdp.ErrClosed):
			vanished = true
		case err != nil:
			return seen, err
		case own.Arrived || own.Stopped:
			seen = own
		}
	}
	switch {
	case failed != nil && !errors.Is(failed, cdp.ErrClosed) && !cdp.Gone(failed):
		return seen, failed
	case vanished && !seen.Arrived:
		return seen, fault.New(fault.NotConfirmed, "the page was closed or replaced while %s was on its way, so it may or may not have arrived", what).
			WithHint(refs.SnapshotHint)
	}
	return seen, nil
}

// awaitHandling sends input and waits until the page's handlers have run.
func (p *Page) awaitHandling(ctx context.Context, inputs []input, asked []pending) error {
	calls := p.send(ctx, inputs...)
	if !frameBound(inputs) {
		return waitAll(ctx, calls)
	}
	// A hidden view takes five seconds to acknowledge these, and a visible one may do so early.
	late, cancel := context.WithTimeout(ctx, lateEvents)
	defer cancel()
	for _, question := range asked {
		go func() {
			select {
			case <-question.Done():
				cancel()
			case <-late.Done():
			}
		}()
	}
	<-late.Done()
	return context.Cause(ctx)
}

func frameBound(inputs []input) bool {
	kind := inputs[len(inputs)-1].params["type"]
	return kind == "mouseMoved" || kind == "mouseWheel"
}

// confirm is deliver for input that only has to arrive.
func (g *guard) confirm(ctx context.Context, what string, inputs ...input) error {
	seen, err := g.deliver(ctx, what, inputs...)
	if err != nil {
		return err
	}
	return g.page.arrival(ctx, what, seen)
}
