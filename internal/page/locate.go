package page

import (
	"cmp"
	"context"
	"slices"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// finder looks for the element of a locator, one attempt at a time.
type finder struct {
	*Page
	locator refs.Locator
	reading bool         // follow a ref's node even if it has changed
	strict  bool         // even when reading, a node that shows something else is not the ref's
	quiet   bool         // the reason for a refusal is of no interest
	ahead   questions    // what will be asked about the element as soon as it is found
	most    int          // how many of a selector's matches to hold, if not mostListed
	near    []*refs.Node // what a snapshot line that matched nothing may have meant
	virtual bool         // it may be in a part of a list that is not drawn
}

// one finds the single element that the locator means. If its live markup differs
// from the reading that found it, the page may have shown another item there in between.
// It may also just have a fast clock, so markup will do that stays through several readings.
func (f *finder) one(ctx context.Context) (*element, error) {
	const readings = 3
	find := f.byMatch
	if f.locator.By == refs.ByRef {
		find = f.byRef
	}
	var first *element
	for round := 1; ; round++ {
		e, err := find(ctx)
		if err != nil || f.reading || !e.unconfirmed {
			return e, err
		}
		first = cmp.Or(first, e)
		var still bool
		switch err := f.ask(ctx, e, &still, "isStill", first.known); {
		case err != nil:
			return nil, err
		case !still || e.key != first.key:
			return nil, NotYet(restless(e))
		case round == readings:
			e.known = first.known
			return e, nil
		}
	}
}

func (f *finder) byMatch(ctx context.Context) (*element, error) {
	found, err := f.match(ctx, false)
	switch {
	case err != nil:
		return nil, err
	case found.count == 0:
		return nil, NotYet(f.missing())
	case found.count > 1 && found.visible == 0 && !f.reading:
		return nil, NotYet(fault.New(fault.NotActionable, "%s matches %d elements, none of them visible", f.locator, found.count))
	case found.count > 1:
		return nil, f.ambiguous(ctx, found)
	case len(found.held) == 1:
		found.held[0].known = &known{Selector: f.locator.Selector()}
		if err := f.askAhead(ctx, found.held[0], f.ahead, "describe"); err != nil {
			return nil, err
		}
		return found.held[0], f.describe(ctx, found.held[0], f.locator, "describe")
	}
	match := found.elements[0]
	id := refs.Identity{Key: match.Key()}
	if n := match.Node(); n != nil {
		id = n.Identity
	}
	e, err := f.witnessed(ctx, match.Frame(), id)
	if err == nil && match.Node() != nil {
		e.unconfirmed = !e.known.Markup.Confirms(id.Witness)
	}
	return e, err
}

func restless(e *element) error {
	return fault.New(fault.NotActionable, "%s keeps changing, so input might reach something else", e)
}

// witnessed holds a node and takes its live witness.
func (f *finder) witnessed(ctx context.Context, frame *capture.Frame, id refs.Identity) (*element, error) {
	held, err := f.resolveOne(ctx, frame, id.Node)
	if err != nil {
		return nil, err
	}
	e := &element{Subject: subjectOf(f.locator, id), frame: frame, object: held, key: id.Key}
	if err := f.askAhead(ctx, e, f.ahead, "witness", id.Witness.Up); err != nil {
		return nil, err
	}
	var markup *capture.Markup
	if err := f.ask(ctx, e, &markup, "witness", id.Witness.Up); err != nil {
		return nil, err
	} else if markup == nil {
		return nil, cdp.ErrNoNode
	}
	e.known = &known{Markup: *markup, Up: id.Witness.Up, Binding: id.Witness.Binding, Label: id.Context.Label}
	return e, nil
}

func (f *finder) missing() error {
	err := fault.New(fault.NotFound, "nothing matches %s", f.locator)
	switch l := f.locator; {
	case len(f.near) > 0:
		return err.WithDetails(render.Lines(f.near[:min(len(f.near), mostListed)])...).WithHint(`these lines come close; a name must match whole, unless it has a *, as in "Open*"`)
	case f.virtual:
		return err.WithHint("a list here has drawn only some of its rows, so scroll or filter it; or look again with %s", refs.SnapshotHint)
	case l.By == refs.ByLine && l.Line.Name != "":
		return err.WithHint("agent-attach find %s", render.Quote(l.Line.Name))
	case l.By == refs.ByCSS && !slices.ContainsFunc([]rune(l.Text), func(r rune) bool { return slices.Contains([]rune("#.[>:*"), r) }):
		return err.WithHint("that was read as a CSS selector; for words on the screen use %s", render.Quote("text="+l.Text))
	}
	return err.WithHint(refs.SnapshotHint)
}
