package capture

import (
	"iter"
	"strings"

	"agent-attach/refs"
)

// Tags of the nodes that are not elements. Pseudo-elements are "::before" and so on.
const (
	tagText     = "#text"
	tagDocument = "#document"
)

// Element is a node of the flat tree, in which shadow roots are opened and
// slots are filled. An iframe's child is its document.
type Element struct {
	Tag      string
	Parent   *Element
	Box      refs.Box // in its document
	OnScreen bool

	id          int
	doc         *document
	first, next *Element
	attributes  []int32 // names and values in turn, as indexes of strings
	styles      []int32 // nil unless it is laid out
	shown       string  // text or generated content as it is drawn: in capitals, say, or as dots
	value       string  // of a field or a text node

	laidOut, checked, listens bool
	inRoot, inClosedRoot      bool // it is in a shadow root
	masked, unreadable        bool
	folded                    bool // it has a box, but inside a panel that is shut
	furniture                 bool // a part of an editor that its one node stands for

	text, markup span
	chain        uint32   // see witness.go
	live         stateSet // what the markup does not show
	editor       *editor
	ax           *axNode
	node         *refs.Node
	group        *group
}

// span is a range of one of the buffers that all elements share.
type span struct{ from, to int32 }

func (s span) size() int { return int(s.to - s.from) }

// Key names the element's DOM node.
func (e *Element) Key() refs.Key { return refs.Key{Doc: e.doc.frame.Doc, Node: e.id} }

// Frame is the frame that the element is in.
func (e *Element) Frame() *Frame { return e.doc.frame }

// Node is the element's line in the last Screen, or nil if it has none.
func (e *Element) Node() *refs.Node { return e.node }

// Attr is the value of an attribute, or "" if it is absent.
func (e *Element) Attr(name string) string {
	value, _ := e.lookup(name)
	return value
}

func (e *Element) has(name string) bool {
	_, found := e.lookup(name)
	return found
}

func (e *Element) lookup(name string) (string, bool) {
	for i := 0; i+1 < len(e.attributes); i += 2 {
		if e.doc.string(e.attributes[i]) == name {
			return e.doc.string(e.attributes[i+1]), true
		}
	}
	return "", false
}

func (e *Element) isTrue(name string) bool { return strings.EqualFold(e.Attr(name), "true") }

func (e *Element) hasClass(name string) bool {
	classes := e.Attr("class")
	if !strings.Contains(classes, name) {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		if class == name {
			return true
		}
	}
	return false
}

// shape is equal for elements that one template made.
func (e *Element) shape() string {
	class, _, _ := strings.Cut(strings.TrimSpace(e.Attr("class")), " ")
	return e.Tag + "." + class
}

func (e *Element) inputType() string {
	if kind := strings.ToLower(e.Attr("type")); kind != "" {
		return kind
	}
	return "text"
}

func (e *Element) isElement() bool { return e.Tag[0] != '#' && e.Tag[0] != ':' }

func (e *Element) isCustom() bool { return e.isElement() && strings.Contains(e.Tag, "-") }

func (e *Element) isContentEditable() bool {
	value, found := e.lookup("contenteditable")
	return found && !strings.EqualFold(value, "false")
}

// TestID is the value of the element's test id attribute.
func (e *Element) TestID() string {
	for _, name := range refs.TestIDAttributes() {
		if id := e.Attr(name); id != "" {
			return id
		}
	}
	return ""
}

// Contains reports whether other is the element or is inside it.
func (e *Element) Contains(other *Element) bool {
	return other.closest(func(at *Element) bool { return at == e }) != nil
}

// closest finds the element itself or the nearest one around it that fits.
func (e *Element) closest(fits func(*Element) bool) *Element {
	for ; e != nil; e = e.Parent {
		if fits(e) {
			return e
		}
	}
	return nil
}

// find returns the element itself or the first one inside it that fits.
func (e *Element) find(fits func(*Element) bool) *Element {
	for inner := range e.all() {
		if fits(inner) {
			return inner
		}
	}
	return nil
}

func withClass(name string) func(*Element) bool {
	return func(e *Element) bool { return e.hasClass(name) }
}

func withTag(tag string) func(*Element) bool {
	return func(e *Element) bool { return e.Tag == tag }
}

func (e *Element) children() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for child := e.first; child != nil; child = child.next {
			if !yield(child) {
				return
			}
		}
	}
}

// all yields the element and everything inside it, in document order.
func (e *Element) all() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for at := e; yield(at); {
			if at.first != nil {
				at = at.first
				continue
			}
			for at != e && at.next == nil {
				at = at.Parent
			}
			if at == e {
				return
			}
			at = at.next
		}
	}
}

// adopt makes a document the only child of its iframe.
func (e *Element) adopt(root *Element) { e.first, root.Parent = root, e }
