package capture

import (
	"strings"

	"agent-attach/refs"
)

// foldAway takes the boxes from what a closed <details> or content-visibility hides.
// Chromium keeps those that such content last had.
func (doc *document) foldAway() {
	for i := range doc.elements {
		e := &doc.elements[i]
		if !e.laidOut || e.first == nil {
			continue
		}
		skips := e.style(contentVisibility)
		doc.defers = doc.defers || skips == "auto"
		switch shown := e.style(display); {
		case skips == "hidden" && shown != "inline" && (!strings.Contains(shown, "table") || shown == "table-cell"):
			e.foldChildren(func(*Element) bool { return false })
		case e.Tag == "details" && !e.has("open"):
			e.foldDetails()
		}
	}
}

// foldDetails leaves the content alone if the box has room for it, since a style can show it all the same.
func (e *Element) foldDetails() {
	room, needed := e.Box.Height, 0.0
	var summary *Element
	for child := range e.children() {
		if child.Tag == "summary" && summary == nil {
			summary, room = child, room-child.Box.Height
		} else if child.Tag[0] != ':' {
			needed = max(needed, child.Box.Height)
		}
	}
	if needed == 0 || room < needed-1 {
		e.foldChildren(func(child *Element) bool { return child == summary || child.Tag[0] == ':' })
	}
}

func (e *Element) foldChildren(stays func(*Element) bool) {
	for child := range e.children() {
		if stays(child) {
			continue
		}
		for inner := range child.all() {
			inner.laidOut, inner.styles, inner.Box = false, nil, refs.Box{}
		}
	}
}

// isFold reports whether an element that clips its content is a panel that has been shut, as isFold in fold.js does.
func (e *Element) isFold() bool {
	const borders = 4 // a box that is this small both ways is for screen readers
	thinnest := min(e.Box.Width, e.Box.Height)
	if e.style(overflowY) == "clip" { // which leaves the other direction free
		thinnest = e.Box.Height
	}
	if thinnest > borders || thinnest > 0 && max(e.Box.Width, e.Box.Height) <= borders || strings.HasPrefix(e.style(display), "table-") {
		return false
	}
	text, controls := false, 0
	for inner := range e.all() {
		if inner.isElement() && inner.style(contentVisibility) == "auto" {
			return false // it has no size only until it comes near the screen
		}
		text = text || inner.Tag == tagText && strings.TrimSpace(inner.value) != ""
		if inner != e && hasControlRole(inner) {
			controls++
		}
	}
	// A lone field may be an editor's, and mere text in a control is its name.
	return controls > 1 || text && (controls > 0 || e.closest(func(at *Element) bool { return at.Tag == "label" || hasControlRole(at) }) == nil)
}

// isTemplate reports whether an SVG element holds what is drawn only where it is used.
func (e *Element) isTemplate() bool {
	switch e.Tag {
	case "defs", "symbol", "mask", "clippath", "marker", "pattern":
		return true
	}
	return false
}

// mayBeOnTop reports whether an element may be in the top layer, which nothing clips.
func (e *Element) mayBeOnTop() bool { return e.Tag == "dialog" || e.has("popover") }

// Deferring lists the frames that use content-visibility: auto. Of these a reading
// has only what is near the screen, unless something has just asked where the rest is.
func (d *DOM) Deferring() (frames []*Frame) {
	for _, doc := range d.documents {
		if doc.defers {
			frames = append(frames, doc.frame)
		}
	}
	return frames
}
