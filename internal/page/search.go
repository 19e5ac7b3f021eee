package page

import (
	"context"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
)

// search asks the inspector how many nodes of a process have a text in their name, attributes
// or value. It sees into closed shadow roots, for far less than a reading of the page.
// The count is -1 if it fails, so that the reading is made after all.
func search(ctx context.Context, session cdp.Session, text string) (wait func() int) {
	session.Send(ctx, "DOM.enable", nil)
	call := session.Send(ctx, "DOM.performSearch", cdp.Params{"query": text})
	session.Send(ctx, "DOM.disable", nil) // which drops the results
	return func() int {
		var reply struct {
			Count *int `json:"resultCount"`
		}
		if call.Wait(ctx, &reply) != nil || reply.Count == nil {
			return -1
		}
		return *reply.Count
	}
}

// mayHavePassword starts to find out whether a process may have a password field.
func mayHavePassword(ctx context.Context, session cdp.Session) (wait func() bool) {
	count := search(ctx, session, `"password"`) // an attribute's whole value
	return func() bool { return count() != 0 }
}

// mayHaveClosedRoots is false if scripts see as many nodes as the inspector does, before it and after it.
func (p *Page) mayHaveClosedRoots(ctx context.Context) (bool, error) {
	processes := map[cdp.Session][]*capture.Frame{}
	err := p.eachFrame(ctx, func(frame *capture.Frame) error {
		processes[frame.Session] = append(processes[frame.Session], frame)
		return nil
	})
	if err != nil {
		return false, err
	}
	for session, frames := range processes {
		before, all, after := p.countNodes(ctx, frames), search(ctx, session, ""), p.countNodes(ctx, frames)
		// A frame that went away meanwhile only makes the numbers differ.
		if count := all(); count != before() || count != after() {
			return true, nil
		}
	}
	return false, nil
}

// countNodes starts to count what scripts can see in some frames. It comes to 0 if one does not say.
func (p *Page) countNodes(ctx context.Context, frames []*capture.Frame) (wait func() int) {
	var calls []pending
	for _, frame := range frames {
		call, err := p.start(ctx, frame, true, "nodeCount")
		if err != nil {
			return func() int { return 0 }
		}
		calls = append(calls, call)
	}
	return func() (total int) {
		for _, call := range calls {
			var count int
			if call.wait(ctx, &count) != nil {
				return 0
			}
			total += count
		}
		return total
	}
}
