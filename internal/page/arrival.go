package page

import (
	"context"

	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// arrival is the error for input that did not get where it was meant to.
func (p *Page) arrival(ctx context.Context, what string, seen verdict) error {
	if seen.Arrived && !seen.Stopped {
		return nil
	}
	info, _ := p.hello(ctx) // which only picks the likeliest cause
	switch {
	case seen.Arrived:
		return fault.New(fault.NotConfirmed, "only the start of %s was delivered: then another element took its place", what).
			WithHint("agent-attach diff snapshot")
	case info.Hidden:
		return hiddenView("the input did not arrive")
	case seen.Stopped:
		return fault.New(fault.NotConfirmed, "%s was stopped, because the page changed and it was about to reach another element", what).
			WithHint(refs.SnapshotHint)
	case info.InList:
		return fault.New(fault.NotConfirmed, "%s was sent, but the page did not see it: an open list takes its input outside the page", what).
			WithHint("agent-attach diff snapshot shows what it did; select chooses an option and checks it")
	}
	return fault.New(fault.NotConfirmed, "%s was sent, but the page did not see it: the app may have taken it first, or its window is covered", what).
		WithHint("check before you repeat it: agent-attach diff snapshot")
}

func hiddenView(consequence string) error {
	return fault.New(fault.TargetHidden, "the view is hidden or minimised, so %s", consequence).
		WithHint("bring it to the front in the app, or choose a visible target: agent-attach list")
}
