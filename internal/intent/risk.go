package intent

import (
	"slices"
	"strings"

	"agent-attach/refs"
)

// harms are the kinds of step that cannot be taken back, each with the words that announce it.
func harms() [][2]string {
	return [][2]string{
		{"delete", "delete remove erase discard destroy trash wipe purge uninstall revoke overwrite deactivate terminate"},
		{"send", "send publish post share reply forward invite transfer push deploy submit"},
		{"pay", "pay buy purchase checkout order subscribe donate upgrade"},
	}
}

// harmOf is "delete", "send", "pay" or "".
func harmOf(words []string) string {
	for _, harm := range harms() {
		if anyAmong(words, harm[1]) {
			return harm[0]
		}
	}
	return ""
}

// stake is the harm that an action may do, and the words that say to what.
type stake struct {
	harm, subject string
	node          *refs.Node
}

func stakeOf(a action, s *screen) stake {
	key := strings.ToLower(a.value("key"))
	enters := strings.HasSuffix(key, "enter") || strings.HasSuffix(key, "return") || a.command == "type" && strings.ContainsAny(a.value("text"), "\r\n")
	switch focused := s.focused(); {
	case among(a.command, "click dblclick check") && a.value("button") == "":
		return stakeOfControl(a.nodes["locator"])
	case a.command == "drag":
		return stake{harmOf(refs.Words(says(a.nodes["to"]))), says(a.nodes["from"]), a.nodes["from"]}
	case a.command == "select":
		return stake{harm: harmOf(refs.Words(a.value("value")))}
	case !among(a.command, inputActions):
		return stake{harm: harmOf(refs.Words(a.command))}
	case (strings.HasSuffix(key, "del") || strings.HasSuffix(key, "delete") || strings.HasSuffix(key, "backspace")) && (focused == nil || !isField(focused)):
		if focused == nil {
			return stake{harm: "delete"}
		}
		return stake{"delete", says(focused), focused}
	case focused == nil:
	case enters && isField(focused):
		return stakeOfEnter(focused)
	case enters || among(key, "space spacebar") || key == " " || a.command == "type" && strings.Contains(a.value("text"), " ") && !isField(focused):
		return stakeOfControl(focused)
	}
	return stake{}
}

func stakeOfControl(n *refs.Node) stake {
	words := refs.Words(says(n))
	at := stake{harm: harmOf(words), subject: says(n), node: n}
	if len(words) > 0 && words[0] == "clear" && anyAmong(words, "all history data") {
		at.harm = "delete"
	}
	// Such elements are named for what they hold: the tab "Orders" buys nothing.
	if isField(n) || among(n.Role, "tab treeitem") || n.Name == n.Context.Label && around(n, isRow) != nil {
		return stake{}
	}
	dialog := around(n, isDialog)
	if dialog != nil && at.harm == "" && anyAmong(words, "ok yes confirm continue proceed accept") {
		at.harm = harmOf(refs.Words(textOf(dialog)))
	}
	switch {
	case dialog != nil && at.harm == "delete":
		at.subject = textOf(dialog)
	case n.In != "" || around(n, isRow) != nil:
		at.subject += " " + n.In + " " + n.Context.Label
	}
	return at
}

// stakeOfEnter is that of the button after a field, which Enter mostly stands for.
func stakeOfEnter(field *refs.Node) stake {
	if anyAmong(refs.Words(says(field)), "message chat reply comment send terminal") {
		return stake{harm: "send"}
	}
	box := around(field, func(n *refs.Node) bool { return isDialog(n) || n.Role == "form" })
	if box == nil {
		box = field.Parent
	}
	controls := box.Filter(operable)
	for _, n := range controls[slices.Index(controls, field)+1:] {
		if n.Role == "button" && around(n, isRow) == around(field, isRow) && !anyAmong(refs.Words(n.Name), "cancel back close") {
			return stakeOfControl(n)
		}
	}
	return stake{}
}
