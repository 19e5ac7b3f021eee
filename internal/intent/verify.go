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

// isSurface reports whether a node is what people call a dialog, a menu or a panel.
func isSurface(n *refs.Node, surface string) bool {
	switch surface {
	case "dialog":
		return isDialog(n)
	case "menu":
		return among(n.Role, "menu listbox")
	}
	return surface == "panel" && among(n.Role, "tabpanel region complementary")
}

// alreadyOpen finds the dialog, menu or panel that a clause wants opened, if it is open.
func alreadyOpen(c clause, s *screen) *refs.Node {
	rest, opens := c.cut(openVerbs + "|" + goVerbs)
	rest, surface := splitSurface(rest)
	if !opens || surface == "" {
		return nil
	}
	words := slices.DeleteFunc(refs.Words(rest[:len(rest)-1].text()), func(word string) bool { return among(word, fillers) })
	return first(s.reachable(func(n *refs.Node) bool {
		name := slices.DeleteFunc(refs.Words(n.Name), func(word string) bool { return among(word, "open "+surface) && !slices.Contains(words, word) })
		placing := refs.Place(words, name)
		return isSurface(n, surface) && n.Role != "listbox" && len(words) > 0 && !slices.Contains(placing.Placed, false) && !slices.Contains(placing.Covered, false)
	}))
}

// alreadySo returns the control if it is in the state that is wanted, when a click would undo that.
func (m match) alreadySo() *refs.Node {
	n := m.node
	switch {
	case n == nil:
	case m.purpose == toCollapse && n.Is("collapsed"), m.purpose == toExpand && n.Is("expanded"):
		return n
	case m.purpose == toOpen && (n.Is("expanded") || n.Is("pressed") || n.Role == "tab" && n.Is("selected") && !n.Is("collapsed")):
		return n
	}
	return nil
}

// verify waits for what a clause expects of its action.
func (t *task) verify(ctx context.Context, c clause, m match, after *screen) error {
	if m.purpose == toInput && (m.surface == "" || slices.Contains(refs.Words(m.node.Name), m.surface)) { // the command has confirmed it
		return nil
	}
	deadline := t.lateDeadline()
	if m.purpose == toDo {
		deadline = time.Now()
	}
	return page.Poll(ctx, deadline, func() (err error) {
		if after == nil {
			if after, err = look(ctx, t.call, m.screen.place(), nil); err != nil {
				return err
			}
		}
		t.current, after = after, nil
		if t.result.Evidence, err = t.effect(c, m, t.current); err != nil {
			return page.NotYet(err)
		}
		return nil
	})
}

// effect finds the line that shows an action to have served its purpose, or says what is missing.
func (t *task) effect(c clause, m match, after *screen) (evidence string, err error) {
	before := m.screen
	fresh, now := after.fresh(before), after.byRef(m.node.Ref)
	newOne := func(kind func(*refs.Node) bool) *refs.Node {
		return first(slices.DeleteFunc(slices.Clone(fresh), func(n *refs.Node) bool { return !kind(n) }))
	}
	complaint := newOne(isComplaint)
	shown := newOne(func(n *refs.Node) bool { return isSurface(n, m.surface) })
	turned := now != nil && slices.ContainsFunc([]string{"selected", "expanded", "pressed", "checked"}, now.Is)
	switch {
	case complaint != nil && !anyAmong(refs.Words(c.text()), failureWords):
		return "", t.unfulfilled("the app reports a failure", complaint)
	case m.purpose == toExpand || m.purpose == toCollapse:
		if m.node = now; m.alreadySo() == nil {
			return "", t.unfulfilled(render.Quote(c.text()) + " did not take effect")
		}
		return render.Line(now), nil
	case shown != nil && isDialog(shown) && isQuestion(shown) && !isAbout(textOf(shown), c.text()+" "+says(m.node)):
		return "", t.unfulfilled("the app asks about something else", shown)
	case shown != nil:
		return render.Line(shown), nil
	case len(after.app.Targets) > len(before.app.Targets) && m.surface != "menu":
		return "the app has a new window", nil
	case m.surface != "":
		// Many apps build these without a role, but they do bring controls of their own.
		control := newOne(func(n *refs.Node) bool {
			return n.Operable && (m.surface == "panel" || strings.HasPrefix(n.Role, "menuitem") == (m.surface == "menu"))
		})
		if other := newOne(func(n *refs.Node) bool { return isDialog(n) || n.Role == "menu" }); other != nil || control == nil && (!turned || m.surface == "dialog") {
			return "", t.unfulfilled("no " + m.surface + " opened")
		} else if turned {
			control = now
		}
		return render.Line(control), nil
	case m.purpose == toOpen && turned:
		return render.Line(now), nil
	case m.purpose == toOpen && len(fresh) == 0 && after.target.URL == before.target.URL:
		return "", t.unfulfilled("nothing opened")
	case m.purpose == toOpen:
		return "", nil
	}
	if m.purpose == toClose && newOne(isDialog) == nil && len(before.fresh(after)) == 0 && len(after.app.Targets) >= len(before.app.Targets) {
		return "", t.unfulfilled("nothing closed")
	}
	return "", nil
}

// unfulfilled is the failure of a step that was delivered, but did not serve its purpose.
func (t *task) unfulfilled(what string, shown ...*refs.Node) error {
	failure := notMet("the step was done, but %s", what).WithHint("see what is there now: agent-attach snapshot -i")
	for _, n := range shown {
		failure = failure.WithDetails(t.vars.hideSecrets(render.Line(n)))
	}
	return open{failure}
}

// lateLimit is how long something that an earlier action should bring may take to appear.
const lateLimit = 3 * time.Second

func (t *task) lateDeadline() time.Time {
	if t.call.Given("timeout") && t.model == nil {
		return time.Now().Add(t.call.Timeout())
	}
	return time.Now().Add(lateLimit)
}
