package intent

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

// open marks a failure of the direct way that a model could still make good.
type open struct{ error }

func (o open) Unwrap() error { return o.error }

func isOpen(err error) bool {
	_, is := errors.AsType[open](err)
	return is
}

// lateLimit is how long something that an earlier action should bring may take to appear.
const lateLimit = 3 * time.Second

func (t *task) lateDeadline() time.Time {
	if t.call.Given("timeout") && t.model == nil {
		return time.Now().Add(t.call.Timeout())
	}
	return time.Now().Add(lateLimit)
}

// followDirectly carries out a request without a model, clause by clause.
func (t *task) followDirectly(ctx context.Context) error {
	clauses := t.clauses
	if len(clauses) > t.call.Int("max-steps") {
		return fault.New(fault.Usage, "the request has %d steps, and --max-steps is %d", len(clauses), t.call.Int("max-steps"))
	}
	// What is wrong with a later clause has to stop the earlier ones too.
	for i, c := range clauses {
		if len(c.phrase) == 0 || len(clauses) > 1 && c.hedged() || i > 0 && c.joint == nil && !c.understood() {
			if _, err := t.lookFor(ctx, clause{}); err != nil {
				return err
			}
			return t.decline(c)
		}
	}
	skipped := 0
	for i := 0; i < len(clauses); i++ {
		c := clauses[i]
		if i+1 < len(clauses) && clauses[i+1].joint != nil {
			one := clause{phrase: slices.Concat(c.phrase, clauses[i+1].joint, clauses[i+1].phrase), optional: clauses[i+1].optional}
			if found, err := t.resolve(ctx, one); err == nil && len(found) > 0 && found[0].node != nil && slices.Contains(refs.Words(found[0].node.Name), "and") {
				c, i = one, i+1
			}
		}
		c.confirmed = i+1 < len(clauses) && clauses[i+1].confirms()
		raised := len(t.call.Outcome.Dialogs)
		switch err := t.followClause(ctx, c); {
		case errors.Is(err, absent{}):
			skipped++
			if len(clauses) > 1 {
				t.call.Note("not found, so skipped: " + c.text())
			}
			i += score(c.confirmed) // whatever dialog is there is about something else
		case err != nil:
			return err
		case c.confirmed && slices.ContainsFunc(t.call.Outcome.Dialogs[raised:], func(d page.Dialog) bool { return d.Type != "alert" }):
			i++ // a JavaScript dialog asked, and has been answered
		}
	}
	t.result.Skipped = skipped > 0 && len(t.result.Steps) == 0 && t.result.Evidence == "" && t.result.Plan == nil
	return t.checkAnswered(ctx)
}

// absent is how an "if found" clause says that it found nothing.
type absent struct{}

func (absent) Error() string { return "not found" }

func (t *task) followClause(ctx context.Context, c clause) error {
	var found []match
	err := page.Poll(ctx, t.lateDeadline(), func() (err error) {
		if found, err = t.resolve(ctx, c); err != nil || len(found) > 0 {
			return err
		}
		// It may yet come of an earlier step, or out from behind a dialog that is closing.
		if !c.optional && t.model == nil && (len(t.result.Steps) > 0 || len(t.matches(c, t.current, true)) > 0) {
			return page.NotYet(absent{})
		}
		return absent{}
	})
	switch {
	case err != nil && !errors.Is(err, absent{}):
		return err
	case len(found) != 1 && t.result.Plan != nil:
		t.result.Plan = append(t.result.Plan, c.text()+" (its element is chosen when the steps before it have run)")
		return nil
	case len(found) == 0:
		return t.unmatched(c)
	case t.model != nil && !found[0].exact:
		t.entersText = among(found[0].action().command, "fill type")
		return t.decline(c)
	}
	chosen := found[0]
	if len(found) > 1 {
		at, err := t.choose(ctx, render.Quote(c.text())+" could mean "+render.Count(len(found), "thing"), optionsOf(found))
		if err != nil {
			return err
		}
		chosen = found[at]
	}
	if c.optional && chosen.node != nil && chosen.node.Is("disabled") {
		return absent{} // as "Load more" is once all is loaded
	}
	return t.carryOut(ctx, c, chosen)
}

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

// carryOut performs a match and checks its result.
func (t *task) carryOut(ctx context.Context, c clause, m match) error {
	t.current, t.result.Evidence = m.screen, ""
	if shown := cmp.Or(alreadyOpen(c, m.screen), m.alreadySo()); shown != nil {
		t.result.Evidence = render.Line(shown)
		return nil
	}
	actions := []action{m.action()}
	if a := actions[0]; a.command == "type" && m.node != nil {
		delete(a.nodes, "locator")
		actions = []action{newAction("focus", m.node), a}
	} else if c.confirmed && among(a.command, "click dblclick press check uncheck select fill") {
		a.with("dialog", page.Accept)
	}
	if t.call.Bool("dry-run") {
		for _, a := range actions {
			t.result.Plan = append(t.result.Plan, a.String())
		}
		return nil
	}
	t.keepScreen(ctx, m.screen)
	after, raised := m.screen, len(t.call.Outcome.Dialogs)
	for _, a := range actions {
		var err error
		if after, err = t.perform(ctx, after, a, 0); err != nil {
			t.history = append(t.history, "refused: "+t.vars.conceal(a.String()+": "+err.Error()))
			if fault.Is(err, fault.NotActionable) {
				return open{err} // nothing was sent
			}
			return err
		} else if after == nil {
			return nil // it closed its window
		}
	}
	if len(t.call.Outcome.Dialogs) > raised && m.surface != "menu" && m.surface != "panel" {
		return nil // a JavaScript dialog opened, and has been answered
	}
	if err := t.verify(ctx, c, m, after); err != nil {
		t.history = append(t.history, "but: "+t.vars.conceal(err.Error()))
		return err
	}
	t.noteQuestion(c, m)
	return nil
}
