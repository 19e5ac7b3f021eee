package capture

import (
	"slices"
	"strings"

	"agent-attach/refs"
)

func isOption(e *Element) bool {
	return e.node != nil && e.Tag != "option" && e.Reachable() &&
		slices.Contains([]string{"option", "menuitemradio", "menuitemcheckbox"}, e.node.Role)
}

func optionsIn(lists ...*Element) []*Element {
	var options []*Element
	for _, list := range lists {
		for e := range list.all() {
			if isOption(e) {
				options = append(options, e)
			}
		}
	}
	return options
}

// OptionKeys names the ARIA options that are showing in the last Screen. It is never nil.
func (d *DOM) OptionKeys() []refs.Key {
	keys := []refs.Key{}
	for _, e := range optionsIn(d.Root) {
		keys = append(keys, e.Key())
	}
	return keys
}

// Options finds the ARIA options of a list in the last Screen: those in it,
// those in the popup that it names, or else those that are new since before.
func (d *DOM) Options(owner *Element, before []refs.Key) (options []*Element, multiple bool) {
	popups := slices.Concat(owner.referenced("aria-controls"), owner.referenced("aria-owns"))
	if options = optionsIn(owner); options == nil && len(popups) > 0 && popups[0].isStandIn() {
		return plainOptionsBeside(popups[0]), owner.takesSeveral()
	} else if options == nil {
		options = optionsIn(popups...)
	}
	if options == nil && before != nil {
		options = slices.DeleteFunc(optionsIn(d.Root), func(e *Element) bool { return slices.Contains(before, e.Key()) })
	}
	return options, len(options) > 0 && options[0].takesSeveral()
}

// takesSeveral reports whether an element is a part of a list in which several can be chosen. Some say so only by a class.
func (e *Element) takesSeveral() bool {
	return e.closest(func(at *Element) bool {
		return at.isTrue("aria-multiselectable") || at.Attr("role") == "menuitemcheckbox" || at.isCalled("multiple") && at.isCalled("select")
	}) != nil
}

// isStandIn reports whether a list is only for screen readers, as in Ant Design. The options that people see are beside it.
func (e *Element) isStandIn() bool {
	return e.laidOut && e.Box.Width == 0 && e.Box.Height == 0 && e.style(overflowY) == "hidden"
}

func plainOptionsBeside(list *Element) (options []*Element) {
	for e := range list.Parent.all() {
		if e.node != nil && e.node.Role == refs.RoleClickable && e.node.Name != "" && !list.Contains(e) {
			options = append(options, e)
		}
	}
	return options
}

// IsChosen reports whether an option is selected. One without a role can only say so by its class.
func (e *Element) IsChosen() bool {
	return e.node.Is("selected") || e.node.Is("checked") || e.node.Role == refs.RoleClickable && e.isCalled("selected")
}

// OpensList reports whether clicking the element shows options.
func (e *Element) OpensList() bool {
	return e.domRole() == "combobox" || e.has("aria-haspopup") && e.Attr("aria-haspopup") != "false" && e.Attr("aria-haspopup") != "dialog"
}

// Choice is the text in which a combobox shows what is chosen. One that is an
// empty field shows it beside itself.
func (d *DOM) Choice(box *Element) string {
	for at, up := box, 0; at != nil && up < 3; at, up = at.Parent, up+1 {
		if text := tidy(d.Contents(at)); text != "" {
			return text
		}
	}
	return ""
}

// Tags finds the choices that a combobox field shows with a control to remove each, and gives those controls by text.
func (d *DOM) Tags(field *Element) map[string]*refs.Node {
	tags := map[string]*refs.Node{}
	for _, text := range d.choicesBeside(field) {
		for at := text.Parent; !at.Contains(field) && tidy(d.raw(at.text)) == tidy(d.raw(text.text)); at = at.Parent {
			if remover := at.find(func(e *Element) bool { return e.node != nil && e.node.Operable && !e.Contains(text) }); remover != nil {
				tags[tidy(d.raw(text.text))] = remover.node
			}
		}
	}
	return tags
}

// chosenBeside is what an empty combobox field shows as chosen.
func (d *DOM) chosenBeside(field *Element) string {
	var texts []string
	for _, e := range d.choicesBeside(field) {
		texts = append(texts, tidy(d.raw(e.text)))
	}
	return strings.Join(texts, ", ")
}

// choicesBeside finds the text around a field that the app calls a value or a tag.
func (d *DOM) choicesBeside(field *Element) (chosen []*Element) {
	const widest = 3
	for around, up := field.Parent, 0; chosen == nil && around.isElement() && up < widest; around, up = around.Parent, up+1 {
		if around.find(func(e *Element) bool { return e != field && e.laidOut && e.isElement() && isField(e.domRole()) }) != nil {
			break
		}
		for e := range around.all() {
			called := func(words ...string) bool {
				found := e.Parent.closest(func(at *Element) bool { return at == around || at.isCalled(words...) })
				return found != around || e.Parent == around && around.isCalled(words...)
			}
			if e.Tag != tagText || len(refs.Words(d.raw(e.text))) == 0 || !called("value", "tag", "chip", "selection", "selected") {
				continue
			}
			// Element Plus calls both a placeholder, and makes the real one transparent.
			if !called("placeholder") || called("selected") && !called("transparent") {
				chosen = append(chosen, e)
			}
		}
	}
	return chosen
}
