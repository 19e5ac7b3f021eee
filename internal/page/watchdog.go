package page

import (
	"context"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/targets"
)

// probeTime is how long a page gets to answer a probe, and how long its use of
// the processor is measured.
const probeTime = 300 * time.Millisecond

// watchdog ends a command whose page has stopped answering, with the likely
// cause. A page that is merely busy gets until the deadline.
func (p *Page) watchdog(ctx context.Context, cancel context.CancelCauseFunc, app *targets.App, deadline time.Time) {
	for Sleep(ctx, probeTime) == nil {
		plain := p.session.Send(ctx, "Runtime.evaluate", cdp.Params{"expression": "0"})
		awaited := p.session.Send(ctx, "Runtime.evaluate", cdp.Params{"expression": "0", "awaitPromise": true})
		for !answers(ctx, awaited) {
			lasting, cause := p.diagnose(ctx, app, plain, awaited)
			if ctx.Err() != nil {
				return
			}
			// The page may have come back during the diagnosis, and answered its last probe first.
			if lasting && !answers(ctx, awaited) || !awaited.Answered() && time.Now().After(deadline) {
				cancel(cause)
				return
			}
		}
	}
}

func answers(ctx context.Context, call *cdp.Call) bool {
	timer := time.NewTimer(probeTime)
	defer timer.Stop()
	select {
	case <-call.Done():
		return true
	case <-timer.C:
	case <-ctx.Done():
	}
	return false
}

// diagnose says whether waiting for a page is pointless, and why it does not answer.
func (p *Page) diagnose(ctx context.Context, app *targets.App, plain, awaited *cdp.Call) (lasting bool, cause error) {
	if plain.Answered() && !answers(ctx, awaited) {
		return true, fault.New(fault.Blocked, "the page is paused in a debugger").WithHint("resume it in DevTools")
	}
	if app.Targets[0].IsNode() {
		return false, fault.New(fault.Blocked, "the process does not answer: it is busy, or is waiting for a dialog that a person has to close").
			WithHint("look at the app, or allow longer with --timeout")
	}
	p.session.Send(ctx, "Inspector.enable", nil) // a crashed page announces itself, which ends the connection
	if !answers(ctx, p.session.Send(ctx, "Page.getNavigationHistory", nil)) {
		return false, fault.New(fault.Blocked, "the app does not answer: it is frozen, or is showing a dialog of its own").
			WithHint("a person has to close the dialog in the app")
	}
	if !idle(ctx, app) {
		return false, fault.New(fault.Blocked, "the page does not answer: it is busy, with a long script or a very large document").
			WithHint("allow longer with --timeout")
	}
	// Behind a dialog the browser drops input, and says so at once. A page that
	// waits for its app, or for the processor, has not dealt with it yet.
	outside := cdp.Params{"type": "mouseMoved", "x": -1, "y": -1}
	if !answers(ctx, p.session.Send(ctx, "Input.dispatchMouseEvent", outside)) {
		return false, fault.New(fault.Blocked, "the page does not answer: it is waiting for the app, perhaps for a dialog that a person has to close").
			WithHint("look at the app, or allow longer with --timeout")
	}
	return true, fault.New(fault.Blocked, "the page is blocked, probably by an alert, confirm or prompt dialog that only a person can close now").
		WithHint("close it in the app. Next time give the action --diff, or start `agent-attach wait --dialog accept` first")
}

// idle reports whether none of the app's pages is using the processor.
func idle(ctx context.Context, app *targets.App) bool {
	ctx, cancel := context.WithTimeout(ctx, 4*probeTime)
	defer cancel()
	browser, err := app.Endpoint.DialBrowser(ctx, app.Tap)
	if err != nil {
		return false
	}
	defer browser.Close()
	used := func() (seconds map[int]float64) {
		var reply struct {
			Processes []struct {
				Type string  `json:"type"`
				ID   int     `json:"id"`
				CPU  float64 `json:"cpuTime"`
			} `json:"processInfo"`
		}
		_ = browser.Session("").Call(ctx, "SystemInfo.getProcessInfo", nil, &reply) // without it, nothing is known to be idle
		seconds = map[int]float64{}
		for _, process := range reply.Processes {
			if process.Type == "renderer" && process.CPU > 0 {
				seconds[process.ID] = process.CPU
			}
		}
		return seconds
	}
	before := used()
	if Sleep(ctx, probeTime) != nil {
		return false
	}
	after := used()
	for id, seconds := range after {
		if seconds-before[id] > probeTime.Seconds()/20 {
			return false
		}
	}
	return len(after) > 0
}
