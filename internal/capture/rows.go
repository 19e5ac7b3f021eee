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

// row is what tells one row from the others of its list.
type row struct {
	label      string
	leading    []string // if it is alone: the names before its text, any of which may be what a list of several would go by
	folder     string   // the item above it in a tree that is laid out flat
	text, list uint32   // as in refs.Context
	siblings   int      // itself included
	// alike is how many rows of the list say the same as this one, if that does not tell it apart.
	alike  int
	values string // if that is so: those of its fields, and the names that not every row has
}

func isRowRole(role string) bool {
	return role == "row" || role == "listitem" || role == "treeitem" || role == "option"
}

func (c *contexts) isRow(e *Element) bool {
	switch {
	case e.node != nil && isRowRole(e.node.Role):
		return e.Tag != "option"
	case e.Tag == "tr" || c.implicit[e]:
		return true
	case len(e.attributes) == 0 && e.Tag != "article":
		return false
	}
	return (e.Tag == "article" || e.has("data-key") || e.has("data-id") || e.has("data-index") || e.has("aria-posinset")) && e.couldBeRow()
}

// couldBeRow tells a row or a card from a pane of the window, which may also have twins beside it.
func (e *Element) couldBeRow() bool {
	const mostText, mostControls = 1000, 12
	controls := 0
	return e.text.size() <= mostText && e.find(func(inner *Element) bool {
		if inner.node != nil && inner.node.Operable && inner.Tag != "option" {
			controls++
		}
		return controls > mostControls || inner.node != nil && (inner.node.Role == "tree" || inner.node.Role == "tablist")
	}) == nil
}

// isPortal reports whether an element only anchors a popup, beside the root of the app.
func (e *Element) isPortal() bool { return e.laidOut && e.Box.Empty() && e.Parent.Tag == "body" }

// implicitRows finds the rows of lists that are made of plain elements: like
// siblings, each with its own copy of a control.
func (b *builder) implicitRows() map[*Element]bool {
	rows := map[*Element]bool{}
	for _, twins := range b.twins() {
		inRow := twins[0].closest(func(e *Element) bool { return e.Tag == "tr" || e.node != nil && isRowRole(e.node.Role) })
		if inRow != nil && !inRow.Contains(twins[1]) && inRow.Parent.Contains(twins[len(twins)-1]) {
			continue // the markup has rows for them
		}
		holds := map[*Element]int{}
		for _, e := range twins {
			for at := e; at != nil; at = at.Parent {
				holds[at]++
			}
		}
		type kind struct {
			parent *Element
			shape  string
		}
		siblings := map[kind][]*Element{}
		for _, e := range twins {
			own := e.closest(func(at *Element) bool { return at.Parent == nil || holds[at.Parent] > 1 })
			if own != e && !own.isPortal() && own.couldBeRow() {
				siblings[kind{own.Parent, own.shape()}] = append(siblings[kind{own.Parent, own.shape()}], own)
			}
		}
		for _, like := range siblings {
			for _, e := range like {
				rows[e] = rows[e] || len(like) > 1
			}
		}
	}
	return rows
}

// rowOf labels a row. That depends on its siblings, so all are labelled at once.
func (c *contexts) rowOf(e *Element) row {
	if r, done := c.rows[e]; done {
		return r
	}
	siblings := childrenWith(e.Parent, func(other *Element) bool { return other.isElement() && c.isRow(other) })
	contents := make([]content, len(siblings))
	for i, sibling := range siblings {
		contents[i] = c.contentOf(sibling)
	}
	rowsWith := map[string]int{}
	for _, r := range contents {
		for _, name := range r.names {
			rowsWith[name]++
		}
	}
	pieces := piecesOf(contents, rowsWith)
	labels := labelRows(pieces)
	list := checksum(strings.Join(labels, "\n"))
	folders := flatFolders(siblings)
	shared := make(map[string]int, len(labels))
	for _, label := range labels {
		shared[label]++
	}
	for i, sibling := range siblings {
		r := row{label: labels[i], text: checksum(strings.Join(pieces[i], "\n")), list: list, folder: folders[sibling], siblings: len(siblings)}
		if len(siblings) == 1 { // no neighbours vouch for it, so only its counts and times may change
			r.list = checksum(strings.Join(slices.DeleteFunc(pieces[i], isMeasure), "\n"))
			r.leading = slices.DeleteFunc(slices.Clone(contents[i].names[:contents[i].leading]), func(name string) bool { return name == r.label })
		}
		if level := sibling.Attr("aria-level"); sibling.number("aria-level") > 1 && sibling.has("aria-posinset") {
			where := checksum(level + "/" + cmp.Or(r.folder, sibling.Attr("aria-posinset")+"/"+sibling.Attr("aria-setsize")))
			r.text, r.list = hash(r.text, where), hash(r.list, where)
		}
		if (r.label == "" || shared[r.label] > 1) && !contents[i].wrapper {
			own := slices.DeleteFunc(contents[i].names, func(name string) bool { return rowsWith[name] >= len(siblings) })
			r.alike, r.values = shared[r.label], strings.Join(append(own, contents[i].values...), " ")
		}
		c.rows[sibling] = r
	}
	return c.rows[e]
}

// piecesOf picks what each row says about its item. Of the names of its controls
// and pictures only those count that no other row has, since the rest are commands.
func piecesOf(rows []content, rowsWith map[string]int) [][]string {
	distinct := 0
	common := func(name string) bool { return rowsWith[name] > 1 }
	for _, r := range rows {
		if slices.ContainsFunc(r.names, func(name string) bool { return !common(name) }) {
			distinct++
		}
	}
	pieces := make([][]string, len(rows))
	for i, r := range rows {
		switch {
		case r.wrapper:
		case len(rows) == 1:
			pieces[i] = append(r.said, r.names[:r.leading]...)
		case distinct*2 > len(rows): // rather than one row's "Unfollow", or the buttons of the row under the mouse
			pieces[i] = append(r.said, slices.DeleteFunc(slices.Clone(r.names), common)...)
		default:
			pieces[i] = r.said
		}
	}
	return pieces
}

// flatFolders finds the parent of each item in a tree whose items are all
// siblings, told apart only by aria-level.
func flatFolders(items []*Element) map[*Element]string {
	if !items[0].has("aria-level") {
		return nil
	}
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b *Element) int { return cmp.Compare(a.Box.Y, b.Box.Y) })
	folders, latest := map[*Element]string{}, map[int]string{}
	for _, item := range items {
		if level := item.number("aria-level"); item.node != nil {
			folders[item], latest[level] = latest[level-1], item.node.Name
		}
	}
	return folders
}

// content is what is in a row.
type content struct {
	said    []string // its text and links
	names   []string // of its other controls and its pictures
	leading int      // how many of those name the item, by coming before any text and not being the last control
	values  []string // of its text fields
	wrapper bool     // it only holds one control, whose own name says everything
}

func (c *contexts) contentOf(rowElement *Element) (r content) {
	links, controls := 0, 0
	var visit func(e *Element)
	visit = func(e *Element) {
		switch n := e.node; {
		case n == nil:
		case e == rowElement:
			if n.Name != "" && (e.has("aria-label") || e.has("aria-labelledby")) {
				r.said = append(r.said, n.Name)
			}
		case isCollection(n.Role) || n.Role == "group" && rowElement.node != nil && rowElement.node.Role == "treeitem" || isRowRole(n.Role):
			controls++
			return
		case n.Role == refs.RoleText || n.Role == "link" && n.Name != "":
			if n.Role == "link" {
				links++
			}
			r.said = append(r.said, tidy(n.Name))
			return
		case n.Operable && n.Role != refs.RoleClickable && !isCell(n.Role) || n.Role == "img":
			if controls++; n.Name != "" {
				if r.names = append(r.names, n.Name); r.said == nil {
					r.leading++
				}
			}
			if isField(n.Role) && n.Value != "" && !e.masked {
				r.values = append(r.values, tidy(n.Value))
			}
			return
		}
		for child := e.first; child != nil; child = child.next {
			visit(child)
		}
	}
	visit(rowElement)
	if r.said == nil {
		r.leading = max(0, r.leading-1)
	}
	r.wrapper = links+controls == 1 && len(r.said) == links && len(r.said)+len(r.names) == 1
	return r
}

// labelRows labels each row by the first column that has words and tells the
// rows apart, with as many more pieces as that takes.
func labelRows(rows [][]string) []string {
	column := keyColumn(rows)
	labels, ends := make([]string, len(rows)), make([]int, len(rows))
	for i, pieces := range rows {
		if len(pieces) > 0 {
			start := column
			if column < 0 || column >= len(pieces) {
				start = max(0, slices.IndexFunc(pieces, func(piece string) bool { return !isQuantity(piece) }))
			}
			labels[i], ends[i] = pieces[start], start+1
		}
	}
	const mostPieces = 4
	for range mostPieces {
		count := make(map[string]int, len(labels))
		for _, label := range labels {
			count[label]++
		}
		if len(count) == len(labels) {
			break
		}
		for i, pieces := range rows {
			switch {
			case count[labels[i]] == 1 || len(pieces) == 0:
			case ends[i] < len(pieces):
				labels[i], ends[i] = labels[i]+" "+pieces[ends[i]], ends[i]+1
			default:
				labels[i] = strings.Join(pieces, " ")
			}
		}
	}
	return labels
}

// keyColumn is the first column in which nearly every row has its own words, or -1.
func keyColumn(rows [][]string) int {
	const mostColumns = 6
	for column := range mostColumns {
		distinct := make(map[string]bool, len(rows))
		for _, pieces := range rows {
			if column < len(pieces) && !isQuantity(pieces[column]) {
				distinct[pieces[column]] = true
			}
		}
		if len(distinct)*10 >= len(rows)*9 {
			return column
		}
	}
	return -1
}

// isMeasure is isQuantity without the bare numbers that are long enough to be ids.
func isMeasure(piece string) bool {
	return isQuantity(piece) && (len(piece) < 3 || strings.Trim(piece, "0123456789-") != "")
}

// isQuantity reports whether a piece is a count, a size, a price or a time, or
// has no words at all. Those change while the row stays the same item.
func isQuantity(piece string) bool {
	if !strings.ContainsFunc(piece, unicode.IsLetter) {
		return !strings.HasPrefix(piece, "#")
	}
	number, _, _ := strings.Cut(piece, " ")
	unit := strings.TrimLeft(number, "0123456789.,:+-$€£")
	return len(piece) <= 20 && len(unit) < len(number) && len(unit) <= 2
}

// distinguish ties a control to its row as well as can be done when the rows say
// the same: by what the row's fields hold, or else by how many such rows there
// are, since one that comes or goes may have shifted the rest. No witness covers
// either, so an action reads the screen again.
func (r *row) distinguish(n *refs.Node) {
	mark := checksum(strconv.Itoa(r.alike))
	if r.values != "" && !isField(n.Role) { // filling a field must not make its own ref stale
		label := render.Shorten(strings.TrimSpace(r.label+" "+r.values), maxLabel)
		mark, n.Context.Label, n.Labels = checksum(r.values), label, append([]string{label}, n.Labels...)
	}
	n.Context.Text, n.Context.List = hash(n.Context.Text, mark), 0
	n.Witness.Hash, n.Witness.Own = 0, 0
}
