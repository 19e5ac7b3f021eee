package capture

import (
	"cmp"
	"slices"

	"agent-attach/refs"
	"agent-attach/render"
)

// twins lists the sets of controls whose lines would read the same.
func (b *builder) twins() [][]*Element {
	type line struct{ role, name, hint string }
	index := make(map[line]int, b.operable)
	sets := make([][]*Element, 0, b.operable)
	for i, e := range b.lines {
		n := e.node
		if !n.Operable {
			continue
		}
		key := line{n.Role, n.Name, n.Hint}
		if at, seen := index[key]; seen {
			sets[at] = append(sets[at], e)
		} else {
			index[key], sets = len(sets), append(sets, b.lines[i:i+1:i+1])
		}
	}
	return slices.DeleteFunc(sets, func(set []*Element) bool { return len(set) < 2 })
}

// tellTwinsApart gives each twin the nearest label that the others lack.
func (c *contexts) tellTwinsApart() {
	var before map[*Element][3]string
	sets := c.twins()
	c.trustOwnNames(sets)
	for _, twins := range sets {
		count := make(map[string]int, len(twins))
		for _, e := range twins {
			for i, label := range e.node.Labels {
				if !slices.Contains(e.node.Labels[:i], label) {
					count[label]++
				}
			}
		}
		var unlabelled []*Element
		for _, e := range twins {
			n := e.node
			for _, label := range n.Labels {
				if label != n.Name && count[label] < len(twins) && (n.In == "" || count[label] < count[n.In]) {
					n.In = label
				}
			}
			if count[n.In] != 1 {
				unlabelled = append(unlabelled, e)
			}
		}
		if len(unlabelled) > 1 {
			if before == nil {
				before = c.precedingText()
			}
			c.labelByText(unlabelled, before)
		}
	}
}

// trustOwnNames lets a control whose name no other row has keep its ref on its
// row's label alone. Were the row recycled, that name would change too.
func (c *contexts) trustOwnNames(twins [][]*Element) {
	isTwin := make(map[*Element]bool, c.operable)
	for _, e := range slices.Concat(twins...) {
		isTwin[e] = true
	}
	for _, e := range c.lines {
		if n, g := e.node, c.groupOf(e.Parent); n.Operable && n.Name != "" && n.Context.List != 0 && g.amongRows && !isTwin[e] && !isRowRole(n.Role) {
			n.Context.List = g.bound
		}
	}
}

// labelByText labels twins that have no row or group of their own by the
// heading, or else the text or the selected tab, that comes before each.
func (c *contexts) labelByText(twins []*Element, before map[*Element][3]string) {
	for kind := range 3 {
		count := map[string]int{}
		for _, e := range twins {
			count[before[e][kind]]++
		}
		if len(count) < len(twins) {
			continue
		}
		around := twins[0].closest(func(at *Element) bool { return at.Contains(twins[len(twins)-1]) })
		for _, e := range twins {
			n, label := e.node, render.Shorten(tidy(before[e][kind]), maxLabel)
			n.In = cmp.Or(label, n.In)
			// Side by side in one element they are rows in all but markup, and may be recycled like rows.
			if e.Parent == around {
				n.Context.Label, n.Context.Text, n.Context.List = label, hash(n.Context.Text, checksum(label)), 0
				n.Witness = c.witnesses.of(e, cmp.Or(c.groupOf(around).scope, around), true)
			}
		}
		return
	}
}

// precedingText gives each control the last heading, text and selected tab before it.
func (b *builder) precedingText() map[*Element][3]string {
	before := map[*Element][3]string{}
	var heading, text, tab string
	for _, e := range b.lines {
		switch n := e.node; {
		case n.Operable:
			before[e] = [3]string{heading, text, tab}
			if n.Role == "tab" && n.Is("selected") {
				tab = b.brief(b.raw(e.text), maxLabel)
			}
		case n.Role == "heading":
			heading = n.Name
		case n.Role == refs.RoleText && !n.Parent.Operable:
			text = n.Name
		}
	}
	return before
}
