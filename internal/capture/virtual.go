package capture

import (
	"fmt"
	"slices"
	"strconv"
)

func (e *Element) number(attribute string) int {
	text := e.Attr(attribute)
	if text == "" {
		return 0
	}
	number, _ := strconv.Atoi(text)
	return number
}

func isCollection(role string) bool {
	switch role {
	case "list", "listbox", "tree", "grid", "treegrid", "table", "feed", "menu":
		return true
	}
	return false
}

// HasVirtualList reports whether some list has drawn only a part of its items.
func (d *DOM) HasVirtualList() bool {
	return slices.ContainsFunc(d.documents, (*document).isVirtual) && presentItems(d.Root, true) != ""
}

// isVirtual reports whether any list of the document may say its size.
func (doc *document) isVirtual() bool {
	if doc.virtual == nil {
		doc.virtual = new(slices.Contains(doc.strings, "aria-setsize") || slices.Contains(doc.strings, "aria-rowcount"))
	}
	return *doc.virtual
}

// presentItems says which items of a virtual list are in the DOM, as in "items
// 21-40 of 500", or is "" when all are. Lists inside the list count only if nested is set.
func presentItems(list *Element, nested bool) string {
	type set struct{ level, size int }
	drawn := map[set][]int{}
	if !list.doc.isVirtual() && !nested {
		return ""
	}
	var visit func(e *Element, rows int)
	visit = func(e *Element, rows int) {
		if e.has("aria-rowcount") {
			rows = e.number("aria-rowcount")
		}
		at, key := e.number("aria-posinset"), set{e.number("aria-level"), e.number("aria-setsize")}
		if at == 0 && (e.Tag == "tr" || e.Attr("role") == "row") {
			at, key = e.number("aria-rowindex"), set{size: rows}
		}
		if at > 0 && key.size != 0 && (e.laidOut || e.present()) && e != list {
			drawn[key] = append(drawn[key], at)
		}
		for child := e.first; child != nil; child = child.next {
			if (child.isElement() || child.Tag == tagDocument) && (nested || !isCollection(child.domRole())) {
				visit(child, rows)
			}
		}
	}
	visit(list, 0)

	// A tree has a set for each folder. The one that has most rows here speaks for it.
	var most set
	for key, items := range drawn {
		count, best := len(items), len(drawn[most])
		if incomplete := key.size < 0 || count < key.size; incomplete &&
			(count > best || count == best && (key.size > most.size || key.size == most.size && key.level > most.level)) {
			most = key
		}
	}
	switch first, last := longestRun(drawn[most]); {
	case first == 0:
		return ""
	case most.size < 0:
		return fmt.Sprintf("items %d-%d of more", first, last)
	default:
		return fmt.Sprintf("items %d-%d of %d", first, last, most.size)
	}
}

// longestRun passes over a header or a focused row, which stay while the rest scrolls.
func longestRun(items []int) (first, last int) {
	slices.Sort(items)
	start := 0
	for i, item := range items {
		if i == 0 || item > items[i-1]+1 {
			start = item
		}
		if item-start >= last-first {
			first, last = start, item
		}
	}
	return first, last
}
