package page

import (
	_ "embed"
	"slices"

	"agent-attach/internal/capture"
	"agent-attach/refs"
	"agent-attach/render"
)

//go:embed js/entry/selector.js
var selectorSource string

// controlAround is the nearest element around a node that can be operated, or
// else the node's own. It is nil if the screen does not have the node.
func (s *Screen) controlAround(key refs.Key) *capture.Element {
	if s == nil {
		return nil
	}
	own := s.dom.Element(key)
	editors := s.Root.Filter(func(n *refs.Node) bool { return n.Operable && (n.Is("editor") || n.Is("terminal")) })
	for e := own; e != nil && e.Frame() == own.Frame(); e = e.Parent {
		if n := e.Node(); n != nil && n.Operable {
			return e
		}
		// An editor's line belongs to a hidden field beside its text, and has the box of the whole.
		for _, n := range editors {
			if field := s.dom.Element(n.Key); field != nil && n.Box == e.Box && e.Contains(field) {
				return field
			}
		}
	}
	return own
}

// locatorOf writes a locator that fits one element and no other, and holds
// across runs of the app: if it can, the element's line. It is "" if only a selector would do.
func (s *Screen) locatorOf(e *capture.Element) string {
	var candidates []string
	if n := e.Node(); n != nil && (n.Name != "" || n.Hint != "") {
		candidates = append(candidates, render.Describe(n.Identity), describeInContext(n.Identity))
	}
	if id := e.TestID(); id != "" {
		candidates = append(candidates, "testid="+render.Quote(id))
	}
	const longest = 80
	for n := range s.Root.All() {
		if holder := s.dom.Element(n.Key); n.Role == refs.RoleText && len(n.Name) <= longest && holder != nil && holder.Parent == e {
			candidates = append(candidates, "text="+render.Quote(n.Name))
		}
	}
	if at := slices.IndexFunc(candidates, func(candidate string) bool { return s.fitsOnly(candidate, e) }); at >= 0 {
		return candidates[at]
	}
	return ""
}

func (s *Screen) fitsOnly(candidate string, e *capture.Element) bool {
	locator, err := refs.ParseLocator(candidate)
	if err != nil {
		return false
	}
	if locator.By != refs.ByLine {
		found := s.dom.Match(locator)
		return len(found) == 1 && (found[0] == e || found[0].Parent == e)
	}
	found := refs.Prefer(locator.Line.Match(s.Root), func(n *refs.Node) bool { return !n.Blocked })
	return len(found) == 1 && found[0] == e.Node()
}
