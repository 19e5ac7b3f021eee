package command

import (
	"context"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/targets"
)

// Visit is a call at work on a page.
type Visit struct {
	*Call
	Page *page.Page
	// snapshotted says that the baseline was replaced by a snapshot.
	snapshotted bool
}

// PageFunc is the body of a command that works on one target.
type PageFunc func(context.Context, *Visit) (Result, error)

// OnPage makes the Run of a command that works on one target.
func OnPage(run PageFunc) func(context.Context, *Call) (Result, error) {
	return func(ctx context.Context, c *Call) (Result, error) { return c.Visit(ctx, run) }
}

// Visit chooses the call's target and runs a function on it, with all that
// surrounds a command: deadlines, dialogs, --diff, and the session's memory.
func (c *Call) Visit(ctx context.Context, run PageFunc) (Result, error) {
	if c.Acts() && c.ReadOnly() {
		return nil, c.refuseToAct()
	}
	app, store, session, err := c.appAndSession(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := c.choose(ctx, app, session)
	if err != nil {
		c.learnSecrets(ctx, app, store) // the error may list the targets
		return nil, err
	}
	p, err := c.open(ctx, app, chosen.Target, store)
	if err != nil {
		return nil, err
	}

	v := &Visit{Call: c, Page: p}
	var result Result
	var visible bool
	report, err := p.Do(ctx, c.terms(), func(ctx context.Context) (err error) {
		if visible, err = v.checkVisible(ctx, chosen); err == nil {
			result, err = v.withDiff(ctx, run)
		}
		return err
	})
	c.Outcome.Notes, c.Outcome.Dialogs = append(c.Outcome.Notes, report.Notes...), append(c.Outcome.Dialogs, report.Dialogs...)
	if c.Acts() || err != nil {
		c.pool.Stir()
	}
	c.trace.conceal(report.Secretive)
	if app.Several() && !fault.Is(err, fault.TargetHidden) {
		c.Outcome.Target = chosen.Name
	}
	if err != nil && !fault.Is(err, fault.Different, fault.Expectation) {
		result = nil
		report.ShowedRefs = v.afterFailure(ctx, err, session) || report.ShowedRefs
	}
	used := v.snapshotted || c.Acts() && (err == nil || report.Sent != "")
	if saveErr := v.remember(ctx, store, session, visible, report.ShowedRefs, used); saveErr != nil && err == nil {
		if !c.Acts() {
			return nil, saveErr
		}
		c.Note(saveErr.Error())
	}
	return result, err
}

func (c *Call) terms() page.Terms {
	terms := page.Terms{Timeout: c.Timeout(), Acts: c.Acts(), Listen: c.Listen, Dialog: page.DialogPolicy{Answer: c.String("dialog")}}
	if c.Strings("dialog-text") != nil {
		if terms.Dialog.Text = new(c.String("dialog-text")); !c.Given("dialog") {
			terms.Dialog.Answer = page.Accept
		}
	}
	if c.Command.Extra != nil {
		terms.Extra = c.Command.Extra(c)
	}
	if c.Bool("diff") {
		terms.Extra += page.AfterTime + c.Timeout()
	}
	return terms
}

// checkVisible refuses a target that the session remembers as visible and that
// has been put away since: its refs and keys would now go where nobody looks.
func (v *Visit) checkVisible(ctx context.Context, chosen choice) (bool, error) {
	if !v.Page.App.Several() || chosen.IsNode() {
		return true, nil
	}
	info, err := v.Page.Info(ctx)
	switch {
	case err != nil || !info.Hidden || !chosen.mark.Visible:
		return !info.Hidden, err
	case v.Page.App.Survey(ctx).AllHidden(): // nothing has taken its place
		return true, nil
	}
	return false, chosen.lost("hidden", fault.TargetHidden)
}

// remember notes where refs and input go next.
func (v *Visit) remember(ctx context.Context, store *refs.Store, session refs.Session, visible, printed, used bool) error {
	app := v.Page.App
	if !printed && !used {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	mark := markOf(ctx, app, session, v.Page.Target, visible)
	change := func(s *refs.Session) {
		if printed {
			s.Printed = mark
		}
		if used {
			s.Used = mark
		}
	}
	if _, open := app.ByID(session.Printed.ID); printed && !v.snapshotted && open && session.Printed.ID != mark.ID {
		v.Note("from now on a ref means one of " + mark.Name + "; for one of " + session.Printed.Name + ", add --target " + session.Printed.Name)
	}
	if v.snapshotted {
		store.Prune(idsOf(app.Targets), app.ListedAt)
	}
	changed := session
	if change(&changed); changed == session {
		return nil
	}
	return store.UpdateSession(ctx, change)
}

func idsOf(list []targets.Target) []string {
	ids := make([]string, len(list))
	for i, t := range list {
		ids[i] = t.ID
	}
	return ids
}

// afterFailure adds what helps with a refusal, and reports whether that shows refs.
func (v *Visit) afterFailure(ctx context.Context, err error, session refs.Session) bool {
	elsewhere, open := v.Page.App.ByID(session.Used.ID)
	if fault.Is(err, fault.NotFound) && open && elsewhere.ID != v.Page.Target.ID && v.named(v.Page.App) == "" && !v.hasRef() {
		fault.From(err).Hint = "only refs follow the last snapshot; to look in " + elsewhere.Name + ", add --target " + elsewhere.Name
	}
	if failure := fault.From(err); v.Outcome.Target != "" { // or the advice would lead to the default target
		for _, looks := range []string{"agent-attach snapshot", "agent-attach find"} {
			failure.Hint = strings.Replace(failure.Hint, looks, looks+" --target "+v.Outcome.Target, 1)
		}
	}
	if !v.Bool("screenshot-on-failure") || !fault.Is(err, fault.NotFound, fault.Stale, fault.Ambiguous, fault.NotActionable, fault.NotConfirmed) {
		return false
	}
	_, err = v.Page.Do(ctx, page.Terms{Timeout: defaultTimeout, Listen: v.Listen}, func(ctx context.Context) (err error) {
		v.Outcome.Screenshot, err = v.SaveAnnotated(ctx, "")
		return err
	})
	if err != nil {
		v.Note("no screenshot: " + err.Error())
	}
	return err == nil
}
