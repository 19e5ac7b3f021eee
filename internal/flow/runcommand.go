package flow

import (
	"cmp"
	"context"
	"os"
	"slices"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

func runCommand(rest command.Table, workflows library) *command.Command {
	options := []command.Param{
		{Name: "param", Value: "NAME=VALUE", Repeated: true, Help: "give a parameter its value"},
		secretOption(),
		{Name: "list", Type: command.Switch, Help: "list the workflows that have a name, or those of a folder"},
		{Name: "check", Type: command.Switch, Help: "only check the file and its parameters"},
		{Name: "slowmo", Type: command.Duration, Value: "MS", Help: "wait between steps"},
		{Name: "heal", Type: command.Switch, Help: "plan an action again if its locator is gone, and show the change"},
		{Name: "junit", Value: "FILE", Help: "write a JUnit report"},
		{Name: "failures", Value: "DIR", Help: "where the folder about a failure goes (default the temporary folder)", Env: []string{"AGENT_ATTACH_FAILURES"}},
	}
	if intent := rest.Find("intent"); intent != nil {
		for _, option := range intent.Options {
			if slices.Contains(modelOptions(), option.Name) {
				options = append(options, option)
			}
		}
	}
	return &command.Command{
		Name: "run", Group: command.GroupTest, Summary: "run a workflow: a YAML file of commands and plain words",
		Help:     "The whole file is checked before the first action. A failure leaves a folder with the snapshot, a picture and the console.",
		Examples: []string{"run open.yaml --param path=~/src/app", "run smoke --junit report.xml", "run --list"},
		Args:     []command.Param{{Name: "workflow", Value: "FILE|NAME|-", Optional: true, Help: "a file, a name from run --list, or - for standard input"}},
		Options:  options, Acts: true, RunsSteps: true,
		Run: func(ctx context.Context, c *command.Call) (command.Result, error) {
			switch {
			case c.Bool("list") && c.Given("workflow"):
				if _, err := os.ReadDir(c.String("workflow")); err != nil {
					return nil, fault.New(fault.BadFile, "cannot list workflows: %w", err)
				}
				return Listing{library{c.String("workflow")}.list()}, nil
			case c.Bool("list"):
				return Listing{workflows.list()}, nil
			case !c.Given("workflow"):
				return nil, fault.New(fault.Usage, "run needs a workflow").WithHint("agent-attach run --list")
			}
			return runWorkflow(ctx, c, workflows)
		},
	}
}

// modelOptions are the options of intent that run passes on.
func modelOptions() []string { return []string{"provider", "model", "base-url", "yes", "no-memory"} }

func runWorkflow(ctx context.Context, c *command.Call, workflows library) (result command.Result, err error) {
	what := c.String("workflow")
	report := &Report{Name: stem(what), File: what, Steps: []StepReport{}}
	if path := c.String("junit"); isYAML(path) {
		return nil, fault.New(fault.Usage, "--junit would write its report over %s", path).WithHint("as in --junit report.xml")
	} else if path != "" {
		// Written first too, so that a bad path shows at once and a killed run leaves no old report.
		if err := writeJUnit(path, report, fault.New(fault.Interrupted, "the run did not finish"), &c.Secrets); err != nil {
			return nil, err
		}
		defer func() { err = cmp.Or(err, writeJUnit(path, report, err, &c.Secrets)) }()
	}
	w, err := workflows.open(c, what)
	if err != nil {
		return nil, err
	}
	report.Name, report.File = caption(w.name), w.file
	args := newArguments()
	if err := args.take(c.Step.Values, c.Runner, w.params); err != nil {
		return nil, err
	}
	steps, err := w.plan(c.Table, args, c.Getenv)
	if err != nil {
		return nil, err
	} else if c.Bool("check") {
		return command.Action{Summary: w.file + " can run"}, nil
	}
	r := &run{Call: c, report: report, slowmo: c.Duration("slowmo"), heals: c.Bool("heal")}
	if err = r.executeWithDiff(ctx, steps, args); worthALook(ctx, err) {
		folder, unmade := evidenceFolder(c.String("failures"), w.name)
		if unmade != nil {
			c.Note("there is no folder about the failure: " + unmade.Error())
		}
		r.explain(ctx, fault.From(err), folder)
	}
	return report, err
}

// runAsCommand runs a workflow that stands behind one of the app's commands.
func runAsCommand(ctx context.Context, c *command.Call, w *workflow, args arguments) (*Report, error) {
	steps, err := w.plan(c.Table, args, c.Getenv)
	if err != nil {
		return nil, err
	}
	r := &run{Call: c, report: &Report{Name: c.Command.Name, File: w.file}, quiet: true}
	if err = r.executeWithDiff(ctx, steps, args); worthALook(ctx, err) {
		r.explain(ctx, fault.From(err), "")
	}
	return r.report, err
}

// executeWithDiff also finds, if asked to, what the whole workflow changed in the target that it began in.
func (r *run) executeWithDiff(ctx context.Context, steps []*step, args arguments) error {
	if !r.Bool("diff") {
		return r.execute(ctx, steps, args)
	}
	defer r.lend()()
	where := &step{}
	if len(steps) > 0 && steps[0].overridable && !r.Given("target") {
		where.aim = steps[0].aim
	}
	before := r.send(ctx, where, command.Step{Command: "snapshot"})
	if err := before.Err; err != nil {
		return err
	} else if err := r.execute(ctx, steps, args); err != nil {
		return err
	}
	where.aim = &aim{target: before.Target}
	err := r.settle(ctx, where)
	after := r.send(ctx, where, command.Step{Command: "diff snapshot", Values: command.Values{"update": {"true"}}})
	if difference, ok := after.Result.(command.Difference); ok {
		r.Outcome.Diff = &difference.Diff
	} else if err = cmp.Or(err, after.Err); err != nil {
		r.Note("there is no diff: " + err.Error())
	}
	return nil
}
