package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
)

// with is a step with one more value.
func with(run command.Step, name, value string) command.Step {
	values := command.Values{}
	maps.Copy(values, run.Values)
	values[name] = []string{value}
	return command.Step{Command: run.Command, Values: values}
}

// addressOptions say which app a step goes to. The global app has become cdp by then.
func addressOptions() []string { return []string{"port", "cdp"} }

// elsewhere reports whether a step names an app of its own.
func (s *step) elsewhere() bool {
	return slices.ContainsFunc(addressOptions(), func(name string) bool { return s.run.Values[name] != nil })
}

// beside gives a command the app and the session of a step. All that is done on
// a step's behalf, such as seeing whether its element is there, must go where it goes.
func (s *step) beside(run command.Step) command.Step {
	for _, name := range append(addressOptions(), "session") {
		if given := s.run.Values[name]; given != nil {
			run = with(run, name, given[0])
		}
	}
	return run
}

// look is a call for reading the app of a step, with no outcome that is printed.
func (r *run) look(s *step, values command.Values) *command.Call {
	look := r.As(&command.Command{Name: "look"}, values)
	if look.Outcome = (&command.Outcome{}); s.elsewhere() {
		for _, name := range addressOptions() {
			delete(look.Step.Values, name)
		}
	}
	look.Step = s.beside(look.Step)
	return look
}

// patience is how long to wait on a step's behalf: for its target, or for the screen to rest.
func (r *run) patience(s *step) time.Duration {
	if s.timeout == "" {
		return r.Timeout()
	}
	return max(r.Timeout(), r.look(s, command.Values{"timeout": {s.timeout}}).Timeout())
}

// resolve waits for a step's own target, since the step before may only just have asked the app for it.
func (r *run) resolve(ctx context.Context, s *step) (target string, err error) {
	if s.aim.target == "" && s.aim.url == "" {
		return "", nil
	}
	look := r.look(s, nil)
	err = page.Poll(ctx, time.Now().Add(r.patience(s)), func() error {
		app, err := look.App(ctx)
		if err != nil {
			return err
		}
		find := app.Find
		if s.aim.url != "" {
			find = app.FindURL
		}
		found, err := find(cmp.Or(s.aim.url, s.aim.target))
		if target = found.ID; fault.Is(err, fault.NoTarget) {
			return page.NotYet(err)
		}
		return err
	})
	return target, err
}

// targetOf has the --target of a step. It is nil if that stays as the workflow was given it.
func (r *run) targetOf(ctx context.Context, s *step) (command.Values, error) {
	target, err := r.target, error(nil)
	switch {
	case s.aim != nil:
		target, err = r.resolve(ctx, s)
	case s.elsewhere(): // where the workflow's target is unknown
		if target = ""; r.String("target") != "" {
			return command.Values{"target": {""}}, nil
		}
	}
	if target == "" || err != nil {
		return nil, err
	}
	return command.Values{"target": {target}}, nil
}

// send runs a command on the target of a step, with that step's secrets.
func (r *run) send(ctx context.Context, s *step, run command.Step) *command.Outcome {
	where, err := r.targetOf(ctx, s)
	if err != nil {
		return &command.Outcome{Err: err}
	} else if where != nil {
		run = with(run, "target", where["target"][0])
	}
	getenv := r.Getenv
	defer func() { r.Getenv = getenv }()
	r.Getenv = func(name string) string { return cmp.Or(s.secrets[name], getenv(name)) }
	outcome := r.Run(ctx, s.beside(run))
	if r.last = r.look(s, where); outcome.Target != "" && where == nil {
		r.last = r.last.On(outcome.Target)
	}
	return outcome
}
