package intent

import (
	"context"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

const (
	// agreements and refusals are the words of the buttons that answer a question.
	agreements = "ok yes confirm continue proceed accept"
	refusals   = "cancel no not don never back close dismiss keep later"
	// failureWords are how an app says that something did not work.
	failureWords = "error failed failure cannot unable invalid denied"
)

func isQuestion(dialog *refs.Node) bool {
	return dialog.Role == "alertdialog" || strings.ContainsAny(textOf(dialog), "?？؟")
}

// isComplaint reports whether a node is a notice that something did not work.
func isComplaint(n *refs.Node) bool {
	if !among(n.Role, "alert status") && (!isDialog(n) || len(n.Filter(operable)) > 2) {
		return false
	}
	return complains(textOf(n))
}

func complains(text string) bool {
	said := refs.Words(text)
	return anyAmong(said, failureWords) || strings.Contains(strings.Join(said, " "), "could not")
}

// noteAlerts keeps what the last step's JavaScript dialogs said, since no screen shows them.
func (t *task) noteAlerts(raised []page.Dialog) {
	t.alerted = ""
	for _, d := range raised {
		said := render.Quote(t.vars.concealSome(d.Message, t.vars.secretOnes()))
		t.history = append(t.history, "the app said: "+t.vars.concealLine(said))
		if d.Type == "alert" && complains(d.Message) && !anyAmong(refs.Words(t.goal), failureWords) {
			t.alerted = "the app reports a failure: " + said
		}
	}
}

// declines reports whether a button says no.
func declines(n *refs.Node) bool {
	words := refs.Words(says(n))
	return len(words) > 0 && among(words[0], refusals) || slices.Equal(words, []string{"go", "back"})
}

// isBackingOut reports whether an action answers a question of the app with no.
func (s *screen) isBackingOut(a action) bool {
	n := a.nodes["locator"]
	return slices.ContainsFunc(s.dialogs(), func(dialog *refs.Node) bool {
		return isQuestion(dialog) && len(dialog.Filter(operable)) > 1 &&
			(among(strings.ToLower(a.value("key")), "escape esc") || n != nil && isInside(n, dialog) && declines(n))
	})
}

// confirms reports whether all that a clause says is to answer a question with yes.
func (c clause) confirms() bool {
	rest, found := c.cut("confirm")
	return found && !slices.ContainsFunc(rest, func(t token) bool {
		return !among(t.word(), "it that this the dialog prompt question deletion removal please")
	})
}

// confirmers finds the buttons that say yes to a dialog: "OK", or one with the question's own verb.
func confirmers(c clause, s *screen) (found []match) {
	if !c.confirms() {
		return nil
	}
	for _, dialog := range s.dialogs() {
		if isComplaint(dialog) {
			continue
		}
		question := dialog.Name
		for _, n := range dialog.Filter(func(n *refs.Node) bool { return !n.Operable && !n.Parent.Operable }) {
			question += " " + n.Name
		}
		for _, n := range dialog.Filter(func(n *refs.Node) bool { return n.Role == "button" && !declines(n) }) {
			if words := refs.Words(n.Name); len(words) > 0 && (among(words[0], agreements) || s.canRead(n.Name) && shared(words[:1], refs.Words(question)) > 0) {
				found = append(found, match{screen: s, node: n, exact: true, rank: rank{int(fitPiece)}, reading: reading{purpose: toDo, act: doing("click")}})
			}
		}
	}
	return found
}

// pending is a dialog with which the app has answered a step.
type pending struct {
	dialog *refs.Node
	place  place
	steps  int // how many had been performed
}

// noteQuestion keeps a dialog that stands between a step and what its words ask for.
func (t *task) noteQuestion(c clause, m match) {
	if m.purpose != toDo && m.purpose != toClose {
		return
	}
	for _, n := range t.current.fresh(m.screen) {
		if isDialog(n) && (isQuestion(n) || m.purpose == toClose || harmOf(refs.Words(c.text())) != "") {
			t.pending = &pending{n, t.current.place(), len(t.result.Steps)}
			return
		}
	}
}

// checkAnswered fails if the app is still asking when the request is over.
func (t *task) checkAnswered(ctx context.Context) error {
	asked := t.pending
	if asked == nil {
		return nil
	}
	deadline := time.Now()
	if len(t.result.Steps) > asked.steps {
		deadline = t.lateDeadline() // it may be closing
	}
	return page.Poll(ctx, deadline, func() error {
		s, err := look(ctx, t.call, asked.place, nil)
		if isGone(err) {
			return nil
		} else if err != nil {
			return err
		}
		for _, dialog := range s.Root.Filter(isDialog) {
			if dialog.Key == asked.dialog.Key && dialog.Name == asked.dialog.Name {
				t.current = s
				return page.NotYet(t.unfulfilled("the app asks first", append([]*refs.Node{dialog}, dialog.Filter(operable)...)...))
			}
		}
		return nil
	})
}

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
		// Only "close" can do without the kind: "cancel the order" is not met by closing the dialog "Order".
		if len(named) == len(words) && (!isDialog(box) || c.phrase[0].word() == "cancel") || len(words) == 0 || !allIn(named, box.Name) {
			continue
		}
		one := match{screen: s, exact: len(named) == 0, rank: rank{int(fitPiece)}, reading: reading{purpose: toClose, act: doing("click")}}
		one.node = first(box.Filter(func(n *refs.Node) bool {
			return among(n.Role, "button clickable") && around(n, isRow) == around(box, isRow) && slices.ContainsFunc(m.namesOf(n, s), func(called name) bool {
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
