package capture

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// describe makes the element's node, or returns nil for a mere wrapper.
func (b *builder) describe(e *Element, in setting) *refs.Node {
	if !e.isElement() {
		return nil
	}
	isEditor := e.editor != nil && e.editor.input == e && e.Visible()
	if !isEditor && !b.keep[e] && (in.concealed || !e.present()) {
		return nil
	}
	m := e.meaning()
	operable := isControl(m.role)
	switch {
	case isEditor || e.isContentEditable() && !operable && e.Tag != "html":
		m.role, operable = "textbox", true
	case (e.Tag == "iframe" || e.Tag == "frame") && !e.hasRoom() && !b.keep[e]:
		return nil
	case e.Tag == "iframe" || e.Tag == "frame" || e.isWebview():
		return b.frame(e, m)
	case operable:
		if outer := in.control; outer != nil && outer.node.Role == m.role && outer.node.Name == tidy(m.name) && !b.keep[e] {
			return nil // the same control, marked up twice
		}
	case e.Tag == "label" && e.standsInForControl():
		control := e.control()
		m, operable = meaning{control.domRole(), b.raw(e.text), control.domStates("checkbox")}, true
	case b.isClickable(e, m.role, in):
		if operable = true; m.role != "row" && m.role != "listitem" && !isCell(m.role) {
			m.role = refs.RoleClickable
		}
		m.name = cmp.Or(e.ownLabel(), m.name, b.brief(namer{root: e, bare: true}.content(e), maxContentName), e.Attr("title"))
	case isStructure(m.role) || isWorthNaming(m.role) && tidy(m.name) != "":
	case b.keep[e]:
		m = meaning{role: refs.RoleGeneric, name: cmp.Or(e.ownLabel(), b.brief(b.raw(e.text), maxContentName))}
	default:
		return nil
	}

	n := &refs.Node{Identity: refs.Identity{Role: m.role, Name: b.cleanName(e, m.name)}, Operable: operable}
	if e.Tag == "option" && in.control != nil && in.control.hasManyOptions() {
		n.Operable = false // select takes its text; a ref for each would bury the rest of the screen
	}
	n.Heads = isDialog(m.role) || m.role == "menu"
	n.Value = b.value(e, m.role)
	n.States = b.states(e, m)
	if isCollection(m.role) {
		if present := presentItems(e, false); present != "" {
			n.States, n.Heads = append(n.States, present), true
		}
	}
	return n
}

// hasManyOptions reports whether the element is a closed list with more options than are worth a ref each.
func (e *Element) hasManyOptions() bool {
	const mostOptions = 12
	if e.Tag != "select" || e.domRole() != "combobox" {
		return false
	}
	count := 0
	return e.find(func(inner *Element) bool {
		if inner.Tag == "option" {
			count++
		}
		return count > mostOptions
	}) != nil
}

// brief makes a short name of text. Secrets go first, since half of one could not be found.
func (b *builder) brief(text string, limit int) string {
	return render.Shorten(b.secrets.Scrub(tidy(text)), limit)
}

// maxContentName is the longest name that is made up for an element from its text.
const maxContentName = 100

func (e *Element) ownLabel() string { return namer{root: e}.given(e) }

// present reports whether the element is part of what the page shows.
func (e *Element) present() bool {
	switch {
	case e.laidOut:
		return e.drawn()
	case e.ax != nil:
		return true
	case e.Tag == "option" || e.Tag == "optgroup":
		list := e.closest(withTag("select"))
		return list != nil && list.drawn() && !e.has("hidden")
	}
	return e.has("role") && e.find((*Element).drawn) != nil
}

func (e *Element) meaning() meaning {
	// Chromium names a file field by its own button and status, in the user's
	// language, and does not say which option of a disabled list is chosen.
	if e.ax == nil || e.Tag == "option" || e.Tag == "input" && e.inputType() == "file" {
		return e.plain(e.derive())
	}
	m := e.ax.meaning()
	if m.name == "" && isControl(m.role) { // an empty label keeps Chromium from looking further
		m.name = e.accessibleName(m.role)
	}
	return e.plain(m)
}

// plain drops from a meaning what only repeats the element's content or kind.
func (e *Element) plain(m meaning) meaning {
	if m.role == "row" || m.role == "listitem" || isCell(m.role) || m.role == "figure" {
		m.name = e.ownLabel()
	}
	if e.Tag == "select" {
		m.states &^= isCollapsed | isExpanded
	}
	// Chromium also calls a field invalid that nobody has filled in yet.
	m.states = m.states&^isInvalid | when(e.isTrue("aria-invalid"), isInvalid)
	// Chromium reports these for some fields and not for others.
	m.states &^= isReadOnly | isRequired
	if isField(m.role) || m.role == "checkbox" || m.role == "radio" {
		m.states |= e.domStates(m.role) & (isDisabled | isRequired | when(isField(m.role), isReadOnly))
	}
	if !isControl(m.role) && !e.isContentEditable() {
		m.states &= isSelected | isExpanded | isCollapsed | isBusy | isModal
	}
	return m
}

// standsInForControl reports whether a label is all that shows of its checkbox
// or file field.
func (e *Element) standsInForControl() bool {
	control := e.control()
	if control == nil || control.Tag != "input" || control.drawn() {
		return false
	}
	kind := control.inputType()
	return kind == "checkbox" || kind == "radio" || kind == "file"
}

func (e *Element) isWebview() bool { return e.Tag == "webview" || e.Tag == "electrobun-webview" }

func (b *builder) frame(e *Element, m meaning) *refs.Node {
	n := &refs.Node{Identity: refs.Identity{Role: "iframe", Name: b.cleanName(e, m.name)}}
	if e.isWebview() {
		n.Role, n.Heads = "webview", true
		guests := refs.Prefer(slices.Clone(b.guests), func(g Guest) bool { return strings.HasSuffix(g.URL, strings.TrimLeft(e.Attr("src"), "./")) })
		if guests = refs.Prefer(guests, func(g Guest) bool { return g.URL == e.Attr("src") }); len(guests) == 1 {
			n.Target = guests[0].Name
		} else {
			n.Hint = e.Attr("src")
		}
	} else if e.unreadable || e.first == nil || e.first.Tag != tagDocument {
		n.States, n.Heads, n.Hint = []string{"unreadable"}, true, e.Attr("src")
	}
	return n
}

// cleanName takes out of a name what is not one: glyphs, CSS source, secrets.
func (b *builder) cleanName(e *Element, name string) string {
	name = tidy(name)
	labels := append(e.referenced("aria-labelledby"), e.labels()...)
	if strings.Contains(name, "{") {
		for _, from := range append(labels, e) {
			for code := range from.all() {
				if code.Tag == "style" || code.Tag == "script" {
					name = tidy(strings.Replace(name, tidy(source(code)), "", 1))
				}
			}
		}
	}
	for _, field := range b.Masked {
		embeds := func(from *Element) bool { return from.Contains(field) }
		if slices.Contains(labels, field) || field != e && (embeds(e) || slices.ContainsFunc(labels, embeds)) {
			name = b.secrets.ScrubAll(name)
			for strings.Contains(name, refs.Mask+"•") { // Chromium's own dots would give its length away
				name = strings.ReplaceAll(name, refs.Mask+"•", refs.Mask)
			}
		}
	}
	return b.secrets.Scrub(name)
}

func (b *builder) value(e *Element, role string) string {
	var value string
	switch {
	case e.Tag == "input" && e.inputType() == "file":
		value = strings.TrimPrefix(e.value, `C:\fakepath\`)
	case role == "progressbar" || role == "meter":
		value = cmp.Or(e.fieldValue(), e.Attr("value"))
	case !isField(role) || role == "listbox":
	case e.editor != nil || e.isContentEditable() || role == "textbox" && e.Tag != "input" && e.Tag != "textarea":
		value = b.Contents(e)
	case role == "combobox" && e.Tag == "input" && e.fieldValue() == "":
		value = b.chosenBeside(e)
	case role == "combobox" && e.find(func(inner *Element) bool { return inner.isLabelable() && inner.Tag != "button" }) == nil:
		if !e.has("data-placeholder") {
			value, _, _ = strings.Cut(b.raw(e.text), "\n")
		}
	default:
		value = e.fieldValue()
	}
	if e.masked && value != "" {
		return refs.Mask
	}
	return b.secrets.Scrub(value)
}

func (b *builder) states(e *Element, m meaning) []string {
	var states []string
	switch {
	case e.editor != nil && e.editor.terminal:
		states = append(states, "terminal")
		m.states &^= isReadOnly
	case e.editor != nil:
		states = append(states, "editor")
	case m.role == "heading":
		level, _ := strconv.Atoi(strings.TrimPrefix(e.Tag, "h"))
		states = append(states, "level="+strconv.Itoa(cmp.Or(e.number("aria-level"), level, 2)))
	case m.role == "treeitem" && e.number("aria-level") > 1:
		states = append(states, "level="+strconv.Itoa(e.number("aria-level")))
	case e.Tag == "input" && slices.Contains([]string{"date", "time", "datetime-local", "month", "week", "color", "file"}, e.inputType()):
		states = append(states, e.inputType()) // its value has a set form
	}
	if e.editor != nil && e.editor.partial != "" {
		states = append(states, "shows "+e.editor.partial)
	}
	return append(states, m.states.names()...)
}
