package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// Buttons are the mouse buttons, in the order of their bits in MouseEvent.buttons.
func Buttons() []string { return []string{"left", "right", "middle"} }

func buttonBit(button string) int { return 1 << max(0, slices.Index(Buttons(), button)) }

// mouseEvent describes the mouse as earlier calls and this one have left it.
func (p *Page) mouseEvent(kind, button string, clicks, modifiers int) input {
	devices := p.saved.Devices
	return input{"Input.dispatchMouseEvent", cdp.Params{
		"type": kind, "x": devices.X, "y": devices.Y, "button": button, "buttons": devices.Buttons,
		"clickCount": clicks, "modifiers": modifiers | p.heldModifiers(),
	}}
}

// changeDevices moves the mouse or holds a key, and has that remembered.
func (p *Page) changeDevices(change func(*refs.Devices)) {
	if !p.devicesChanged {
		p.devicesChanged = true
		before := fmt.Sprint(p.saved.Devices)
		p.later(func(ctx context.Context) {
			if devices := p.saved.Devices; fmt.Sprint(devices) != before {
				p.save(ctx, func(saved *refs.Page) { saved.Devices = devices })
			}
		})
	}
	change(&p.saved.Devices)
}

func (p *Page) move(to Point) input {
	p.changeDevices(func(d *refs.Devices) { d.X, d.Y, d.Placed = to.X, to.Y, true })
	held := "none"
	for _, button := range Buttons() {
		if p.saved.Devices.Buttons&buttonBit(button) != 0 && held == "none" {
			held = button
		}
	}
	return p.mouseEvent("mouseMoved", held, 0, 0)
}

// moveMouse does not wait: the reply comes with the next frame, which a hidden view never draws.
func (p *Page) moveMouse(ctx context.Context, to Point) { p.send(ctx, p.move(to)) }

func (p *Page) press(button string, clicks, modifiers int) input {
	p.changeDevices(func(d *refs.Devices) { d.Buttons |= buttonBit(button) })
	return p.mouseEvent("mousePressed", button, clicks, modifiers)
}

func (p *Page) release(button string, clicks, modifiers int) input {
	p.changeDevices(func(d *refs.Devices) { d.Buttons &^= buttonBit(button) })
	return p.mouseEvent("mouseReleased", button, clicks, modifiers)
}

// Click says how to click.
type Click struct {
	Button    string // one of Buttons
	Double    bool
	Modifiers []string
}

func (c Click) watch() *watch {
	last := "click"
	if c.Button != "left" {
		last = "pointerup"
	} else if c.Double {
		last = "dblclick"
	}
	return &watch{First: []string{"pointerdown"}, Last: last, Where: atPointer}
}

// Click clicks an element.
func (p *Page) Click(ctx context.Context, locator refs.Locator, click Click) (Subject, error) {
	modifiers, err := p.modifierBits(ctx, click.Modifiers)
	if err != nil {
		return Subject{}, err
	}
	var option *element
	target, err := p.approach(ctx, locator, approach{enabled: true, watch: click.watch(), narrow: func(e *element) (*element, error) {
		if e.Role != "option" {
			return e, nil
		}
		// The popup of a native list is no part of the page, so its options cannot be hit.
		list, err := p.options(ctx, e)
		if err == nil && list != nil && !list.Multiple {
			option, err = e, errNothingToDo
		}
		return e, err
	}})
	if option != nil {
		_, _, err = p.Select(ctx, locator, nil)
		return option.Subject, err
	} else if err != nil {
		return Subject{}, err
	}
	return target.Subject, p.clickAt(ctx, target, click, modifiers)
}

func (p *Page) clickAt(ctx context.Context, target aimed, click Click, modifiers int) error {
	inputs := []input{p.press(click.Button, 1, modifiers), p.release(click.Button, 1, modifiers)}
	if click.Double {
		inputs = append(inputs, p.press(click.Button, 2, modifiers), p.release(click.Button, 2, modifiers))
	}
	what := "the click on " + target.String()
	seen, err := target.guard.deliver(ctx, what, inputs...)
	if err == nil {
		err = p.arrival(ctx, what, seen)
	}
	switch {
	case err != nil || seen.Complete:
		return err
	case seen.Fate == "blurred":
		return fault.New(fault.NotConfirmed, "%s was pressed, but as the focus left a field the app hid, covered or disabled it, so it got no click", target).
			WithHint("check, then click again: agent-attach diff snapshot")
	case seen.Fate == "replaced" && click.Double:
		return fault.New(fault.NotConfirmed, "the clicks on %s were delivered, but the app drew it anew meanwhile, so it may not have had a double-click", target).
			WithHint("check before you repeat it: agent-attach diff snapshot")
	case seen.Fate == "moved" || seen.Fate == "replaced":
		return fault.New(fault.NotConfirmed, "%s was pressed, but the app %s it before the release, so it got no click", target, seen.Fate).
			WithHint("check, then click again: agent-attach diff snapshot")
	}
	return nil // it acted on the press, as menus and lists do
}

// Hover moves the mouse onto an element.
func (p *Page) Hover(ctx context.Context, locator refs.Locator) (Subject, error) {
	p.hurryMoves(ctx)
	target, err := p.approach(ctx, locator, approach{unmoved: true, watch: &watch{First: []string{"pointermove"}, Last: "pointermove", Where: atPointer}})
	if err == nil {
		err = target.guard.confirm(ctx, "the move onto "+target.String(), p.move(target.at))
	}
	if err != nil {
		return Subject{}, err
	}
	return target.Subject, p.awaitAnswer(ctx, target.frame)
}

// hurryMoves has the page take moves at once, as it does while the overlay is on, and not with
// its next frame. A drag is left its frames, since libraries follow one from frame to frame.
func (p *Page) hurryMoves(ctx context.Context) {
	if p.saved.Devices.Buttons == 0 {
		p.enableOverlay(ctx, p.session)
	}
}

// awaitAnswer waits a frame if the app has asked for one, or set a timer, since the last input.
func (p *Page) awaitAnswer(ctx context.Context, frame *capture.Frame) error {
	if err := p.call(ctx, frame, nil, "answered"); !cdp.Gone(err) && !errors.Is(err, cdp.ErrClosed) {
		return err
	}
	return nil
}

// Mouse is where the mouse is.
func (p *Page) Mouse() Point { return Point{p.saved.Devices.X, p.saved.Devices.Y} }

// MouseMove moves the mouse to a point of the viewport, in a number of steps.
func (p *Page) MouseMove(ctx context.Context, to Point, steps int) error {
	info, err := p.Info(ctx)
	if err != nil {
		return err
	}
	// While a button is held, the page follows the mouse outside too.
	if view := info.Viewport; p.saved.Devices.Buttons == 0 && (to.X < 0 || to.Y < 0 || to.X >= view.Width || to.Y >= view.Height) {
		return fault.New(fault.NotActionable, "%g, %g is outside the viewport, which is %g by %g", to.X, to.Y, view.Width, view.Height)
	}
	if err := p.glide(ctx, to, steps-1, steps); err != nil {
		return err
	}
	p.hurryMoves(ctx)
	if err := p.rawMouse(ctx, "the move", "pointermove", func() input { return p.move(to) }); err != nil || p.saved.Devices.Buttons != 0 {
		return err
	}
	return p.awaitAnswer(ctx, info.top)
}

// glide makes the first few of the steps from where the mouse is to a point.
func (p *Page) glide(ctx context.Context, to Point, taken, steps int) error {
	from := p.Mouse()
	for step := 1; step <= taken; step++ {
		part := float64(step) / float64(steps)
		at := Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}
		if !answers(ctx, p.send(ctx, p.move(at))[0]) && ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// MouseButton presses or releases a button where the mouse is.
func (p *Page) MouseButton(ctx context.Context, button string, down bool) error {
	held := p.saved.Devices.Buttons&buttonBit(button) != 0
	switch {
	case !p.saved.Devices.Placed:
		return fault.New(fault.NotActionable, "the mouse has no position in this target yet").WithHint("agent-attach mouse move X Y")
	case down && held:
		return fault.New(fault.NotActionable, "the %s button is already held", button).WithHint("agent-attach mouse up %s", button)
	case down:
		return p.rawMouse(ctx, "the press", "mousedown", func() input { return p.press(button, 1, 0) })
	}
	return p.rawMouse(ctx, "the release", "mouseup", func() input { return p.release(button, 1, 0) })
}

// MouseWheel turns the wheel where the mouse is, or in the middle if it has not been moved.
func (p *Page) MouseWheel(ctx context.Context, by Point) error {
	if !p.saved.Devices.Placed {
		info, err := p.Info(ctx)
		if err != nil {
			return err
		}
		p.moveMouse(ctx, Point{info.Viewport.Width / 2, info.Viewport.Height / 2})
	}
	metrics, err := p.layoutMetrics(ctx)
	if err != nil {
		return err
	}
	// Unlike positions, the engine takes these without the page's zoom.
	by = Point{by.X * metrics.zoom(), by.Y * metrics.zoom()}
	return p.rawMouse(ctx, "the turn of the wheel", "wheel", func() input { return p.wheel(by) })
}

func (p *Page) wheel(by Point) input {
	turn := p.mouseEvent("mouseWheel", "none", 0, 0)
	turn.params["deltaX"], turn.params["deltaY"] = by.X, by.Y
	return turn
}

// rawMouse sends one event to whatever is under the mouse, and confirms that some frame saw it.
func (p *Page) rawMouse(ctx context.Context, what, event string, describe func() input) error {
	// A page that cancels pointerdown gets no mouse events, and a second button makes no pointerdown.
	watching := expecting(event)
	watching.First = append(watching.First, strings.Replace(event, "mouse", "pointer", 1), "dragover", "dragend")
	g, err := p.armEverywhere(ctx, watching)
	if err != nil {
		return err
	}
	return g.confirm(ctx, what, describe())
}
