package capture

import (
	"slices"
	"strings"

	"agent-attach/refs"
)

// simplify takes out the lines below n that would say nothing new.
func (b *builder) simplify(n *refs.Node) {
	children := n.Children[:0]
	for _, child := range n.Children {
		b.simplify(child)
		if !b.kept[child] {
			child = condense(child)
		}
		if child != nil {
			child.Parent = n
			children = append(children, child)
		}
	}
	n.Children = nil
	named := isNamedBy(n, children)
	for i, child := range children {
		repeats := isLabel(child) && (named || labels(child, n, children[max(0, i-1):min(len(children), i+2)]))
		if b.kept[child] || !repeats {
			n.Children = append(n.Children, child)
		}
	}
	if n.Operable {
		b.joinPieces(n)
	}
}

// joinPieces makes one line of a control's text if that is all in small pieces, as the keys of a shortcut are.
func (b *builder) joinPieces(n *refs.Node) {
	const fewest, longest = 3, 10
	if len(n.Children) < fewest || slices.ContainsFunc(n.Children, func(child *refs.Node) bool {
		return child.Role != refs.RoleText || len(child.Name) > longest || b.kept[child]
	}) {
		return
	}
	for _, piece := range n.Children[1:] {
		n.Children[0].Name += " " + piece.Name
	}
	n.Children = n.Children[:1]
}

// condense returns the node, what it merely wraps, or nil if it is empty.
func condense(n *refs.Node) *refs.Node {
	if n.Operable || n.Heads || n.Role == refs.RoleText || n.Name != "" || n.Value != "" {
		return n
	}
	switch {
	case len(n.Children) == 0 && (isCell(n.Role) || n.Role == "progressbar"):
		return n // an empty cell still holds its column
	case len(n.Children) == 0:
		return nil
	case len(n.Children) > 1:
		return n
	}
	switch only := n.Children[0]; {
	case only.Role == refs.RoleText && !isCollection(n.Role) && n.Role != "iframe":
		// `status "Saved"` rather than two lines. The ref, if it ever gets one, is the text's.
		only.Role, only.States = n.Role, n.States
		return only
	case (isCell(n.Role) || n.Role == "listitem" || n.Role == "toolbar") && n.States == nil:
		return only
	}
	return n
}

// isLabel reports whether a line is only words, which another line may say too.
func isLabel(n *refs.Node) bool {
	return len(n.Children) == 0 && (n.Role == refs.RoleText || n.Role == "img" || n.Role == "heading" && n.Parent.Operable)
}

// isNamedBy reports whether the name or value of a control or a heading has all the words that are in it.
func isNamedBy(n *refs.Node, children []*refs.Node) bool {
	if !n.Operable && n.Role != "heading" && n.Role != "tooltip" {
		return false
	}
	return !slices.ContainsFunc(children, func(child *refs.Node) bool {
		return isLabel(child) && child.Name != n.Name && !containsFold(n.Name+" "+n.Value, tidy(child.Name))
	})
}

// labels reports whether a line only says what its parent or the field beside it is called.
func labels(n, parent *refs.Node, around []*refs.Node) bool {
	return strings.EqualFold(parent.Name, n.Name) || slices.ContainsFunc(around, func(other *refs.Node) bool {
		labelled := isField(other.Role) || other.Role == "checkbox" || other.Role == "radio" || other.Role == "switch"
		return labelled && strings.EqualFold(other.Name, n.Name)
	})
}
