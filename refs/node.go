// Package refs owns the screen as a tree of nodes, the identity that ties a ref
// to one of them, and the store that keeps both between calls. It does no
// network I/O.
package refs

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Roles that are ours rather than ARIA's.
const (
	RoleText      = "text"
	RoleClickable = "clickable" // no role, but a click listener or its own pointer cursor
	RoleGeneric   = "generic"   // no role; in the tree only because a locator matched it
)

// Key names a DOM node. Chromium reuses node ids in a new process, so an id
// means nothing without its document.
type Key struct {
	Doc  string `json:"doc"`
	Node int    `json:"node"`
}

// Box is a rectangle.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Empty reports whether the box has no area.
func (b Box) Empty() bool { return b.Width <= 0 || b.Height <= 0 }

// Intersect is the part of b inside other.
func (b Box) Intersect(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	return Box{x, y, min(b.X+b.Width, other.X+other.Width) - x, min(b.Y+b.Height, other.Y+other.Height) - y}
}

// Node is one line of a snapshot.
type Node struct {
	Identity
	Ref    int      // 0 until one is assigned
	Value  string   // masked, if the field is secret
	States []string // such as "disabled" or "level=2"
	Target string   // the target that a webview shows
	// Labels are those of the rows, groups and regions around the node, nearest first.
	Labels []string
	Box    Box // in its own document

	Operable bool // it has a ref and is kept by snapshot -i
	Heads    bool // snapshot -i prints it above its items: a dialog, a menu, a virtual list
	Blocked  bool // it is behind a modal
	OnScreen bool

	// Shows says whether a DOM node is on the page, even one without a line. Only a screen's root has it.
	Shows func(Key) bool

	Parent   *Node
	Children []*Node
}

// Is reports whether the node has a state.
func (n *Node) Is(state string) bool { return slices.Contains(n.States, state) }

// All yields the node and everything below it, in reading order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Filter lists the nodes below n that keep accepts, in reading order.
func (n *Node) Filter(keep func(*Node) bool) []*Node {
	var found []*Node
	for node := range n.All() {
		if node != n && keep(node) {
			found = append(found, node)
		}
	}
	return found
}

// Name writes a ref as users do.
func Name(ref int) string { return "@e" + strconv.Itoa(ref) }

// Parse reads "@e3", or "e3" for shells in which @ is special.
func Parse(text string) (ref int, ok bool) {
	digits, found := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(text, "@")), "e")
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), found && err == nil
}
