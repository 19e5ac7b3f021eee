package intent

import (
	"context"
	"strings"
	"unicode/utf8"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// longestRequest is the size of the largest request, in bytes.
const longestRequest = 8000

// task is one request, from its words to its result.
type task struct {
	call    *command.Call
	goal    string // with {{k}} unfilled
	clauses []clause
	vars    *variables
	matcher matcher
	model   *model // nil if none is set up
	debug   *debugLog
	result  Result

	// on is the element that the user says is meant, or nil.
	on *refs.Node
	// home is the id of the target where steps go by default.
	home string
	// current is the last screen that was looked at or acted on, and began is
	// its target before the first action there.
	current, began *screen
	// deeds go with the result's steps, and tried has each action with the screen that it was tried on.
	deeds []deed
	tried map[string]bool
	// judged is what the model has said of labels that we cannot read.
	judged map[string]harm
	// pending is a question that the app has put, and that a later clause has to answer.
	pending *pending
	// alerted is the failure that the last step's alert reported, if any.
	alerted string
	// entersText says that the matcher left a clause to the model, but took it for one that fills a field.
	entersText bool
	// history is what a model is told about the steps so far.
	history []string
	// answers are what the app's own commands have returned.
	answers []string
}

// newTask reads what intent, extract and observe have in common.
func newTask(c *command.Call, words string) (t *task, err error) {
	t = &task{call: c, goal: strings.TrimSpace(strings.Join(c.Strings(words), " "))}
	switch {
	case words != "" && t.goal == "":
		return nil, fault.New(fault.Usage, "the request is empty").WithHint("agent-attach %s", c.Command.Examples[0])
	case len(t.goal) > longestRequest:
		return nil, fault.New(fault.Usage, "a request has at most %d bytes", longestRequest).WithHint("pass long text with --var k=TEXT, and write {{k}}")
	case !utf8.ValidString(t.goal):
		return nil, fault.New(fault.Usage, "the request is not UTF-8")
	}
	if t.vars, err = readVariables(c); err != nil {
		return nil, err
	}
	t.goal = t.vars.concealSome(t.goal, t.vars.secretOnes())
	if _, err = t.vars.used(t.goal); err != nil {
		return nil, err
	}
	if t.model, err = chooseModel(c); err != nil {
		return nil, err
	}
	t.debug, err = openDebugLog(c.String("debug"))
	return t, err
}

func runIntent(ctx context.Context, c *command.Call) (command.Result, error) {
	t, err := newTask(c, "goal")
	if err != nil {
		return nil, err
	}
	wanted, err := readSchema(c.String("schema"))
	switch {
	case err != nil:
		return nil, err
	case wanted != nil && t.model == nil:
		return nil, needsModel("--schema")
	case c.Int("max-steps") == 0:
		return nil, fault.New(fault.Usage, "--max-steps must be at least 1")
	}
	t.clauses, t.matcher, t.result.Steps = parseRequest(t.goal), newMatcher(t.vars), []Performed{}
	t.tried, t.judged = map[string]bool{}, map[string]harm{}
	err = t.pursue(ctx)
	if err == nil && wanted != nil && t.result.Met {
		err = t.conclude(ctx, wanted)
	}
	return t.finish(ctx, err)
}

// pursue takes the direct way as far as that goes, and leaves the rest to a model.
func (t *task) pursue(ctx context.Context) error {
	if scope := t.call.OptionalLocator("on"); scope != nil {
		s, err := look(ctx, t.call, place{}, scope)
		if err != nil {
			return err
		}
		t.current, t.on, t.home = s, s.Scope, s.target.ID
	}
	err := t.followDirectly(ctx)
	// "Don't open it" asks for nothing, so a model could only do harm.
	if isOpen(err) && t.model != nil && !onlyForbids(t.goal) {
		err = t.followModel(ctx)
	}
	t.result.Met = err == nil && !t.result.Skipped && !t.call.Bool("dry-run")
	return err
}

// finish adds what changed and what was used, and gives a failure its kind.
func (t *task) finish(ctx context.Context, err error) (command.Result, error) {
	if t.result.Usage = t.model.used(); err != nil {
		t.result.Met, t.result.Evidence = false, ""
	}
	if t.current == nil && len(t.result.Steps) == 0 && err != nil {
		return nil, err // the app was never seen
	}
	if s := t.current; s != nil {
		s.show(ctx, t.call)
		if t.began != nil && t.began.target.ID == s.target.ID {
			t.call.Outcome.Diff = new(t.changes(t.began, s))
		}
	}
	t.result.Evidence = t.vars.hideSecrets(t.result.Evidence)
	if err == nil {
		t.debug.end(t.call, t.vars.conceal(t.result.String()))
		return t.result, nil
	}
	failure := fault.From(err)
	if isRefusal(err) {
		failure.Kind = fault.IntentNotMet
	}
	t.debug.end(t.call, t.vars.conceal(t.result.String()+"\nerror: "+failure.Message))
	return t.result, failure
}

// isRefusal reports whether a step failed for a reason that lies in the step, not in the app's health.
func isRefusal(err error) bool {
	return fault.Is(err, fault.NotFound, fault.Stale, fault.Ambiguous, fault.NotActionable, fault.NotConfirmed, fault.DialogDismissed)
}

func notMet(format string, args ...any) *fault.Error {
	return fault.New(fault.IntentNotMet, format, args...)
}

// report tells of progress: as an event with --json, and else on standard error once a model makes the wait long.
func (t *task) report(event, text string) {
	e := Event{event, t.vars.hideSecrets(text)}
	t.debug.add("outcome.txt", t.vars.conceal(e.String()))
	switch {
	case t.call.Given("json") && t.call.Stream != nil:
		t.call.Stream(&command.Outcome{Result: e})
	case t.call.Progress != nil && t.model.used() != nil:
		t.call.Progress(strings.ReplaceAll(e.String(), "\n", " "))
	}
}
