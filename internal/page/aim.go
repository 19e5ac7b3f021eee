package page

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// Why an element cannot take input now, as aim.js reports it.
const (
	problemChanged     = "changed"
	problemHidden      = "hidden"
	problemUnshown     = "unshown"
	problemDisabled    = "disabled"
	problemOffScreen   = "offscreen"
	problemCovered     = "covered"
	problemUntouchable = "untouchable"
	problemMoving      = "moving"
)

// spot is a point on an element, or why there is none.
type spot struct {
	Point
	Box      refs.Box `json:"box"`
	Scrolled bool     `json:"scrolled,omitempty"`
	Problem  string   `json:"problem,omitempty"`
}

// place is a spot in the coordinates of a frame.
type place struct {
	spot
	frame *capture.Frame
}

// needs is Needs in aim.js.
type needs struct {
	Known   *known `json:"known"`
	Enabled bool   `json:"enabled"`
	Scroll  bool   `json:"scroll"`
	Was     *Point `json:"was"`
}

// approach says what an action needs of its element.
type approach struct {
	enabled bool
	// narrow may refuse the element, or pick the part of it that takes the action.
	// Returning errNothingToDo ends the approach with no input sent.
	narrow func(*element) (*element, error)
	asks   string // the function of the library that narrow starts with, if any
	// watch, if set, has the mouse moved onto the element and a guard armed once it is still.
	watch   *watch
	unmoved bool // leave the mouse where it is, since moving it is the action
}

var errNothingToDo = errors.New("nothing to do")

// aimed is an element that is ready for input.
type aimed struct {
	*element
	at    Point  // in the page's viewport
	guard *guard // nil unless the approach had a watch
}

// approach waits until the element is attached, visible, enabled, still, and hit
// at some point. It sends no input but the movement of the mouse.
func (p *Page) approach(ctx context.Context, locator refs.Locator, how approach) (aimed, error) {
	var target aimed
	f := finder{Page: p, locator: locator, ahead: questions{"glance": {how.enabled}}}
	if how.asks != "" {
		f.ahead[how.asks] = nil
	}
	attempts := 0
	err := p.retry(ctx, func() (err error) {
		if err := p.lockInput(ctx); err != nil {
			return err
		}
		defer func() {
			if err != nil && p.Sent == "" { // what it waits for may take another agent's input
				p.unlockInput()
			}
		}()
		if target.element, err = f.one(ctx); err != nil {
			return err
		}
		if how.narrow != nil {
			part, err := how.narrow(target.element)
			if err != nil {
				return err
			}
			target.element = part
		}
		attempts++
		return p.aimAt(ctx, &target, how, attempts)
	})
	return target, p.named(ctx, err)
}

// lockInput keeps other agents from moving the mouse or the focus under an action.
func (p *Page) lockInput(ctx context.Context) error {
	if p.unlock != nil {
		return nil
	}
	unlock, err := p.Store.LockInput(ctx)
	if err != nil {
		return err
	}
	p.unlock = unlock
	return nil
}

// unlockInput lets others act while this command only waits or reads.
func (p *Page) unlockInput() {
	if p.unlock != nil {
		p.unlock()
		p.unlock = nil
	}
}

func (p *Page) aimAt(ctx context.Context, target *aimed, how approach, attempt int) error {
	e := target.element
	need := needs{Known: e.known, Enabled: how.enabled, Scroll: true, Was: e.was}
	var own spot
	if !e.answered("glance", &own) || own.Problem != "" {
		own = spot{}
		if err := p.ask(ctx, e, &own, "aim", need); err != nil {
			return err
		}
	}
	if own.Problem != "" {
		return refusal(e, place{own, e.frame})
	}
	outer, err := p.outward(ctx, e.frame, own, true)
	if err != nil {
		return err
	}
	if outer.Problem != "" {
		if err := p.ask(ctx, e, nil, "reveal", attempt-1); err != nil {
			return err
		}
		return refusal(e, outer)
	}
	if target.at = outer.Point; how.watch == nil {
		return nil
	}

	if !how.unmoved { // it rides on the frame that the check for stillness waits for
		p.moveMouse(ctx, target.at)
	}
	watching := *how.watch
	watching.Known = e.known
	target.guard = p.newGuard()
	var late spot
	switch err = target.guard.arm(ctx, e.frame, &late, "ready", watching, e.object, need, own); {
	case err != nil:
	case late.Problem != "":
		err = refusal(e, place{late, e.frame})
	case e.frame.Parent != nil:
		err = p.guardOutside(ctx, target.guard, e, own, target.at)
	}
	if err != nil {
		target.guard.disarm(ctx)
	}
	return err
}

// guardOutside checks that the frames around an element have not moved, and has
// them stop a press that the browser routes to them instead.
func (p *Page) guardOutside(ctx context.Context, g *guard, e *element, own spot, at Point) error {
	for frame := e.frame.Parent; frame != nil; frame = frame.Parent {
		// The browser routes input by the last picture that each process drew.
		if err := p.call(ctx, frame, nil, "nextFrame"); err != nil {
			return err
		}
		if err := g.arm(ctx, frame, nil, "armInTime", watch{First: []string{"pointerdown"}, Where: nowhere}, nil); err != nil {
			return err
		}
	}
	switch now, err := p.outward(ctx, e.frame, own, true); {
	case err != nil:
		return err
	case now.Problem != "":
		return refusal(e, now)
	case now.Point != at:
		return refusal(e, place{spot: spot{Problem: problemMoving}})
	}
	return nil
}

// outward maps a spot in a frame to the page's viewport. If strict, it stops at
// the first frame in which the spot does not show; otherwise only at a hidden one.
func (p *Page) outward(ctx context.Context, frame *capture.Frame, inner spot, strict bool) (place, error) {
	at := place{inner, frame}
	for at.frame.Parent != nil && at.Problem == "" {
		var inside refs.Box
		if err := p.call(ctx, at.frame, &inside, "viewport"); err != nil {
			return at, err
		}
		node, err := at.frame.Owner(ctx)
		if err != nil {
			return at, err
		}
		owner, err := p.resolveOne(ctx, at.frame.Parent, node)
		if err != nil {
			return at, err
		}
		outer := place{frame: at.frame.Parent}
		if err := p.call(ctx, outer.frame, &outer.spot, "through", owner, at.spot, inside); err != nil {
			return at, err
		}
		if at = outer; !strict && at.Problem != problemHidden {
			at.Problem = ""
		}
	}
	return at, nil
}

// refusal says which check failed. All of them may pass later.
func refusal(e *element, at place) error {
	switch at.Problem {
	case problemChanged:
		return NotYet(restless(e))
	case problemHidden:
		return NotYet(notVisible(e))
	case problemUnshown:
		return NotYet(hiddenView("it has no size, and takes no input"))
	case problemCovered:
		return NotYet(&obstacle{e, at})
	case problemDisabled:
		return NotYet(fault.New(fault.NotActionable, "%s is disabled", e).WithHint("see what the form still needs: %s", refs.SnapshotHint))
	case problemOffScreen:
		return NotYet(fault.New(fault.NotActionable, "%s is outside the viewport and cannot be scrolled into it", e).
			WithHint("it may be on a slide or in a drawer that is closed; %s --viewport shows what is on screen", refs.SnapshotHint))
	case problemUntouchable:
		return NotYet(fault.New(fault.NotActionable, "%s ignores the mouse (pointer-events: none)", e))
	}
	return NotYet(fault.New(fault.NotActionable, "%s is still moving", e).WithHint("allow longer with --timeout"))
}

func notVisible(e *element) error {
	return fault.New(fault.NotActionable, "%s is not visible", e).WithHint(refs.SnapshotHint)
}

// obstacle is a refusal whose cause is looked up only once waiting has not helped.
type obstacle struct {
	under *element
	at    place
}

func (o *obstacle) Error() string { return o.under.String() + " is covered" }

// named says what is in the way, if that is what err is about.
func (p *Page) named(ctx context.Context, err error) error {
	o, covered := errors.AsType[*obstacle](err)
	if !covered {
		return err
	}
	unnamed := fault.New(fault.NotActionable, "%s is covered by another element", o.under).WithHint(refs.SnapshotHint)
	ctx, cancel := context.WithTimeout(ctx, grace-100*time.Millisecond)
	defer cancel()
	held, err := p.hold(ctx, o.at.frame, "hitAt", o.at.Point)
	cover := &element{frame: o.at.frame, object: object(held.ID)}
	if err != nil || held.ID == "" || p.identify(ctx, cover) != nil {
		return unnamed
	}
	screen, err := p.lookKeeping(ctx, cover.key)
	if err != nil || screen.dom.Element(cover.key) == nil {
		return unnamed
	}
	line := screen.dom.Element(cover.key).Cover()
	if line == nil {
		return unnamed
	}
	controls := line.Filter(func(n *refs.Node) bool { return n.Operable })
	controls = controls[:min(len(controls), mostListed)]
	if p.number(ctx, screen.Root, append(controls, line)...) != nil {
		return unnamed
	}
	p.ShowedRefs = true
	return fault.New(fault.NotActionable, "%s is covered by %s", o.under, render.Shorten(render.Line(line), 200)).
		WithDetails(render.Lines(controls)...).
		WithHint("deal with that first, for example by one of its controls or: agent-attach press Escape")
}

func newToken() string { return rand.Text() }
