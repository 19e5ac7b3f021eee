package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// The answers that a user can ask for.
const (
	Accept  = "accept"
	Dismiss = "dismiss"
)

// DialogPolicy says how to answer a confirm, a prompt or a beforeunload.
type DialogPolicy struct {
	Answer string  // Accept, Dismiss, or "" to dismiss and count that as a failure
	Text   *string // for a prompt; nil keeps its default
}

// Dialog is a JavaScript dialog that was answered.
type Dialog struct {
	Type     string `json:"type"`
	Message  string `json:"message"`
	Accepted bool   `json:"accepted"`
	wanted   string // the policy's answer
	reply    *cdp.Call
	closed   *bool // whether it was accepted in the end, by whomever
	byApp    bool  // the app answered it first, as Electron does a beforeunload
}

func (d Dialog) String() string {
	verb := "Dismissed "
	if d.Accepted {
		verb = "Accepted "
	}
	return verb + d.Type + " " + render.Quote(d.Message)
}

// dialogs answers JavaScript dialogs. Only a connection that was listening when
// one opened can ever answer it.
type dialogs struct {
	session cdp.Session

	mu        sync.Mutex
	listening *cdp.Call // Page.enable, or nil while dialogs are left alone
	policy    DialogPolicy
	answered  []Dialog
}

func newDialogs(conn *cdp.Conn) *dialogs {
	d := &dialogs{session: conn.Session("")}
	conn.Listen(d.opened)
	conn.Listen(d.closed)
	return d
}

// answer starts to answer dialogs. The page handles calls in order, so nothing
// that is sent later can raise one unheard.
func (d *dialogs) answer(ctx context.Context, policy DialogPolicy) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.policy = policy; d.listening == nil {
		d.listening = d.session.Send(ctx, "Page.enable", nil)
	}
}

func (d *dialogs) opened(event cdp.Event) {
	var opening struct {
		Type    string `json:"type"`
		Message string `json:"message"`
		Default string `json:"defaultPrompt"`
	}
	if event.Method != "Page.javascriptDialogOpening" || !event.Decode(&opening) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listening == nil {
		return
	}
	dialog := Dialog{Type: opening.Type, Message: opening.Message, Accepted: d.policy.Answer == Accept || opening.Type == "alert"}
	dialog.wanted = d.policy.Answer
	dialog.reply = event.Session.Send(context.Background(), "Page.handleJavaScriptDialog",
		cdp.Params{"accept": dialog.Accepted, "promptText": *cmp.Or(d.policy.Text, &opening.Default)})
	d.answered = append(d.answered, dialog)
}

func (d *dialogs) closed(event cdp.Event) {
	var closing struct {
		Result bool `json:"result"`
	}
	if event.Method != "Page.javascriptDialogClosed" || !event.Decode(&closing) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if count := len(d.answered); count > 0 {
		d.answered[count-1].closed = &closing.Result
	}
}

func (d *dialogs) peek() []Dialog {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.answered)
}

// take returns the dialogs since it was last called, and stops answering unless told to keep on.
// Qt announces some that it does not let us answer.
func (d *dialogs) take(keepOn bool) (answered, refused []Dialog) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, dialog := range d.peek() {
		_ = dialog.reply.Wait(ctx, nil) // how a dialog ended is told before that
	}
	d.mu.Lock()
	all := d.answered
	if d.answered = nil; d.listening != nil && !keepOn {
		d.listening = nil
		defer d.session.Send(ctx, "Page.disable", nil)
	}
	d.mu.Unlock()
	for _, dialog := range all {
		err := dialog.reply.Wait(ctx, nil)
		switch _, said := errors.AsType[*cdp.Error](err); {
		case err == nil:
			answered = append(answered, dialog)
		case said && dialog.closed != nil:
			dialog.Accepted, dialog.byApp = *dialog.closed, true
			answered = append(answered, dialog)
		case said:
			refused = append(refused, dialog)
		}
	}
	return answered, refused
}

// LeaveDialogs stops answering dialogs between commands, and returns those answered since the last one.
func (p *Page) LeaveDialogs() []Dialog {
	answered, _ := p.dialogs.take(false)
	return answered
}

// dismissal is the error for a question that the user did not say how to answer, or that got another answer.
func dismissal(answered []Dialog, sent string) error {
	for _, dialog := range answered {
		raised := cmp.Or(sent, "the app") + " raised a " + dialog.Type + " dialog"
		switch {
		case dialog.Type == "alert":
		case dialog.Accepted && dialog.wanted == Dismiss:
			return fault.New(fault.NotConfirmed, "%s, which the app accepted by itself", raised).WithHint(refs.SnapshotHint)
		case dialog.Accepted || dialog.wanted == Dismiss:
		case dialog.byApp:
			return fault.New(fault.DialogDismissed, "%s, which the app dismissed by itself", raised).
				WithHint("--dialog cannot overrule that; first deal with what keeps the page, such as unsaved changes")
		default:
			return fault.New(fault.DialogDismissed, "%s, which was dismissed: %s", raised, render.Quote(dialog.Message)).
				WithHint("to agree, run it again with --dialog accept; to decline without an error, --dialog dismiss")
		}
	}
	return nil
}

// AwaitDialog waits until a dialog has been answered as the command's terms say.
func (p *Page) AwaitDialog(ctx context.Context) error {
	return p.retry(ctx, func() error {
		answered := p.dialogs.peek()
		if len(answered) == 0 {
			return NotYet(cmp.Or(p.conn.Err(), error(fault.New(fault.Timeout, "no dialog opened within %s", p.Timeout))))
		}
		return answered[0].reply.Wait(ctx, nil)
	})
}
