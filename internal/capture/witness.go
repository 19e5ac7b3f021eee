package capture

import (
	"hash/crc32"
	"strings"
	"unsafe"

	"agent-attach/refs"
)

// Markup is the evidence for a ref: what the node, its labels, its row or dialog
// and the elements around it say. witness() in the page package's witness.js
// gathers the same from the live DOM. Were the two to disagree, actions would
// only get slower, by a reading of the screen.
type Markup struct {
	Chain  string `json:"chain"`
	Scope  string `json:"scope"`
	Self   string `json:"self"`
	Labels string `json:"labels"`
	Values string `json:"values"` // of the fields in Scope; only the page compares these
	// InList says that something like the node stands in an element beside its own.
	InList bool `json:"inList"`
}

// Confirms reports whether the markup is that of a witness. Surroundings that are
// no row or dialog may change, as long as they have not become a row.
func (m Markup) Confirms(w refs.Witness) bool {
	own := hash(checksum(m.Chain), checksum(m.Self), checksum(m.Labels))
	return !w.Disputed && (hash(own, checksum(m.Scope)) == w.Hash || own == w.Own && !w.Binding && !m.InList)
}

func checksum(text string) uint32 {
	return crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(text), len(text))) //nolint:gosec // read only; a copy would double the work
}

// hash mixes numbers in order, as FNV-1a does bytes.
func hash(parts ...uint32) uint32 {
	mixed := uint32(2166136261)
	for _, part := range parts {
		mixed = (mixed ^ part) * 16777619
		mixed ^= mixed >> 15
	}
	return mixed
}

// endOfPiece keeps "file1" and "12" from reading as "file11" and "2".
const endOfPiece = '\x1f'

// witnesses holds the markup of a whole page, of which each element has a range.
type witnesses struct {
	markup []byte
	scopes map[*Element]uint32
	// disputes has true for a disputed element, and false for those around one.
	disputes map[*Element]bool
}

func newWitnesses(d *DOM) *witnesses {
	w := &witnesses{markup: make([]byte, 0, 2*len(d.text)), scopes: map[*Element]uint32{}, disputes: map[*Element]bool{}}
	for _, doc := range d.documents {
		w.gather(doc.root())
	}
	var marks []byte
	for _, doc := range d.documents {
		for i := 1; i < len(doc.elements); i++ { // parents come first
			e := &doc.elements[i]
			if e.Parent == nil {
				continue
			}
			if e.isDisputed() {
				for at := e; at != nil; at = at.Parent {
					w.disputes[at] = w.disputes[at] || at == e
				}
			}
			if e.chain = e.Parent.chain; len(e.attributes) > 0 {
				marks = e.appendMarks(marks[:0])
				for _, label := range e.referenced("aria-labelledby") {
					marks = append(marks, w.span(label)...)
				}
				e.chain = crc32.Update(e.chain, crc32.IEEETable, marks)
			}
		}
	}
	return w
}

func (w *witnesses) span(e *Element) []byte { return w.markup[e.markup.from:e.markup.to] }

// gather appends what is drawn of an element, and reports whether any of it is.
func (w *witnesses) gather(e *Element) bool {
	start, drawn := len(w.markup), e.laidOut
	switch {
	case e.Tag == tagText && e.laidOut:
		for _, c := range []byte(e.value) {
			if !isHTMLSpace(rune(c)) {
				w.markup = append(w.markup, c)
			}
		}
		if len(w.markup) > start {
			w.markup = append(w.markup, endOfPiece)
		}
	case e.isElement() || e.Tag == tagDocument:
		w.markup = e.appendMarks(w.markup)
		own := len(w.markup)
		for child := e.first; child != nil; child = child.next {
			if child.Tag != tagDocument {
				drawn = w.gather(child) || drawn
			}
		}
		if e.isContentEditable() || e.Tag == "select" || e.Tag == "textarea" {
			w.drop(e, own) // a value is no part of an identity
		}
	}
	if !drawn {
		w.drop(e, start)
	}
	e.markup = span{int32(start), int32(len(w.markup))}
	return drawn
}

// drop takes back what was gathered from inside an element.
func (w *witnesses) drop(e *Element, from int) {
	if len(w.markup) > from {
		for inner := range e.all() {
			inner.markup = span{}
		}
		w.markup = w.markup[:from]
	}
}

// isDisputed reports whether Chromium has another name for the element than its markup gives.
// Chromium is asked later, so the element may have come to show another item by then.
func (e *Element) isDisputed() bool {
	if e.ax == nil || e.ax.Name.Value == "" || !e.isElement() {
		return false
	}
	squeezed := func(name string) string { return strings.Join(strings.Fields(tidy(name)), "") }
	m := e.meaning()
	return m.name != "" && !strings.EqualFold(squeezed(m.name), squeezed(e.accessibleName(m.role)))
}

func (e *Element) appendMarks(out []byte) []byte {
	for i := 0; i+1 < len(e.attributes); i += 2 {
		value := e.doc.string(e.attributes[i+1])
		switch e.doc.string(e.attributes[i]) {
		case "role", "aria-label", "title", "alt", "placeholder", "data-testid", "aria-level", "aria-posinset":
			out = append(append(out, value...), endOfPiece)
		case "value":
			if e.Tag == "input" && e.isButtonInput() {
				out = append(append(out, value...), endOfPiece)
			}
		case "class": // an icon, by which a nameless control is known
			if e.Tag == "svg" || !e.isLabelable() && e.isEmpty() {
				out = append(append(out, value...), endOfPiece)
			}
		}
	}
	return out
}

func (e *Element) isEmpty() bool {
	for child := e.first; child != nil; child = child.next {
		if child.isElement() || child.Tag == tagText && child.value != "" {
			return false
		}
	}
	return true
}

// of is the witness of an element whose identity comes from inside scope.
func (w *witnesses) of(e, scope *Element, binding bool) refs.Witness {
	up := 0
	for at := e; at != scope && at != nil; at = at.Parent {
		up++
	}
	scoped, known := w.scopes[scope]
	if !known {
		scoped = crc32.ChecksumIEEE(w.span(scope))
		w.scopes[scope] = scoped
	}
	var labels uint32
	for _, label := range e.labels() {
		labels = crc32.Update(labels, crc32.IEEETable, w.span(label))
	}
	own := hash(e.chain, crc32.ChecksumIEEE(w.span(e)), labels)
	_, inScope := w.disputes[scope]
	_, inside := w.disputes[e]
	disputed := inside || inScope && binding || len(w.disputes) > 0 && e.closest(func(at *Element) bool { return w.disputes[at] }) != nil
	return refs.Witness{Hash: hash(own, scoped), Own: own, Up: up, Binding: binding, Disputed: disputed}
}
