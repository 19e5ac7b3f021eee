package capture

import (
	"slices"

	"agent-attach/refs"
)

// isClickable decides whether an element without a control's role acts as one.
func (b *builder) isClickable(e *Element, role string, in setting) bool {
	item := role == "row" || role == "listitem" || role == "gridcell"
	hand := e.style(cursor) == "pointer" && !in.pointer
	// The rows of a list widget leave both listener and cursor to the list.
	selectable := item && (e.has("aria-selected") || e.has("tabindex") || e.has("aria-posinset") && e.Parent.Parent.listens || e.takesRovingFocus())
	if !e.listens && !hand && !selectable && !in.delegated || e.Box.Empty() {
		return false
	}
	switch {
	case e.Tag == "html" || e.Tag == "body" || e.Tag == "label" && e.control() != nil || e.editor != nil:
		return false
	case e.Attr("role") == "" && e.isLabelByID():
		return false
	case isStructure(role) && !item && !isCell(role) && role != "heading" && role != "article":
		return false
	case e.text.size() == 0 && e.find(isSeparator) != nil && !hand:
		return false
	case in.control != nil: // such as the cross on a tab
		return e.listens && e.text.size() < in.control.text.size() && e.Box.Width*e.Box.Height < in.control.Box.Width*in.control.Box.Height/2 &&
			e.find(hasControlRole) == nil
	case e.listens && e.delegates():
		return false
	case selectable:
		return e.text.size() > 0
	}
	return e.isOneThing(hand || in.delegated) && !b.framesCombobox(e)
}

// framesCombobox reports whether all that an element shows is a combobox field and its choice.
func (b *builder) framesCombobox(e *Element) bool {
	field := e.find(func(inner *Element) bool { return inner.Tag == "input" && inner.Attr("role") == "combobox" })
	return field != nil && slices.Equal(refs.Words(b.chosenBeside(field)), refs.Words(b.raw(e.text)))
}

// isLabelByID reports whether an element labels a field beside it.
func (e *Element) isLabelByID() bool {
	id := e.Attr("id")
	return id != "" && e.Parent.text.size() < 200 && e.Parent.find(func(other *Element) bool {
		return other.Attr("aria-labelledby") == id && !e.Contains(other) && isField(other.domRole())
	}) != nil
}

// takesRovingFocus reports whether a row has no control, but a part that the cursor keys would focus.
func (e *Element) takesRovingFocus() bool {
	found := e.find(func(inner *Element) bool { return inner.has("tabindex") || hasControlRole(inner) })
	return found != nil && found.Attr("tabindex") == "-1" && e.find(hasControlRole) == nil
}

func isSeparator(e *Element) bool { return e.Attr("role") == "separator" || e.hasClass("separator") }

func isList(e *Element) bool { return e.isElement() && e.laidOut && isCollection(e.domRole()) }

func hasControlRole(e *Element) bool {
	return e.isElement() && e.laidOut && (isControl(e.domRole()) || e.isContentEditable())
}

// isOneThing tells a card or an icon from a panel that listens for the clicks
// of everything in it, and from a mere wrapper around a control.
func (e *Element) isOneThing(inviting bool) bool {
	const mostText, mostControls, mostOfScreen = 400, 4, 0.4
	if !inviting && (e.text.size() > mostText || e.share() > mostOfScreen || e.find(isList) != nil) {
		return false
	}
	controls, inControls := 0, 0
	for inner := range e.all() {
		if inner != e && (hasControlRole(inner) || inner.listens && inner.laidOut || inner.Tag == tagDocument) {
			if controls++; controls > mostControls {
				return false
			}
			inControls += inner.text.size() + 1
		}
	}
	if controls == 0 {
		// Something empty and large is a backdrop or a layer.
		return inviting || e.text.size() > 0 || e.has("aria-label") || e.has("title") || e.Tag == "canvas" || e.isIconSized()
	}
	return e.text.size() > inControls+1 && (inviting || e.find(isFieldOrLink) == nil)
}

// isFieldOrLink picks what forms and prose listen on behalf of.
func isFieldOrLink(e *Element) bool {
	return e.isElement() && e.laidOut && (isField(e.domRole()) || e.Tag == "a")
}

func (e *Element) isIconSized() bool {
	view := e.doc.viewport
	side := max(view.Width, view.Height) / 6
	return e.Box.Width < side && e.Box.Height < side && e.Box.Width < 4*e.Box.Height && e.Box.Height < 4*e.Box.Width
}

// delegates reports whether the element is a list of like items, so that its
// one listener is for each of them.
func (e *Element) delegates() bool {
	var shape string
	items := 0
	for child := e.first; child != nil; child = child.next {
		switch {
		case child.Tag == tagText && child.text.size() > 0:
			return false
		case !child.isElement() || !child.laidOut:
		case shape != "" && child.shape() != shape || child.text.size() == 0:
			return false
		default:
			shape, items = child.shape(), items+1
		}
	}
	// Two plain divs are as likely the title and the text of one card.
	return items >= 2 && (shape != "div." && shape != "span." && shape != "p." && shape != "td." || items > 3 && e.Tag != "tr")
}
