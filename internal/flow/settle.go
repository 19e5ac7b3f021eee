package flow

import (
	"context"
	"fmt"
	"slices"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
)

// decides reports whether a step goes by the screen as it is, where others would wait for what they need.
func (s *step) decides() bool {
	return s.ifFound || s.kind == repeating || s.kind == branching && s.test.fixed == nil ||
		s.run.Command == "extract" || s.run.Command == "intent" || s.run.Values["settled"] != nil
}

// watches reports whether a step is input on whose effect a decision will rest.
func (r *run) watches(s *step) bool {
	group := r.Table.Find(s.run.Command).Group
	return (s.beforeDecision || r.rounds > 0) && (group == command.GroupAct || group == command.GroupRawInput)
}

// sendWatched runs a step and, if need be, waits for the requests that it began:
// a connection that starts to listen afterwards is never told of them. Unlike
// --diff, a second connection leaves the user's baseline alone.
func (r *run) sendWatched(ctx context.Context, s *step) (outcome *command.Outcome) {
	if !r.watches(s) {
		return r.send(ctx, s, s.run)
	}
	where, err := r.targetOf(ctx, s)
	if err != nil {
		return &command.Outcome{Err: err}
	}
	look := r.look(s, where)
	look.Command.Follows = r.Table.Find(s.run.Command).Follows
	var second *page.Page
	_, _ = look.Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) { // the step itself will report any trouble
		store, err := v.Store(v.Page.App)
		if err == nil {
			second, err = page.Open(ctx, v.Page.App, v.Page.Target, store, &v.Secrets)
		}
		return nil, err
	})
	if second == nil {
		return r.send(ctx, s, s.run)
	}
	defer second.Close()
	if !second.Around(ctx, r.patience(s), func() { outcome = r.send(ctx, s, s.run) }) {
		r.noteRestless(s)
	}
	return outcome
}

func (r *run) noteRestless(s *step) {
	if note := fmt.Sprintf("%s: the screen was still changing after %s", s.place, r.patience(s)); !slices.Contains(r.Outcome.Notes, note) {
		r.Note(note)
	}
}

// settle lets the app finish what the last action began, before a decision rests on the screen.
func (r *run) settle(ctx context.Context, s *step) error {
	if !r.stirred {
		return nil
	}
	r.stirred = false
	outcome := r.send(ctx, s, command.Step{Command: "wait", Values: command.Values{"settled": {"true"}, "timeout": {r.patience(s).String()}}})
	if fault.Is(outcome.Err, fault.Timeout) {
		r.noteRestless(s)
		return nil
	}
	return outcome.Err
}

// present reports whether the element of an "if found" step is there. Plain words see to that themselves.
func (r *run) present(ctx context.Context, s *step) (bool, error) {
	if !r.calmed {
		if err := r.settle(ctx, s); err != nil {
			return false, err
		}
	}
	if s.locator() == "" {
		return true, nil
	}
	lacks, err := r.lacking(ctx, s)
	if err == nil && lacks != "" && r.stirred { // it may have been away for just a moment
		if err = r.settle(ctx, s); err == nil {
			lacks, err = r.lacking(ctx, s)
		}
	}
	if err == nil && lacks != "" {
		r.tell(s, &command.Outcome{Result: remark("Skipped: " + s.locator() + " is not " + lacks)})
	}
	return lacks == "", err
}

// lacking names the state that a step's element is not in, or is "".
func (r *run) lacking(ctx context.Context, s *step) (string, error) {
	states := []string{"visible"}
	if r.Table.Find(s.run.Command).Acts {
		states = append(states, "enabled") // a "Load more" with nothing left to load is often only disabled
	}
	for _, state := range states {
		outcome := r.send(ctx, s, command.Step{Command: "is " + state, Values: command.Values{"locator": {s.locator()}}})
		if value, _ := outcome.Result.(command.Value); outcome.Err != nil || value.Value != true {
			return state, outcome.Err
		}
	}
	return "", nil
}
