package capture

import (
	"errors"
	"strings"
	"unicode/utf8"

	"agent-attach/cdp"
	"agent-attach/refs"
)

// domSnapshot is the reply to DOMSnapshot.captureSnapshot: parallel arrays, in
// which every string is an index.
type domSnapshot struct {
	Strings   []string      `json:"strings"`
	Documents []domDocument `json:"documents"`
}

type domDocument struct {
	FrameID int32   `json:"frameId"`
	ScrollX float64 `json:"scrollOffsetX"`
	ScrollY float64 `json:"scrollOffsetY"`
	Nodes   struct {
		Parent         []int32   `json:"parentIndex"`
		Name           []int32   `json:"nodeName"`
		Value          []int32   `json:"nodeValue"`
		ID             []int     `json:"backendNodeId"`
		Attributes     [][]int32 `json:"attributes"`
		ShadowRootType sparse    `json:"shadowRootType"`
		TextValue      sparse    `json:"textValue"`
		InputValue     sparse    `json:"inputValue"`
		Checked        sparse    `json:"inputChecked"`
		Selected       sparse    `json:"optionSelected"`
		Content        sparse    `json:"contentDocumentIndex"`
		Clickable      sparse    `json:"isClickable"`
	} `json:"nodes"`
	Layout struct {
		Node   []int32      `json:"nodeIndex"`
		Styles [][]int32    `json:"styles"`
		Bounds [][4]float64 `json:"bounds"`
		Text   []int32      `json:"text"`
	} `json:"layout"`
}

// sparse is a property that few nodes have.
type sparse struct {
	Index []int32 `json:"index"`
	Value []int32 `json:"value"`
}

var errMalformed = errors.New("the reply to DOMSnapshot.captureSnapshot is malformed")

// document is the DOM of one frame.
type document struct {
	frame    *Frame
	strings  []string
	elements []Element // in document order, the document itself first
	viewport refs.Box  // the part of the document that is scrolled into view
	defers   bool      // it has content-visibility: auto

	// Filled on first use.
	virtual *bool
	lookups int
	nodes   map[int]*Element
	ids     map[scopedID]*Element
	labels  map[*Element][]*Element
}

func (doc *document) root() *Element { return &doc.elements[0] }

func (doc *document) string(index int32) string {
	if index < 0 || int(index) >= len(doc.strings) {
		return ""
	}
	return doc.strings[index]
}

func (s *domSnapshot) decode(frames []*Frame) ([]*document, error) {
	documents := make([]*document, len(s.Documents))
	tags := make([]string, len(s.Strings)) // each name in lower case, worked out once
	for i := range s.Documents {
		doc := &document{strings: s.Strings}
		if doc.frame = FrameByID(frames, doc.string(s.Documents[i].FrameID)); doc.frame == nil {
			return nil, cdp.ErrNoContext // a frame came after they were listed
		}
		if !doc.readNodes(&s.Documents[i], tags) || !doc.readLayout(&s.Documents[i]) {
			return nil, errMalformed
		}
		doc.foldAway()
		documents[i] = doc
	}
	if len(documents) == 0 {
		return nil, cdp.ErrNoContext
	}
	for i, doc := range documents {
		doc.each(s.Documents[i].Nodes.Content, func(owner *Element, content int32) {
			if int(content) > i && int(content) < len(documents) {
				owner.adopt(documents[content].root())
			}
		})
	}
	return documents, nil
}

func (doc *document) each(property sparse, set func(e *Element, value int32)) {
	for i, index := range property.Index {
		value := int32(-1)
		if i < len(property.Value) {
			value = property.Value[i]
		}
		if index >= 0 && int(index) < len(doc.elements) {
			set(&doc.elements[index], value)
		}
	}
}

func (doc *document) readNodes(from *domDocument, tags []string) bool {
	nodes := &from.Nodes
	count := len(nodes.Parent)
	if count == 0 || min(len(nodes.Name), len(nodes.Value), len(nodes.ID), len(nodes.Attributes)) < count {
		return false
	}
	doc.elements = make([]Element, count)
	// Backwards, so that putting each child first leaves them in order.
	for i := count - 1; i >= 0; i-- {
		e, name, parent := &doc.elements[i], nodes.Name[i], int(nodes.Parent[i])
		if doc.string(name) == "" || parent >= i {
			return false
		}
		if tags[name] == "" {
			tags[name] = strings.ToLower(doc.string(name))
		}
		e.doc, e.id, e.Tag, e.attributes = doc, nodes.ID[i], tags[name], nodes.Attributes[i]
		if e.Tag == tagText {
			e.value = doc.string(nodes.Value[i])
			e.shown = e.value
		}
		if parent >= 0 {
			e.Parent = &doc.elements[parent]
			e.next, e.Parent.first = e.Parent.first, e
		}
	}
	for i := range doc.elements {
		if e := &doc.elements[i]; e.Tag == "::after" {
			e.moveLast() // Chromium lists it before the children
		}
	}
	setValue := func(e *Element, value int32) { e.value = doc.string(value) }
	setChecked := func(e *Element, _ int32) { e.checked = true }
	doc.each(nodes.InputValue, setValue)
	doc.each(nodes.TextValue, setValue)
	doc.each(nodes.Checked, setChecked)
	doc.each(nodes.Selected, setChecked)
	doc.each(nodes.Clickable, func(e *Element, _ int32) { e.listens = true })
	doc.each(nodes.ShadowRootType, func(e *Element, kind int32) { e.inRoot, e.inClosedRoot = true, doc.string(kind) == "closed" })
	return true
}

func (e *Element) moveLast() {
	if e.Parent == nil {
		return
	}
	link := &e.Parent.first
	for *link != nil {
		if *link == e {
			*link = e.next
		} else {
			link = &(*link).next
		}
	}
	*link, e.next = e, nil
}

func (doc *document) readLayout(from *domDocument) bool {
	layout := &from.Layout
	if min(len(layout.Styles), len(layout.Bounds), len(layout.Text)) < len(layout.Node) {
		return false
	}
	for i, index := range layout.Node {
		if index < 0 || int(index) >= len(doc.elements) {
			return false
		}
		e, bounds, shown := &doc.elements[index], layout.Bounds[i], doc.string(layout.Text[i])
		if !e.laidOut {
			e.laidOut, e.styles = true, layout.Styles[i]
			e.Box = refs.Box{X: bounds[0], Y: bounds[1], Width: bounds[2], Height: bounds[3]}
		}
		switch {
		case e.Tag == "::before" || e.Tag == "::after":
			e.shown += shown
		case e.Tag == tagText && shown != e.shown && utf8.RuneCountInString(shown) >= utf8.RuneCountInString(e.shown):
			e.shown = shown // a shorter one is what is left after a ::first-letter
		}
	}
	doc.viewport = doc.root().Box
	doc.viewport.X, doc.viewport.Y = from.ScrollX, from.ScrollY
	return true
}

func (doc *document) byNode(id int) *Element {
	const fewest = 8 // lookups for which an index is worth making
	if doc.lookups++; doc.lookups < fewest {
		for i := range doc.elements {
			if doc.elements[i].id == id {
				return &doc.elements[i]
			}
		}
		return nil
	}
	if doc.nodes == nil {
		doc.nodes = make(map[int]*Element, len(doc.elements))
		for i := range doc.elements {
			doc.nodes[doc.elements[i].id] = &doc.elements[i]
		}
	}
	return doc.nodes[id]
}
