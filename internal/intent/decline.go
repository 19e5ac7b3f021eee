package intent

import (
	"path"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// unmatched says why a clause found no element, or that it need not have.
func (t *task) unmatched(c clause) error {
	s := t.current
	if shown := alreadyOpen(c, s); shown != nil {
		t.result.Evidence = render.Line(shown)
		return nil
	}
	if behind := winners(t.matches(c, s, true)); len(behind) > 0 {
		failure := notMet("%s is behind a modal", render.Line(behind[0].node)).WithHint(`deal with the dialog first, as in: agent-attach intent "close the dialog"`)
		return open{failure.WithDetails(render.Lines(s.dialogs())...)}
	}
	if list := t.undrawn(c); list != nil {
		failure := notMet("no row that is drawn matches %s, and the list has more", render.Quote(c.text())).WithDetails(t.vars.hideSecrets(render.Line(list)))
		return open{failure.WithHint("bring the row into view first, with the app's filter or: agent-attach scroll down --in %s", render.Quote(locatorOf(list)))}
	}
	// A model may know another name for it, but only if the screen has something to do with the request.
	if c.optional && !c.hedged() && (t.model == nil || len(t.related(c.text(), s, func(*refs.Node) bool { return true })) == 0) {
		return absent{}
	}
	return t.decline(c)
}

// undrawn finds a virtual list that may have the row that a clause is about, among those that it has not drawn.
func (t *task) undrawn(c clause) *refs.Node {
	text, _ := t.vars.fill(c.text())
	words := keyWords(text)
	return first(t.current.reachable(func(list *refs.Node) bool {
		return isPartial(list) && !c.hedged() && len(list.Filter(func(n *refs.Node) bool {
			// Either the clause names what every row has and something else, or a name such as the rows have.
			own := keyWords(says(n))
			return n.Operable && (n.In != "" && mentions(text, says(n)) && shared(words, own) < len(words) ||
				isContent(n) && path.Ext(n.Name) != "" && strings.HasSuffix(text, path.Ext(n.Name)))
		})) > 0
	}))
}

// decline refuses a clause, and lists what comes closest to it.
func (t *task) decline(c clause) error {
	const most = 5
	why := "no one control clearly matches %s"
	if c.hedged() {
		why = "%s has a negation or a condition, or is not a direct request"
	}
	failure := notMet(why, render.Quote(c.text())).WithHint("use a control's own name, put text in quotes, or act on a ref; for freer requests %s", modelSetUp)
	closest := t.related(c.text(), t.current, operable)
	for _, n := range closest[:min(most, len(closest))] {
		failure = failure.WithDetails(t.vars.hideSecrets(render.Line(n)))
	}
	return open{failure}
}
