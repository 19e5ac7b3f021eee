package capture

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-attach/refs"
)

const maxHint = 60

// hint finds something to call a nameless control by. The control is line number at.
func (b *builder) hint(at int, inRow bool) string {
	e := b.lines[at]
	var title, icon string
	for inner := range e.all() {
		title, icon = cmp.Or(title, inner.Attr("title"), inner.Attr("data-tooltip")), cmp.Or(icon, inner.iconName())
	}
	if !isField(e.node.Role) { // text that is aria-hidden is no name, but it says most
		title = cmp.Or(b.raw(e.text), title)
	}
	if wrapper := e.Parent; title == "" && wrapper.node == nil && len(childrenWith(wrapper, (*Element).isElement)) == 1 {
		title = wrapper.Attr("aria-label") // a tooltip's, since a disabled control gets no mouse events
	}
	hint := cmp.Or(title, e.Parent.Attr("title"), e.Attr("data-label"), e.TestID(), icon, e.Attr("data-placeholder"))
	if hint == "" && !inRow { // a row's own label says it better
		hint = b.neighbour(at)
	}
	if hint == "" {
		hint = cmp.Or(e.Attr("name"), stableID(e.Attr("id")), e.Attr("href"))
	}
	if class, _, _ := strings.Cut(strings.TrimSpace(e.Attr("class")), " "); hint == "" && (!inRow || e.node.Role == refs.RoleClickable) {
		hint = class
	}
	return b.brief(hint, maxHint)
}

// stableID leaves out ids that a framework numbered.
func stableID(id string) string {
	if strings.ContainsAny(id, "0123456789:«") {
		return ""
	}
	return id
}

func (e *Element) iconName() string {
	switch {
	case e.Tag == "use":
		_, symbol, _ := strings.Cut(cmp.Or(e.Attr("href"), e.Attr("xlink:href")), "#")
		return symbol
	case e.Tag == "img" && e.Attr("src") != "" && !strings.Contains(e.Attr("src"), ","):
		file, _, _ := strings.Cut(e.Attr("src"), "?")
		return path.Base(file)
	case e.Attr("data-icon") != "":
		return e.Attr("data-icon")
	case e.Tag == "svg" && e.TestID() != "":
		return e.TestID()
	}
	for class := range strings.FieldsSeq(e.Attr("class")) {
		family, name, found := strings.Cut(class, "-")
		isIcon := strings.Contains(strings.ToLower(family), "icon") || strings.HasSuffix(class, "-icon") ||
			slices.Contains([]string{"fa", "bi", "mdi", "ri", "ti", "ph", "lucide", "feather", "i"}, family)
		isStyle := slices.Contains([]string{"root", "solid", "regular", "light", "fw", "lg", "sm", "xs", "button", "btn", "only", "small", "large"}, name) ||
			strings.HasPrefix(name, "fontSize") || strings.HasPrefix(name, "size") || strings.HasPrefix(name, "color")
		if found && isIcon && !isStyle && family != "btn" {
			return class
		}
	}
	return ""
}

// neighbour is the text next to a control: before it, or after it for a checkbox.
func (b *builder) neighbour(at int) string {
	e := b.lines[at]
	order := []int{at - 1, at + 1}
	if role := e.node.Role; role == "checkbox" || role == "radio" || role == "switch" {
		slices.Reverse(order)
	}
	for _, i := range order {
		if i < 0 || i >= len(b.lines) || b.lines[i].node.Role != refs.RoleText || e.Contains(b.lines[i]) {
			continue
		}
		// Near means on the same line, or for a field just above it.
		text, box := b.lines[i].Box, e.Box
		sameLine := text.Y < box.Y+box.Height && box.Y < text.Y+text.Height &&
			max(text.X-box.X-box.Width, box.X-text.X-text.Width) < 12*text.Height
		above := isField(e.node.Role) && i < at && text.Y < box.Y && box.Y-text.Y < 3*text.Height
		if b.lines[i].doc == e.doc && (sameLine || above) {
			return b.lines[i].node.Name
		}
	}
	return ""
}
