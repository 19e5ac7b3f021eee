package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
	"agent-attach/targets"
)

// Runner runs steps, one at a time, and keeps its connections between them.
type Runner struct {
	Table  Table
	Getenv func(string) string
	Stdin  io.Reader // nil if it is not free to take text from
	// Stream prints an outcome while a command is still running, ahead of its own. It may be nil.
	Stream func(*Outcome)
	// Progress tells a person how a long command is getting on. It may be nil.
	Progress func(line string)
	// Ask puts a question to the person at the terminal. It is nil if there is none.
	Ask func(ctx context.Context, question string) (string, error)
	// Profile is what the project says about its app. The table was made with it.
	Profile Profile
	// CommandLine has what the user gave the program itself, as against a file or a client.
	CommandLine Values
	// Defaults are options for every step that does not give its own.
	Defaults Values
	// Listen keeps answering dialogs between steps, once a step has acted.
	Listen  bool
	Secrets refs.Secrets

	pool     targets.Pool
	pages    map[string]*page.Page
	readOnly bool // a step that is still running was told so
	trace    tracer
}

// Run runs one step. Whether it failed is in the outcome.
func (r *Runner) Run(ctx context.Context, step Step) *Outcome {
	outcome := &Outcome{}
	if outcome.Err = r.Table.Check(step); outcome.Err != nil {
		return outcome
	}
	c := &Call{Runner: r, Command: r.Table.Find(step.Command), Step: step, Outcome: outcome}
	c.params = c.Command.params()
	if outcome.Err = cmp.Or(c.checkEnvironment(), c.checkProfile(), c.addressApp()); outcome.Err != nil {
		return outcome
	}
	if c.ReadOnly() && !r.readOnly {
		r.readOnly = true
		defer func() { r.readOnly = false }()
	}
	if r.readOnly && (c.Acts() && !c.Command.RunsSteps || c.Command.Changes && !c.Command.ForUser) {
		return &Outcome{Err: c.refuseToAct()}
	}
	endTrace, err := r.trace.start(c.String("trace"))
	if err != nil {
		return &Outcome{Err: err}
	}
	outcome.Result, outcome.Err = c.Command.Run(ctx, c)
	if err := endTrace(&r.Secrets); err != nil {
		c.Note(err.Error())
	}
	r.scrub(outcome)
	return outcome
}

// ReadOnly reports whether the call may only look. Nothing can turn that off again.
func (c *Call) ReadOnly() bool {
	return c.readOnly || c.Given("read-only") || slices.ContainsFunc(c.Defaults["read-only"], isOn) || isOn(strings.TrimSpace(c.Getenv(readOnlyVariable)))
}

func (c *Call) refuseToAct() error {
	return fault.New(fault.Usage, "this use of %s could change something, and agent-attach is read-only here", c.Command.Name).
		WithHint("only commands that look are allowed by --read-only and %s", readOnlyVariable)
}

// scrub is the last line of defence: a page can echo a secret in a dialog or a name.
func (r *Runner) scrub(o *Outcome) {
	all := func(texts []string) {
		for i := range texts {
			texts[i] = r.Secrets.Scrub(texts[i])
		}
	}
	all(o.Notes)
	for i := range o.Dialogs {
		o.Dialogs[i].Message = r.Secrets.Scrub(o.Dialogs[i].Message)
	}
	if o.Err != nil {
		failure := fault.From(o.Err)
		failure.Message, failure.Hint = r.Secrets.Scrub(failure.Message), r.Secrets.Scrub(failure.Hint)
		all(failure.Details)
		if fault.Is(failure, fault.NoTarget, fault.AmbiguousTarget) { // these list URLs
			redactor := render.NewRedactor(r.Secrets.Scrub)
			failure.Message = redactor.Text(failure.Message)
			for i, detail := range failure.Details {
				failure.Details[i] = redactor.Text(detail)
			}
		}
		o.Err = failure
	}
}

// Close ends the runner's connections.
func (r *Runner) Close() {
	r.pool.Close()
	r.pages = nil
}

// Note adds something to tell the user beside the result.
func (c *Call) Note(note string) { c.Outcome.Notes = append(c.Outcome.Notes, note) }

// App lists the app's targets.
func (c *Call) App(ctx context.Context) (*targets.App, error) {
	endpoint, err := c.Endpoint()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.connectLimit())
	defer cancel()
	return c.pool.List(ctx, endpoint, c.Profile.Over(targets.Electrobun()), c.trace.record)
}

// StateDir is the folder that has the state of all apps.
func (r *Runner) StateDir() (string, error) {
	if dir := r.Getenv("AGENT_ATTACH_STATE_DIR"); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fault.New(fault.State, "there is no folder for state: %w", err).WithHint("set AGENT_ATTACH_STATE_DIR")
	}
	return filepath.Join(cache, "agent-attach"), nil
}

// Store is the state of an app, for the call's session.
func (c *Call) Store(app *targets.App) (*refs.Store, error) {
	const longest = 64
	session := cmp.Or(c.String("session"), "default")
	if len(session) > longest {
		return nil, fault.New(fault.Usage, "a session's name has at most %d bytes", longest)
	}
	root, err := c.StateDir()
	return refs.Open(root, app.Endpoint.String(), session), err
}

// open returns the connection to a target, which an earlier step may have made.
func (c *Call) open(ctx context.Context, app *targets.App, target targets.Target, store *refs.Store) (*page.Page, error) {
	for key, p := range c.pages {
		if !p.Alive() {
			delete(c.pages, key)
		}
	}
	key := app.Endpoint.String() + " " + target.ID
	if p := c.pages[key]; p != nil {
		p.App, p.Target, p.Store = app, target, store.Target(target.ID)
		return p, nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.connectLimit())
	defer cancel()
	conn, err := app.Conn(ctx, target)
	if err != nil {
		return nil, err
	}
	p := page.On(conn, app, target, store, &c.Secrets)
	if c.pages == nil {
		c.pages = map[string]*page.Page{}
	}
	c.pages[key] = p
	return p, nil
}

// RunAndIdle is Run for a runner that a person works beside. A workflow goes on
// answering dialogs after its last step, and the next one would be theirs.
func (r *Runner) RunAndIdle(ctx context.Context, step Step) *Outcome {
	outcome := r.Run(ctx, step)
	for _, p := range r.pages {
		outcome.Dialogs = append(outcome.Dialogs, p.LeaveDialogs()...)
	}
	r.scrub(outcome)
	return outcome
}
