package refs

// Identity is what a ref stands for.
type Identity struct {
	Key
	Frame   string  `json:"frame"`
	Role    string  `json:"role"`
	Name    string  `json:"name,omitempty"`
	Hint    string  `json:"hint,omitempty"`    // only when there is no name
	In      string  `json:"in,omitempty"`      // the label that tells it from its twins, if it has any
	Derived bool    `json:"derived,omitempty"` // role and name are from the markup rather than from Chromium
	Context Context `json:"context"`
	Witness Witness `json:"witness"`
}

// Context is the row, dialog or named region that gives a control its meaning:
// it is what "Delete" deletes. The numbers are hashes, so they store no text.
type Context struct {
	Label string `json:"label,omitempty"`
	// Text covers all that a row says, or the question that a dialog asks.
	Text uint32 `json:"text,omitempty"`
	// List covers the labels of the rows beside a row. While those stay, a row
	// whose other text changed got a new status rather than a new item.
	List uint32 `json:"list,omitempty"`
	// Place covers the wider surroundings, down to which dialog element it is.
	Place uint32 `json:"place,omitempty"`
	// Home is the DOM node of the list or the pane that it is in. While that shows,
	// a lookalike in another one is no replacement.
	Home int `json:"home,omitempty"`
}

// Witness lets an action confirm a ref without reading the screen again: it is
// a hash of the markup from which role, name and context were worked out.
type Witness struct {
	Hash uint32 `json:"hash"`         // 0 if no markup can confirm the ref
	Own  uint32 `json:"own"`          // the same without the markup above the node
	Up   int    `json:"up,omitempty"` // how many levels above the node that markup starts
	// Binding says that the markup above the node is its row or dialog, rather
	// than just its surroundings.
	Binding bool `json:"binding,omitempty"`
	// Disputed says that a name did not fit the markup, which then proves nothing.
	Disputed bool `json:"disputed,omitempty"`
}

// continues reports whether the same DOM node still means what it did.
func (id *Identity) continues(now *Identity) bool {
	if id.Derived != now.Derived && id.Witness.Hash == now.Witness.Hash && id.Witness.Hash != 0 {
		return true // the sources disagree, but the markup is the same
	}
	if id.Role != now.Role || id.Name != now.Name || id.Hint != now.Hint {
		return false
	}
	a, b := id.Context, now.Context
	return a.Text == b.Text || a.List != 0 && a.List == b.List && a.Label == b.Label
}

// likeness is what must be equal for a ref to move to another DOM node.
type likeness struct {
	doc, role, name string
	text, place     uint32
}

func (id *Identity) likeness() likeness {
	return likeness{id.Doc, id.Role, id.Name, id.Context.Text, id.Context.Place}
}
