package capture

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-attach/refs"
	"agent-attach/render"
)

const maxLabel = 80

// group is a row, a dialog or a named region: something that gives meaning to
// the controls in it.
type group struct {
	refs.Context
	labels []string // its own, then those of the groups around it
	// bound is what the groups inside it inherit as part of their identity.
	bound uint32
	// scope holds the markup from which the identity was worked out, if any.
	scope     *Element
	list      *Element // what holds the outermost row that it is in, if any
	isRow     bool
	amongRows bool // it is a row, and not the only one
	// vague is the row around it, if what that says does not tell it from its siblings.
	vague *row
}

// contexts works out the group of each line.
type contexts struct {
	*builder
	witnesses *witnesses
	implicit  map[*Element]bool // rows that the markup does not call rows
	rows      map[*Element]row
	places    map[*Element]uint32
	none      group
}

func (b *builder) addContexts() {
	c := &contexts{builder: b, witnesses: newWitnesses(b.DOM), rows: map[*Element]row{}, places: map[*Element]uint32{}}
	c.implicit = b.implicitRows()
	for i, e := range b.lines {
		n, g := e.node, c.groupOf(e.Parent)
		n.Labels = g.labels
		if n.Operable && isRowRole(n.Role) {
			// A recycled row can come back with the same name, in another folder.
			g = c.groupOf(e)
			n.Labels = slices.DeleteFunc(slices.Clone(g.labels), func(label string) bool { return strings.Contains(n.Name, label) })
		}
		n.Context = g.Context
		scope := g.scope
		if scope == nil {
			scope = c.tieToCard(e)
		}
		binding := scope != nil
		if !binding {
			scope = c.surroundings(e)
		}
		if g.scope == nil && !isBar(n.Parent.Role) {
			n.Context.Place = hash(n.Context.Place, c.placeOf(scope))
		}
		n.Context.Home = homeOf(e, g).id
		n.Witness = c.witnesses.of(e, scope, binding)
		if g.vague != nil {
			g.vague.distinguish(n)
		}
		if n.Name == "" && (n.Operable || b.keep[e]) {
			n.Hint = b.hint(i, g.isRow)
		}
	}
	c.tellTwinsApart()
}

// groupOf returns the nearest group at or around an element.
func (c *contexts) groupOf(e *Element) *group {
	if e == nil {
		return &c.none
	}
	if e.group == nil {
		e.group = c.groupOf(e.Parent)
		if own := c.newGroup(e, e.group); own != nil {
			e.group = own
		}
	}
	return e.group
}

func (c *contexts) newGroup(e *Element, outer *group) *group {
	g := &group{scope: outer.scope, list: outer.list, isRow: outer.isRow, vague: outer.vague}
	place := outer.Place
	switch n := e.node; {
	case e.Tag == tagDocument: // a frame's refs are checked in that frame alone
		return &group{labels: outer.labels}
	case !e.isElement():
		return nil
	case c.isRow(e):
		r := c.rowOf(e)
		if r.alike > 0 && (r.alike > 1 || r.values != "") {
			g.vague = &r
		}
		if r.label == "" && g.vague == outer.vague {
			return nil
		}
		g.Context = refs.Context{Label: r.label, Text: hash(outer.bound, r.text), List: hash(outer.bound, r.list)}
		g.bound, g.scope, g.isRow = hash(outer.bound, checksum(r.label)), cmp.Or(outer.scope, e), true
		g.amongRows, g.list = r.siblings > 1, cmp.Or(outer.list, e.Parent)
		if r.folder != "" {
			g.scope = cmp.Or(outer.scope, e.Parent)
			outer = &group{labels: append([]string{r.folder}, outer.labels...)}
		}
		if len(r.leading) > 0 && r.label != "" {
			g.Label = render.Shorten(strings.Join(append(r.leading, r.label), " "), maxLabel)
			g.Place, g.labels = place, slices.Concat([]string{render.Shorten(r.label, maxLabel)}, r.leading, []string{g.Label}, outer.labels)
			return g
		}
	case n != nil && isDialog(n.Role) || c.looksLikeDialog(e):
		label, message := c.question(e)
		g.Context = refs.Context{Label: label, Text: hash(checksum(label), checksum(message))}
		g.bound, g.scope, g.isRow, g.vague = g.Text, e, false, nil
		place = hash(place, checksum(strconv.Itoa(e.id)))
	case n != nil && n.Name != "" && (n.Role == "tab" || n.Role == "button" || n.Role == "link") && e.holdsControl():
		// What is inside a tab or a chip, such as its close button, acts on that.
		g.Context = refs.Context{Label: cmp.Or(c.brief(c.raw(e.text), maxLabel), n.Name), Text: hash(outer.Text, checksum(n.Name))}
		g.bound, g.scope = g.Text, cmp.Or(outer.scope, e)
	case n != nil && n.Name != "" && n.Role != "heading" && (!n.Operable || n.Role == "listbox" || e.Tag == "select") && n.Role != refs.RoleGeneric:
		// A count in the name, as in "Inbox (3)", does not make it another place for the rows in it.
		g.Context = refs.Context{Label: n.Name, Text: hash(outer.bound, checksum(n.Name))}
		g.bound = hash(outer.bound, checksum(withoutDigits(n.Name)))
		if outer.isRow { // a toolbar in a row still acts on the row
			g.Context = outer.Context
			g.labels = append(slices.Clip(outer.labels), render.Shorten(n.Name, maxLabel))
			return g
		}
	default:
		return nil
	}
	g.Label, g.Place = render.Shorten(g.Label, maxLabel), place
	if g.labels = outer.labels; g.Label != "" {
		g.labels = append([]string{g.Label}, outer.labels...)
	}
	return g
}

func (e *Element) holdsControl() bool {
	return e.find(func(inner *Element) bool { return inner != e && inner.node != nil && inner.node.Operable }) != nil
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// looksLikeDialog recognises the dialogs of apps that give them no role.
func (c *contexts) looksLikeDialog(e *Element) bool {
	if !e.outOfFlow() || slices.ContainsFunc(c.dialogs, func(dialog *Element) bool { return e.Contains(dialog) || dialog.Contains(e) }) {
		return false
	}
	return e.isCalled("modal", "dialog", "confirm")
}

// question returns a dialog's title and what it asks: its text up to the first
// field. Later text, and any that reports progress, changes while it is open.
func (c *contexts) question(dialog *Element) (title, message string) {
	if dialog.node != nil {
		title = dialog.node.Name
	}
	var texts []string
	var visit func(e *Element) bool
	visit = func(e *Element) bool {
		switch n := e.node; {
		case e.has("aria-live") && e != dialog:
			return true
		case n == nil || e == dialog:
		case n.Role == "progressbar":
			texts = texts[:min(1, len(texts))]
			return false
		case isField(n.Role) || n.Role == "tab":
			return false
		case n.Role == refs.RoleText:
			texts = append(texts, n.Name)
		case n.Operable && n.Role != "link" || n.Role == "status" || n.Role == "timer" || n.Role == "log":
			return true
		}
		for child := range e.children() {
			if !visit(child) {
				return false
			}
		}
		return true
	}
	visit(dialog)
	if title == "" && len(texts) > 0 {
		title = texts[0]
	}
	return title, strings.Join(texts, "\n")
}

// surroundings is the nearest element that has other text than e's, if it is small.
func (c *contexts) surroundings(e *Element) *Element {
	const mostText = 1000
	for at := e.Parent; at.Tag != tagDocument && at.text.size() <= mostText; at = at.Parent {
		if at.text.size() > e.text.size()+1 {
			return at
		}
	}
	return e
}

// homeOf is the list of an element's row, or else the nearest element around it that has a name or other text.
func homeOf(e *Element, g *group) *Element {
	if g.list != nil {
		return g.list
	}
	return e.Parent.closest(func(at *Element) bool {
		return at.Tag == tagDocument || at.text.size() > e.text.size()+1 || at.node != nil && at.node.Name != ""
	})
}

// isBar reports whether a role is that of a set of commands, which answer no question.
func isBar(role string) bool { return role == "toolbar" || role == "menubar" || role == "tablist" }

// placeOf hashes the prose around a control that is in no row or dialog, so
// that its ref does not move to the "OK" below another question.
func (c *contexts) placeOf(scope *Element) uint32 {
	const widest = 3
	place, known := c.places[scope]
	for at, up := scope, 0; !known && place == 0 && up < widest; at, up = c.surroundings(at), up+1 {
		for e := range at.all() {
			if n := e.node; n != nil && n.Role == refs.RoleText && !n.Parent.Operable {
				place = hash(place, checksum(withoutDigits(n.Name)))
			}
		}
	}
	c.places[scope] = place
	return place
}
