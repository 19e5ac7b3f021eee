package page

import (
	"cmp"
	"context"
	"errors"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// followFocus finds what has the focus, down through frames.
func (p *Page) followFocus(ctx context.Context) (*element, error) {
	frame, err := p.topFrame(ctx)
	for err == nil {
		var e *element
		var node domNode
		if e, node, err = p.focusedIn(ctx, frame); err != nil || node.Frame == "" || node.Frame == frame.ID {
			return e, err
		}
		if frame, err = p.frame(ctx, node.Frame); errors.Is(err, cdp.ErrDetached) {
			return nil, p.focusInGuest()
		}
	}
	return nil, err
}

// focusedElement is followFocus with a description for messages.
func (p *Page) focusedElement(ctx context.Context) (*element, error) {
	e, err := p.followFocus(ctx)
	if err != nil {
		return nil, err
	}
	return e, p.describe(ctx, e, refs.Locator{}, "describe")
}

// focusedIn finds what has the focus in one frame, even in a closed shadow root.
func (p *Page) focusedIn(ctx context.Context, frame *capture.Frame) (*element, domNode, error) {
	var inside object
	for last := 0; ; {
		held, err := p.hold(ctx, frame, "focused", inside)
		if err != nil || held.ID == "" {
			return nil, domNode{}, cmp.Or(err, cdp.ErrNoNode)
		}
		node, err := describeNode(ctx, frame, object(held.ID))
		e := &element{frame: frame, object: object(held.ID), key: refs.Key{Doc: frame.Doc, Node: node.ID}}
		if err != nil || len(node.Roots) == 0 || node.Roots[0].Type != "closed" || node.ID == last {
			return e, node, err
		}
		if inside, err = p.resolveOne(ctx, frame, node.Roots[0].ID); err != nil {
			return nil, node, err
		}
		last = node.ID
	}
}

// Focus gives an element the focus.
func (p *Page) Focus(ctx context.Context, locator refs.Locator) (Subject, error) {
	target, err := p.approach(ctx, locator, approach{enabled: true, asks: "inspectFieldOf"})
	if err != nil {
		return Subject{}, err
	}
	var inner field
	if err = p.ask(ctx, target.element, &inner, "inspectFieldOf"); err == nil && inner.takesKeys() {
		err = p.takeKeyboard(ctx, locator)
	} else if err == nil {
		err = p.needsKeyboard(ctx)
	}
	var kept bool
	if err == nil {
		err = p.ask(ctx, target.element, &kept, "focusAtEnd")
	}
	if err == nil && !kept {
		err = cannotFocus(target.element)
	} else if err == nil {
		err = p.checkAfterFocus(ctx, target.element)
	}
	return target.Subject, err
}

// checkAfterFocus refuses an element whose row was recycled as it took the focus.
func (p *Page) checkAfterFocus(ctx context.Context, e *element) error {
	var recycled bool
	if err := p.ask(ctx, e, &recycled, "isRecycled", e.known); err != nil || !recycled {
		return err
	}
	return recycledByFocus(e)
}

func recycledByFocus(e *element) error {
	return fault.New(fault.Stale, "%s came to stand for another item when it took the focus", e).WithHint(refs.SnapshotHint)
}

func cannotFocus(e *element) error {
	return fault.New(fault.NotActionable, "%s cannot take the focus, or the app took it away again", e).WithHint("try clicking it")
}
