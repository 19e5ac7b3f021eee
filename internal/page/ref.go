package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// byRef checks a ref against the live page. An unchanged witness settles it;
// otherwise the screen is read again, and the table of refs decides.
func (f *finder) byRef(ctx context.Context) (*element, error) {
	entry, err := f.Store.Lookup(f.locator.Ref)
	if err != nil {
		return nil, err
	}
	frame, err := f.frameOf(ctx, entry.Identity)
	if cdp.Gone(err) || err == nil && frame.Doc != entry.Doc {
		return nil, f.stale(ctx, entry, nil, "its page has been reloaded or replaced since")
	} else if err != nil {
		return nil, err
	}
	e, err := f.witnessed(ctx, frame, entry.Identity)
	switch {
	case errors.Is(err, cdp.ErrNoNode):
	case err != nil:
		return nil, err
	case e.known.Markup.Confirms(entry.Witness) && entry.Left == 0:
		const frames = 100 * time.Millisecond
		if time.Since(entry.Stored) > frames {
			e.was = &Point{float64(entry.X), float64(entry.Y)}
		}
		return e, nil
	}

	screen, err := f.lookKeeping(ctx, entry.Key)
	if err == nil {
		err = f.number(ctx, screen.Root)
	}
	if err != nil {
		return nil, err
	}
	own := screen.node(entry.Key)
	switch now := screen.Root.Filter(func(n *refs.Node) bool { return n.Ref == entry.Ref }); {
	case len(now) == 1 && now[0].Key != entry.Key:
		f.Note("the element of %s was replaced; the ref moved to the one %s in the same place", f.locator, render.Describe(now[0].Identity))
		return nil, NotYet(restless(&element{Subject: subjectOf(f.locator, entry.Identity)}))
	case e == nil:
		return nil, f.stale(ctx, entry, screen, "its element was removed")
	case len(now) == 1:
		e.unconfirmed = !e.known.Markup.Confirms(now[0].Witness)
		return e, nil
	case !screen.dom.Element(entry.Key).Showing():
		if f.reading {
			return e, nil
		}
		return nil, NotYet(notVisible(e))
	case f.reading && !f.strict:
		if own != nil && describeInContext(own.Identity) == describeInContext(entry.Identity) {
			f.Note("the row, dialog or region of %s now says something else", f.locator)
		} else if own != nil {
			f.Note("%s is no longer %s; it is now %s", f.locator, describeInContext(entry.Identity), describeInContext(own.Identity))
		}
		return e, nil
	}
	if own != nil && own.Role == entry.Role && own.Name == entry.Name {
		return nil, f.stale(ctx, entry, screen, "its row, dialog or region now says something else")
	}
	return nil, f.stale(ctx, entry, screen, "its element now shows something else")
}

// describeInContext names the row or dialog even of an element without twins.
func describeInContext(id refs.Identity) string {
	if id.Context.Label != id.Name {
		id.In = cmp.Or(id.In, id.Context.Label)
	}
	return render.Describe(id)
}

// stale refuses a ref, and says what stands where its element did.
func (f *finder) stale(ctx context.Context, entry refs.Entry, screen *Screen, why string) error {
	refusal := fault.New(fault.Stale, "%s (%s) is stale: %s", f.locator, describeInContext(entry.Identity), why).WithHint(refs.SnapshotHint)
	if f.quiet {
		return refusal
	}
	if screen == nil {
		var err error
		if screen, err = f.lookKeeping(ctx); err != nil {
			return refusal
		}
	}
	there := screen.node(entry.Key)
	if there == nil {
		point := refs.Box{X: float64(entry.X), Y: float64(entry.Y), Width: 1, Height: 1}
		for _, n := range screen.Root.Filter(func(n *refs.Node) bool { return n.Operable && n.Frame == entry.Frame }) {
			if !n.Box.Intersect(point).Empty() {
				there = n
			}
		}
	}
	if there == nil || f.number(ctx, screen.Root, there) != nil {
		return refusal
	}
	f.ShowedRefs = true
	return refusal.WithDetails("there now: "+refs.Name(there.Ref)+" "+describeInContext(there.Identity)).
		WithHint("use %s if that is what you mean, or look again with %s", refs.Name(there.Ref), refs.SnapshotHint)
}
