package capture

import "slices"

// markBlocked marks what is behind the topmost modal dialog. A dialog counts as
// modal by what it does to the mouse, since aria-modal is often set wrongly.
func (b *builder) markBlocked() {
	var dialog, layer *Element
	for _, e := range b.dialogs {
		if found := e.modalLayer(); found != nil && (dialog == nil || !dialog.holdsFocus() || e.holdsFocus()) {
			dialog, layer = e, found
		}
	}
	if dialog == nil {
		return
	}
	if !dialog.node.Is("modal") {
		dialog.node.States = append(dialog.node.States, "modal")
	}
	native := dialog.isNativeModal()
	after := false
	for _, e := range b.lines {
		after = after || e == dialog
		switch {
		case !dialog.doc.root().Contains(e) || dialog.Contains(e) || e.Contains(dialog):
		case native:
			e.node.Blocked = true
		case e.OnScreen && e.doc == dialog.doc && e.Box.Intersect(layer.Box).Empty(): // such as a title bar
		default:
			e.node.Blocked = !floatsAbove(e, dialog, after)
		}
	}
}

func (e *Element) holdsFocus() bool {
	return e.find(func(inner *Element) bool { return inner.node != nil && inner.node.Is("focused") }) != nil
}

// isNativeModal reports whether a <dialog> was opened with showModal.
func (e *Element) isNativeModal() bool {
	return e.Tag == "dialog" && (e.live&isModal != 0 || e.ax != nil && e.ax.meaning().states&isModal != 0)
}

// modalLayer finds the backdrop that keeps the mouse from what is behind a dialog.
func (e *Element) modalLayer() *Element {
	if !e.OnScreen {
		return nil
	}
	if e.isNativeModal() {
		return e
	}
	covers := func(layer *Element) bool {
		return layer.drawn() && layer.outOfFlow() && layer.style(pointerEvents) != "none" && layer.share() > 0.85
	}
	// Only while there is nothing in it but the dialog: further out is the app itself.
	for at := e; at.Tag != tagDocument && at.text.size() <= e.text.size()+8; at = at.Parent {
		if covers(at) {
			return at
		}
		for sibling := range at.Parent.children() {
			if sibling.text.size() == 0 && covers(sibling) && sibling.find(hasControlRole) == nil && sibling.Tag != "canvas" && sibling.Tag != "iframe" {
				return sibling
			}
		}
	}
	return nil
}

// floatsAbove reports whether an element outside a dialog is in a popup that
// is probably drawn over it: a toast, or a menu that the dialog opened.
func floatsAbove(e, dialog *Element, after bool) bool {
	for at := e; !at.Contains(dialog); at = at.Parent {
		if at.outOfFlow() && at.share() < 0.5 && (after || at.find(isPopup) != nil) {
			return true
		}
	}
	return false
}

func isPopup(e *Element) bool {
	return e.node != nil && slices.Contains([]string{"menu", "alert", "status", "tooltip"}, e.node.Role)
}
