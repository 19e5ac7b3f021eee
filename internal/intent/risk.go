package intent

import (
	"slices"
	"strings"

	"agent-attach/refs"
)

// harm is a kind of step that cannot be taken back.
type harm string

const (
	deleting harm = "delete"
	sending  harm = "send"
	paying   harm = "pay"
	// unknownHarm is that of a control whose label nobody could read.
	unknownHarm harm = "delete, send or pay"
)

func harms() []harm { return []harm{deleting, sending, paying} }

// words are those that announce a harm.
func (h harm) words() string {
	switch h {
	case deleting:
		return "delete remove erase discard destroy trash wipe purge uninstall revoke overwrite deactivate terminate"
	case sending:
		return "send publish post share reply forward invite transfer push deploy submit"
	case paying:
		return "pay buy purchase checkout order subscribe donate upgrade"
	default:
		return ""
	}
}

// harmOf is "" if the words announce none.
func harmOf(words []string) harm {
	for _, h := range harms() {
		if anyAmong(words, h.words()) {
			return h
		}
	}
	return ""
}

// stake is the harm that an action may do.
type stake struct {
	harm harm
	// label is what the control calls itself, and subject the words that say what the harm is done to.
	label, subject string
	node           *refs.Node
	// unread says that no harm was found, but in words that we cannot read.
	unread bool
}

// key is what a model's judgement of a stake is kept under.
func (at stake) key() string { return at.label + "\n" + at.subject }

// stakeOfLabel judges by a label alone.
func (s *screen) stakeOfLabel(label string) stake {
	h := harmOf(refs.Words(label))
	return stake{harm: h, label: label, unread: h == "" && !s.knows(label)}
}

func (s *screen) stakeOf(a action) stake {
	key, typed := strings.ToLower(a.value("key")), ""
	key = key[strings.LastIndexByte(key, '+')+1:]
	if a.command == "type" {
		typed = a.value("text")
	}
	enters := among(key, "enter return numpadenter") || strings.ContainsAny(typed, "\r\n")
	switch focused := s.focused(); {
	case among(a.command, "click dblclick check") && a.value("button") == "":
		return s.stakeOfControl(a.nodes["locator"])
	case a.command == "drag":
		at := s.stakeOfLabel(says(a.nodes["to"]))
		at.subject, at.node = says(a.nodes["from"]), a.nodes["from"]
		return at
	case a.command == "select":
		at := s.stakeOfLabel(a.value("value"))
		at.unread = at.unread && !s.canRead(at.label) // most options are names of things
		return at
	case a.isOfApp():
		return stake{harm: harmOf(refs.Words(a.command))}
	case among(key, "del delete backspace") && focused == nil:
		return stake{harm: deleting}
	case focused == nil:
	case isField(focused) && enters:
		return s.stakeOfEnter(focused)
	case isField(focused):
	case among(key, "del delete backspace"):
		return stake{harm: deleting, subject: says(focused), node: focused}
	case enters || among(key, "space spacebar") || key == " " || strings.Contains(typed, " "):
		return s.stakeOfControl(focused)
	}
	return stake{}
}

func (s *screen) stakeOfControl(n *refs.Node) stake {
	if isField(n) || isContent(n) {
		return stake{}
	}
	words, dialog := refs.Words(says(n)), around(n, isDialog)
	at := s.stakeOfLabel(says(n))
	switch {
	case len(words) > 0 && words[0] == "clear" && anyAmong(words, "all history data"):
		at.harm = deleting
	case dialog != nil && at.harm == "" && anyAmong(words, agreements):
		at = s.stakeOfLabel(textOf(dialog))
		at.unread = at.unread || at.harm == "" && !s.english()
	}
	at.label, at.subject, at.node = says(n), says(n), n
	switch {
	case dialog != nil && (at.harm == deleting || at.unread):
		at.subject = textOf(dialog)
	case n.In != "" || around(n, isRow) != nil:
		at.subject += " " + n.In + " " + n.Context.Label
	}
	return at
}

// stakeOfEnter is that of the button after a field, which Enter mostly stands for.
func (s *screen) stakeOfEnter(field *refs.Node) stake {
	if anyAmong(refs.Words(says(field)), "message chat reply comment send terminal") {
		return stake{harm: sending}
	}
	box := around(field, func(n *refs.Node) bool { return isDialog(n) || n.Role == "form" })
	if box == nil {
		box = field.Parent
	}
	controls := box.Filter(operable)
	for _, n := range controls[slices.Index(controls, field)+1:] {
		if n.Role == "button" && around(n, isRow) == around(field, isRow) && !declines(n) {
			return s.stakeOfControl(n)
		}
	}
	return stake{label: "Enter in the field " + says(field), unread: !s.canRead(says(field))}
}

// offers reports whether a screen has a control that announces a harm.
func (s *screen) offers(h harm) bool {
	return len(s.reachable(func(n *refs.Node) bool { return clickable(n) && !isContent(n) && harmOf(refs.Words(says(n))) == h })) > 0
}
