package intent

import (
	"cmp"
	"context"
	"errors"
	"slices"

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
		} else if after == nil { // it closed its window
			if m.purpose == toOpen {
				_, err = t.lookFor(ctx, clause{}) // another has to be there
			}
			return err
		}
	}
	if t.alerted != "" && m.purpose != toInput {
		return t.unfulfilled(t.alerted)
	} else if len(t.call.Outcome.Dialogs) > raised && m.surface != "menu" && m.surface != "panel" {
		return nil // a JavaScript dialog opened, and has been answered
	}
	if err := t.verify(ctx, c, m, after); err != nil {
		t.history = append(t.history, "but: "+t.vars.conceal(err.Error()))
		return err
	}
	t.noteQuestion(c, m)
	return nil
}
