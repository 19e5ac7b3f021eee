package capture

import (
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// tieToCard makes the item that a control acts on part of its context, and returns the pane, if there is one.
func (c *contexts) tieToCard(e *Element) *Element {
	pane, subject := c.card(e)
	if pane != nil {
		lasting := withoutCounts(subject)
		if e.node.Context.Text = hash(e.node.Context.Text, checksum(lasting)); lasting == subject {
			e.node.Context.Label = render.Shorten(subject, maxLabel)
		}
	}
	return pane
}

// withoutCounts drops the numbers of "Inbox (3)", "3 files" and "Score: 3", but not that of "Invoice 3".
func withoutCounts(subject string) string {
	words := strings.Fields(subject)
	last := len(words) - 1
	if last > 0 && strings.Trim(words[last], "0123456789") == "" && !strings.HasSuffix(words[last-1], ":") {
		return subject
	}
	return strings.Join(slices.DeleteFunc(words, isMeasure), " ")
}

// card finds the item that a control in no row or dialog acts on, if the markup
// shows one: a small pane with a heading, or a lone item of a list that starts
// with its text. An app reuses such a pane for the next item, as it does a row.
func (c *contexts) card(e *Element) (pane *Element, subject string) {
	if n := e.node; !n.Operable || isField(n.Role) || isBar(n.Parent.Role) && n.Parent.Role != "toolbar" {
		return nil, ""
	}
	const widest = 3
	at := e
	for range widest {
		if at = c.surroundings(at); at == e || at.isWholeScreen() || !at.couldBeRow() {
			break
		}
		first := at.find(func(inner *Element) bool {
			return inner == e || inner.node != nil && (inner.node.Role == "heading" || inner.node.Role == refs.RoleText && !inner.node.Parent.Operable)
		})
		if first != e && (first.node.Role == "heading" || at.isCalledItem()) &&
			first.closest(func(around *Element) bool { return around.reportsStatus() && at.Contains(around) }) == nil {
			return at, first.node.Name
		}
	}
	return nil, ""
}

// isWholeScreen reports whether a heading in the element is the app's own, rather than an item's.
func (e *Element) isWholeScreen() bool {
	return e.Tag == "body" || e.Tag == "html" || e.Tag == "main" || e.Tag == "header" || e.Tag == "nav" ||
		e.Parent.Tag == "body" && e.Parent.text.size() <= e.text.size()+1 && !e.isCalledItem()
}

func (e *Element) isCalledItem() bool {
	return e.isCalled("item", "row", "card", "entry", "tile", "detail", "preview") || e.Parent.isCalled("list", "row", "item")
}

func (e *Element) reportsStatus() bool {
	return e.has("aria-live") || e.node != nil && slices.Contains([]string{"status", "alert", "log", "timer"}, e.node.Role) ||
		e.isCalled("status", "state", "message", "result", "output")
}

// isCalled reports whether the element's class or id has one of some words.
func (e *Element) isCalled(words ...string) bool {
	own := refs.Words(e.Attr("class") + " " + e.Attr("id"))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(own, refs.Words(word)[0]) })
}
