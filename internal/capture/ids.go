package capture

import "strings"

// scopedID is an id in the shadow root of a host, in no root (nil), or anywhere (the document).
type scopedID struct {
	host *Element
	id   string
}

// referenced returns the elements whose ids an attribute of e lists.
func (e *Element) referenced(attribute string) []*Element {
	var found []*Element
	for id := range strings.FieldsSeq(e.Attr(attribute)) {
		if other := e.byID(id); other != nil {
			found = append(found, other)
		}
	}
	return found
}

// byID finds what an id means where e is. Each copy of a component has the same ids in its root.
func (e *Element) byID(id string) *Element {
	doc := e.doc
	if doc.ids == nil {
		doc.ids = map[scopedID]*Element{}
		for i := len(doc.elements) - 1; i >= 0; i-- { // the first with an id wins
			other := &doc.elements[i]
			if own := other.Attr("id"); own != "" {
				doc.ids[scopedID{other.host(), own}] = other
				doc.ids[scopedID{doc.root(), own}] = other
			}
		}
	}
	if !e.inRoot {
		return doc.ids[scopedID{nil, id}]
	}
	// A supposed host may have no root, so the search widens.
	for host := e.host(); host != nil; host = host.host() {
		if found := doc.ids[scopedID{host, id}]; found != nil {
			return found
		}
	}
	return doc.ids[scopedID{doc.root(), id}]
}

// host is the element in whose shadow root e is, or nil. A DOM snapshot says only
// whether a node is in some root, so inside one, any custom element is taken for a host.
func (e *Element) host() *Element {
	if !e.inRoot {
		return nil
	}
	slots := 0 // what is in a slot comes from outside the slot's root
	for at := e.Parent; at != nil; at = at.Parent {
		switch isHost := at.isCustom() || !at.inRoot; {
		case at.Tag == "slot":
			slots++
		case isHost && (slots == 0 || !at.inRoot):
			return at
		case isHost:
			slots--
		}
	}
	return nil
}

func (e *Element) isLabelable() bool {
	switch e.Tag {
	case "input", "select", "textarea", "button", "meter", "progress", "output":
		return true
	}
	return false
}

// control is the field that a label element is for, or nil.
func (e *Element) control() *Element {
	if id, found := e.lookup("for"); found {
		return e.byID(id)
	}
	return e.find((*Element).isLabelable)
}

// labels are the label elements of a field.
func (e *Element) labels() []*Element {
	doc := e.doc
	if !e.isLabelable() {
		return nil
	}
	if doc.labels == nil {
		doc.labels = map[*Element][]*Element{}
		for i := range doc.elements {
			if label := &doc.elements[i]; label.Tag == "label" {
				control := label.control()
				doc.labels[control] = append(doc.labels[control], label)
			}
		}
	}
	return doc.labels[e]
}
