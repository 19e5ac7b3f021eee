package capture

import (
	"slices"
	"strings"

	"agent-attach/refs"
)

// Guest is a target that a <webview> may be showing.
type Guest struct{ Name, URL string }

// builder turns elements into nodes.
type builder struct {
	*DOM
	keep   map[*Element]bool
	kept   map[*refs.Node]bool // their nodes
	guests []Guest

	lines    []*Element // those that have a node, in reading order
	dialogs  []*Element
	operable int        // how many of the lines are
	run      []*Element // text that is waiting to become one line
}

// setting is what an element inherits from those around it.
type setting struct {
	parent    *refs.Node
	control   *Element // the nearest operable one
	pointer   bool     // the cursor is a hand already
	delegated bool     // the parent listens for clicks on behalf of its children
	concealed bool     // aria-hidden or inert
}

// Screen builds the tree that snapshots print. The elements to keep get a node
// even if they would not otherwise.
func (d *DOM) Screen(guests []Guest, keep ...*Element) *refs.Node {
	b := &builder{DOM: d, guests: guests, keep: map[*Element]bool{}, lines: make([]*Element, 0, d.size())}
	for _, e := range keep {
		b.keep[e] = true
	}
	for e := range d.Root.all() {
		e.node, e.group = nil, nil
	}
	root := &refs.Node{Shows: func(key refs.Key) bool {
		e := d.Element(key)
		return e != nil && e.Rendered()
	}}
	b.element(d.Root, setting{parent: root})
	b.endText(root)
	b.markBlocked()
	b.addContexts()
	b.kept = map[*refs.Node]bool{}
	for _, e := range keep {
		b.kept[e.node] = true
	}
	b.simplify(root)
	return root
}

func (b *builder) element(e *Element, in setting) {
	switch {
	case e.isText():
		if e.text.size() > 0 && !in.concealed {
			b.run = append(b.run, e)
		}
		return
	case e.furniture || e.Tag == "head" || e.Tag == "script" || e.Tag == "style" || e.Tag == "datalist":
		return
	}
	if len(e.attributes) > 0 {
		in.concealed = in.concealed || (e.isTrue("aria-hidden") && e.ax == nil && !b.reveals(e) || e.has("inert")) && !b.keep[e]
	}
	n := b.describe(e, in)
	apart := n != nil || e.isBlock() || e.Tag == "br" || e.Tag == tagDocument
	if apart {
		b.endText(in.parent)
	}
	inner := in
	inner.delegated = (n == nil || !n.Operable) && in.control == nil && e.listens && e.delegates()
	if e.laidOut {
		inner.pointer = e.style(cursor) == "pointer" && !inner.delegated
	}
	if n != nil {
		b.attach(e, n, in.parent)
		inner.parent = n
		if n.Operable {
			inner.control = e
			b.operable++
		}
	}
	if ed := e.editor; ed != nil && e == ed.lines && e != ed.input {
		if ed.lines.Contains(ed.input) {
			b.element(ed.input, in)
		}
	} else if n == nil || !e.holdsOwnText(n) {
		for child := e.first; child != nil; child = child.next {
			b.element(child, inner)
		}
	}
	if apart {
		b.endText(inner.parent)
	}
}

// holdsOwnText reports whether all that is inside the element is its value.
func (e *Element) holdsOwnText(n *refs.Node) bool {
	return n.Role == "textbox" && (e.editor != nil || e.isContentEditable() || e.find((*Element).isLabelable) == nil) ||
		e.Tag == "textarea" || e.Tag == "webview" || e.masked
}

func (b *builder) attach(e *Element, n, parent *refs.Node) {
	n.Key, n.Frame, n.Parent = e.Key(), e.doc.frame.ID, parent
	n.Derived = b.Source == FromDOM
	n.Box, n.OnScreen = e.Box, n.OnScreen || e.OnScreen
	if e.editor != nil {
		n.Box = e.editor.root.Box
	}
	if !e.laidOut { // an option, or display: contents
		n.OnScreen = parent.OnScreen && e.Tag == "option" || e.find(func(inner *Element) bool { return inner.OnScreen }) != nil
	}
	e.node, b.lines = n, append(b.lines, e)
	parent.Children = append(parent.Children, n)
	if isDialog(n.Role) {
		b.dialogs = append(b.dialogs, e)
	}
}

// endText makes one line of the text since the last block or control.
func (b *builder) endText(parent *refs.Node) {
	run := b.run
	if b.run = b.run[:0]; len(run) == 0 {
		return
	}
	first := run[max(0, slices.IndexFunc(run, withTag(tagText)))]
	var text string
	for from, i := 0, 1; i <= len(run); i++ {
		// Concealed text between two pieces is skipped; a separator is not.
		if i == len(run) || run[i].text.from > run[i-1].text.to {
			text += string(b.text[run[from].text.from:run[i-1].text.to])
			from = i
		}
	}
	if first.keepsSpace() {
		text = strings.TrimSpace(text)
	} else {
		text = tidy(text)
	}
	if text == "" {
		return
	}
	n := &refs.Node{Identity: refs.Identity{Role: refs.RoleText, Name: b.secrets.Scrub(text)}}
	n.OnScreen = slices.ContainsFunc(run, func(e *Element) bool { return e.OnScreen })
	b.attach(first, n, parent)
	if first.Tag != tagText {
		n.Key = refs.Key{} // generated content is no node that a ref could name
	}
}
