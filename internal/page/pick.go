package page

import (
	"context"
	"errors"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// AwaitPick turns on the inspector's picker, calls ready, and waits until a
// person clicks an element. The page does not get that click.
func (p *Page) AwaitPick(ctx context.Context, ready func()) (key refs.Key, err error) {
	events := make(chan cdp.Event, 1)
	defer p.conn.Listen(func(event cdp.Event) {
		if event.Method == "Overlay.inspectNodeRequested" || event.Method == "Overlay.inspectModeCanceled" {
			select {
			case events <- event:
			default:
			}
		}
	})()
	const day = 24 * time.Hour // the caller's context is the limit
	_, err = p.Do(ctx, Terms{Timeout: day}, func(ctx context.Context) error {
		if err := p.eachFrame(ctx, func(frame *capture.Frame) error { return p.startPicker(ctx, frame) }); err != nil {
			return err
		}
		// The picker lets a click through until it has seen the mouse move.
		var resting *Point
		if err := p.call(ctx, p.top, &resting, "underPointer"); err == nil && resting != nil {
			answers(ctx, p.send(ctx, p.move(*resting))[0])
		}
		ready()
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.conn.Closed():
			return p.conn.Err()
		case event := <-events:
			key, err = p.picked(ctx, event)
			return err
		}
	})
	return key, err
}

func (p *Page) startPicker(ctx context.Context, frame *capture.Frame) error {
	if !frame.Remote() {
		return nil
	}
	return p.overlay(ctx, frame.Session, "Overlay.setInspectMode", cdp.Params{"mode": "searchForNode"}, true)
}

// picked finds the document of the node that an event names.
func (p *Page) picked(ctx context.Context, event cdp.Event) (refs.Key, error) {
	var node struct {
		ID int `json:"backendNodeId"`
	}
	if !event.Decode(&node) || node.ID == 0 {
		return refs.Key{}, fault.New(fault.Interrupted, "picking was cancelled")
	}
	// The picker also swallows the release of the button, if it is still on by then.
	const release = 250 * time.Millisecond
	if err := Sleep(ctx, release); err != nil {
		return refs.Key{}, err
	}
	dom, err := p.read(ctx)
	if err != nil {
		return refs.Key{}, err
	}
	for _, frame := range dom.Frames {
		if key := (refs.Key{Doc: frame.Doc, Node: node.ID}); frame.Session == event.Session && dom.Element(key) != nil {
			return key, nil
		}
	}
	return refs.Key{}, nil
}

// Name gives a ref and a locator for a node, or for the control that it is a part of.
func (p *Page) Name(ctx context.Context, key refs.Key) (ref int, locator string, err error) {
	gone := fault.New(fault.Stale, "the element went away as it was picked").WithHint("agent-attach pick")
	screen, err := p.lookKeeping(ctx)
	if err != nil {
		return 0, "", err
	}
	e := screen.controlAround(key)
	if e == nil {
		return 0, "", gone
	}
	locator = screen.locatorOf(e)
	if e.Node() == nil {
		screen.Root = p.tree(screen.dom, e)
	}
	if e.Node() == nil {
		return 0, "", gone
	}
	if locator == "" {
		var held object
		if held, err = p.resolveOne(ctx, e.Frame(), e.Key().Node); errors.Is(err, cdp.ErrNoNode) {
			return 0, "", gone
		} else if err == nil {
			err = p.callEntry(ctx, e.Frame(), &locator, selectorSource, held)
		}
		if err != nil {
			return 0, "", err
		}
	}
	p.ShowedRefs = true
	err = p.number(ctx, screen.Root, e.Node())
	return e.Node().Ref, locator, err
}
