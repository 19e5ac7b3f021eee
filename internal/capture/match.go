package capture

import (
	"cmp"
	"slices"
	"strings"

	"agent-attach/refs"
)

// Match finds the elements of a text=, label=, placeholder= or testid= locator.
// Whole matches beat partial ones, and visible elements beat hidden ones.
func (d *DOM) Match(locator refs.Locator) []*Element {
	wanted := tidy(locator.Text)
	var says func(*Element) string
	var found []*Element
	switch locator.By {
	case refs.ByText:
		says = func(e *Element) string { return d.raw(e.text) }
		found = d.innermost(d.Root, strings.ToLower(wanted))
	case refs.ByTestID:
		names := refs.TestIDAttributes()
		for e := range d.Root.all() {
			if slices.ContainsFunc(names, func(name string) bool { return e.Attr(name) == locator.Text }) {
				found = append(found, e)
			}
		}
		return refs.Prefer(found, (*Element).Reachable)
	case refs.ByPlaceholder:
		says = (*Element).placeholder
	default:
		says = (*Element).ownLabel
	}
	if locator.By != refs.ByText {
		for e := range d.Root.all() {
			if !e.isElement() || len(e.attributes) == 0 && !e.isLabelable() {
				continue
			}
			if containsFold(says(e), wanted) {
				found = append(found, e)
			}
		}
	}
	found = refs.Prefer(found, (*Element).Reachable)
	found = refs.Prefer(found, func(e *Element) bool { return strings.EqualFold(tidy(says(e)), wanted) })
	found = refs.Prefer(found, func(e *Element) bool { return tidy(says(e)) == wanted })
	if locator.By == refs.ByText && len(found) > 1 { // a whole line, rather than the highlighted start of a longer one
		found = refs.Prefer(found, func(e *Element) bool {
			line := e.closest(func(at *Element) bool {
				return at.Parent == nil || at.isElement() && (at.style(display) != "inline" || hasControlRole(at))
			})
			return tidy(says(line)) == tidy(says(e))
		})
	}
	if locator.By == refs.ByLabel {
		found = refs.Prefer(found, func(e *Element) bool { return isControl(e.domRole()) })
	}
	return found
}

// Reachable reports whether the element, or a label that stands in for it, is visible.
func (e *Element) Reachable() bool {
	if e.Tag == "option" || !e.laidOut && e.has("role") {
		return e.present()
	}
	return e.Visible() || slices.ContainsFunc(e.labels(), func(label *Element) bool { return label.Visible() && label.standsInForControl() })
}

func (e *Element) placeholder() string {
	for _, name := range []string{"placeholder", "aria-placeholder", "data-placeholder"} {
		if text := e.Attr(name); text != "" {
			return text
		}
	}
	return ""
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(tidy(text)), strings.ToLower(part))
}

// innermost finds the smallest elements that show a text. Where an element has
// other things beside it, its text node is the match, so that a click lands on
// the words.
func (d *DOM) innermost(e *Element, lower string) []*Element {
	if e.text.size() < len(lower)/3 || !containsFold(d.raw(e.text), lower) { // case folding changes a length threefold at most
		return nil
	}
	var found []*Element
	for child := range e.children() {
		found = append(found, d.innermost(child, lower)...)
	}
	switch {
	case found != nil:
		return found
	case e.isText() && (e.Tag != tagText || e.Parent.laidOut && d.raw(e.Parent.text) == d.raw(e.text)):
		return nil // its element will do
	case e.editor != nil:
		return []*Element{e.editor.input}
	}
	return []*Element{e}
}

// Cover finds the line that a person would call an element that is in the way:
// the dialog or menu that it is in or is the backdrop of, the control that it
// is part of, or else itself.
func (e *Element) Cover() *refs.Node {
	popup := func(at *Element) bool { return at.node != nil && (isDialog(at.node.Role) || at.node.Role == "menu") }
	found := e.closest(popup)
	if found == nil {
		found = e.Parent.find(func(at *Element) bool { return popup(at) && (e.Contains(at) || at.modalLayer() == e) })
	}
	if found == nil {
		found = e.closest(func(at *Element) bool { return at.node != nil && at.node.Operable })
	}
	return cmp.Or(found, e).node
}
