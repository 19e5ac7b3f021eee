package capture

import (
	"strings"

	"agent-attach/refs"
)

type styleName int

// The computed styles that are captured, in the order of styleNames.
const (
	display styleName = iota
	visibility
	cursor
	position
	overflowY
	pointerEvents
	whiteSpace
	contentVisibility
	textSecurity
)

var styleNames = [...]string{
	"display", "visibility", "cursor", "position", "overflow-y", "pointer-events", "white-space", "content-visibility", "-webkit-text-security",
}

func (e *Element) style(name styleName) string {
	if int(name) >= len(e.styles) {
		return ""
	}
	return e.doc.string(e.styles[name])
}

// drawn reports whether the element takes part in painting, whatever its size.
func (e *Element) drawn() bool {
	seen := e.style(visibility)
	return e.laidOut && !e.folded && seen != "hidden" && seen != "collapse"
}

// Visible reports whether the element is drawn and has an area, on screen or not.
func (e *Element) Visible() bool {
	if e.editor != nil {
		e = e.editor.root
	}
	return e.drawn() && !e.Box.Empty()
}

// isBlock reports whether the element's text is apart from that around it.
func (e *Element) isBlock() bool {
	shown := e.style(display)
	return e.Tag != tagText && shown != "" && !strings.HasPrefix(shown, "inline") && !strings.HasPrefix(shown, "ruby")
}

func (e *Element) outOfFlow() bool {
	return e.Tag != tagText && (e.style(position) == "fixed" || e.style(position) == "absolute")
}

// clips are the areas of a document in which content shows, for each way of
// being positioned.
type clips struct{ flow, absolute, fixed clip }

type clip struct {
	area   refs.Box
	folded bool // it is inside something that shows nothing, wherever that is scrolled to
}

// locate works out what is on screen, through scrolling containers and frames.
func (d *DOM) locate(e *Element, in clips) {
	switch {
	case e.Tag == tagDocument:
		whole := clip{e.doc.viewport, in.flow.folded}
		if owner := e.Parent; owner != nil {
			whole.area = project(owner.Box.Intersect(in.flow.area), owner.Box, whole.area)
		}
		in = clips{whole, whole, whole}
	case e.laidOut:
		placed := e.style(position)
		if e.Tag != tagText && (placed == "fixed" || placed == "absolute" && e.mayBeOnTop()) {
			in.flow = in.fixed
		} else if e.Tag != tagText && placed == "absolute" {
			in.flow = in.absolute
		}
		e.OnScreen, e.folded = !e.Box.Intersect(in.flow.area).Empty(), in.flow.folded
		if overflow := e.style(overflowY); overflow != "visible" && e.Tag != "html" && e.Tag != "body" && e.style(display) != "inline" {
			in.flow = clip{in.flow.area.Intersect(e.Box), e.folded || e.isFold()}
		}
		in.flow.folded = in.flow.folded || e.isTemplate()
		if placed != "static" {
			in.absolute = in.flow
		}
	}
	for child := e.first; child != nil; child = child.next {
		if child.Tag != tagDocument || e.hasRoom() {
			d.locate(child, in)
		} else {
			e.first = nil // a hidden iframe shows nothing, whatever its document thinks
		}
	}
}

// project maps a part of one box onto the same part of another.
func project(part, from, onto refs.Box) refs.Box {
	if part.Empty() {
		return refs.Box{}
	}
	x, y := onto.Width/from.Width, onto.Height/from.Height
	return refs.Box{X: onto.X + (part.X-from.X)*x, Y: onto.Y + (part.Y-from.Y)*y, Width: part.Width * x, Height: part.Height * y}
}

// share is how much of its document's viewport the element takes up.
func (e *Element) share() float64 {
	view := e.doc.viewport
	if part := e.Box.Intersect(view); !part.Empty() {
		return part.Width * part.Height / (view.Width * view.Height)
	}
	return 0
}

// Showing reports whether an element is still part of the page and can be seen. It may be nil.
func (e *Element) Showing() bool { return e != nil && e.Reachable() }

// Rendered reports whether the element or anything in it is drawn, even without an area.
func (e *Element) Rendered() bool { return e.present() || e.find((*Element).drawn) != nil }

// hasRoom reports whether an iframe is drawn, and is more than its default border.
func (e *Element) hasRoom() bool { return e.drawn() && min(e.Box.Width, e.Box.Height) > 4 }
