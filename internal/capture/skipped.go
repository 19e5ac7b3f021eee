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
			summaries := 0
			e.foldChildren(func(child *Element) bool {
				if child.Tag == "summary" {
					summaries++
				}
				return child.Tag == "summary" && summaries == 1 || child.Tag[0] == ':'
			})
		}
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

// isFold reports whether an element that clips its content is a panel that has been shut, as isFold in
// tree.js does. A box without text may be what hides the field of an editor, and one in a control its name.
func (e *Element) isFold() bool {
	return e.Box.Empty() && e.find(func(inner *Element) bool { return inner.Tag == tagText && strings.TrimSpace(inner.value) != "" }) != nil &&
		(e.closest(func(at *Element) bool { return at.Tag == "label" || hasControlRole(at) }) == nil ||
			e.find(func(inner *Element) bool { return inner != e && hasControlRole(inner) }) != nil)
}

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
