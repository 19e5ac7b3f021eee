package intent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// mostSetbacks is how many answers in a row may come to nothing.
const mostSetbacks = 3

// loop is a task in the hands of a model: observe, plan, act, and go on from what changed.
type loop struct {
	*task
	memory *memory
	// opening is the screen on which the model took over.
	opening *screen

	sought  string       // the words of the last find
	fresh   []*refs.Node // what the last steps brought
	changed string       // their diff, in brief
	// news are the lines that the task has brought or taken away, by target. Only those prove anything.
	news map[string][]render.Change
}

// closedWindows is the key of the news that a window has gone.
const closedWindows = ""

// setback is a step that came to nothing, which the model is told about.
type setback struct{ error }

// finished is how a step says that the task is over and has not failed.
type finished struct{}

func (finished) Error() string { return "finished" }

func (t *task) followModel(ctx context.Context) error {
	l := &loop{task: t, news: map[string][]render.Change{}}
	t.result.Evidence = ""
	t.hidePasswords()
	if t.current == nil || t.result.Plan != nil {
		t.result.Plan = nil // the model plans from the start
		if _, err := t.lookFor(ctx, clause{}); err != nil {
			return err
		}
	}
	if t.began != nil && t.began.target.ID == t.current.target.ID {
		l.noteChanges(t.began, t.current)
	}
	if !t.call.Bool("vision") && t.current.mostlyNameless() {
		t.call.Note("most controls here have no name; --vision would show the model a picture")
	}
	l.memory, l.opening = openMemory(ctx, t), t.current
	err := l.run(ctx)
	if errors.Is(err, finished{}) {
		err = nil
	}
	if saveErr := l.memory.save(ctx, err == nil); saveErr != nil {
		t.call.Note(saveErr.Error())
	}
	return err
}

func (l *loop) run(ctx context.Context) error {
	q := l.plannerQuestion()
	setbacks := 0
	// Finding and changing target take a call, but no step.
	for range 2*l.call.Int("max-steps") + mostSetbacks {
		others := l.current.others(ctx, l.call)
		q.user, q.picture = l.prompt(others), l.keepScreen(ctx, l.current)
		answer, err := l.ask(ctx, q)
		if err != nil {
			return err
		}
		done := len(l.result.Steps)
		plan, err := readPlan(answer)
		kind := fault.Model
		if err != nil {
			err = setback{err}
		} else {
			kind, err = fault.IntentNotMet, l.follow(ctx, plan, others)
		}
		if len(l.result.Steps) > done {
			setbacks = 0
		}
		if why, is := errors.AsType[setback](err); is {
			l.history = append(l.history, "refused: "+l.vars.conceal(why.Error()))
			l.report("refusal", why.Error())
			if setbacks++; setbacks >= mostSetbacks {
				return fault.New(kind, "the model got no further in %d tries; the last: %s", setbacks, why.Error()).WithHint("reword the request, name the element with --on, or try another --model")
			}
		} else if err != nil {
			return err
		}
	}
	return notMet("the model is going in circles").WithHint("split the request, or try another --model")
}

// follow takes the steps of one answer, for as long as the screen is as they expect.
func (l *loop) follow(ctx context.Context, plan []planned, others []*screen) error {
	plannedOn, acted := l.current, 0
	for i, p := range plan {
		if among(p.Action, controlActions) {
			if acted > 0 || l.result.Plan != nil {
				break // it has not seen what its steps did
			}
			l.report("plan", p.String())
			return l.control(ctx, p, others)
		}
		if acted == longestPlan {
			break
		}
		a, err := l.actionOf(p, plannedOn)
		if _, skip := errors.AsType[needless](err); skip && i < len(plan)-1 {
			continue
		}
		if err == nil && l.current != plannedOn {
			if a, err = l.actionOf(p, l.current); err != nil {
				break // an earlier step took its element away
			}
		}
		if err == nil && l.isRuledOut(a) {
			err = errors.New("the goal says not to")
		}
		if err != nil && l.result.Plan == nil {
			return setback{fmt.Errorf("%s: %w", p, err)}
		} else if err != nil {
			break
		}
		if acted++; l.call.Bool("dry-run") {
			l.result.Plan = append(l.result.Plan, a.String())
			continue
		}
		before := l.current
		if err := l.act(ctx, a, acted > 1); err != nil {
			return err
		}
		if l.current.target.ID != before.target.ID {
			return nil
		}
		if l.fresh, l.changed = l.current.fresh(plannedOn), l.summarize(plannedOn, l.current); slices.ContainsFunc(l.current.fresh(before), isDialog) {
			break // the rest was planned without knowing of it
		}
	}
	if l.result.Plan != nil {
		return finished{}
	}
	return nil
}

// act performs one action, unless a limit or the user stops it.
func (l *loop) act(ctx context.Context, a action, midPlan bool) error {
	const patience = 2 * time.Second
	before := l.current
	switch limit := l.call.Int("max-steps"); {
	case l.tried[attemptOf(a, before)] && (!midPlan || len(a.nodes) > 0), l.isNeedless(a):
		return setback{fmt.Errorf("%s: going in circles, this was already done or tried", a)}
	case len(l.result.Steps) >= limit:
		return notMet("the goal was not reached in %s", render.Count(limit, "step")).WithHint("raise --max-steps, or split the request")
	case time.Now().After(l.model.deadline()):
		return notMet("the goal was not reached in %s", l.model.limit).WithHint("allow more with --timeout")
	}
	if err := l.confirm(ctx, a, before); err != nil {
		return err
	}
	l.report("plan", action{command: a.command, nodes: a.nodes}.String()) // without the text, which may turn out to be a password
	wait := patience
	if a.command == "wait" || a.isOfApp() {
		wait = 5 * patience
	}
	after, err := l.perform(ctx, before, a, wait)
	if l.current == nil { // its window has closed
		l.news[closedWindows] = append(l.news[closedWindows], render.Change{Op: "-", Line: "window " + render.Quote(before.target.Title)})
		l.fresh, l.changed = nil, "gone: window "+l.brief(render.Quote(before.target.Title))+"\n"
		if _, lookErr := l.lookFor(ctx, clause{}); lookErr != nil {
			return lookErr
		}
	} else if after != nil {
		l.noteChanges(before, after)
	}
	switch {
	case err == nil && after != nil && len(realChanges(l.changes(before, after))) == 0 && among(a.command, "click dblclick"):
		l.memory.failed(a, "changed nothing")
	case err == nil:
		l.memory.worked(a)
	case fault.Is(err, fault.DialogDismissed):
	case fault.Is(err, fault.NotConfirmed) && !among(a.command, "fill select check uncheck scroll hover"): // it may have had its effect
	case isRefusal(err) || fault.Is(err, fault.Usage, fault.BadFile, fault.Script) || a.command == "wait" && fault.Is(err, fault.Timeout):
		l.memory.failed(a, "was refused ("+string(fault.From(err).Kind)+")")
		return setback{fmt.Errorf("%s: %s", a.describe(locatorOf), strings.Join(append([]string{err.Error()}, fault.From(err).Details...), "; "))}
	}
	return err
}

func (l *loop) noteChanges(before, after *screen) {
	l.news[after.target.ID] = append(l.news[after.target.ID], realChanges(l.changes(before, after))...)
	l.fresh, l.changed = after.fresh(before), l.summarize(before, after)
}

// isNeedless reports whether an action is the last one over again, and would set what is already set, or send or pay twice.
func (l *loop) isNeedless(a action) bool {
	if len(l.deeds) == 0 {
		return false
	}
	n, last := a.nodes["locator"], l.deeds[len(l.deeds)-1]
	sets := among(a.command, "fill select check uncheck") || a.command == "click" && n != nil && (isCheckable(n) || n.Role == "tab")
	harmsTwice := last.harm != "" && n != nil && a.String() == last.String() && !anyAmong(refs.Words(l.goal), "all every each everything again twice time")
	return sets && l.did(last.action) == l.did(a) || harmsTwice
}
