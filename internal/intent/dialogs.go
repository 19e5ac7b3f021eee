package intent

import (
	"slices"

	"agent-attach/refs"
)

// closers finds how to close a dialog, a menu or a notice that a clause names.
func (m matcher) closers(c clause, s *screen) (found []match) {
	rest, closes := c.cut(closeVerbs + "|cancel")
	if !closes || len(rest) == 0 {
		return nil
	}
	words := slices.DeleteFunc(m.wantedOf(rest).words, func(word string) bool { return among(word, fillers) })
	for _, box := range s.reachable(func(n *refs.Node) bool { return isDialog(n) || among(n.Role, "menu region alert status") }) {
		kinds, closing := "banner notice notification message toast popup", "close dismiss"
		if isDialog(box) {
			kinds, closing = "dialog dialogue modal popup confirmation prompt box it", "close dismiss cancel"
		} else if box.Role == "menu" {
			kinds = "menu popup"
		}
		named := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return among(word, kinds) })
		if len(named) == len(words) && !isDialog(box) || len(words) == 0 || slices.Contains(refs.Place(named, refs.Words(box.Name)).Placed, false) {
			continue
		}
		one := match{screen: s, exact: len(named) == 0, rank: rank{int(fitPiece)}, reading: reading{purpose: toClose, act: doing("click")}}
		one.node = first(box.Filter(func(n *refs.Node) bool {
			return among(n.Role, "button clickable") && around(n, isRow) == around(box, isRow) && slices.ContainsFunc(m.namesOf(n), func(called name) bool {
				return called.text == "×" || len(called.words) == 1 && among(called.words[0], closing)
			})
		}))
		if one.node == nil && (isDialog(box) || box.Role == "menu") {
			one.node, one.act = box, func(*refs.Node) action { return newAction("press", nil).with("key", "Escape") }
		}
		if one.node != nil {
			found = append(found, one)
		}
	}
	return found
}
