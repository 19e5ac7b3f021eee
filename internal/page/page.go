// Package page owns a live target: finding an element, checking it, sending
// input, verifying that it arrived, waiting and reading. What only the page can
// answer is asked of the JavaScript in js/, which runs in an isolated world.
package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/targets"
)

// Page is a connection to one target. It runs one command at a time, each
// inside Do, and can be kept for the next.
type Page struct {
	App    *targets.App
	Target targets.Target
	Store  *refs.TargetStore

	conn    *cdp.Conn
	session cdp.Session
	frames  *capture.Frames
	secrets *refs.Secrets
	dialogs *dialogs
	// worldName names our isolated world.
	worldName string

	visit // reset for each command
}

// visit is what a page knows during one command.
type visit struct {
	Terms
	Report
	deadline       time.Time // for waiting; input that has begun gets longer
	saved          refs.Page
	top            *capture.Frame
	doubtful       bool // an attempt has failed, so nothing is presumed any more
	info           *Info
	holding        map[cdp.Session]bool // sessions in which we hold objects
	unlock         func()               // releases the lock on input, if it is held
	devicesChanged bool
	closedRoots    map[string][]int // a node in each closed shadow root, by document
	closedUntil    time.Time
	knowsSecrets   bool // the page has been read
	leftText       bool // the input ended with text in a field, and no Enter
	cleanups       []func(context.Context)
}

// Terms are the conditions under which one command runs.
type Terms struct {
	Timeout time.Duration
	Extra   time.Duration // what the command takes by its nature, besides waiting
	Acts    bool          // it may send input, and answers the dialogs that it raises
	Dialog  DialogPolicy
	// Listen keeps answering dialogs after the command, for as long as the page is open.
	Listen bool
}

// Report is what happened on the side of a command.
type Report struct {
	Notes   []string
	Dialogs []Dialog
	// Sent is the input that has reached the app, such as "the click", or "".
	Sent string
	// ShowedRefs says that the result or the error names refs of this target.
	ShowedRefs bool
	// Secretive says that the traffic may spell out a secret.
	Secretive bool
}

// grace is how long after the timeout an action that has begun may take to finish.
const grace = 2 * time.Second

// Open makes a connection of its own to a target.
func Open(ctx context.Context, app *targets.App, target targets.Target, store *refs.Store, secrets *refs.Secrets) (*Page, error) {
	conn, err := app.Dial(ctx, target)
	if err != nil {
		return nil, err
	}
	return On(conn, app, target, store, secrets), nil
}

// On makes a page of a connection that no other page uses.
func On(conn *cdp.Conn, app *targets.App, target targets.Target, store *refs.Store, secrets *refs.Secrets) *Page {
	return &Page{
		App: app, Target: target, Store: store.Target(target.ID),
		conn: conn, session: conn.Session(""), frames: capture.NewFrames(conn), secrets: secrets, dialogs: newDialogs(conn),
		worldName: worldName(),
	}
}

// Close ends the connection.
func (p *Page) Close() { p.conn.Close() }

// Alive reports whether the connection is still open.
func (p *Page) Alive() bool { return p.conn.Err() == nil }

// Do runs one command. Whatever it returns is a *fault.Error.
func (p *Page) Do(ctx context.Context, terms Terms, run func(context.Context) error) (Report, error) {
	p.visit = visit{Terms: terms, deadline: time.Now().Add(terms.Timeout), holding: map[cdp.Session]bool{}}
	limited, stop := context.WithDeadline(ctx, p.deadline.Add(terms.Extra+grace))
	defer stop()
	watched, cancel := context.WithCancelCause(limited)
	defer cancel(nil)
	go p.watchdog(watched, cancel, p.App, p.deadline.Add(terms.Extra))

	var err error
	if p.saved, err = p.Store.Page(); err == nil {
		if terms.Acts && !p.Target.IsNode() {
			p.dialogs.answer(watched, terms.Dialog)
		}
		err = run(watched)
		if len(p.dialogs.peek()) > 0 {
			_ = p.LearnSecrets(watched) // which a dialog may quote
		}
		p.Secretive = p.Secretive || len(p.saved.Masked) > 0
	}
	if ctx.Err() != nil && p.Sent != "" {
		p.outlastHandlers(ctx)
	}
	p.tidyUp(ctx)
	var refused []Dialog
	p.Dialogs, refused = p.dialogs.take(terms.Listen)
	for _, dialog := range refused {
		p.Note("the app raised a %s dialog, and took no answer to it from here", dialog.Type)
	}
	if err == nil {
		err = dismissal(p.Dialogs, p.Sent)
	}
	return p.Report, p.withSent(p.Explain(err))
}

// outlastHandlers stays, after an interruption, until the page has dealt with the
// input: a dialog that it raised once we had left could never be answered.
func (p *Page) outlastHandlers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readBackLimit)
	defer cancel()
	_ = Sleep(ctx, quietTime) // input travels another way, and may still be behind
	_ = p.session.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": "0"}, nil)
}

// later has something undone when the command ends, however it ends.
func (p *Page) later(cleanup func(context.Context)) { p.cleanups = append(p.cleanups, cleanup) }

// tidyUp sends its calls without waiting for them: the page may be blocked.
func (p *Page) tidyUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	for i := len(p.cleanups) - 1; i >= 0; i-- {
		p.cleanups[i](ctx)
	}
	p.unlockInput()
	for session := range p.holding {
		released := session.Send(ctx, "Runtime.releaseObjectGroup", cdp.Params{"objectGroup": objectGroup})
		if p.Target.IsNode() { // it can crash if the socket closes while it is answering
			_ = released.Wait(ctx, nil)
		}
	}
}

// Note adds something to tell the user beside the result.
func (p *Page) Note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if len(p.Notes) == 0 || p.Notes[len(p.Notes)-1] != note {
		p.Notes = append(p.Notes, note)
	}
}

// Explain turns any error into one for users.
func (p *Page) Explain(err error) error {
	if err == nil {
		return nil
	}
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case isKnown:
	case errors.Is(err, cdp.ErrCrashed):
		known = fault.New(fault.Crashed, "the page has crashed").WithHint("reload it or restart the app")
	case errors.Is(err, cdp.ErrClosed):
		known = fault.New(fault.TargetGone, "the target closed, or the app quit").WithHint("agent-attach list")
	case errors.Is(err, context.DeadlineExceeded):
		known = fault.New(fault.Timeout, "timed out after %s", p.Timeout).WithHint("allow longer with --timeout")
	case errors.Is(err, context.Canceled):
		known = fault.New(fault.Interrupted, "interrupted")
	case errors.Is(err, cdp.ErrUnsupported):
		known = fault.New(fault.Unsupported, "this %s target cannot do that (%w)", p.Target.Type, err)
	case cdp.Gone(err):
		known = fault.New(fault.Stale, "the page was replaced meanwhile").WithHint(refs.SnapshotHint)
	default:
		known = fault.From(err)
	}
	return known
}

// withSent has an error say what input was delivered before it.
func (p *Page) withSent(err error) error {
	if err == nil || p.Sent == "" || fault.Is(err, fault.NotConfirmed, fault.DialogDismissed) {
		return err
	}
	told := *fault.From(err)
	told.Message += "; " + p.Sent + " had already been sent"
	return &told
}
