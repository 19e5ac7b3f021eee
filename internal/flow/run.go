package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
)

const (
	maxRounds = 100
	// maxNesting is how many workflows may run one another.
	maxNesting = 8
)

// run is one pass through a workflow.
type run struct {
	*command.Call
	report *Report
	slowmo time.Duration
	heals  bool
	// quiet keeps the steps out of the output.
	quiet bool

	target string // "" for the default
	// stirred says that a step has acted since the screen was last known to be at rest.
	stirred bool
	// calmed says that the last action was watched until it had no more effect.
	calmed bool
	// failedIn is the target of the step that failed, or "".
	failedIn string
	rounds   int // how many repeatedlys are running
}

type nestingKey struct{}

// execute runs the steps, and fills in the report whether or not they fail.
func (r *run) execute(ctx context.Context, steps []*step, args arguments) error {
	nesting, _ := ctx.Value(nestingKey{}).(int)
	if nesting >= maxNesting {
		return fault.New(fault.BadFile, "workflows run one another more than %d deep", maxNesting).WithHint("see whether %s runs itself", r.report.Name)
	}
	ctx = context.WithValue(ctx, nestingKey{}, nesting+1)
	for name, secret := range args.secret {
		if secret {
			r.Secrets.Add(args.values[name])
		}
	}
	defer r.lend()()

	var err error
	for _, s := range steps {
		began, first := time.Now(), len(r.report.Steps)
		ran := testCase{step: s, skipped: err != nil}
		if err == nil {
			_, err = r.step(ctx, s)
			ran.err, ran.length, ran.steps = err, time.Since(began), r.report.Steps[first:]
		}
		if !s.overridable || ran.err != nil {
			r.report.cases = append(r.report.cases, ran)
		}
	}
	return err
}

// lend passes the call's options on to its steps, until restore is called.
func (r *run) lend() (restore func()) {
	unlend, listen := r.Lend(append(modelOptions(), "dialog", "dialog-text", "screenshot-on-failure")...), r.Listen
	delete(r.Defaults, "diff") // which a batch may have lent to the workflow as a whole
	r.Listen = true
	return func() {
		unlend()
		r.Listen = listen
	}
}

// step runs one instruction. found is false if an "if found" step in it found nothing.
func (r *run) step(ctx context.Context, s *step) (found bool, err error) {
	if ctx.Err() != nil {
		return false, s.failure(context.Cause(ctx))
	}
	switch s.kind {
	case aiming:
		if !s.overridable || !r.Given("target") {
			r.target, err = r.resolve(ctx, s.aim)
		}
		found = true
	case branching:
		if found, err = r.holds(ctx, s.test); err == nil {
			r.tell(s, &command.Outcome{Result: remark(fmt.Sprintf("%s: %s", s.text, map[bool]string{true: "yes", false: "no"}[found]))})
			return r.steps(ctx, map[bool][]*step{true: s.body, false: s.otherwise}[found])
		}
	case repeating:
		return true, r.repeat(ctx, s)
	case running:
		found, err = r.command(ctx, s)
	}
	if err != nil {
		r.report.Line = s.line
		return false, s.failure(err)
	}
	return found, nil
}

// steps runs a block. In a repeatedly it stops at a step that found nothing.
func (r *run) steps(ctx context.Context, steps []*step) (found bool, err error) {
	for _, s := range steps {
		if found, err := r.step(ctx, s); err != nil || !found && r.rounds > 0 {
			return false, err
		}
	}
	return true, nil
}

func (r *run) repeat(ctx context.Context, s *step) error {
	r.rounds++
	defer func() { r.rounds-- }()
	for range maxRounds {
		if found, err := r.steps(ctx, s.body); err != nil || !found {
			return err
		}
	}
	r.report.Line = s.line
	return s.failure(fault.New(fault.Expectation, `after %d rounds, its "if found" steps still find something`, maxRounds).
		WithHint("see whether the element stays on the screen when there is nothing more to do"))
}

// resolve waits for a target, since the step before may only just have asked the app for it.
func (r *run) resolve(ctx context.Context, to *aim) (target string, err error) {
	if to.target == "" && to.url == "" {
		return "", nil
	}
	err = page.Poll(ctx, time.Now().Add(r.Timeout()), func() error {
		app, err := r.App(ctx)
		if err != nil {
			return err
		}
		find := app.Find
		if to.url != "" {
			find = app.FindURL
		}
		found, err := find(cmp.Or(to.url, to.target))
		if target = found.ID; fault.Is(err, fault.NoTarget) {
			return page.NotYet(err)
		}
		return err
	})
	return target, err
}

func (r *run) targetOf(ctx context.Context, s *step) (string, error) {
	if s.aim == nil {
		return r.target, nil
	}
	return r.resolve(ctx, s.aim)
}

// with is a step with one more value.
func with(run command.Step, name, value string) command.Step {
	values := command.Values{}
	maps.Copy(values, run.Values)
	values[name] = []string{value}
	return command.Step{Command: run.Command, Values: values}
}

// send runs a command on the target of a step, with that step's secrets.
func (r *run) send(ctx context.Context, s *step, run command.Step) *command.Outcome {
	target, err := r.targetOf(ctx, s)
	if err != nil {
		return &command.Outcome{Err: err}
	} else if target != "" {
		run = with(run, "target", target)
	}
	getenv := r.Getenv
	defer func() { r.Getenv = getenv }()
	r.Getenv = func(name string) string { return cmp.Or(s.secrets[name], getenv(name)) }
	outcome := r.Run(ctx, run)
	r.failedIn = cmp.Or(target, outcome.Target)
	return outcome
}

// command runs a step that is a command, and reports whether it found its element.
func (r *run) command(ctx context.Context, s *step) (found bool, err error) {
	if r.slowmo > 0 && len(r.report.Steps) > 0 {
		if err := page.Sleep(ctx, r.slowmo); err != nil {
			return false, err
		}
	}
	if s.ifFound {
		if there, err := r.present(ctx, s); err != nil || !there {
			return false, err
		}
	}
	if s.run.Command == "extract" || s.run.Command == "intent" && !r.calmed {
		if err := r.settle(ctx, s); err != nil {
			return false, err
		}
	}
	outcome := r.sendWatched(ctx, s)
	r.maskText(s)
	if r.heals && canHeal(s, outcome.Err) {
		outcome = r.heal(ctx, s, outcome)
	}
	if foundNothing(outcome.Result) && r.stirred { // it may have been away for just a moment
		if err := r.settle(ctx, s); err != nil {
			return false, err
		}
		outcome = r.send(ctx, s, s.run)
	}
	found = !foundNothing(outcome.Result)
	if entry := r.Table.Find(s.run.Command); found && entry.Acts {
		r.stirred, r.calmed = true, r.watches(s) || entry.Group == command.GroupIntent
	}
	if s.run.Command == "extract" && outcome.Err == nil {
		r.report.addExtracted(s, extracted(outcome), r.rounds > 0)
		outcome.Result = remark("Extracted " + strings.Join(s.run.Values["what"], " "))
	}
	if s.run.Command == "intent" && s.run.Values["diff"] == nil {
		outcome.Diff = nil // which is for an agent that chooses its next step
	}
	r.tell(s, outcome)
	return found, outcome.Err
}

// maskText takes a password that the file spells out off a step's text, now that the page has said what it is.
func (r *run) maskText(s *step) {
	for _, name := range []string{"text", "wanted", "goal"} {
		for _, typed := range s.typed.values[name] {
			if text := typed.String(); len(typed.names()) == 0 && r.Secrets.ScrubAll(text) != text {
				// The whole text goes, since it has been shortened and may have just a part of the password.
				s.text = strings.TrimSuffix(s.run.Command+": "+s.locator(), ": ") + " " + refs.Mask
				s.typed.values[name] = []template{refs.Mask}
			}
		}
	}
}

// tell puts what a step did into the report, and prints it at once if it can.
func (r *run) tell(s *step, outcome *command.Outcome) {
	shown := *outcome
	shown.Err = nil // the workflow's own error will tell it
	if outcome.Err != nil && (outcome.Result == nil || outcome.Result.String() == "") {
		shown.Result, shown.Target = nil, ""
	}
	if outcome.Screenshot != "" {
		r.Outcome.Screenshot = outcome.Screenshot
	}
	r.report.Steps = append(r.report.Steps, StepReport{Line: s.line, Step: s.text, outcome: outcome, output: shown.Data()})
	switch {
	case r.quiet || r.Stream == nil || r.Bool("json"):
		r.Outcome.Notes = append(r.Outcome.Notes, outcome.Notes...)
	default:
		if _, acted := shown.Result.(command.Action); !acted {
			shown.Target = ""
		}
		r.report.streamed = true
		r.Stream(&shown)
	}
}

// remark is the result of a step that only decided something.
type remark string

func (remark) Kind() string     { return "remark" }
func (r remark) String() string { return "· " + string(r) }

// MarshalJSON makes it an object, as every result is.
func (r remark) MarshalJSON() ([]byte, error) {
	return encode(map[string]string{"summary": string(r)})
}
