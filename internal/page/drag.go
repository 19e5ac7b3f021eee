package page

import (
	"cmp"
	"context"
	"math"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// dragSteps is how many moves a drag makes. Libraries need a few to tell one from a click.
const dragSteps = 6

// dragging is one Drag under way.
type dragging struct {
	*Page
	// data is what the page put into an HTML5 drag. It stays nil for a drag
	// that the page follows with pointer events.
	data    json.RawMessage
	started chan json.RawMessage
	origin  Point
	// source is what dragged in drag.js returns.
	source struct {
		Text   string `json:"text"`
		Native bool   `json:"native"`
	}
}

// Drag drags one element onto another.
func (p *Page) Drag(ctx context.Context, from, to refs.Locator) (source, destination Subject, err error) {
	// The destination is checked first, so that a refusal comes before any input.
	goal, err := p.approach(ctx, to, approach{})
	if err != nil {
		return source, destination, err
	}
	pressed := watch{First: []string{"pointerdown"}, Last: "pointerdown", Where: atPointer}
	start, err := p.approach(ctx, from, approach{enabled: true, watch: &pressed})
	if err != nil {
		return source, destination, err
	}
	d := &dragging{Page: p, started: make(chan json.RawMessage, 1), origin: start.at}
	if err = cmp.Or(p.ask(ctx, start.element, &d.source, "dragged"), d.intercept(ctx)); err == nil {
		err = start.guard.confirm(ctx, "the press on "+start.String(), p.press("left", 1, 0))
	}
	if err == nil {
		err = d.carry(ctx, start.at, goal.element)
	}
	if err == nil && d.source.Native && d.data == nil {
		err = fault.New(fault.NotConfirmed, "%s was pressed and moved, but the app did not let it be dragged", start).WithHint("agent-attach diff snapshot")
	}
	if err == nil {
		err = d.drop(ctx, goal.element)
	}
	return start.Subject, goal.Subject, err
}

// intercept takes HTML5 drags from the system, whose own loop would wait for the real mouse.
func (d *dragging) intercept(ctx context.Context) error {
	stop := d.conn.Listen(func(event cdp.Event) {
		var drag struct {
			Data json.RawMessage `json:"data"`
		}
		if event.Method == "Input.dragIntercepted" && event.Decode(&drag) && len(d.started) == 0 {
			d.started <- drag.Data
		}
	})
	d.later(func(ctx context.Context) {
		stop()
		if d.saved.Devices.Buttons&buttonBit("left") != 0 { // it failed half way, so it is put back
			if d.data != nil {
				d.send(ctx, d.dragEvent("dragCancel"))
			}
			d.send(ctx, d.move(d.origin), d.release("left", 1, 0))
		}
		d.session.Send(ctx, "Input.setInterceptDrags", cdp.Params{"enabled": false})
	})
	return d.session.Call(ctx, "Input.setInterceptDrags", cdp.Params{"enabled": true}, nil)
}

func (d *dragging) dragEvent(kind string) input {
	at := d.Mouse()
	return input{"Input.dispatchDragEvent", cdp.Params{"type": kind, "x": at.X, "y": at.Y, "data": d.data}}
}

// step moves the mouse once, as whichever kind of drag this has turned out to be.
func (d *dragging) step(ctx context.Context, to Point) error {
	if d.data != nil {
		d.move(to)
		return waitAll(ctx, d.send(ctx, d.dragEvent("dragOver")))
	}
	if err := d.glide(ctx, to, 1, 1); err != nil {
		return err
	}
	select {
	case d.data = <-d.started:
		return waitAll(ctx, d.send(ctx, d.dragEvent("dragEnter")))
	default:
		return nil
	}
}

func (d *dragging) carry(ctx context.Context, from Point, goal *element) error {
	const threshold = 6 // past which a press becomes a drag
	for _, nudge := range []float64{threshold, 2 * threshold} {
		if err := d.step(ctx, Point{from.X + nudge/2, from.Y + nudge/2}); err != nil {
			return err
		}
	}
	// Rows can move and drop zones appear while it is on its way.
	var last *obstruction
	for tries := 0; ; tries++ {
		own, to, err := d.whereNow(ctx, goal)
		if to == d.Mouse() { // a nudge shows what follows the mouse
			to.X++
		}
		if err == nil {
			err = d.travel(ctx, to, goal)
		}
		var other *obstruction
		if err == nil {
			err = d.ask(ctx, goal, &other, "dropSite", own, d.source.Text)
		}
		switch {
		case err != nil || other == nil:
			return err
		case last != nil && other.Name == last.Name && other.Box != last.Box && other.Box.Width == last.Box.Width:
			return nil // it moves with the mouse, so it stands for what is dragged
		case tries == 2:
			other.Name = render.Shorten(d.secrets.Scrub(other.Name), 80)
			return fault.New(fault.NotConfirmed, "the drag was called off, because %s would have taken the drop in place of %s", render.Describe(other.Identity), goal).
				WithHint("to drop there all the same, use mouse down, mouse move and mouse up")
		}
		last = other
	}
}

// obstruction is what dropSite in drag.js returns.
type obstruction struct {
	refs.Identity
	Box refs.Box `json:"box"`
}

func (d *dragging) travel(ctx context.Context, to Point, goal *element) (err error) {
	from := d.Mouse()
	for i := 1.0; err == nil && i <= dragSteps; i++ {
		err = d.step(ctx, Point{from.X + (to.X-from.X)*i/dragSteps, from.Y + (to.Y-from.Y)*i/dragSteps})
	}
	// A page accepts a drop in dragover, which needs a second event there. A list takes no notice while its rows slide.
	for again, slid := 0.0, true; err == nil && slid && again < 3; again++ {
		if err = d.step(ctx, Point{math.Floor(to.X) + math.Mod(again, 2), to.Y}); err == nil {
			err = d.call(ctx, goal.frame, &slid, "linger")
		}
	}
	return err
}

// whereNow finds the destination again, in its frame and in the page, since finding
// the source may have scrolled it away. What is being dragged may cover it, and a list may take its rows from the mouse.
func (d *dragging) whereNow(ctx context.Context, goal *element) (inFrame, inPage Point, err error) {
	var own spot
	var recycled bool
	if err := cmp.Or(d.ask(ctx, goal, &own, "aim", needs{Scroll: true}), d.ask(ctx, goal, &recycled, "isRecycled", goal.known)); err != nil {
		return inFrame, inPage, err
	}
	if recycled || own.Problem != "" && own.Problem != problemCovered && own.Problem != problemUntouchable {
		return inFrame, inPage, fault.New(fault.NotActionable, "%s went away once the drag had begun", goal)
	}
	own.Problem = ""
	at, err := d.outward(ctx, goal.frame, own, false)
	return own.Point, at.Point, err
}

func (d *dragging) drop(ctx context.Context, goal *element) error {
	if d.data == nil {
		g, err := d.armEverywhere(ctx, expecting("pointerup"))
		if err != nil {
			return err
		}
		return g.confirm(ctx, "the release over "+goal.String(), d.release("left", 1, 0))
	}
	g, err := d.arm(ctx, goal, expecting("drop"))
	if err != nil {
		return err
	}
	dropping := d.dragEvent("drop")
	d.release("left", 1, 0) // the drop stands for it
	seen, err := g.deliver(ctx, "the drop", dropping)
	if err == nil && !seen.Arrived {
		return fault.New(fault.NotConfirmed, "it was dragged to %s, which did not accept the drop", goal).WithHint("agent-attach diff snapshot")
	}
	return err
}
