package intent

import (
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

func operable(n *refs.Node) bool { return n.Operable }

func clickable(n *refs.Node) bool { return n.Operable && !isField(n) && !isCheckable(n) }

func isDialog(n *refs.Node) bool { return among(n.Role, "dialog alertdialog") }

func isField(n *refs.Node) bool { return among(n.Role, "textbox searchbox combobox spinbutton slider") }

func isCheckable(n *refs.Node) bool {
	return among(n.Role, "checkbox switch radio menuitemcheckbox menuitemradio")
}

func isRow(n *refs.Node) bool { return among(n.Role, "row listitem") }

func isTable(n *refs.Node) bool { return among(n.Role, "table grid treegrid") }

// around is the nearest node above n that is of a kind, or nil.
func around(n *refs.Node, kind func(*refs.Node) bool) *refs.Node {
	for n = n.Parent; n != nil && !kind(n); {
		n = n.Parent
	}
	return n
}

func isInside(n, outer *refs.Node) bool {
	return around(n, func(above *refs.Node) bool { return above == outer }) != nil
}

func first(nodes []*refs.Node) *refs.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// says is what a node calls itself.
func says(n *refs.Node) string { return strings.TrimSpace(n.Name + " " + n.Hint) }

// textOf is all that a node and those below it say.
func textOf(n *refs.Node) string {
	var parts []string
	for inner := range n.All() {
		parts = append(parts, says(inner))
	}
	return strings.Join(parts, " ")
}

// locatorOf is a node's ref or, if it has none, its line.
func locatorOf(n *refs.Node) string {
	if n.Ref != 0 {
		return refs.Name(n.Ref)
	}
	return render.Describe(n.Identity)
}

// isContent reports whether an element is named for what it holds, not for what it does: the tab "Orders" buys nothing.
func isContent(n *refs.Node) bool {
	return among(n.Role, "tab treeitem") || n.Name != "" && n.Name == n.Context.Label && around(n, isRow) != nil
}

// isPartial reports whether a node is a virtual list that has drawn only some of its rows.
func isPartial(n *refs.Node) bool {
	return slices.ContainsFunc(n.States, func(state string) bool { return strings.Contains(state, " of ") })
}
