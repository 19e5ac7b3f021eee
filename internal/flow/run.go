package flow

import (
	"context"
	"slices"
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
	// last looks at the target of the last step, which after a failure is where that was. It may be nil.
	last   *command.Call
	rounds int // how many repeatedlys are running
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
	r.report.passed = err == nil
	return err
}

// answerOptions say how to answer a dialog.
func answerOptions() []string { return []string{"dialog", "dialog-text"} }

// lend passes the call's options on to its steps, until restore is called.
func (r *run) lend() (restore func()) {
	unlend, listen := r.Lend(slices.Concat(modelOptions(), answerOptions(), []string{"screenshot-on-failure"})...), r.Listen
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
			r.target, err = r.resolve(ctx, s)
		}
		found = true
	case branching:
		if found, err = r.holds(ctx, s.test); err == nil {
			answer, chosen := "no", s.otherwise
			if found {
				answer, chosen = "yes", s.body
			}
			r.tell(s, &command.Outcome{Result: remark(s.text + ": " + answer)})
			return r.steps(ctx, chosen)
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
